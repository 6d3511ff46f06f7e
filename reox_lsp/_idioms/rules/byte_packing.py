"""Convert between bytes and integers with `from_be_bytes`, `to_le_bytes` and their kin.

## What it finds

Bytes that are shifted and joined into an integer that they fill. Also every byte of an integer in turn: in an
array, pushed onto a vector, or stored in neighbouring elements of an array.

## Why

The method names the byte order, and has no shift to get wrong.

## Example

```rust
fn swapped(bytes: &[u8]) -> [u8; 2] {
    let word = (bytes[0] as u16) << 8 | bytes[1] as u16;
    [word as u8, (word >> 8) as u8]
}
```

becomes

```rust
fn swapped(bytes: &[u8]) -> [u8; 2] {
    let word = u16::from_be_bytes([bytes[0], bytes[1]]);
    word.to_le_bytes()
}
```

## When the fix is safe

The crate allows Rust 1.32. Declarations show that each part is a `u8`, or that the integer has exactly that
many bytes on every target. The parts are evaluated in the same order as before, unless they are only elements
at falling indices: those are listed rising, so a panic for a short slice may name another index. An integer
that is taken apart has no side effects, and does not depend on where its bytes go; no store can panic half
way.
"""

from itertools import pairwise

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import plain_name
from reox_lsp._semantics.purity import is_pure, pure_parts
from reox_lsp._semantics.ranges import constant_value
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    arguments,
    chained_operands,
    has_token,
    method_call,
    operator,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_children, code_text, span_of
from reox_lsp._syntax.precedence import bare, followed, in_place_of
from reox_lsp._syntax.statements import expression_of, has_attribute, is_in_constant, statement_after

GROUP = "written"
_WIDTHS = {f"{sign}{8 * width}": width for sign in "ui" for width in (2, 4, 8, 16)}


def examine(node: Node, analysis: Analysis) -> Suggestion | None:
    examining = {"binary_expression": _joined, "array_expression": _listed}.get(node.type, _stored)
    found = examining(analysis, node)
    return found if found and analysis.facts.dialect.supports(1, 44 if is_in_constant(node) else 32) else None


def _joined(analysis: Analysis, chain: Node) -> Suggestion | None:
    source = analysis.source
    operands = chained_operands(source, chain, max(_WIDTHS.values()))
    if len(operands) not in _WIDTHS.values():
        return None
    shifted = [_shifted(analysis, each, "<<") for each in operands]
    order = _order([distance for _, distance in shifted])
    parts = [found for each, _ in shifted if order and (found := _widened_byte(analysis, each))]
    widths = {wide for wide, _ in parts}
    if len(parts) < len(operands) or len(widths) != 1 or _WIDTHS.get(wide := widths.pop()) != len(parts):
        return None
    if _run_backwards(analysis, [byte for _, byte in parts]):
        parts, order = parts[::-1], "be" if order == "le" else "le"
    text = f"{wide}::from_{order}_bytes([{', '.join(bare(source, byte) for _, byte in parts)}])"
    return Suggestion(f"use `from_{order}_bytes`", span_of(chain), [in_place_of(source, chain, text)])


def _run_backwards(analysis: Analysis, parts: list[Node]) -> bool:
    """As in `b[i + 1], b[i]`, which would name the opposite of the order that the bytes have in `b`."""
    if not all(each.type == "index_expression" and is_pure(analysis, each) for each in parts):
        return False
    offsets = []
    for index in (without_brackets(code_children(each)[1]) for each in parts):
        is_sum = operator(analysis.source, index) == "+"
        offsets.append(constant_value(analysis, sides(index)[1] if is_sum else index) or 0)
    return all(one == other + 1 for one, other in pairwise(offsets))


def _widened_byte(analysis: Analysis, node: Node) -> tuple[str, Node] | None:
    """The type and the byte of `byte as T` or `T::from(byte)`."""
    if node.type == "type_cast_expression":
        wide, byte = part(node, "type"), part(node, "value")
    elif node.type == "call_expression" and len(arguments(node)) == 1:
        function, [byte] = part(node, "function"), arguments(node)
        if function.type != "scoped_identifier" or not analysis.source.of(function).endswith("::from"):
            return None
        wide = function.children[0]
    else:
        return None
    is_byte = plain_name(type_of(analysis, byte)) == "u8"
    return (plain_name(analysis.declared_type(wide)), byte) if is_byte else None


