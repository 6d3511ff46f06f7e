"""What a rule says of one match."""

from collections.abc import Sequence
from dataclasses import dataclass

from reox_lsp._domain.edits import Edit, Span


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The finder declines any edits that would lose a comment or touch an attribute, so rules need not."""

    message: str
    span: Span
    edits: Sequence[Edit] = ()
    declined: str = ""
    # The rule is about an attribute, and has looked at each one in its edits.
    takes_attribute: bool = False
