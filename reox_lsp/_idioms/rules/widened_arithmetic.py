"""Compute in the type that the operands have.

## What it finds

An operation on integers that are widened first, when its result is cast again.

## Why

C promotes every small integer to `int`. Rust does not, and needs neither cast.

## Example

```rust
fn mix(a: u8, b: u8) -> (u8, usize) {
    ((a as i32 + b as i32) as u8, (a as i32 >> 4) as usize)
}
```

becomes

```rust
fn mix(a: u8, b: u8) -> (u8, usize) {
    (a.wrapping_add(b), (a >> 4) as usize)
}
```

## When the fix is safe

Each inner cast keeps every value, on every 32-bit and 64-bit target. `&`, `|`, `^`, and `>>`, `/` or `%` by a
constant then give the same number in the narrow type. `+`, `-`, `*` and `<<` are narrowed only when the
result is cut down to the operands' type, and the wide operation could not have overflowed.
"""

from tree_sitter import Node

from reox_lsp._idioms.narrowing import narrow_type, narrowed
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_same_type, is_within, least_bits
from reox_lsp._semantics.ranges import exact_range
from reox_lsp._semantics.types import INTEGER_RANGES, Type
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import operator, part, sides, without_brackets
from reox_lsp._syntax.nodes import span_of

IN_MACROS = True
_WRAPPING = {"+": "wrapping_add", "-": "wrapping_sub", "*": "wrapping_mul"}


def examine(cast: Node, analysis: Analysis) -> Suggestion | None:
    source, operation = analysis.source, without_brackets(part(cast, "value"))
    held, target = narrow_type(analysis, operation), type_of(analysis, cast)
    if not held or not target.is_integer:
        return None
    text = narrowed(analysis, operation, held)
    if is_same_type(held, target):
        text = text or _truncated(analysis, operation, held)
    elif text:
        text = precedence.cast(text, source.of(part(cast, "type")))
    if not text:
        return None
    edit = precedence.in_place_of(source, cast, text)
    return Suggestion("compute this without widening it", span_of(cast), [edit])


def _truncated(analysis: Analysis, operation: Node, held: Type) -> str | None:
    symbol, (left, right) = operator(analysis.source, operation), sides(operation)
    first, second = narrowed(analysis, left, held), narrowed(analysis, right, held)
    if not first or not second or constant_of(analysis, left):
        return None
    if symbol == "<<":
        distance = constant_of(analysis, right)
        is_short = distance and 0 <= distance.value < least_bits(held)
        return precedence.joined(first, symbol, second) if is_short else None
    wide, results = type_of(analysis, operation), exact_range(analysis, operation)
    if symbol not in _WRAPPING or not results or not is_within(results, INTEGER_RANGES[wide.name]):
        return None
    return precedence.followed(first, f".{_WRAPPING[symbol]}({second})")
