"""Build a vector from an iterator, in place of pushing in a loop.

## What it finds

A `for` loop whose body is one `push`, perhaps under an `if`.

## Why

`collect`, `extend` and `vec![value; n]` say what the vector holds, reserve its room, and often make `mut`
needless.

## Example

```rust
fn print_lengths(words: &[String]) {
    let mut lengths = Vec::new();
    for word in words {
        lengths.push(word.len());
    }
    println!("{:?}", lengths);
}
```

becomes

```rust
fn print_lengths(words: &[String]) {
    let lengths: Vec<_> = words.iter().map(|word| word.len()).collect();
    println!("{:?}", lengths);
}
```

## When the fix is safe

The target is declared as a `Vec`, and the loop runs over a range, or a collection or iterator of the
standard library. The pushed value does not read the target, and has no `?`, `return`, `.await` or unknown
macro. Nothing in the function looks at the vector's capacity. A `with_capacity` stays, unless it reserves
exactly the number of items.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Edit
from reox_lsp._idioms.accumulator import Accumulator, accumulator_of, fill_at_once
from reox_lsp._idioms.conditions import is_boolean
from reox_lsp._idioms.iteration import Iteration, closure, has_plain_names, iteration_of, mapping
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import Effect, access_of, steps_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.exits import can_leave
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.ranges import constant_value
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.stability import are_apart, may_be_aliased, measured_by
from reox_lsp._semantics.standard_methods import SEEING_CAPACITY
from reox_lsp._semantics.types import USIZE
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    LITERALS,
    arguments,
    has_token,
    method_call,
    operand,
    part,
    range_bounds,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_text
from reox_lsp._syntax.statements import loop_header, only_statement

GROUP = "written"
LINTS = ("clippy::same_item_push",)


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    action, condition = _unwrap_condition(only_statement(part(loop, "body")))
    push = method_call(source, action) if action else None
    if not push or push.name != "push" or len(push.arguments) != 1:
        return None
    iteration = iteration_of(analysis, loop)
    target, value = push.receiver, push.arguments[0]
    if not iteration or not _is_untouched_vector(analysis, target, loop):
        return None
    if any(
        can_leave(analysis, each) or not layout.is_one_line(source, each)
        for each in (value, condition)
        if each
    ):
        return None
    links = mapping(analysis, iteration, value)
    if condition:
        if not iteration.item.is_copy or not has_plain_names(iteration.pattern):
            return None
        links = _filtered(analysis, iteration, condition, links)
    count = None if condition else _repetitions(analysis, iteration, value)
    filled = accumulator_of(analysis, iteration, target)
    if filled and _starts_empty(analysis, filled):
        edit = _collect(analysis, filled, links, value, count)
        return Suggestion(f"build `{source.of(target)}` in one expression", loop_header(loop), [edit])
    edit = _extend(analysis, iteration, target, links, value, count)
    return Suggestion(f"extend `{source.of(target)}` in one call", loop_header(loop), [edit])


def _unwrap_condition(action: Node | None) -> tuple[Node | None, Node | None]:
    if not action or action.type != "if_expression":
        return action, None
    if action.child_by_field_name("alternative") or not is_boolean(part(action, "condition")):
        return None, None
    return only_statement(part(action, "consequence")), part(action, "condition")


def _is_untouched_vector(analysis: Analysis, target: Node, loop: Node) -> bool:
    """Whether `target` is a `Vec` that the loop reaches only to push."""
    root, *steps = steps_of(target)
    binding = analysis.binding(root)
    if not binding or type_of(analysis, target).referent.name != "Vec":
        return False
    if any(step.type != "field_expression" for step in steps) or may_be_aliased(analysis, binding):
        return False
    if _shows_capacity(analysis, binding) or analysis.facts.declares(Kind.TRAIT_METHOD, "extend"):
        return False
    # Before edition 2021 a closure borrows the whole variable, whichever field it uses.
    if analysis.facts.dialect.edition < 2021 and binding.uses_in(part(loop, "body")) != [root]:
        return False
    others = (access_of(analysis, use) for use in binding.uses_in(loop) if use != root)
    return all(each.effect != Effect.UNKNOWN and are_apart(analysis, target, each.place) for each in others)


@remembered
def _shows_capacity(analysis: Analysis, binding: Binding) -> bool:
    return any(access_of(analysis, use).method in SEEING_CAPACITY for use in binding.uses)


def _filtered(analysis: Analysis, iteration: Iteration, condition: Node, links: list[str]) -> list[str]:
    pattern = iteration.pattern
    if links == [".copied()"] and pattern.type == "reference_pattern":
        return [*links, f".filter({closure(analysis, pattern, condition)})"]
    return [f".filter({closure(analysis, pattern, condition, prefix='&')})", *links]


def _repetitions(analysis: Analysis, iteration: Iteration, value: Node) -> Node | None:
    """`n`, when the loop pushes one literal `n` times and `n` is a `usize`."""
    count = _range_length(analysis, iteration.iterable)
    if not count or value.type not in LITERALS:
        return None
    is_size = type_of(analysis, count) == USIZE or (
        count.type == "integer_literal" and not type_of(analysis, count).is_integer
    )
    return count if is_size else None


def _range_length(analysis: Analysis, iterable: Node) -> Node | None:
    bounds = range_bounds(iterable)
    if bounds and has_token(iterable, "..") and constant_value(analysis, bounds[0]) == 0:
        return without_brackets(bounds[1])
    return None


def _starts_empty(analysis: Analysis, filled: Accumulator) -> bool:
    source, initial = analysis.source, filled.initial
    if type_of(analysis, initial).name != "Vec":
        return False
    if initial.type == "macro_invocation":
        return initial.children[-1].child_count == 2
    function = part(initial, "function") if initial.type == "call_expression" else initial
    if function.type != "scoped_identifier" or source.of(part(function, "name")) not in (
        "new",
        "with_capacity",
    ):
        return False
    if not code_text(source, function).startswith("Vec ::"):
        return False
    return all(_is_item_count(analysis, filled.iteration, reserved) for reserved in arguments(initial))


def _is_item_count(analysis: Analysis, iteration: Iteration, reserved: Node) -> bool:
    source, iterable = analysis.source, iteration.iterable
    if not is_pure(analysis, reserved) or iteration.action.type == "if_expression":
        return False
    if count := _range_length(analysis, iterable):
        # Reserving may be all that makes an untyped bound a `usize`.
        is_same = code_text(source, count) == code_text(source, without_brackets(reserved))
        return is_same and (type_of(analysis, count) == USIZE or count.type == "integer_literal")
    while (call := method_call(source, iterable)) and call.name in (
        "iter",
        "into_iter",
        "enumerate",
        "rev",
        "bytes",
    ):
        iterable = call.receiver
    iterated = operand(iterable) if iterable.type == "reference_expression" else iterable
    measured = measured_by(analysis, reserved)
    return measured is not None and code_text(source, measured) == code_text(source, iterated)


def _collect(
    analysis: Analysis, filled: Accumulator, links: list[str], value: Node, count: Node | None
) -> Edit:
    source, facts = analysis.source, analysis.facts
    function = filled.initial.child_by_field_name("function")
    owner = part(function, "path") if function else None
    element = owner.child_by_field_name("type_arguments") if owner else None
    spelled = f"Vec{source.of(element)}" if element else ""
    if count and not facts.no_std and not facts.redefines_macro("vec"):
        return fill_at_once(analysis, filled, f"vec![{source.of(value)}; {source.of(count)}]", [], spelled)
    return fill_at_once(analysis, filled, filled.iteration.head, [*links, ".collect()"], spelled or "Vec<_>")


def _extend(
    analysis: Analysis, iteration: Iteration, target: Node, links: list[str], value: Node, count: Node | None
) -> Edit:
    source = analysis.source
    method, head = "extend", iteration.head
    held = type_of(analysis, iteration.iterable)
    if count:
        head, links = _repeat(analysis, source.of(value), source.of(count)), []
    elif not links:
        head = source.of(iteration.iterable)
    elif _is_cloning(iteration, links) and held.name == "&" and held.inner.is_sequence:
        method, head, links = "extend_from_slice", source.of(iteration.iterable), []
    span = layout.between(iteration.statement, iteration.statement)
    call = f"{source.of(target)}.{method}("
    flat = f"{call}{head}{''.join(links)});"
    if layout.fits(source, span, flat):
        return layout.replace(source, span, flat)
    indent, unit = layout.indent_at(source, span.start), layout.indent_unit(source)
    broken = f"\n{indent}{unit}{head}" + "".join(f"\n{indent}{unit}{unit}{link}" for link in links)
    return layout.replace(source, span, f"{call}{broken},\n{indent});")


def _is_cloning(iteration: Iteration, links: list[str]) -> bool:
    """A type that is `Copy` can still have a `clone` that does more."""
    return links == [".cloned()"] or (links == [".copied()"] and iteration.item.inner.is_copy)


def _repeat(analysis: Analysis, value: str, count: str) -> str:
    facts = analysis.facts
    library = ("::" if facts.dialect.edition < 2018 else "") + ("core" if facts.no_std else "std")
    if facts.dialect.supports(1, 82):
        return f"{library}::iter::repeat_n({value}, {count})"
    return f"{library}::iter::repeat({value}).take({count})"
