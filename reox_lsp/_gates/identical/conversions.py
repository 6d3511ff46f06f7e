"""Tells from declared types that an edit of casts leaves the same conversions on every target."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.edits import Span, hull
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.casts import effective_casts
from reox_lsp._semantics.constants import constant_of, matches_only_numbers
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._semantics.expectation import expected_type, is_shift_distance
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_same_type, plain_name
from reox_lsp._semantics.opening import opened
from reox_lsp._semantics.ranges import always_fits, is_forward_distance
from reox_lsp._semantics.standard_methods import POINTER_STEPS
from reox_lsp._semantics.types import Type
from reox_lsp._syntax.expressions import (
    COMPARISONS,
    cast_chain,
    method_call,
    operator,
    parent_of,
    part,
    sides,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import COMMENTS, code_text, enclosing, path_to, span_of
from reox_lsp._syntax.source import parse
from reox_lsp._syntax.statements import branch_values

_EXACT = frozenset({"&", "|", "^", ">>", "/", "%"})
_NARROWEST_POINTER = 32
_TYPES = ("primitive_type", "type_identifier")
_UNREAD = ("token_tree", "scoped_identifier")
_STEPS = {"offset": 1, "add": 1, "sub": -1}
_PATH = re.compile(r"(?:\b(?!const |mut )\w+ )?:: ")


class Declared:
    """The files of one side of a trial, with the types that their crate declares."""

    def __init__(self, texts: Mapping[Path, bytes], dialect: Dialect) -> None:
        self._texts, self._dialect = texts, dialect
        self._analyses: dict[Path, Analysis] = {}

    def analysis(self, path: Path) -> Analysis:
        if path not in self._analyses:
            facts = crate_facts(self._texts.values(), self._dialect)
            self._analyses[path] = Analysis(opened(parse(self._texts[path]), facts), facts)
        return self._analyses[path]


def are_plain(analysis: Analysis, tokens: Iterable[Span]) -> bool:
    """Whether each of these tokens is a literal or a type, and not in a value's path or a closed macro."""
    nodes = map(analysis.source.node_at, tokens)
    return all(
        node.type == "integer_literal" or (node.type in _TYPES and parent_of(node).type not in _UNREAD)
        for node in nodes
    )


def types_outside_casts(analysis: Analysis, tokens: Iterable[Span]) -> list[str]:
    """Imports aside, each of which is a change of its own."""
    found = []
    for span in tokens:
        node = token = analysis.source.node_at(span)
        while node.parent and node.parent.type == "scoped_type_identifier":
            node = node.parent
        is_cast = node.type == "integer_literal" or parent_of(node).type == "type_cast_expression"
        if not is_cast and not enclosing(node, ("use_declaration",)):
            found.append(analysis.source.of(token))
    return found


def conversions_in(analysis: Analysis, extent: Span) -> Counter[tuple[str, ...]]:
    """Each cast and typed literal whose type can decide a result, with what it converts."""
    found: Counter[tuple[str, ...]] = Counter()
    extent = _with_whole_casts(analysis, extent)
    pending = [analysis.source.node_at(extent)] if extent.start < extent.end else []
    while pending:
        node = pending.pop()
        if constant := constant_of(analysis, node):
            if constant.type.is_integer and not _is_settled(analysis, node):
                found[str(constant.value), plain_name(constant.type)] += 1
        elif node.type == "type_cast_expression":
            found.update(_of_chain(analysis, node))
            pending.append(cast_chain(node)[0])
        else:
            # What is not read as a constant may still have a suffix.
            found.update([(analysis.source.of(node),)] * (node.type == "integer_literal"))
            pending += [child for child in node.named_children if span_of(child).overlaps(extent)]
    return found


def step_in(analysis: Analysis, extent: Span) -> tuple[str, str] | None:
    """If `extent` is one `offset`, `add` or `sub` of a raw pointer: that pointer, and how far it goes."""
    source, node = analysis.source, analysis.source.node_at(extent)
    call = method_call(source, without_brackets(node)) if span_of(node) == extent else None
    if not call or call.name not in _STEPS or len(call.arguments) != 1:
        return None
    if type_of(analysis, call.receiver).name != "*":
        return None
    pointer, distance = code_text(source, without_brackets(call.receiver)), call.arguments[0]
    if constant := constant_of(analysis, distance):
        return pointer, str(constant.value * _STEPS[call.name])
    value, casts = cast_chain(distance)
    keeps_value = all(always_fits(analysis, value, type_of(analysis, each)) for each in casts)
    if call.name == "sub" or not is_forward_distance(analysis, value) or (casts[1:] and not keeps_value):
        return None
    # Otherwise the type that the method asks for would decide how it is computed.
    return (pointer, code_text(source, value)) if type_of(analysis, value).is_integer else None


