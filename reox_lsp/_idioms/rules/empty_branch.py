"""Negate a condition, in place of leaving its branch empty.

## What it finds

`if c {} else { .. }`, where the empty branch has no comment.

## Why

The reader need not look for what the first branch does.

## Example

```rust
fn report(left: u32) {
    if left == 0 {
    } else {
        println!("{} left", left);
    }
}
```

becomes

```rust
fn report(left: u32) {
    if left != 0 {
        println!("{} left", left);
    }
}
```

## When the fix is safe

The condition binds no name. An ordering is turned round only for integers and characters: for floats, `!(a <
b)` is not `a >= b`. An empty branch in a ladder of `else if` is a case that the author listed, and stays. So
does C's `assert`.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.conditions import is_boolean, negated
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import operand, parent_of, part
from reox_lsp._syntax.nodes import descendants
from reox_lsp._syntax.statements import statements

GROUP = "written"


def examine(branching: Node, analysis: Analysis) -> Suggestion | None:
    source, condition = analysis.source, part(branching, "condition")
    work = operand(part(branching, "alternative"))
    if part(branching, "consequence").named_child_count or not statements(work) or not is_boolean(condition):
        return None
    if parent_of(branching).type == "else_clause" or not layout.is_one_line(source, condition):
        return None
    if "__assert_fail" in source.of(work) or any(each.type == "{" for each in descendants(condition)):
        return None
    edit = layout.replace(
        source, Span(condition.start_byte, work.start_byte), f"{negated(analysis, condition)} "
    )
    return Suggestion("negate this, and drop the empty branch", layout.between(branching, condition), [edit])
