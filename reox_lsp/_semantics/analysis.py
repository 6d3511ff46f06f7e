"""One file in its crate."""

from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._syntax.source import Source


class Analysis:
    def __init__(self, source: Source, facts: CrateFacts) -> None:
        self.source = source
        self.facts = facts
