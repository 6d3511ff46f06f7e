"""Write a null pointer as `ptr::null()` or `ptr::null_mut()`.

## What it finds

A zero that is cast to a pointer, a null pointer that is cast to another, and a type argument of `null_mut`
that the surroundings already give. A comparison with any of them becomes `is_null`.

## Why

It says what is meant, and names no type that the reader has to check.

## Example

```rust
fn or_null(first: *mut u8) -> *mut u16 {
    if first == 0 as *mut u8 {
        return 0 as *mut u8 as *mut u16;
    }
    first.cast()
}
```

becomes

```rust
fn or_null(first: *mut u8) -> *mut u16 {
    if first.is_null() {
        return std::ptr::null_mut();
    }
    first.cast()
}
```

## When the fix is safe

Every cast is to a raw pointer. The type is left out only where a declaration forces the same one. In a
constant, the functions need Rust 1.24, and `is_null` is not used.
"""

from tree_sitter import Node

from reox_lsp._idioms.spelling import standard_module
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.expectation import expected_type
from reox_lsp._semantics.inference import standard_function, type_of
from reox_lsp._semantics.literals import literal_value
from reox_lsp._semantics.types import UNKNOWN, Type
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import operator, parent_of, part, sides, with_brackets
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.statements import is_in_constant

LINTS = ("clippy::zero_ptr", "clippy::cmp_null")
IN_MACROS = True


def examine(first: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    if first.type == "call_expression":
        if standard_function(analysis, first) not in ("ptr::null", "ptr::null_mut"):
            return None
    elif literal_value(source, part(first, "value")) != 0 or type_of(analysis, first).name != "*":
        return None
    null = first
    while (outer := parent_of(with_brackets(null))).type == "type_cast_expression" and (
        type_of(analysis, outer).name == "*"
    ):
        null = outer
    if not analysis.facts.dialect.supports(1, 24):
        return None
    text = _as_test(analysis, outer, null)
    place, text = (outer, text) if text else (null, _as_call(analysis, null))
    if not text:
        return None
    return Suggestion("this is a null pointer", span_of(null), [precedence.in_place_of(source, place, text)])


def _as_test(analysis: Analysis, comparison: Node, null: Node) -> str | None:
    symbol = operator(analysis.source, comparison)
    if symbol not in ("==", "!=") or is_in_constant(comparison):
        return None
    other, last = sides(comparison)
    if last != null or type_of(analysis, other).name != "*" or not _is_spelled_out(type_of(analysis, other)):
        return None
    return "!" * (symbol == "!=") + precedence.followed(analysis.source.of(other), ".is_null()")


def _as_call(analysis: Analysis, null: Node) -> str | None:
    source, held = analysis.source, type_of(analysis, null)
    is_forced = _is_spelled_out(held) and expected_type(analysis, null) == held
    if null.type == "call_expression":
        return f"{source.of(part(part(null, 'function'), 'function'))}()" if is_forced else None
    function = f"{standard_module(analysis, null, 'ptr')}::null{'_mut' * (held.qualifier == 'mut')}"
    if is_forced:
        return f"{function}()"
    spelled = part(null, "type")
    return f"{function}::<{source.of(part(spelled, 'type'))}>()" if spelled.type == "pointer_type" else None


def _is_spelled_out(pointer: Type) -> bool:
    while pointer.name == "*":
        pointer = pointer.inner
    return pointer != UNKNOWN and pointer.name not in ("slice", "str")
