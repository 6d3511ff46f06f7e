"""Assign to a place, not through a `fresh` borrow of it.

## What it finds

A variable that c2rust names `fresh1`, `fresh2` and so on, which borrows a place and is only dereferenced.

## Why

It was made so that C's `p->n++` names its place once. Where the place has no side effects, twice does no
harm.

## Example

```rust
unsafe fn advance(marks: *mut (u32, u32)) {
    let fresh0 = &mut (*marks).1;
    *fresh0 = (*fresh0).wrapping_add(1);
}
```

becomes

```rust
unsafe fn advance(marks: *mut (u32, u32)) {
    (*marks).1 = (*marks).1.wrapping_add(1);
}
```

## When the fix is safe

The place has no side effects, and stays where it is. Either it cannot panic, and depends only on unaliased
variables that are not written or shadowed before the last use. Or the only uses are in an assignment to it
that follows at once, whose right side has no side effects and cannot panic: `=` evaluates that side first.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.analysis import Analysis, function_around, scopes_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.places import address_inputs, is_variable, is_written, may_panic
from reox_lsp._semantics.purity import is_pure, pure_parts
from reox_lsp._semantics.scopes import Binding
from reox_lsp._syntax import layout, precedence
from reox_lsp._syntax.expressions import (
    DEFERRED,
    arguments,
    has_token,
    operand,
    operator,
    parent_of,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.nodes import ancestors, descendants, macro_name, span_of
from reox_lsp._syntax.statements import expression_of, statement_after

IN_MACROS = True


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    source, place = analysis.source, _borrowed(analysis, declaration)
    name = next(each for each in descendants(part(declaration, "pattern")) if each.type == "identifier")
    fresh = analysis.binding(name)
    if not place or not fresh or fresh.is_doubtful or not fresh.uses or not is_pure(analysis, place):
        return None
    reads = [parent_of(use) for use in fresh.uses]
    if any(read.type != "unary_expression" or operator(source, read) != "*" for read in reads):
        return None
    if not _is_assigned_at_once(analysis, declaration, reads) and not _stays_put(analysis, fresh, place):
        return None
    text = precedence.bare(source, place)
    if layout.has_trailing_comment(source, declaration) or "/*" in text or "//" in text:
        return Suggestion(
            "use the place itself", span_of(declaration), declined="a comment would lose its statement"
        )
    edits = [layout.remove_statement(source, declaration)]
    edits += [precedence.in_place_of(source, read, text) for read in reads]
    return Suggestion("use the place itself", span_of(declaration), edits)


def _borrowed(analysis: Analysis, declaration: Node) -> Node | None:
    value, pattern = declaration.child_by_field_name("value"), part(declaration, "pattern")
    if not value or declaration.child_by_field_name("type"):
        return None
    if pattern.type == "ref_pattern":
        place = value if operand(pattern).type == "mut_pattern" else None
    elif value.type == "call_expression" and macro_name(analysis.source, value) == "addr_of_mut":
        place = next(iter(arguments(value)), None)
    else:
        place = (
            operand(value)
            if value.type == "reference_expression" and has_token(value, "mutable_specifier")
            else None
        )
    if not place:
        return None
    steps = steps_of(without_brackets(place))
    # Anything else is a temporary, of which each mention would make another.
    is_behind_pointer = any(step.type == "unary_expression" for step in steps[1:])
    return place if is_behind_pointer or is_variable(analysis, steps[0]) else None


def _is_assigned_at_once(analysis: Analysis, declaration: Node, reads: list[Node]) -> bool:
    statement = statement_after(declaration)
    assignment = expression_of(statement) if statement else declaration
    if assignment.type not in ("assignment_expression", "compound_assignment_expr"):
        return False
    target, value = sides(assignment)
    if target != reads[0] or reads[-1].end_byte > assignment.end_byte:
        return False
    return (
        is_pure(analysis, value) and not may_panic(analysis, value) and _is_scalar_write(analysis, assignment)
    )


def _is_scalar_write(analysis: Analysis, assignment: Node) -> bool:
    """Any other `+=` is a call."""
    return assignment.type == "assignment_expression" or type_of(analysis, sides(assignment)[0]).is_scalar


def _stays_put(analysis: Analysis, fresh: Binding, place: Node) -> bool:
    declaration, inputs = fresh.declaration, address_inputs(analysis, place)
    if inputs is None or may_panic(analysis, place):
        return False
    # To the end of the last statement with a use, since a loop there comes back.
    last = next(each for each in ancestors(fresh.uses[-1]) if each.parent == declaration.parent)
    during = Span(declaration.end_byte, last.end_byte)
    for use in fresh.uses:
        if any(each.type in DEFERRED and during.contains(span_of(each)) for each in ancestors(use)):
            return False
    names = {analysis.source.of(each) for each in pure_parts(analysis, place) if each.type == "identifier"}
    bindings = scopes_of(analysis, function_around(declaration)).bindings
    if any(each.name in names and during.contains(span_of(each.node)) for each in bindings):
        return False
    uses = (use for each in inputs for use in each.uses if during.contains(span_of(use)))
    return not any(is_written(analysis, use) for use in uses)
