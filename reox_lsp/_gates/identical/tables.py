"""Proves two comparisons of one byte the same, by having rustc work out both for each of its values.

LLVM arranges the branches of `b as i32 == 10 || ..` otherwise than those of `b == 10 || ..`, so their code
seldom matches.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span, apply_edits
from reox_lsp._domain.gate import Change
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.identical import markers
from reox_lsp._gates.identical.compiler import BuildError
from reox_lsp._gates.identical.conversions import Declared
from reox_lsp._gates.identical.crate import Crate, blamed
from reox_lsp._gates.identical.markers import Site
from reox_lsp._gates.identical.pieces import Kind, Piece, Place, is_separable
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import plain_name
from reox_lsp._syntax.expressions import COMPARISONS, operator, part
from reox_lsp._syntax.nodes import code_children, code_text, macro_name, path_to, span_of
from reox_lsp._syntax.source import Source, parse

_BYTE = "__reox_byte"
# The lowest value of each, in its type.
_FIRST = {"u8": "0_u8", "i8": "-128_i8", "c_char": "::core::ffi::c_char::MIN"}
_MOST_BUILDS = 3


@dataclass(frozen=True)
class _Formula:
    """A comparison whose `text` has `_BYTE` in place of its one `operand`, and otherwise only literals."""

    span: Span
    operand: Node
    text: str


@dataclass(frozen=True)
class _Table:
    place: Place
    old: _Formula
    new: _Formula
    first: str


async def tabulated(
    crate: Crate, trial: Trial, hopeful: Mapping[Piece, Sequence[Change]], declared: Declared
) -> set[Change]:
    """`declared` is of the base. It only suggests the operand's type, which rustc has to confirm."""
    tables = await asyncio.to_thread(_tables, trial, hopeful, declared)
    # Another change of the trial could give the operand another type.
    for side in (trial.base, trial.result):
        tables = await _confirmed(crate, side, tables, is_old=side is trial.base)
    return set(tables)


def _tables(
    trial: Trial, hopeful: Mapping[Piece, Sequence[Change]], declared: Declared
) -> dict[Change, _Table]:
    functions = (piece for piece in hopeful if piece.place.kind in (Kind.FUNCTION, Kind.GENERIC))
    return {
        change: table
        for piece in functions
        if is_separable(trial, piece)
        for change in hopeful[piece]
        if (table := _table(trial, piece.place, change, declared))
    }


def _table(trial: Trial, place: Place, change: Change, declared: Declared) -> _Table | None:
    path, extent = change.path, change.rewrite.extents()[change.path]
    before, after = parse(trial.old_text(path)), parse(trial.new_text(path))
    old = _formula(before, extent) if len(change.rewrite.files) == 1 else None
    new = _formula(after, trial.span_after(path, extent)) if old else None
    if not old or not new or code_text(before, old.operand) != code_text(after, new.operand):
        return None
    analysis = declared.analysis(path)
    first = _FIRST.get(plain_name(type_of(analysis, analysis.source.node_at(span_of(old.operand)))))
    return _Table(place, old, new, first) if first else None


def _formula(source: Source, extent: Span) -> _Formula | None:
    code = extent.of(source.text)
    span = Span(extent.end - len(code.lstrip()), extent.start + len(code.rstrip()))
    node = source.node_at(span) if code.strip() else source.root
    if span_of(node) != span or node.type != "binary_expression" or operator(source, node) not in COMPARISONS:
        return None
    operands = _operands(source, node)
    if len(operands) != 1 or any(macro_name(source, outer) for outer in path_to(source, node)):
        return None
    hole = Edit(operands[0].start_byte - span.start, operands[0].end_byte - span.start, f" {_BYTE} ".encode())
    return _Formula(span, operands[0], apply_edits(span.of(source.text), [hole]).decode(errors="replace"))


def _operands(source: Source, comparison: Node) -> list[Node]:
    """All that is no literal, cast or operator. Each is evaluated exactly once."""
    found, pending = [], [comparison]
    while pending:
        node = pending.pop()
        symbol = operator(source, node)
        if node.type == "type_cast_expression":
            pending.append(part(node, "value"))
        elif (
            node.type == "parenthesized_expression"
            or (node.type == "binary_expression" and symbol not in ("&&", "||"))
            or (node.type == "unary_expression" and symbol != "*")
        ):
            pending += code_children(node)
        elif node.type not in ("integer_literal", "char_literal"):
            found.append(node)
    return found


async def _confirmed(
    crate: Crate, side: Snapshot, tables: dict[Change, _Table], *, is_old: bool
) -> dict[Change, _Table]:
    """An item in which a probe fails loses all of its own. One that is not compiled shows no marker."""
    for _ in range(_MOST_BUILDS):
        if not tables:
            break
        formulas = {table: table.old if is_old else table.new for table in tables.values()}
        sites = {table: Site(table.place, formula.span) for table, formula in formulas.items()}
        numbers = markers.numbered(sites.values())
        edits = (
            (table.place.path, _probe(side, table, formula, numbers[sites[table]]))
            for table, formula in formulas.items()
        )
        try:
            seen = markers.numbers_in(await crate.mir_of(side.with_edits(edits)))
        except BuildError as error:
            culprits = blamed(error, {table.place for table in formulas})
            tables = {
                change: each for change, each in tables.items() if culprits and each.place not in culprits
            }
        else:
            return {change: table for change, table in tables.items() if numbers[sites[table]] in seen}
    return {}


def _probe(side: Snapshot, table: _Table, formula: _Formula, number: int) -> Edit:
    """It compiles only if the formulas agree. In a constant, an overflow is an error under every profile."""
    differences = f"""{{
        let (mut {_BYTE}, mut __reox_left, mut __reox_unlike) = ({table.first}, 256, 0);
        while __reox_left > 0 {{
            if ({table.old.text}) != ({table.new.text}) {{ __reox_unlike += 1; }}
            {_BYTE} = {_BYTE}.wrapping_add(1);
            __reox_left -= 1;
        }}
        __reox_unlike
    }}"""
    operand = span_of(formula.operand).of(side.texts[table.place.path])
    # A method can be called only on a type that is known already, so the array does not decide it.
    check = f"""{_BYTE}.count_ones(); [{_BYTE}, {table.first}];
        const _: ([(); 0], u64) = ([(); {differences}], {number}_u64); true"""
    text = b"({ let %b = %b; %b })" % (_BYTE.encode(), operand, check.encode())
    return Edit(formula.span.start, formula.span.end, text)
