"""Take the smaller or the larger integer with `min` or `max`.

## What it finds

`if a < b { a } else { b }`, and `if a < b { b = a; }`, with any ordering.

## Why

The method says which is wanted, and names each value once.

## Example

```rust
fn capped(mut count: usize, room: usize) -> usize {
    if count > room {
        count = room;
    }
    count * 2
}
```

becomes

```rust
fn capped(mut count: usize, room: usize) -> usize {
    count = count.min(room);
    count * 2
}
```

## When the fix is safe

Declarations show that both values are integers: for floats, `min` treats NaN differently. Neither has a side
effect, and at most one can panic. The write becomes unconditional, so its place is not a static and not
behind a raw pointer.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.places import may_panic
from reox_lsp._semantics.purity import is_pure
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    ORDERINGS,
    binds_tightly,
    operand,
    operator,
    parent_of,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_text
from reox_lsp._syntax.precedence import followed, in_place_of
from reox_lsp._syntax.statements import (
    branch_values,
    has_attribute,
    is_in_constant,
    only_statement,
    statement_of,
    with_semicolon,
)

GROUP = "written"


def examine(branching: Node, analysis: Analysis) -> Suggestion | None:
    source, condition = analysis.source, without_brackets(part(branching, "condition"))
    symbol, first = operator(source, condition), only_statement(part(branching, "consequence"))
    if symbol not in ORDERINGS or not first or parent_of(branching).type == "else_clause":
        return None
    smaller, larger = sides(condition) if symbol.startswith("<") else sides(condition)[::-1]
    otherwise = branching.child_by_field_name("alternative")
    is_update = not otherwise and first.type == "assignment_expression"
    if is_update:
        kept, taken = sides(first)
    elif otherwise and (second := only_statement(operand(otherwise))) and all(branch_values(branching)):
        kept, taken = without_brackets(second), without_brackets(first)
    else:
        return None
    outcome = [code_text(source, each) for each in (taken, kept)]
    compared = [code_text(source, each) for each in (smaller, larger)]
    method = "min" if outcome == compared else "max" if outcome == compared[::-1] else ""
    if not method or not _has_method(analysis, branching, method, sides(condition)):
        return None
    message, span = f"use `{method}`", layout.between(branching, part(branching, "condition"))
    if not is_update:
        receiver, other = sorted(sides(condition), key=lambda each: constant_of(analysis, each) is not None)
        text = followed(source.of(receiver), f".{method}({source.of(other)})")
        return Suggestion(message, span, [in_place_of(source, branching, text)])
    statement = statement_of(branching)
    if not statement or has_attribute(statement) or not _is_local(analysis, kept):
        return None
    if not binds_tightly(kept):
        return None  # `*m = (*m).min(x)` is no easier to read.
    text = f"{source.of(kept)} = {followed(source.of(kept), f'.{method}({source.of(taken)})')};"
    return Suggestion(message, span, [layout.replace(source, with_semicolon(statement), text)])


def _has_method(analysis: Analysis, place: Node, method: str, values: tuple[Node, Node]) -> bool:
    facts = analysis.facts
    if (
        is_in_constant(place)
        or not facts.dialect.supports(1, 21)
        or facts.declares(Kind.TRAIT_METHOD, method)
    ):
        return False
    if not all(type_of(analysis, each).is_some_integer and is_pure(analysis, each) for each in values):
        return False
    return not all(may_panic(analysis, each) for each in values)


def _is_local(analysis: Analysis, place: Node) -> bool:
    """Another thread, or a device, could see a write to any other."""
    steps = steps_of(place)
    return bool(analysis.binding(steps[0])) and all(type_of(analysis, each).name != "*" for each in steps)
