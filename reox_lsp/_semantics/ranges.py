"""How large an integer expression can get."""

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import always_holds, is_within, least_bits, possible_values
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.stability import defining_value, has_same_length, measured_by
from reox_lsp._semantics.types import BOOL, CHAR, INTEGER_RANGES, UNKNOWN, Type
from reox_lsp._syntax.expressions import operator, part, sides, without_brackets
from reox_lsp._syntax.statements import branch_values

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


def always_fits(analysis: Analysis, node: Node, target: Type) -> bool:
    """Whether a cast of `node` to the integer type `target` keeps its value, on every target."""
    node = without_brackets(node)
    held, values = type_of(analysis, node), range_of(analysis, node)
    if values is None or not target.is_integer:
        return False
    if is_within(values, INTEGER_RANGES[target.name]) or (held.is_integer and always_holds(target, held)):
        return True
    inner = part(node, "value") if node.type == "type_cast_expression" else None
    return inner is not None and always_fits(analysis, inner, held) and always_fits(analysis, inner, target)


def is_forward_distance(analysis: Analysis, node: Node) -> bool:
    """Whether an integer lies between 0 and `isize::MAX`."""
    if not type_of(analysis, node).is_some_integer:
        return False
    values = range_of(analysis, node)
    return bool(values and is_within(values, range(2**31))) or _is_within_a_length(analysis, node)


@remembered
def range_of(analysis: Analysis, node: Node) -> range | None:
    """All that an integer, a `bool`, a `char` or a plain enum can be, on any target. None for other types."""
    node = without_brackets(node)
    if constant := constant_of(analysis, node):
        return range(constant.value, constant.value + 1)
    held = type_of(analysis, node)
    if not held.is_integer:
        return {BOOL: range(2), CHAR: range(0x110000)}.get(held) or analysis.facts.discriminants(held)
    found = exact_range(analysis, node)
    return found if found and is_within(found, INTEGER_RANGES[held.name]) else possible_values(held)


def exact_range(analysis: Analysis, node: Node) -> range | None:
    """What the outermost operation of `node` would give if its type had no limits."""
    if analysis.depth > _MAX_STEPS:
        return None
    analysis.depth += 1
    try:
        if node.type == "type_cast_expression":
            return range_of(analysis, part(node, "value"))
        if node.type == "if_expression":
            arms = [range_of(analysis, value) if value else None for value in branch_values(node)]
            ends = [end for arm in arms if arm for end in (arm.start, arm.stop - 1)]
            return range(min(ends), max(ends) + 1) if all(arms) else None
        if node.type == "binary_expression":
            left, right = (range_of(analysis, side) for side in sides(node))
            held, symbol = type_of(analysis, node), operator(analysis.source, node)
            return (
                _combined(left, symbol, right, least_bits(held))
                if left and right and held.is_integer
                else None
            )
        return None
    finally:
        analysis.depth -= 1


def _combined(left: range, symbol: str, right: range, bits: int) -> range | None:
    if symbol == "&":
        return min((range(each.stop) for each in (left, right) if each.start >= 0), key=_stop, default=None)
    if symbol in ("+", "-", "*"):
        results = [
            {"+": one + other, "-": one - other, "*": one * other}[symbol]
            for one in (left.start, left.stop - 1)
            for other in (right.start, right.stop - 1)
        ]
        return range(min(results), max(results) + 1)
    if left.start < 0 or right.start < 0:
        return None
    if symbol in ("|", "^"):
        return range(1 << (max(left.stop, right.stop) - 1).bit_length())
    # A distance beyond the width of the type wraps in a release build.
    if symbol in ("<<", ">>") and right.stop <= bits:
        highest = left.stop - 1
        return range((highest << (right.stop - 1) if symbol == "<<" else highest >> right.start) + 1)
    return {"%": range(right.stop - 1), "/": range(left.stop), ">>": range(left.stop)}.get(symbol)


def _stop(values: range) -> int:
    return values.stop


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
