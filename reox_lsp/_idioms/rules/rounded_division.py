"""Divide and round up with `div_ceil`.

## What it finds

`(a + b - 1) / b`, and `(a + 7) / 8` with any such pair of literals, for unsigned integers.

## Why

The method names the intent, and cannot overflow.

## Example

```rust
fn blocks(data: &[u8]) -> usize {
    (data.len() + 7) / 8
}
```

becomes

```rust
fn blocks(data: &[u8]) -> usize {
    data.len().div_ceil(8)
}
```

## When the fix is safe

The crate allows Rust 1.73. The divisor is a literal, and the sum cannot overflow: the number is at most a
length, or was widened or masked. Otherwise `div_ceil` would give an answer where the old code panics or
wraps, so that is only reported. Clippy's advice to the same effect is not taken.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import plain_name
from reox_lsp._semantics.ranges import constant_value, has_headroom, range_of
from reox_lsp._semantics.types import INTEGER_RANGES
from reox_lsp._syntax.expressions import operator, sides
from reox_lsp._syntax.nodes import code_text, span_of
from reox_lsp._syntax.precedence import followed, in_place_of

GROUP = "written"
LINTS = ("clippy::manual_div_ceil",)
_LARGEST_DIVISOR = 2**15


def examine(division: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    total, divisor = sides(division)
    number = _rounded(analysis, total, divisor)
    held = type_of(analysis, number) if number else None
    if not number or not held or not plain_name(held).startswith("u") or not held.is_integer:
        return None
    if not analysis.facts.dialect.supports(1, 73) or analysis.facts.declares(Kind.TRAIT_METHOD, "div_ceil"):
        return None
    message, step, values = "use `div_ceil`", constant_value(analysis, divisor), range_of(analysis, number)
    if step and step < _LARGEST_DIVISOR and values:
        is_small = values.stop - 1 + step in INTEGER_RANGES[held.name]
        if is_small or has_headroom(analysis, number, step, held):
            text = followed(source.of(number), f".div_ceil({source.of(divisor)})")
            return Suggestion(message, span_of(division), [in_place_of(source, division, text)])
    return Suggestion(message, span_of(division), declined="the sum may overflow, and `div_ceil` would not")


def _rounded(analysis: Analysis, total: Node, divisor: Node) -> Node | None:
    """`a`, when `total` is `a + divisor - 1`."""
    source = analysis.source
    left, right = sides(total)
    step, added = constant_value(analysis, divisor), constant_value(analysis, right)
    if operator(source, total) == "+":
        return left if step and added and added == step - 1 else None
    if operator(source, total) != "-" or added != 1 or operator(source, left) != "+":
        return None
    number, rounding = sides(left)
    return number if code_text(source, rounding) == code_text(source, divisor) else None
