"""Drop a statement that only names a number, or what was just assigned.

## What it finds

The `i;` that c2rust writes after `i += 1;`, as the unused value of C's `i++`. Also the `-1;` that is left
of a C macro's status.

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
drops nothing, and it has no side effects and cannot panic. A number is made of literals, and cannot overflow.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.places import may_panic
from reox_lsp._semantics.purity import is_pure
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import part
from reox_lsp._syntax.nodes import code_text, outer_attributes, span_of
from reox_lsp._syntax.statements import expression_of, statement_before

LINTS = ("path_statements", "clippy::no_effect")


def examine(statement: Node, analysis: Analysis) -> Suggestion | None:
    is_idle = constant_of(analysis, expression_of(statement)) or _names_its_target(analysis, statement)
    if not is_idle or outer_attributes(statement):
        return None
    edit = layout.remove_statement(analysis.source, statement)
    return Suggestion("this statement does nothing", span_of(statement), [edit])


def _names_its_target(analysis: Analysis, statement: Node) -> bool:
    source, place, before = analysis.source, expression_of(statement), statement_before(statement)
    assignment = expression_of(before) if before else statement
    if assignment.type not in ("assignment_expression", "compound_assignment_expr"):
        return False
    held = type_of(analysis, place)
    return (
        code_text(source, part(assignment, "left")) == code_text(source, place)
        and (held.is_scalar or held.name == "*")
        and is_pure(analysis, place)
        and not may_panic(analysis, place)
    )