def _with_whole_casts(analysis: Analysis, extent: Span) -> Span:
    """An edit of one type or one link changes what the whole chain does."""
    source = analysis.source
    for end in (extent.start, max(extent.start, extent.end - 1)):
        around = path_to(source, source.node_at(Span(end, end + 1)))
        casts = [node for node in around if node.type == "type_cast_expression"]
        for cast in sorted(casts, key=lambda node: node.end_byte - node.start_byte):
            if not span_of(cast_chain(cast)[0]).contains(extent):
                extent = hull([extent, span_of(cast)])
    return extent


def _shape(analysis: Analysis, operand: Node) -> str:
    """What is computed, in what order. The casts within it are counted by themselves."""
    words, pending = [], [operand]
    while pending:
        node = without_brackets(pending.pop())
        if constant := constant_of(analysis, node):
            words.append(str(constant.value))
        elif node.type == "type_cast_expression":
            pending.append(cast_chain(node)[0])
        elif children := [child for child in node.children if child.type not in (*COMMENTS, ",")]:
            words.append(f"{node.type}/{len(children)}")
            pending += children
        else:
            words.append(analysis.source.of(node))
    return " ".join(words)


def _of_chain(analysis: Analysis, outermost: Node) -> Iterator[tuple[str, ...]]:
    source, (value, _) = analysis.source, cast_chain(outermost)
    shape = _shape(analysis, value)
    kept = effective_casts(analysis, outermost)
    for cast in kept:
        held, target = type_of(analysis, value), type_of(analysis, cast)
        if cast != kept[-1] or not (
            always_fits(analysis, value, target) and _is_only_read(analysis, outermost, held)
        ):
            written = _PATH.sub("", code_text(source, part(cast, "type")))
            yield shape, plain_name(held), plain_name(target) if target.is_integer else written
        value = cast


def _is_settled(analysis: Analysis, constant: Node) -> bool:
    whole = with_brackets(constant)
    return (
        is_same_type(expected_type(analysis, whole), type_of(analysis, constant))
        or is_shift_distance(analysis, whole)
        or parent_of(_choice_around(analysis, whole)).type == "type_cast_expression"
    )


def _choice_around(analysis: Analysis, constant: Node) -> Node:
    """The `if` that picks between it and other constants, or else itself."""
    found = node = constant
    while (node := parent_of(node)).type in ("block", "else_clause", "if_expression"):
        values = branch_values(node) if node.type == "if_expression" else []
        if constant in values and all(each and constant_of(analysis, each) for each in values):
            found = with_brackets(node)
    return found


def _is_only_read(analysis: Analysis, widened: Node, held: Type) -> bool:
    """Whether the number alone matters, so that it could as well have kept the type `held`."""
    node = widened
    while operator(analysis.source, parent := parent_of(with_brackets(node))) in _EXACT:
        node = parent
    if operator(analysis.source, parent) in COMPARISONS:
        return all(_stays_within(analysis, side, held) for side in sides(parent))
    call = method_call(analysis.source, parent_of(parent)) if parent.type == "arguments" else None
    is_step = call is not None and call.name in POINTER_STEPS and type_of(analysis, call.receiver).name == "*"
    is_matched = parent.type == "match_expression" and matches_only_numbers(analysis, parent, held)
    is_read = is_step or is_matched or parent.type == "type_cast_expression"
    return is_read and _stays_within(analysis, node, held)


def _stays_within(analysis: Analysis, expression: Node, held: Type) -> bool:
    """Whether no part of `expression` needs more room than `held` has."""
    pending = [expression]
    while pending:
        node = pending.pop()
        symbol = operator(analysis.source, node)
        if constant := constant_of(analysis, node):
            if not constant.fits(held) and held.is_integer:
                return False
        elif node.type == "binary_expression" and symbol in _EXACT:
            amount = constant_of(analysis, sides(node)[1])
            if symbol not in ("&", "|", "^") and not (amount and 0 < amount.value < _NARROWEST_POINTER):
                return False
            pending += sides(node)
        elif node.type != "type_cast_expression" or not type_of(analysis, node).is_integer:
            return False
    return True
