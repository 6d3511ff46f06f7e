"""Use a variable and then step it, with no `fresh` copy.

## What it finds

What c2rust makes of `*p++ = v`: a copy named `fresh1` or the like, a step of the original, and one use of the
copy.

## Why

With the step last, the copy is not needed.

## Example

```rust
unsafe fn put(mut out: *mut u8, byte: u8) -> *mut u8 {
    let fresh0 = out;
    out = out.add(1);
    *fresh0 = byte;
    out
}
```

becomes

```rust
unsafe fn put(mut out: *mut u8, byte: u8) -> *mut u8 {
    *out = byte;
    out = out.add(1);
    out
}
```

## When the fix is safe

The variable is a local integer or raw pointer that nothing else can reach. The step is by a constant and
cannot panic. The statement that uses the copy follows at once, does not name the variable, and cannot jump
away, keep a borrow of the copy or free what it points to.
"""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Edit
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.exits import can_leave
from reox_lsp._semantics.expectation import is_taken_by_value
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.stability import may_be_aliased
from reox_lsp._semantics.standard_methods import COMPUTING, POINTER_STEPS
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    ASSIGNMENTS,
    DEFERRED,
    method_call,
    parent_of,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.nodes import descendants, enclosing, span_of
from reox_lsp._syntax.statements import expression_of, statement_after

_CALLS = ("call_expression", "macro_invocation")
_WRAPPING = ("wrapping_add", "wrapping_sub")


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    source, original = analysis.source, part(declaration, "value")
    fresh, variable = analysis.binding(part(declaration, "pattern")), analysis.binding(original)
    step = statement_after(declaration)
    user = statement_after(step) if step else None
    if not fresh or not variable or not step or not user or fresh.is_doubtful:
        return None
    if declaration.child_by_field_name("type") or not _is_step(analysis, expression_of(step), variable):
        return None
    # After a panic, what a closure has captured can still be seen.
    if may_be_aliased(analysis, variable) or enclosing(declaration, DEFERRED) != enclosing(
        variable.node, DEFERRED
    ):
        return None
    if len(fresh.uses) != 1 or not fresh.uses_in(user) or not _may_go_first(analysis, user, fresh, variable):
        return None
    if _may_free(analysis, user, fresh.uses[0]) and _stays_in_bounds(analysis, expression_of(step)):
        return None
    message, copy = f"step `{variable.name}` after its use", fresh.uses[0]
    gap = source.text[step.end_byte : user.start_byte]
    if gap.strip() or layout.has_trailing_comment(source, user):
        return Suggestion(message, span_of(declaration), declined="a comment would lose its statement")
    edits = [
        Edit(declaration.start_byte, user.start_byte, b""),
        layout.replace(source, copy, source.of(original)),
        Edit(user.end_byte, user.end_byte, gap + span_of(step).of(source.text)),
    ]
    return Suggestion(message, span_of(declaration), edits)


def _is_step(analysis: Analysis, assignment: Node, variable: Binding) -> bool:
    if assignment.type != "assignment_expression":
        return False
    target, value = sides(assignment)
    call, held = method_call(analysis.source, value), type_of(analysis, target)
    if not call or analysis.binding(target) != variable or analysis.binding(call.receiver) != variable:
        return False
    is_known = call.name in POINTER_STEPS if held.name == "*" else held.is_integer and call.name in _WRAPPING
    return is_known and len(call.arguments) == 1 and constant_of(analysis, call.arguments[0]) is not None


def _stays_in_bounds(analysis: Analysis, step: Node) -> bool:
    """Such a step is undefined once the memory is freed."""
    call = method_call(analysis.source, sides(step)[1])
    return call is not None and not call.name.startswith("wrapping_")


def _may_free(analysis: Analysis, user: Node, copy: Node) -> bool:
    """Not in `*fresh = f()`, which writes to the memory last."""
    whole = expression_of(user)
    if whole.type in ASSIGNMENTS and without_brackets(sides(whole)[0]) == parent_of(copy):
        return False
    calls = (method_call(analysis.source, each) for each in descendants(user) if each.type in _CALLS)
    return any(not each or (each.name not in COMPUTING and each.name not in POINTER_STEPS) for each in calls)


def _may_go_first(analysis: Analysis, user: Node, fresh: Binding, variable: Binding) -> bool:
    text = analysis.source.of(user)
    if not text.endswith(";") or re.search(rf"\b{re.escape(variable.name)}\b", text):
        return False
    if any(each.type in DEFERRED for each in descendants(user)) or can_leave(analysis, user):
        return False
    return is_taken_by_value(analysis, fresh.uses[0])
