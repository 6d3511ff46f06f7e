"""Drop a statement that only names what was just assigned.

## What it finds

The `i;` that c2rust writes after `i += 1;`, as the unused value of C's `i++`.

## Why

It does nothing, and hides that a loop ends with its step.

## Example

```rust
fn after(mut count: u32) -> u32 {
    count += 1;
    count;
    count * 2
}
```

becomes

```rust
fn after(mut count: u32) -> u32 {
    count += 1;
    count * 2
}
```

## When the fix is safe

The statement before assigns to the same place. That is a number or a raw pointer, so naming it moves and
drops nothing, and it has no side effects and cannot panic.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.places import may_panic
from reox_lsp._semantics.purity import is_pure
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import part
from reox_lsp._syntax.nodes import code_text, span_of
from reox_lsp._syntax.statements import expression_of, statement_before

LINTS = ("path_statements", "clippy::no_effect")


def examine(statement: Node, analysis: Analysis) -> Suggestion | None:
    source, place, before = analysis.source, expression_of(statement), statement_before(statement)
    assignment = expression_of(before) if before else statement
    if assignment.type not in ("assignment_expression", "compound_assignment_expr"):
        return None
    held = type_of(analysis, place)
    if code_text(source, part(assignment, "left")) != code_text(source, place) or not (
        held.is_scalar or held.name == "*"
    ):
        return None
    if not is_pure(analysis, place) or may_panic(analysis, place):
        return None
    return Suggestion(
        "this statement does nothing", span_of(statement), [layout.remove_statement(source, statement)]
    )
