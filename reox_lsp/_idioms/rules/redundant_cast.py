"""Drop a cast that changes nothing.

## What it finds

A cast to the type that a value already has, a cast in the middle of a chain that makes no difference to its
end, and a cast from `*mut T` to `*const T` where the compiler would make it anyway.

## Why

Once these are gone, each cast that is left does something.

## Example

```rust
fn total(count: u32, byte: u8) -> u64 {
    (count as u32).wrapping_add(1) as u64 as u64 + byte as i32 as u64
}
```

becomes

```rust
fn total(count: u32, byte: u8) -> u64 {
    count.wrapping_add(1) as u64 + byte as u64
}
```

## When the fix is safe

The two types are the same on every 32-bit and 64-bit target, so `c_int` is `i32`, but `c_long` is not `i64`
and `c_char` is not `i8`. A middle cast goes if it keeps every value that can reach it, or if the next one
cuts off at least as much. A cast makes a copy, so the last one stays where the operand itself would be
borrowed.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.casts import effective_casts, is_thin_pointer
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.expectation import expected_type, is_taken_by_value
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.types import pointer_to
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import cast_chain, parent_of, part, with_brackets
from reox_lsp._syntax.nodes import span_of

LINTS = ("clippy::unnecessary_cast",)
IN_MACROS = True
_VALUES = ("binary_expression", "call_expression")


def examine(cast: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    base, casts = cast_chain(cast)
    if constant_of(analysis, base):
        return None
    kept = effective_casts(analysis, cast)
    if kept[-1:] == [cast] and _is_implied(analysis, [base, *kept][-2], cast):
        kept.pop()
    if kept == casts or parent_of(with_brackets(cast)).type == "type_cast_expression":
        return None
    if not kept and base.type not in _VALUES and not is_taken_by_value(analysis, cast):
        kept = [cast]
    text = source.of(base)
    for each in kept:
        text = precedence.cast(text, source.of(part(each, "type")))
    dropped = [each for each in casts if each not in kept]
    if not dropped:
        return None
    message = f"the cast to `{source.of(part(dropped[0], 'type'))}` changes nothing"
    return Suggestion(message, span_of(cast), [precedence.in_place_of(source, cast, text)])


def _is_implied(analysis: Analysis, value: Node, cast: Node) -> bool:
    """Two of the crate's types may share a name, so the declared type of the place has to confirm it."""
    held, target = type_of(analysis, value), type_of(analysis, cast)
    if held.name != "*" or not is_thin_pointer(target) or "<" in analysis.source.of(part(cast, "type")):
        return False
    is_coerced = target == pointer_to(held.inner, is_mutable=False) and (
        parent_of(with_brackets(cast)).type in ("arguments", "let_declaration", "field_initializer")
    )
    return (held == target or is_coerced) and expected_type(analysis, cast) == target
