"""Index an array, in place of stepping a pointer into it.

## What it finds

`*a.as_mut_ptr().offset(i)` or `*(&raw mut a as *mut T).offset(i)`, where `a` is an array.

## Why

Indexing is safe, and shorter.

## Example

```rust
unsafe fn pick(table: [u8; 16], at: i32) -> u8 {
    *table.as_ptr().offset(at as isize)
}
```

becomes

```rust
unsafe fn pick(table: [u8; 16], at: i32) -> u8 {
    table[at as usize]
}
```

## When the fix is safe

The array is a variable or a static, or its pointer came from `as_ptr` or `as_mut_ptr`, so the pointer could
never rightly leave it. An index outside it was undefined, and now panics. Its declared length is above one,
since C's flexible members have 0 or 1. The element is only read or assigned: a borrow may point just past the
end. The index has no side effects.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import base_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.expectation import is_taken_by_value
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_same_type
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.types import USIZE
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import (
    PATHS,
    cast_chain,
    method_call,
    operand,
    parent_of,
    part,
    without_brackets,
)
from reox_lsp._syntax.nodes import span_of

IN_MACROS = True


def examine(element: Node, analysis: Analysis) -> Suggestion | None:
    source, step = analysis.source, method_call(analysis.source, operand(element))
    if not step or step.name not in ("offset", "add") or len(step.arguments) != 1:
        return None
    array = _array(analysis, step.receiver)
    held = type_of(analysis, array).referent if array else None
    if not array or not held or held.name != "array" or int(held.qualifier or 0) < 2:
        return None
    index = _index(analysis, step.arguments[0], int(held.qualifier), step.name)
    if not index or not is_pure(analysis, step.arguments[0]) or not _is_read_or_assigned(analysis, element):
        return None
    text = precedence.followed(precedence.bare(source, array), f"[{index}]")
    return Suggestion("index the array", span_of(element), [precedence.in_place_of(source, element, text)])


def _array(analysis: Analysis, pointer: Node) -> Node | None:
    base, casts = cast_chain(pointer)
    if call := method_call(analysis.source, base):
        is_start = call.name in ("as_ptr", "as_mut_ptr") and type_of(analysis, base).name == "*"
        return call.receiver if is_start and not casts else None
    if base.type != "reference_expression" or len(casts) != 1:
        return None
    # A raw borrow of a field may rightly reach its neighbours.
    array, pointee = without_brackets(operand(base)), type_of(analysis, casts[0]).inner
    element = type_of(analysis, array).inner
    is_element = is_same_type(element, pointee) or (element.is_own and element == pointee)
    return array if array.type in PATHS and is_element else None


def _index(analysis: Analysis, distance: Node, length: int, method: str) -> str | None:
    source, distance = analysis.source, without_brackets(distance)
    if constant := constant_of(analysis, distance):
        return (
            constant.text
            if 0 <= constant.value < length and constant.fits(USIZE) and not constant.is_character
            else None
        )
    if distance.type == "type_cast_expression":
        distance = part(distance, "value")
    elif method == "add":
        return source.of(distance)
    elif not type_of(analysis, distance).is_integer:
        return None  # `offset` alone may make it an `isize`.
    text = precedence.bare(source, distance)
    return text if is_same_type(type_of(analysis, distance), USIZE) else precedence.cast(text, "usize")


def _is_read_or_assigned(analysis: Analysis, place: Node) -> bool:
    while base_of(parent := parent_of(place)) == place and type_of(analysis, parent).name != "_":
        place = parent
    is_assigned = parent.type in ("assignment_expression", "compound_assignment_expr")
    return type_of(analysis, place).is_copy and (is_assigned or is_taken_by_value(analysis, place))
