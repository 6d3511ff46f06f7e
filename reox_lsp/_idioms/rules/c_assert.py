"""Check with `assert!`, not by calling C's `__assert_fail`.

## What it finds

The call that C's `assert` expands to, in a branch of an `if`.

## Why

`assert!` takes one line, and keeps its own text and position up to date.

## Example

```rust
unsafe fn check(count: u32, text: *const u8) {
    if count > 0 {
    } else {
        __assert_fail(text, text, 7, text);
    }
}
extern "C" {
    fn __assert_fail(_: *const u8, _: *const u8, _: u32, _: *const u8) -> !;
}
```

could become

```rust
fn check(count: u32) {
    assert!(count > 0);
}
```

## When the fix is safe

There is no built-in fix. C's assertion aborts, and Rust's unwinds, so the program would behave differently.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._syntax.expressions import parent_of, part
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.statements import only_statement, statement_of


def examine(call: Node, analysis: Analysis) -> Suggestion | None:
    block, function = parent_of(statement_of(call) or call), part(call, "function")
    if only_statement(block) != call or parent_of(block).type not in ("if_expression", "else_clause"):
        return None
    if analysis.binding(function):
        return None
    return Suggestion("this is an `assert!`", span_of(function), declined="a panic would replace the abort")
