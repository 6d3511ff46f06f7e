"""Return a `bool` or a `Result`, not a `c_int` that is 0 or 1.

## What it finds

A private function that returns `c_int`, and gives nothing but 0 and 1, or a `bool` that it casts.

## Why

The type does not say which number means success, and callers can ignore it or do arithmetic on it.

## Example

```rust
fn is_blank(byte: u8) -> std::ffi::c_int {
    if byte == b' ' {
        return 1;
    }
    0
}
```

could become

```rust
fn is_blank(byte: u8) -> bool {
    byte == b' '
}
```

## When the fix is safe

There is no built-in fix: every caller has to change, and the meaning of each number has to be understood. A
model can try.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.ranges import range_of
from reox_lsp._syntax.expressions import has_token, operand, parent_of, part
from reox_lsp._syntax.nodes import attributes, descendants, span_of
from reox_lsp._syntax.statements import expression_of, is_value_of_block, statements

_OWN_RETURNS = ("closure_expression", "function_item", "async_block")


def examine(function: Node, analysis: Analysis) -> Suggestion | None:
    source, spelled, body = analysis.source, part(function, "return_type"), part(function, "body")
    if not source.of(spelled).endswith("c_int") or has_token(function, "visibility_modifier"):
        return None
    is_exported = any("no_mangle" in each or "export_name" in each for each in attributes(source, function))
    if is_exported or parent_of(parent_of(function)).type in ("impl_item", "trait_item"):
        return None
    results = [
        operand(each) for each in descendants(body, not_into=_OWN_RETURNS) if each.type == "return_expression"
    ]
    results += [expression_of(last) for last in statements(body)[-1:] if is_value_of_block(last)]
    ranges = [range_of(analysis, each) for each in results if each.type != "return_expression"]
    if not all(each and each.start >= 0 and each.stop <= 2 for each in ranges):
        return None
    if {value for each in ranges if each for value in each} != {0, 1}:
        return None
    message = "this is only ever 0 or 1; return a `bool` or a `Result`"
    return Suggestion(message, span_of(spelled), declined="every caller has to change with it")
