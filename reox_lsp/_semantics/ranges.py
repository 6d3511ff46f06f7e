"""How large an integer expression can get."""

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.stability import defining_value, has_same_length, measured_by
from reox_lsp._semantics.types import INTEGER_RANGES, UNKNOWN, Type
from reox_lsp._syntax.expressions import operator, part, sides, without_brackets

_MAX_STEPS = 16
_SHRINKING = ("/", "%", ">>", "&")


def constant_value(analysis: Analysis, node: Node) -> int | None:
    """The value of an integer literal, under any casts that keep it."""
    targets = []
    while (node := without_brackets(node)).type == "type_cast_expression":
        targets.append(type_of(analysis, node))
        node = part(node, "value")
    literal = integer_literal(analysis.source, node)
    if literal and all(each.is_integer and literal.value in INTEGER_RANGES[each.name] for each in targets):
        return literal.value
    return None


def has_headroom(analysis: Analysis, node: Node, amount: int, held: Type = UNKNOWN) -> bool:
    """Whether `node + amount` cannot overflow, for an `amount` below 2^15. `held` is its type, if known."""
    value = constant_value(analysis, node)
    if value is None:
        return _is_within_a_length(analysis, node)
    known = next((each for each in (held, type_of(analysis, node)) if each.is_integer), Type("i8"))
    return value + amount in INTEGER_RANGES[known.name]


def _is_within_a_length(analysis: Analysis, node: Node) -> bool:
    """No allocation exceeds `isize::MAX` bytes."""
    for _ in range(_MAX_STEPS):
        node = without_brackets(node)
        if measured := measured_by(analysis, node):
            holder = type_of(analysis, measured).referent
            return holder.is_text or holder.inner.is_scalar or holder.inner.name in ("&", "String", "Vec")
        if value := defining_value(analysis, node):
            node = value
        elif node.type == "binary_expression" and _only_shrinks(analysis, node):
            node = sides(node)[0]
        else:
            break
    return False


def _only_shrinks(analysis: Analysis, operation: Node) -> bool:
    """A subtraction may wrap in a release build, unless it takes away a part of the same number."""
    symbol = operator(analysis.source, operation)
    if symbol != "-":
        return symbol in _SHRINKING
    whole, taken = (_definition(analysis, side) for side in sides(operation))
    if taken.type != "binary_expression" or operator(analysis.source, taken) not in _SHRINKING:
        return False
    divided = _definition(analysis, sides(taken)[0])
    one, other = measured_by(analysis, whole), measured_by(analysis, divided)
    return whole == divided or bool(one and other and has_same_length(analysis, one, other))


def _definition(analysis: Analysis, node: Node) -> Node:
    while value := defining_value(analysis, node):
        node = value
    return without_brackets(node)
