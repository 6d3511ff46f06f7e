"""Step a pointer with `add` and `sub`, and not at all for zero.

## What it finds

`offset` or `wrapping_offset` of a raw pointer, by a constant or by a number that cannot be negative.

## Why

The direction is in the name, and the cast to `isize` goes.

## Example

```rust
unsafe fn ends(first: *const u8, last: *const u8) -> u8 {
    *first.offset(0 as i32 as isize) ^ *last.offset(-(1 as i32) as isize)
}
```

becomes

```rust
unsafe fn ends(first: *const u8, last: *const u8) -> u8 {
    *first ^ *last.sub(1)
}
```

## When the fix is safe

The receiver is declared a raw pointer, and Rust is 1.26 or later. A variable distance for `offset` has to lie
between 0 and `isize::MAX` on every target, as a byte or a masked value does. Being unsigned is not enough: a
`usize` that has wrapped below zero steps back today, and would be undefined in `add`. `wrapping_offset` takes
any `usize`. A zero stays, as `add(0)`, beside other steps from the same pointer.
"""

import re

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.expectation import is_taken_by_value
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_same_type
from reox_lsp._semantics.ranges import is_forward_distance
from reox_lsp._semantics.types import USIZE
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import method_call, part, without_brackets
from reox_lsp._syntax.nodes import span_of

LINTS = ("clippy::ptr_offset_with_cast", "clippy::ptr_offset_by_literal")
IN_MACROS = True
_LINES_AROUND = 2
_LAYOUT = re.compile(rb"[\s()]")


def examine(node: Node, analysis: Analysis) -> Suggestion | None:
    source, call = analysis.source, method_call(analysis.source, node)
    if not call or len(call.arguments) != 1 or type_of(analysis, call.receiver).name != "*":
        return None
    prefix, distance = call.name.removesuffix("offset"), without_brackets(call.arguments[0])
    pointer, constant = precedence.bare(source, call.receiver), constant_of(analysis, distance)
    if constant and constant.is_literal and not constant.is_character:
        step = f"{'sub' if constant.value < 0 else 'add'}({constant.text.removeprefix('-')})"
    elif forward := _forward(analysis, distance, may_wrap=bool(prefix)):
        step = f"add({forward})"
    else:
        return None
    if step == "add(0)" and is_taken_by_value(analysis, node) and not _has_sibling(analysis, node, pointer):
        message, text = "a step of zero does nothing", pointer
    elif analysis.facts.dialect.supports(1, 26):
        message, text = f"step with `{prefix}{step[:3]}`", precedence.followed(pointer, f".{prefix}{step}")
    else:
        return None
    return Suggestion(message, span_of(node), [precedence.in_place_of(source, node, text)])


def _forward(analysis: Analysis, distance: Node, *, may_wrap: bool) -> str | None:
    if distance.type != "type_cast_expression" or constant_of(analysis, distance):
        return None
    value = part(distance, "value")
    text, is_usize = precedence.bare(analysis.source, value), is_same_type(type_of(analysis, value), USIZE)
    if (may_wrap and is_usize) or is_forward_distance(analysis, value):
        return text if is_usize else precedence.cast(text, "usize")
    return None


def _has_sibling(analysis: Analysis, call: Node, pointer: str) -> bool:
    text, start, end = analysis.source.text, call.start_byte, call.end_byte
    for _ in range(_LINES_AROUND + 1):
        start, end = max(text.rfind(b"\n", 0, start), 0), text.find(b"\n", end + 1) % (len(text) + 1)
    own = re.escape(_LAYOUT.sub(b"", pointer.encode()))
    step = rb"\*%b\.(?:wrapping_)?(?:offset|add|sub)-?[1-9]" % own
    return re.search(step, _LAYOUT.sub(b"", text[start:end])) is not None
