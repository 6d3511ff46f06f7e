"""Proof that an edit was compiled: a number put beside it has to survive optimisation."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._gates.identical.anchors import kept
from reox_lsp._gates.identical.pieces import Place
from reox_lsp._syntax.expressions import parent_of
from reox_lsp._syntax.nodes import (
    COMMENTS,
    ancestors,
    descendants,
    enclosing,
    outer_attributes,
    parent_node,
    span_of,
)
from reox_lsp._syntax.source import Source
from reox_lsp._syntax.statements import entry_of

_FIRST_NUMBER = 7_351_902_846_000_000_000
_NUMBER = re.compile(r"7351902846(?<!\w7351902846)\d{9}(?!\d)")
_COMPILE_TIME = frozenset({"const_item", "static_item", "const_block", "array_type", "type_arguments"})
_RUNS_LATER = frozenset({"closure_expression", "async_block", "function_item"})


@dataclass(frozen=True)
class Site:
    """An expression to wrap, or with an empty span, the place for a statement."""

    place: Place
    span: Span


def sites_for(source: Source, place: Place, function: Node, spans: Iterable[Span]) -> set[Site]:
    entry = entry_of(function.children[-1])
    found = {Span(entry, entry)}
    for span in spans:
        found.update(_spans_to_mark(source.node_at(span), function))
    return {Site(place, span) for span in found}


def numbered(sites: Iterable[Site]) -> dict[Site, int]:
    return {site: _FIRST_NUMBER + index for index, site in enumerate(sites)}


def marker_edits(numbers: Mapping[Site, int], edition: int) -> list[Edit]:
    """For the sites of one file. At one offset: what closes, then statements, then the outermost opening."""
    texts: list[tuple[tuple[int, int, int], str]] = []
    for site, number in numbers.items():
        start, end = site.span.start, site.span.end
        marker = kept(f"{number}_u64", edition)
        if start == end:
            texts.append(((start, 1, 0), marker))
        else:
            texts += [((start, 2, -end), f"{{ {marker} "), ((end, 0, 0), " }")]
    return [Edit(order[0], order[0], text.encode()) for order, text in sorted(texts)]


def numbers_in(compiled: str) -> set[int]:
    return set(map(int, _NUMBER.findall(compiled)))


def _spans_to_mark(token: Node, function: Node) -> Iterator[Span]:
    """The branch that holds `token`, and the one that holds each closure around it."""

    def around(node: Node, kinds: frozenset[str]) -> Node | None:
        outer = enclosing(parent_of(node), kinds)
        return outer if outer and outer.start_byte > function.start_byte else None

    while constant := around(token, _COMPILE_TIME):
        token = constant
    start: Node | None = token
    while start is not None:
        climb = takewhile(lambda node: node != function, ancestors(start))
        branch = next(((node, span) for node in climb if (span := _branch_of(node)) is not None), None)
        if branch is None:
            return
        yield branch[1]
        start = around(branch[0], _RUNS_LATER)


def _branch_of(node: Node) -> Span | None:
    """Where to mark, if it is the parent of `node` that decides whether it runs."""
    parent = parent_node(node)
    if parent is None or node.type in ("attribute_item", "inner_attribute_item", "label", *COMMENTS):
        return None
    if parent.type == "block" and node.is_named and node.type != "empty_statement":
        start = [*outer_attributes(node), node][0].start_byte
        return Span(start, start)
    if parent.type == "match_arm":
        return span_of(parent.child_by_field_name("value") or node)
    is_body = parent.type == "closure_expression" and node == parent.child_by_field_name("body")
    if is_body or (parent.type == "else_clause" and node.type == "if_expression"):
        return span_of(node)
    operator = parent.child_by_field_name("operator") if parent.type == "binary_expression" else None
    if operator and operator.type in ("&&", "||") and node == parent.child_by_field_name("right"):
        return None if any(inner.type == "let_condition" for inner in descendants(node)) else span_of(node)
    return None
