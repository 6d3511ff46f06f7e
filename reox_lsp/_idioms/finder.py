"""Runs every idiom over a file."""

from functools import cache
from pathlib import Path

from tree_sitter import Query, QueryCursor

from reox_lsp._domain.edits import in_order
from reox_lsp._domain.findings import Finding
from reox_lsp._idioms.catalog import IDIOMS
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import RUST, Source
from reox_lsp._syntax.testing import spans_of_tests


def find(source: Source, facts: CrateFacts) -> list[Finding]:
    """The findings outside test code, in order of position."""
    analysis = Analysis(source, facts)
    tests = spans_of_tests(source)
    findings = []
    for name, nodes in QueryCursor(_query()).captures(source.root).items():
        for node in nodes if name in IDIOMS else ():
            if node.has_error or any(test.contains(span_of(node)) for test in tests):
                continue
            if found := IDIOMS[name].examine(node, analysis):
                edits = tuple(in_order(found.edits))
                findings.append(Finding(name, found.message, found.span, edits, found.declined))
    return sorted(findings, key=lambda finding: (finding.span, finding.rule))


@cache
def _query() -> Query:
    shipped = Path(__file__).with_name("grammars")
    folder = shipped if shipped.is_dir() else Path(__file__).parents[2] / "grammars"
    return Query(RUST, "\n".join((folder / f"{name}.scm").read_text(encoding="utf-8") for name in IDIOMS))
