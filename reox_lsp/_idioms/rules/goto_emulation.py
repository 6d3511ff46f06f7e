"""Jump with `break`, `continue` and `return`, not with a `current_block` variable.

## What it finds

The variable in which c2rust keeps the target of a `goto`, when it is assigned numbers and then matched.

## Why

The numbers mean nothing, and the reader has to follow each one to its `match`.

## Example

```rust
fn open(ready: bool) -> u32 {
    let current_block: u64;
    if ready {
        current_block = 715039052867723359;
    } else {
        current_block = 9520865839495247062;
    }
    match current_block {
        715039052867723359 => 1,
        _ => 0,
    }
}
```

could become

```rust
fn open(ready: bool) -> u32 {
    if ready { 1 } else { 0 }
}
```

## When the fix is safe

There is no built-in fix: the structure that the jumps stood for has to be found again. A model can try.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._syntax.expressions import parent_of, part
from reox_lsp._syntax.nodes import span_of


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    name = part(declaration, "pattern")
    variable = analysis.binding(name)
    holders = [parent_of(use) for use in variable.uses] if variable else []
    targets = [part(each, "right") for each in holders if each.type == "assignment_expression"]
    if not targets or any(each.type != "integer_literal" for each in targets):
        return None
    if not any(each.type == "match_expression" for each in holders):
        return None
    message = "this variable stands for `goto`; use early returns, or labelled blocks and `break`"
    return Suggestion(message, span_of(name), declined="the jumps have to be restructured")
