"""Use `while let` for a `loop` that stops when a pattern fails.

## What it finds

A `loop` that starts with `let .. else { break };`, or holds only a `match` or `if let` whose other arm is
`break`.

## Why

The header then says how long the loop runs.

## Example

```rust
fn drain(mut stack: Vec<u32>) {
    loop {
        match stack.pop() {
            Some(top) => {
                println!("{}", top);
            }
            None => break,
        }
    }
}
```

becomes

```rust
fn drain(mut stack: Vec<u32>) {
    while let Some(top) = stack.pop() {
        println!("{}", top);
    }
}
```

## When the fix is safe

No `break` of the loop has a value, and the matched expression does not jump. `while let` keeps that
expression's temporaries until the round ends, as `match` does. `let` does not, so there it must leave nothing
with a destructor behind.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._idioms.unwrapping import OPPOSITE_VARIANTS, declares_no_item, leaves_nothing_behind, variant_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.exits import breaks_with_value, exits
from reox_lsp._semantics.scopes import bound_names
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import operand, operator, part
from reox_lsp._syntax.nodes import code_children, descendants, enclosing
from reox_lsp._syntax.statements import (
    expression_of,
    is_value_of_block,
    loop_header,
    only_statement,
    statements,
)

GROUP = "written"
LINTS = ("clippy::while_let_loop",)


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    source, body = analysis.source, part(loop, "body")
    first, *rest = statements(body)
    found = _test(analysis, expression_of(first), rest)
    if not found:
        return None
    pattern, subject, work = found
    if any(each.type == "{" for each in descendants(subject)) or not layout.is_one_line(source, subject):
        return None
    if operator(source, subject) in ("&&", "||") or any(
        each.kind != "return" for each in exits(analysis, subject)
    ):
        return None
    if breaks_with_value(analysis, loop):
        return None
    message, header = "make this a `while let` loop", loop_header(loop)
    indent = layout.indent_at(source, loop.start_byte)
    wanted = layout.moved_to(source, pattern, indent + layout.indent_unit(source))
    opening = f"while let {wanted} = {source.of(subject)}"
    if work:
        text = f"{opening} {layout.as_block(source, work, indent)}"
        return Suggestion(message, header, [layout.replace(source, Span(header.start, loop.end_byte), text)])
    if body.named_children[0] != first or layout.has_trailing_comment(source, first):
        return Suggestion(message, header, declined="a comment would lose its statement")
    return Suggestion(
        message, header, [layout.replace(source, header, opening), layout.remove_statement(source, first)]
    )


def _test(analysis: Analysis, first: Node, rest: list[Node]) -> tuple[Node, Node, Node | None] | None:
    """The pattern, what it is matched against, and the work if that is inside the test."""
    way_out = first.child_by_field_name("alternative")
    if first.type == "let_declaration" and way_out and not first.child_by_field_name("type"):
        pattern, subject = part(first, "pattern"), part(first, "value")
        is_safe = declares_no_item(rest) and leaves_nothing_behind(analysis, pattern, subject)
        return (pattern, subject, None) if is_safe and _is_break(analysis, way_out) else None
    if rest:
        return None
    if first.type == "match_expression":
        return _from_match(analysis, first)
    if first.type != "if_expression" or not way_out or not _is_break(analysis, operand(way_out)):
        return None
    condition, work = part(first, "condition"), part(first, "consequence")
    is_let = condition.type == "let_condition" and _gives_nothing(work)
    return (part(condition, "pattern"), part(condition, "value"), work) if is_let else None


def _from_match(analysis: Analysis, matching: Node) -> tuple[Node, Node, Node] | None:
    arms = code_children(part(matching, "body"))
    if len(arms) != 2 or any(
        arm.type != "match_arm" or part(arm, "pattern").child_count != 1 for arm in arms
    ):
        return None
    leaves_first = _is_break(analysis, part(arms[0], "value"))
    working, leaving = arms[::-1] if leaves_first else arms
    kept, left = (part(arm, "pattern").children[0] for arm in (working, leaving))
    if not _is_break(analysis, part(leaving, "value")) or any(bound_names(analysis.source, left)):
        return None
    if leaves_first and (variant_of(analysis, left), variant_of(analysis, kept)) not in OPPOSITE_VARIANTS:
        return None
    work = part(working, "value")
    return (kept, part(matching, "value"), work) if _gives_nothing(work) else None


def _is_break(analysis: Analysis, node: Node) -> bool:
    return analysis.source.of(only_statement(node) or node) == "break"


def _gives_nothing(work: Node) -> bool:
    """A `;` after the test would throw a value away, which the body of a loop cannot."""
    statement = enclosing(work, ("expression_statement",))
    if work.type != "block" or not statement or is_value_of_block(statement):
        return True
    return not any(map(is_value_of_block, statements(work)))