def _listed(analysis: Analysis, array: Node) -> Suggestion | None:
    found = None if has_token(array, ";") else _taken_apart(analysis, code_children(array))
    # A borrowed array of constants lives for ever, and the result of a call does not.
    if not found or not any(analysis.binding(each) for each in pure_parts(analysis, found[0])):
        return None
    return Suggestion(_message(found[1]), span_of(array), [in_place_of(analysis.source, array, found[1])])


def _stored(analysis: Analysis, first: Node) -> Suggestion | None:
    source, store = analysis.source, _store(analysis, first)
    byte = _byte_of(analysis, store[2]) if store else None
    if not store or not byte or has_attribute(first):
        return None
    target, start, _ = store
    run, values = [first], [store[2]]
    for offset in range(1, _WIDTHS.get(plain_name(type_of(analysis, byte[0])), 0)):
        following = statement_after(run[-1])
        other = _store(analysis, following) if following else None
        if not following or not other or code_text(source, other[0]) != code_text(source, target):
            return None
        if other[1] != (None if start is None else start + offset):
            return None
        run.append(following)
        values.append(other[2])
    found = _taken_apart(analysis, values)
    if not found or not _can_store(analysis, target, found[0], None if start is None else start + len(run)):
        return None
    method = ".extend_from_slice" if start is None else f"[{start}..{start + len(run)}].copy_from_slice"
    span = layout.between(first, run[-1])
    edit = layout.replace(source, span, f"{source.of(target)}{method}(&{found[1]});")
    return None if is_in_constant(first) else Suggestion(_message(found[1]), span, [edit])


def _store(analysis: Analysis, statement: Node) -> tuple[Node, int | None, Node] | None:
    """The collection, the index and the value of `v[3] = x;`. Of `v.push(x);` the index is None."""
    action = expression_of(statement)
    if call := method_call(analysis.source, action):
        return (call.receiver, None, call.arguments[0]) if call.name == "push" and call.arguments else None
    if action.type != "assignment_expression" or part(action, "left").type != "index_expression":
        return None
    target, index = code_children(part(action, "left"))
    position = constant_value(analysis, index)
    return None if position is None else (target, position, part(action, "right"))


def _can_store(analysis: Analysis, target: Node, number: Node, end: int | None) -> bool:
    root, *fields = steps_of(target)
    holder, held = analysis.binding(root), type_of(analysis, target).referent
    if not holder or any(each.type != "field_expression" for each in fields):
        return False
    for each in pure_parts(analysis, number):
        if analysis.binding(each) == holder or type_of(analysis, each).name == "*":
            return False
    if end is None:
        return held.name == "Vec" and not analysis.facts.declares(Kind.TRAIT_METHOD, "push")
    return held.name == "array" and held.qualifier.isdecimal() and end <= int(held.qualifier)


def _taken_apart(analysis: Analysis, values: list[Node]) -> tuple[Node, str] | None:
    """The integer of which `values` are all the bytes, and the call that gives them."""
    source = analysis.source
    found = [byte for each in values if (byte := _byte_of(analysis, each))]
    order = _order([distance for _, distance in found])
    if not order or len(found) < len(values) or len({code_text(source, each) for each, _ in found}) != 1:
        return None
    number = found[0][0]
    if _WIDTHS.get(plain_name(type_of(analysis, number))) != len(found) or not is_pure(analysis, number):
        return None
    return number, followed(source.of(number), f".to_{order}_bytes()")


def _byte_of(analysis: Analysis, node: Node) -> tuple[Node, int | None] | None:
    """`x` and 8 of `(x >> 8) as u8`, with or without a mask."""
    if node.type != "type_cast_expression" or plain_name(type_of(analysis, node)) != "u8":
        return None
    inner = without_brackets(part(node, "value"))
    if inner.type == "binary_expression" and operator(analysis.source, inner) == "&":
        inner = sides(inner)[0] if constant_value(analysis, sides(inner)[1]) == 0xFF else inner
    return _shifted(analysis, inner, ">>")


def _shifted(analysis: Analysis, node: Node, symbol: str) -> tuple[Node, int | None]:
    node = without_brackets(node)
    if operator(analysis.source, node) != symbol:
        return node, 0
    value, distance = sides(node)
    return value, constant_value(analysis, distance)


def _order(distances: list[int | None]) -> str:
    rising = list(range(0, 8 * len(distances), 8))
    return "" if len(distances) < 2 else "le" if distances == rising else "be" * (distances == rising[::-1])


def _message(call: str) -> str:
    return f"use `{call.rpartition('.')[2].removesuffix('()')}`"
