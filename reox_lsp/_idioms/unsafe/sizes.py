"""How many elements a size stands for."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import constant_of
from reox_lsp._idioms.unsafe.program import Code
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.types import UNKNOWN, USIZE, Type
from reox_lsp._syntax.expressions import as_receiver, method_call, operator, part, sides, without_brackets
from reox_lsp._syntax.nodes import code_children

# The sizes that are the same on every target.
BYTES = {
    **{f"{sign}{8 * size}": size for sign in "iu" for size in (1, 2, 4, 8)},
    "c_char": 1,
    "c_schar": 1,
    "c_uchar": 1,
    "c_short": 2,
    "c_ushort": 2,
    "f32": 4,
    "f64": 8,
    "c_int": 4,
    "c_uint": 4,
}
_SIZE_TYPES = ("usize", "size_t", "c_ulong", "u64")
_SIZE_OF = re.compile(r"(?:::)?(?:(?:(?:std|core)::)?mem::)?size_of")


@dataclass(frozen=True)
class Count:
    """A `usize` that may be worked out twice, and stand after a `+` or a `..`."""

    text: str


def count_in_elements(code: Code, node: Node, _: Type = UNKNOWN) -> Count | None:
    if (number := constant_of(code, node)) is not None:
        return Count(str(number))
    node = _uncast(code, node)
    held = type_of(code.analysis, node)
    if not is_pure(code.analysis, node) or not held.is_integer:
        return None
    text = code.source.of(node) if node.type == "type_cast_expression" else as_receiver(code.source, node)
    return Count(text if held == USIZE else f"{text} as usize")


def count_in_bytes(code: Code, node: Node, element: Type) -> Count | None:
    size, bare = BYTES.get(element.name), _uncast(code, node)
    if (number := constant_of(code, node)) is not None:
        return Count(str(number // size)) if size and number % size == 0 else None
    measured = _measured(code, bare)
    if measured.name == "array" and measured.inner == element and measured.qualifier:
        return Count(measured.qualifier)
    call = method_call(code.source, bare)
    factors = (
        (call.receiver, call.arguments[0])
        if call and call.name == "wrapping_mul" and call.arguments
        else None
    )
    factors = (
        sides(bare) if bare.type == "binary_expression" and operator(code.source, bare) == "*" else factors
    )
    for count, unit in (factors, factors[::-1]) if factors else ():
        if _measured(code, _uncast(code, unit)) == element:
            return count_in_elements(code, count)
    return count_in_elements(code, node) if size == 1 else None


def _uncast(code: Code, node: Node) -> Node:
    """Without the casts that only bring it to the width of a size."""
    node = without_brackets(node)
    while node.type == "type_cast_expression" and type_of(code.analysis, node).name in _SIZE_TYPES:
        node = without_brackets(part(node, "value"))
    return node


def _measured(code: Code, node: Node) -> Type:
    """`T` of `size_of::<T>()`."""
    function = part(node, "function") if node.type == "call_expression" else node
    if function.type != "generic_function" or not _SIZE_OF.fullmatch(
        code.source.of(part(function, "function"))
    ):
        return UNKNOWN
    return code.analysis.declared_type(code_children(part(function, "type_arguments"))[0])
