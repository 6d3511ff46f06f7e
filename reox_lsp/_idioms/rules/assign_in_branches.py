"""Assign the value of an `if`, in place of assigning in both branches.

## What it finds

`if c { x = a; } else { x = b; }`, where the result fits on one line.

## Why

It shows at a glance that `x` is set either way.

## Example

```rust
fn set_step(steps: &mut [i32], is_up: bool) {
    if is_up {
        steps[0] = 1;
    } else {
        steps[0] = -1;
    }
}
```

becomes

```rust
fn set_step(steps: &mut [i32], is_up: bool) {
    steps[0] = if is_up { 1 } else { -1 };
}
```

## When the fix is safe

`=` evaluates its right side first, so the order stays: the condition, the value, the place. Neither value
leaves a temporary with a destructor, which would now be dropped before the assignment. The condition binds no
name.
"""

from tree_sitter import Node

from reox_lsp._idioms.conditions import is_boolean, negated
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.exits import can_leave
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.temporaries import leaves_no_temporary
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import operand, part
from reox_lsp._syntax.nodes import code_text, descendants, span_of
from reox_lsp._syntax.precedence import bare
from reox_lsp._syntax.statements import has_attribute, only_statement, statement_of, with_semicolon

GROUP = "written"
# rustfmt spreads a longer `if` over five lines, and then little is gained.
_LONGEST = 50


def examine(branching: Node, analysis: Analysis) -> Suggestion | None:
    source, condition, statement = analysis.source, part(branching, "condition"), statement_of(branching)
    first = only_statement(part(branching, "consequence"))
    second = only_statement(operand(part(branching, "alternative")))
    if not statement or has_attribute(statement) or not is_boolean(condition):
        return None
    if not first or not second or not first.type == second.type == "assignment_expression":
        return None
    place, values = part(first, "left"), [part(each, "right") for each in (first, second)]
    if code_text(source, place) != code_text(source, part(second, "left")) or not is_pure(analysis, place):
        return None
    if any(can_leave(analysis, each) or not leaves_no_temporary(analysis, each) for each in values):
        return None
    # A branch that starts like a statement would end there.
    if any(each.type == "{" for value in values for each in descendants(value)):
        return None
    one, other = map(source.of, values)
    value = f"if {source.of(condition)} {{ {one} }} else {{ {other} }}"
    if {one, other} == {"true", "false"} and is_pure(analysis, condition):
        value = bare(source, condition) if one == "true" else negated(analysis, condition)
    text = f"{source.of(place)} = {value};"
    if len(value) > _LONGEST or "\n" in text or not layout.fits(source, span_of(statement), text):
        return None
    message = f"assign to `{source.of(place)}` once"
    return Suggestion(
        message,
        layout.between(branching, condition),
        [layout.replace(source, with_semicolon(statement), text)],
    )
