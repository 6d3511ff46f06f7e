"""Declare a variable where it gets its first real value.

## What it finds

`let mut x: T = 0;`, when the first use of `x` is an assignment. All such variables of a block make one
finding.

## Why

The dummy value is never read. Without it the variable has a shorter life, and often needs no `mut`.

## Example

```rust
fn area(side: u32) -> u32 {
    let mut square: u32 = 0;
    println!("side {side}");
    square = side * side;
    square
}
```

becomes

```rust
fn area(side: u32) -> u32 {
    println!("side {side}");
    let square: u32 = side * side;
    square
}
```

## When the fix is safe

The dummy is made of literals and null pointers, and its type is written out and has no destructor. The
assignment is a statement that does not read the variable, and all other uses follow it in its block. If that
is an inner block, or a variable with a destructor is declared between, no pointer to the variable is taken.
No other variable of its name, and no item, is declared between.
"""

import re

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import access_of, needs_mut
from reox_lsp._semantics.analysis import Analysis, function_around, scopes_of
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.inference import standard_function, type_of, type_of_binding
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.stability import may_be_aliased
from reox_lsp._semantics.types import Type
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import DEFERRED, LITERALS, cast_chain, has_token, is_part, parent_of, part
from reox_lsp._syntax.nodes import code_children, enclosing, span_of
from reox_lsp._syntax.statements import has_attribute, statement_of

LINTS = ("clippy::needless_late_init",)
_ITEM = re.compile(rb"\b(?:use|type|struct|enum|union|macro_rules)\b")


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    movable = _movable_in(analysis, parent_of(declaration))
    if not movable or movable[0][0].declaration != declaration:
        return None
    source, edits = analysis.source, []
    for variable, assignment in movable:
        marker = "mut " * (needs_mut(analysis, variable.uses[1:]) is not False)
        spelled = source.of(part(variable.declaration, "type"))
        edits.append(layout.remove_statement(source, variable.declaration))
        edits.append(
            layout.replace(
                source, part(assignment, "left"), f"let {marker}{source.of(variable.node)}: {spelled}"
            )
        )
    message = f"declare `{movable[0][0].name}` where it is first assigned"
    message += f", and {len(movable) - 1} more" * (len(movable) > 1)
    return Suggestion(message, span_of(declaration), layout.without_overlaps(edits))


@remembered
def _movable_in(analysis: Analysis, block: Node) -> list[tuple[Binding, Node]]:
    declarations = (each for each in block.named_children if each.type == "let_declaration")
    variables = (
        analysis.binding(part(each, "pattern"))
        for each in declarations
        if has_token(each, "mutable_specifier") and not each.has_error and _has_dummy(analysis, each)
    )
    return [(each, first) for each in variables if each and (first := _first_assignment(analysis, each))]


def _has_dummy(analysis: Analysis, declaration: Node) -> bool:
    value, spelled = declaration.child_by_field_name("value"), declaration.child_by_field_name("type")
    if not value or not spelled or layout.has_trailing_comment(analysis.source, declaration):
        return False
    # What a comment above says of the variable would be left behind.
    if (before := declaration.prev_sibling) and before.type.endswith("comment"):
        return False
    pending = [value]
    while pending:
        node = cast_chain(pending.pop())[0]
        if node.type == "array_expression":
            pending += [each for each in code_children(node) if not is_part(each, node, "length")]
        elif node.type == "struct_expression":
            made, fields = type_of(analysis, node), code_children(part(node, "body"))
            if not made.is_own or analysis.facts.may_have_destructor(made.name.removeprefix("crate::")):
                return False
            pending += [each.child_by_field_name("value") or each for each in fields]
        elif node.type == "call_expression":
            if standard_function(analysis, node) not in ("ptr::null", "ptr::null_mut"):
                return False
        elif node.type not in LITERALS and not constant_of(analysis, node):
            return False
    held = analysis.declared_type(spelled)
    return held.drops_unseen or value.type == "struct_expression"


def _may_have_destructor(analysis: Analysis, held: Type) -> bool:
    if held.name == "array":
        return _may_have_destructor(analysis, held.inner)
    if held.is_own:
        return analysis.facts.may_have_destructor(held.name.removeprefix("crate::"))
    return not held.drops_unseen


def _is_pointed_to(analysis: Analysis, variable: Binding) -> bool:
    """A borrow turns into a raw pointer unasked, wherever one is expected."""
    places = (access_of(analysis, use).place for use in variable.uses)
    return may_be_aliased(analysis, variable) or any(
        parent_of(each).type == "reference_expression" for each in places
    )


def _first_assignment(analysis: Analysis, variable: Binding) -> Node | None:
    assignment = parent_of(variable.uses[0]) if variable.uses else variable.node
    statement = statement_of(assignment)
    if assignment.type != "assignment_expression" or not statement or statement == assignment:
        return None
    if variable.uses_in(assignment) != [part(assignment, "left")] or len(variable.uses) == 1:
        return None
    block = parent_of(statement)
    if variable.is_doubtful or has_attribute(statement) or variable.uses[-1].end_byte > block.end_byte:
        return None
    # An item there could give the type's name another meaning.
    if _ITEM.search(analysis.source.text, variable.declaration.end_byte, block.end_byte):
        return None
    bindings = scopes_of(analysis, function_around(assignment)).bindings
    between = layout.between(variable.declaration, statement)
    if any(
        each.name == variable.name and each != variable and between.contains(span_of(each.node))
        for each in bindings
    ):
        return None
    if block == variable.declaration.parent:
        # They would now be dropped after it, and may have come to point to it.
        passed = (each for each in bindings if between.contains(span_of(each.node)))
        later = (each for each in passed if each.uses and each.uses[-1].start_byte > statement.start_byte)
        has_guard = any(_may_have_destructor(analysis, type_of_binding(analysis, each)) for each in later)
        return None if has_guard and _is_pointed_to(analysis, variable) else assignment
    is_deferred = enclosing(block, DEFERRED) != enclosing(variable.node, DEFERRED)
    return None if is_deferred or may_be_aliased(analysis, variable) else assignment
