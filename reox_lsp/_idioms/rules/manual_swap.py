"""Swap with `swap`, not by way of a third variable.

## What it finds

`let t = a; a = b; b = t;`, where `t` has no other use.

## Why

One call names what three statements only add up to.

## Example

```rust
fn exchange(items: &mut [u32], i: usize, j: usize) {
    let kept = items[i];
    items[i] = items[j];
    items[j] = kept;
}
```

becomes

```rust
fn exchange(items: &mut [u32], i: usize, j: usize) {
    items.swap(i, j);
}
```

## When the fix is safe

The places are two elements of one local array, slice or vector, or two different variables or fields. They
have no side effects, one type that is `Copy`, and addresses that the swapped values cannot change. Through
raw pointers or in a `static mut`, a swap needs new references or `ptr::swap`, which no run can vouch for, so
that is only reported.
"""

from tree_sitter import Node

from reox_lsp._idioms.spelling import standard_module
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import is_pure, pure_parts
from reox_lsp._semantics.stability import are_apart
from reox_lsp._syntax import layout, precedence
from reox_lsp._syntax.expressions import part, sides, without_brackets
from reox_lsp._syntax.nodes import code_children, code_text
from reox_lsp._syntax.statements import expression_of, is_in_constant, statement_after

LINTS = ("clippy::manual_swap",)


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    source, second = analysis.source, statement_after(declaration)
    third = (
        statement_after(second) if second and expression_of(second).type == "assignment_expression" else None
    )
    if not second or not third or expression_of(third).type != "assignment_expression":
        return None
    (one, other), (last, restored) = sides(expression_of(second)), sides(expression_of(third))
    spare = analysis.binding(part(declaration, "pattern"))
    if not spare or spare.is_doubtful or spare.uses != [restored] or is_in_constant(declaration):
        return None
    texts = [
        code_text(source, each) for each in (without_brackets(part(declaration, "value")), one, other, last)
    ]
    if texts[0] != texts[1] or texts[2] != texts[3] or texts[1] == texts[2]:
        return None
    held = type_of(analysis, one)
    if not (held.is_scalar or held.name == "*") or type_of(analysis, other) != held:
        return None
    if not is_pure(analysis, one) or not is_pure(analysis, other):
        return None
    span, message = layout.between(declaration, third), "these three statements swap two values"
    if not _is_local(analysis, one) or not _is_local(analysis, other):
        return Suggestion(message, span, declined="running cannot vouch for a new unsafe operation")
    text = _of_elements(analysis, one, other) or _of_variables(analysis, one, other)
    return Suggestion(message, span, [layout.replace(source, span, f"{text};")]) if text else None


def _is_local(analysis: Analysis, place: Node) -> bool:
    root, *_ = steps = steps_of(place)
    return bool(analysis.binding(root)) and all(type_of(analysis, step).name != "*" for step in steps[:-1])


def _of_elements(analysis: Analysis, one: Node, other: Node) -> str | None:
    source = analysis.source
    if one.type != "index_expression" or other.type != "index_expression":
        return None
    (sequence, first), (again, second) = code_children(one), code_children(other)
    if code_text(source, sequence) != code_text(source, again) or analysis.facts.declares(
        Kind.TRAIT_METHOD, "swap"
    ):
        return None
    if any(step.type == "index_expression" for step in steps_of(sequence)):
        return None
    # An index that reads memory could read one of the two elements.
    read = (each for index in (first, second) for each in pure_parts(analysis, index))
    if not all(type_of(analysis, each).is_some_integer and each.type != "unary_expression" for each in read):
        return None
    return precedence.followed(
        source.of(sequence), f".swap({precedence.bare(source, first)}, {precedence.bare(source, second)})"
    )


def _of_variables(analysis: Analysis, one: Node, other: Node) -> str | None:
    source = analysis.source
    steps = [steps_of(place) for place in (one, other)]
    if any(step.type == "index_expression" for each in steps for step in each):
        return None
    if analysis.binding(steps[0][0]) == analysis.binding(steps[1][0]) and not are_apart(analysis, one, other):
        return None
    borrows = (precedence.prefixed("&mut ", source.of(place)) for place in (one, other))
    return f"{standard_module(analysis, one, 'mem')}::swap({', '.join(borrows)})"
