"""Integers that stand for a truth value, written as conditions."""

from tree_sitter import Node

from reox_lsp._idioms.conditions import is_boolean, negated
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.ranges import always_fits
from reox_lsp._semantics.types import BOOL
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import operand, operator, part, sides, without_brackets
from reox_lsp._syntax.statements import is_value_of_block, only_statement, statements


def tested_for_zero(analysis: Analysis, comparison: Node) -> tuple[Node, bool] | None:
    """`x` of `x != 0` or `x == 0`, without casts that keep its value, and whether it is the first."""
    tested, other = sides(comparison)
    zero = constant_of(analysis, other)
    if not zero or zero.value:
        return None
    return unwrapped(analysis, tested), operator(analysis.source, comparison) == "!="


def unwrapped(analysis: Analysis, node: Node) -> Node:
    while (node := without_brackets(node)).type == "type_cast_expression" and not constant_of(analysis, node):
        if not always_fits(analysis, part(node, "value"), type_of(analysis, node)):
            break
        node = part(node, "value")
    return node


def as_condition(analysis: Analysis, node: Node, *, holds: bool) -> str | None:
    """What is true when `node` is not zero, or with `holds` false, when it is."""
    source, inner = analysis.source, unwrapped(analysis, node)
    if constant := constant_of(analysis, inner):
        return "true" if bool(constant.value) == holds else "false"
    if type_of(analysis, inner) == BOOL:
        return source.of(inner) if holds else negated(analysis, inner)
    if inner.type == "if_expression":
        return _of_branches(analysis, inner, holds=holds)
    if not type_of(analysis, inner).is_integer:
        return None
    return precedence.joined(source.of(inner), "!=" if holds else "==", "0")


def _of_branches(analysis: Analysis, branching: Node, *, holds: bool) -> str | None:
    condition, otherwise = part(branching, "condition"), branching.child_by_field_name("alternative")
    if not otherwise or not is_boolean(condition):
        return None
    values = [_only_value(arm) for arm in (part(branching, "consequence"), operand(otherwise))]
    first, second = (as_condition(analysis, value, holds=holds) if value else None for value in values)
    if not first or not second or first == second:
        return None
    so, not_so = precedence.bare(analysis.source, condition), negated(analysis, condition)
    if {first, second} == {"true", "false"}:
        return so if first == "true" else not_so
    for known, other, when, unless in ((first, second, so, not_so), (second, first, not_so, so)):
        if known in ("true", "false"):
            return (
                precedence.joined(when, "||", other)
                if known == "true"
                else precedence.joined(unless, "&&", other)
            )
    return None


def _only_value(arm: Node) -> Node | None:
    if arm.type == "if_expression":
        return arm
    value = only_statement(arm)
    return value if value and is_value_of_block(statements(arm)[0]) else None
