"""Undoes C's integer promotions: the same computation, in the type that its operands have."""

from tree_sitter import Node

from reox_lsp._idioms.spelling import character, integer_type
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_same_type, least_bits
from reox_lsp._semantics.ranges import always_fits
from reox_lsp._semantics.types import Type
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import operator, part, sides, without_brackets

BITWISE = ("&", "|", "^")
_BY_CONSTANT = (">>", "/", "%")
_MAX_DEPTH = 8


def narrow_type(analysis: Analysis, node: Node) -> Type | None:
    """The type of the first operand in `node`, if that is an integer which a cast widens."""
    while (node := without_brackets(node)).type == "binary_expression":
        left, right = sides(node)
        node = right if constant_of(analysis, left) else left
    if node.type != "type_cast_expression" or constant_of(analysis, node):
        return None
    inner = _unwidened(analysis, node)
    held = type_of(analysis, inner)
    return held if inner != node and not is_same_type(held, type_of(analysis, node)) else None


def narrowed(analysis: Analysis, node: Node, target: Type, depth: int = 0) -> str | None:
    """An expression with the value of `node`. It has the type `target`, or is a constant that can take it."""
    source, node = analysis.source, without_brackets(node)
    if constant := constant_of(analysis, node):
        if not constant.fits(target):
            return None
        if not constant.is_character:
            return constant.text
        spelled = integer_type(analysis, target)
        return "0" if constant.value == 0 else character(constant, target, spelled) if spelled else None
    if node.type == "type_cast_expression":
        inner = _unwidened(analysis, node)
        return source.of(inner) if is_same_type(type_of(analysis, inner), target) else None
    symbol = operator(source, node)
    if node.type != "binary_expression" or depth > _MAX_DEPTH:
        return None
    left, right = sides(node)
    if symbol in _BY_CONSTANT:
        amount = constant_of(analysis, right)
        limit = least_bits(target) if symbol == ">>" else 2 ** (least_bits(target) - 1)
        if not amount or not 0 < amount.value < limit or constant_of(analysis, left):
            return None
    elif symbol not in BITWISE:
        return None
    first, second = (narrowed(analysis, side, target, depth + 1) for side in (left, right))
    return precedence.joined(first, symbol, second) if first and second else None


def _unwidened(analysis: Analysis, node: Node) -> Node:
    """What is left of `node` without the casts between integers that keep its value."""
    while node.type == "type_cast_expression":
        inner = without_brackets(part(node, "value"))
        if not type_of(analysis, inner).is_integer or not always_fits(
            analysis, inner, type_of(analysis, node)
        ):
            break
        node = inner
    return node
