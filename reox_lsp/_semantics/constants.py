"""Integer expressions that take their value and their type from literals alone."""

import operator as operations
from collections.abc import Callable
from dataclasses import dataclass, replace

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.integers import is_never_wider, least_bits, plain_name
from reox_lsp._semantics.literals import integer_literal, literal_value
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.types import ANY_INTEGER, CHAR, INTEGER_RANGES, U8, Type
from reox_lsp._syntax.expressions import operand, operator, part, without_brackets
from reox_lsp._syntax.nodes import code_children
from reox_lsp._syntax.precedence import joined, prefixed

_MAX_DEPTH = 32
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operations.add,
    "-": operations.sub,
    "*": operations.mul,
    "/": operations.floordiv,
    "%": operations.mod,
    "&": operations.and_,
    "|": operations.or_,
    "^": operations.xor,
    "<<": operations.lshift,
    ">>": operations.rshift,
}


@dataclass(frozen=True, slots=True)
class Constant:
    """It has this value on every target, and no step on the way overflows."""

    value: int
    type: Type
    # Without casts and suffixes.
    text: str
    # Every value on the way. `text` means the same in any type that holds them.
    steps: frozenset[int]
    casts: int = 0
    is_character: bool = False
    is_literal: bool = True

    def fits(self, held: Type) -> bool:
        return held.is_integer and all(step in INTEGER_RANGES[held.name] for step in self.steps)


@remembered
def constant_of(analysis: Analysis, node: Node) -> Constant | None:
    if analysis.depth > _MAX_DEPTH:
        return None
    analysis.depth += 1
    try:
        found = _evaluate(analysis, without_brackets(node))
    finally:
        analysis.depth -= 1
    return found if found and (not found.type.is_integer or found.fits(found.type)) else None


def matches_only_numbers(analysis: Analysis, matching: Node, held: Type) -> bool:
    """Whether each pattern is `_` or bare numbers that fit `held`. A name would take the subject's type."""
    arms = [arm for arm in part(matching, "body").named_children if arm.type == "match_arm"]
    pending = [part(arm, "pattern") for arm in arms]
    while pending:
        node = pending.pop()
        # A guard could change the subject.
        if node.type in ("match_pattern", "or_pattern") and not node.child_by_field_name("condition"):
            pending += code_children(node)
            continue
        constant = constant_of(analysis, node) if node.type == "integer_literal" else None
        if not constant or constant.type.is_integer or not constant.fits(held):
            return False
    return True


def _evaluate(analysis: Analysis, node: Node) -> Constant | None:
    source = analysis.source
    match node.type:
        case "integer_literal" if literal := integer_literal(source, node):
            held = Type(literal.suffix) if literal.suffix else ANY_INTEGER
            return Constant(literal.value, held, literal.digits, frozenset({literal.value}))
        case "char_literal" if (value := literal_value(source, node)) is not None:
            text = source.of(node)
            held = U8 if text.startswith("b") else CHAR
            text = f"'\\x{value:02x}'" if "u{" in text else text.removeprefix("b")
            if value < 128:
                return Constant(value, held, text, frozenset({value}), is_character=True)
        case "type_cast_expression":
            return _cast(analysis, node)
        case "unary_expression" if operator(source, node) == "-":
            inner = constant_of(analysis, operand(node))
            if inner and inner.value > 0 and not inner.is_character:
                steps = frozenset({-inner.value}) | (frozenset() if inner.is_literal else inner.steps)
                return replace(inner, value=-inner.value, text=prefixed("-", inner.text), steps=steps)
        case "binary_expression" if (symbol := operator(source, node)) in _OPERATIONS:
            # The right side first: a long chain leans to the left.
            right = constant_of(analysis, part(node, "right"))
            left = constant_of(analysis, part(node, "left")) if right else None
            return _combined(left, symbol, right) if left and right else None
    return None


def _cast(analysis: Analysis, cast: Node) -> Constant | None:
    value = without_brackets(part(cast, "value"))
    inner = constant_of(analysis, value)
    # Whatever `c_long` makes of the bits in `0xffffffff as c_long as u32`, they all come through.
    is_of_literal = value.type == "type_cast_expression" and part(value, "value").type == "integer_literal"
    middle = _cast(analysis, value) if not inner and is_of_literal else None
    if not (inner := inner or middle):
        return None
    target = analysis.declared_type(part(cast, "type"))
    if not target.is_integer or (middle and not is_never_wider(target, middle.type)):
        return None
    if inner.type == ANY_INTEGER and not inner.is_literal and not inner.fits(Type("i32")):
        return None
    # C writes the bytes above 127 as negative numbers.
    if plain_name(target) == "u8" and inner.type.is_integer and inner.is_literal and -128 <= inner.value < -1:
        byte = inner.value % 256
        return Constant(byte, target, f"{byte:#x}", frozenset({byte}), inner.casts + 1)
    return replace(inner, type=target, casts=inner.casts + 1)


def _combined(left: Constant, symbol: str, right: Constant) -> Constant | None:
    is_shift = symbol in ("<<", ">>")
    held = left.type if is_shift or left.type.is_integer else right.type
    if left.is_character or right.is_character:
        return None
    # Python rounds the other way.
    if symbol in ("/", "%") and (left.value < 0 or right.value <= 0):
        return None
    steps = left.steps | right.steps
    if is_shift:
        if not 0 <= right.value < least_bits(held if held.is_integer else Type("i32")):
            return None
        # A type that holds this is wide enough for the distance.
        steps |= {1 << right.value}
    value = _OPERATIONS[symbol](left.value, right.value)
    text = joined(left.text, symbol, right.text)
    return Constant(value, held, text, steps | {value}, left.casts + right.casts, is_literal=False)
