"""Runs every idiom over a file."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from reox_lsp._domain.edits import Edit, Span, hull, in_order
from reox_lsp._domain.findings import Finding
from reox_lsp._idioms.catalog import IDIOMS, Idiom
from reox_lsp._idioms.own import OwnIdiom
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._semantics.damage import hidden_variable, is_in_broken_statement
from reox_lsp._semantics.opening import opened
from reox_lsp._syntax.nodes import COMMENTS, span_of, tokens
from reox_lsp._syntax.source import RUST, Source
from reox_lsp._syntax.testing import spans_of_tests

# Their preconditions ask nothing about variables.
_PURELY_SYNTACTIC = frozenset({"try-macro"})
_NEEDS_A_LOOK = re.compile(rb"//|/\*|#|[\x80-\xff]")


def find(source: Source, facts: CrateFacts, own: Iterable[OwnIdiom] = ()) -> list[Finding]:
    """The findings outside test code, in order of position."""
    plain, reading = Analysis(source, facts), opened(source, facts)
    inside = plain if reading is source else Analysis(reading, facts)
    tests = spans_of_tests(source)
    findings = []
    # In this order, what an expression's type depends on has mostly been worked out already.
    for node, name in sorted(_matches(reading, tests), key=lambda match: match[0].byte_range):
        idiom = IDIOMS[name]
        analysis = inside if idiom.in_macros else plain
        seen = node if analysis is inside else _counterpart(source, node)
        if seen and not _is_in(tests, node):
            findings.append(_finding(idiom, seen, analysis))
    findings += [
        replace(_checked(each.name, node, plain, found), is_own=True)
        for each in own
        for node, found in each.suggestions(source)
        if not _is_in(tests, node) and not _is_broken(source, node)
    ]
    return sorted(filter(None, findings), key=lambda finding: (finding.span, finding.rule))


def _matches(source: Source, tests: Sequence[Span]) -> set[tuple[Node, str]]:
    if source.levels.is_deep:
        captures = source.levels.captures(_query())
    else:
        cursor = QueryCursor(_query())
        # A query takes about as long as a parse, so it leaves out the tests that end a file.
        if tests and not source.text[tests[-1].end :].strip():
            cursor.set_byte_range(0, tests[-1].start + 1)
        captures = cursor.captures(source.root)
    return {(node, name) for name, nodes in captures.items() if name in IDIOMS for node in nodes}


def _is_in(tests: Sequence[Span], node: Node) -> bool:
    before = bisect_right(tests, node.start_byte, key=attrgetter("start"))
    return before > 0 and node.end_byte <= tests[before - 1].end


def _counterpart(source: Source, node: Node) -> Node | None:
    """The same node in the tree whose macros are closed."""
    found: Node | None = source.node_at(span_of(node))
    while found and found.byte_range == node.byte_range and found.type != node.type:
        found = found.parent
    return found if found and found.byte_range == node.byte_range else None


@cache
def _query() -> Query:
    shipped = Path(__file__).with_name("grammars")
    folder = shipped if shipped.is_dir() else Path(__file__).parents[2] / "grammars"
    return Query(RUST, "\n".join((folder / f"{name}.scm").read_text(encoding="utf-8") for name in IDIOMS))


def _finding(idiom: Idiom, node: Node, analysis: Analysis) -> Finding | None:
    found = None if _is_broken(analysis.source, node) else idiom.examine(node, analysis)
    return _checked(idiom.name, node, analysis, found) if found else None


def _is_broken(source: Source, node: Node) -> bool:
    return node.has_error or (source.root.has_error and is_in_broken_statement(node))


def _checked(rule: str, node: Node, analysis: Analysis, found: Suggestion) -> Finding:
    if declined := found.declined or _objection(rule, node, analysis, found):
        return Finding(rule, found.message, found.span, declined=declined)
    return Finding(rule, found.message, found.span, tuple(in_order(found.edits)))


def _objection(rule: str, node: Node, analysis: Analysis, found: Suggestion) -> str:
    """The checks that hold for every rule's edits."""
    extent = hull([found.span, *(edit.span for edit in found.edits)])
    if rule not in _PURELY_SYNTACTIC and (name := hidden_variable(analysis, node, extent)):
        return f"a syntax error hides what happens to `{name}`"
    written = b"".join(edit.text for edit in found.edits).replace(b"\r", b"")
    return next(
        filter(None, (_loss(analysis.source, edit, written, found.takes_attribute) for edit in found.edits)),
        "",
    )


def _loss(source: Source, edit: Edit, written: bytes, takes_attribute: bool) -> str:
    old = edit.span.of(source.text)
    if not source.root.has_error and not _NEEDS_A_LOOK.search(old):
        return ""
    try:
        old.decode()
    except UnicodeDecodeError:
        return "the text is not UTF-8"
    for token in tokens(source, edit.span):
        if token.type in COMMENTS:
            comment = span_of(token).of(source.text).replace(b"\r", b"")
            if written.count(comment) < old.replace(b"\r", b"").count(comment):
                return "a comment would be lost"
        elif token.type == "#" and not takes_attribute:
            return "an attribute is in the way"
        elif token.is_error or (token.parent and token.parent.is_error):
            return "there is a syntax error in it"
    return ""
