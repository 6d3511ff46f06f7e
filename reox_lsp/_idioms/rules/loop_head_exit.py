"""Use `while` for a `loop` that starts by testing whether to stop.

## What it finds

`loop { if done { break; } .. }`.

## Why

The header then says how long the loop runs.

## Example

```rust
fn halve_until_odd(mut number: u32) -> u32 {
    loop {
        if number % 2 == 1 {
            break;
        }
        number /= 2;
    }
    number
}
```

becomes

```rust
fn halve_until_odd(mut number: u32) -> u32 {
    while number % 2 != 1 {
        number /= 2;
    }
    number
}
```

## When the fix is safe

The test is the first statement, and no `break` of the loop has a value. An ordering is turned round only
for integers and characters: for floats, `!(a < b)` is not `a >= b`.
"""

from tree_sitter import Node

from reox_lsp._idioms.conditions import is_boolean, negated
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.exits import breaks_with_value, exits
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import part, without_brackets
from reox_lsp._syntax.statements import expression_of, loop_header, only_statement, statements

GROUP = "written"
# Anything else in a block is an item, whose name the condition may use but the header could not.
_PLAIN_STATEMENTS = ("_expression", "_expr", "_statement", "let_declaration", "_block", "macro_invocation")


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    source, body = analysis.source, part(loop, "body")
    first, *rest = statements(body)
    test = expression_of(first)
    if test.type != "if_expression" or test.child_by_field_name("alternative"):
        return None
    condition, stop = part(test, "condition"), only_statement(part(test, "consequence"))
    if not stop or source.of(stop) != "break" or not is_boolean(condition):
        return None
    if without_brackets(condition).type == "boolean_literal" or not layout.is_one_line(source, condition):
        return None
    if any(not each.type.endswith((*_PLAIN_STATEMENTS, "attribute_item")) for each in rest):
        return None
    if any(way_out.kind != "return" for way_out in exits(analysis, condition)):
        return None
    if breaks_with_value(analysis, loop):
        return None
    message, header = "make this a `while` loop", loop_header(loop)
    if body.named_children[0] != first or layout.has_trailing_comment(source, first):
        return Suggestion(message, header, declined="a comment would lose its statement")
    opening = layout.replace(source, header, f"while {negated(analysis, condition)}")
    return Suggestion(message, header, [opening, layout.remove_statement(source, first)])
