"""Count with `for`, in place of `while` and a counter.

## What it finds

`i = a; while i < n { ..; i += 1; }`, also with `<=` or with a constant step.

## Why

A range shows the start, the end and the step in one place, and nothing else can change the counter.

## Example

```rust
fn print_squares(limit: u32) {
    let mut n = 1;
    while n < limit {
        println!("{}", n * n);
        n += 1;
    }
}
```

becomes

```rust
fn print_squares(limit: u32) {
    for n in 1..limit {
        println!("{}", n * n);
    }
}
```

## When the fix is safe

The step is the last statement, and no `continue` or unknown macro can skip it. Nothing else writes the
counter or the bound. The counter is used only in such loops, which are then all rewritten together, and it
keeps its type. With `<=`, or a step above one, the last step must not overflow: the bound is a small
constant, or at most the length of a slice or string whose elements take up space. A subtraction in such a
bound must be unable to wrap, as in `len - len % 3`.
"""

from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import Effect, access_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.exits import exits, targets
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.purity import has_inert_temporaries, is_pure, pure_parts
from reox_lsp._semantics.ranges import constant_value, has_headroom
from reox_lsp._semantics.scopes import Binding, bound_names
from reox_lsp._semantics.stability import is_invariant, may_be_aliased
from reox_lsp._semantics.types import RUST_INTEGERS, UNKNOWN
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    MIRRORED,
    method_call,
    operator,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.statements import (
    expression_of,
    has_attribute,
    is_in_constant,
    loop_header,
    statement_before,
    statement_of,
    statements,
)


@dataclass(frozen=True, slots=True)
class _Count:
    loop: Node
    counter: Binding
    bound: Node
    is_inclusive: bool
    step: int
    # The statement that takes the step.
    increment: Node
    start: Node
    # The `let` or the assignment that gives the start.
    setup: Node


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    count = _count(analysis, loop)
    counts = _counts_of(analysis, count.counter) if count else None
    if not counts or counts[0].loop != loop:
        return None
    source, counter = analysis.source, counts[0].counter
    message = f"count `{counter.name}` with a `for` loop"
    if len(counts) > 1:
        message += f", here and in {len(counts) - 1} more"
    removed = {counter.declaration, *(each.setup for each in counts), *(each.increment for each in counts)}
    edits = [
        layout.remove_statement(source, statement)
        for statement in sorted(removed, key=lambda s: s.start_byte)
    ]
    for each in counts:
        header = _header(analysis, each, is_alone=len(counts) == 1)
        if header is None:
            return None
        if (each.is_inclusive or each.step > 1) and not _cannot_overflow(analysis, each):
            if each.step > 1:
                return None
            return Suggestion(
                message, loop_header(loop), declined="the last step of the counter may overflow"
            )
        edits.append(layout.replace(source, loop_header(each.loop), header))
    if any(layout.has_trailing_comment(source, statement) for statement in removed):
        return Suggestion(message, loop_header(loop), declined="a comment would lose its statement")
    return Suggestion(message, loop_header(loop), layout.without_overlaps(edits))


@remembered
def _counts_of(analysis: Analysis, counter: Binding) -> list[_Count] | None:
    """The loops of a counter, if it has no other use. Its value is then dead after each of them."""
    declaration = counter.declaration
    initial = declaration.child_by_field_name("value")
    if declaration.type != "let_declaration" or part(declaration, "pattern") != counter.node:
        return None
    if may_be_aliased(analysis, counter) or (initial and not is_pure(analysis, initial)):
        return None
    counts: list[_Count] = []
    covered = Span(0, 0)
    for position, use in enumerate(counter.uses):
        if use.start_byte < covered.end:
            continue
        nearest = (_loop_testing(each) for each in counter.uses[position : position + 2])
        count = next((_count(analysis, loop) for loop in nearest if loop), None)
        if not count or count.counter != counter or use.start_byte < count.setup.start_byte:
            return None
        if count.setup == declaration and (counts or _loop_testing(use) != count.loop):
            return None
        counts.append(count)
        covered = layout.between(count.setup, count.loop)
    if counts and counts[0].setup != declaration and initial and constant_value(analysis, initial) is None:
        return None
    return counts


def _loop_testing(use: Node) -> Node | None:
    outer = use.parent
    while outer and outer.type in ("parenthesized_expression", "binary_expression"):
        outer = outer.parent
    return outer if outer and outer.type == "while_expression" else None


@remembered
def _count(analysis: Analysis, loop: Node) -> _Count | None:
    source = analysis.source
    condition, statement = without_brackets(part(loop, "condition")), statement_of(loop)
    body = statements(part(loop, "body"))
    symbol = operator(source, condition)
    if symbol not in ("<", "<=", ">", ">=") or not statement or len(body) < 2 or loop.has_error:
        return None
    tested, bound = sides(condition)
    if symbol.startswith(">"):
        tested, bound, symbol = bound, tested, MIRRORED[symbol]
    counter = analysis.binding(tested)
    if not counter or has_attribute(statement) or has_attribute(body[-1]) or is_in_constant(loop):
        return None
    step, setup = _step(analysis, counter, expression_of(body[-1])), _setup(analysis, counter, statement)
    if not step or not setup or counter.uses_in(bound) or not is_invariant(analysis, bound, loop):
        return None
    if _would_delay_a_drop(analysis, body[:-1]):
        return None
    count = _Count(loop, counter, bound, symbol == "<=", step, body[-1], setup[1], setup[0])
    return count if _only_counts(analysis, count) else None


def _would_delay_a_drop(analysis: Analysis, body: list[Node]) -> bool:
    """Before edition 2024, the temporaries of a block's last expression outlive its variables."""
    *earlier, last = body
    if analysis.facts.dialect.edition >= 2024 or analysis.source.of(last).endswith(";"):
        return False
    patterns = (part(each, "pattern") for each in earlier if each.type == "let_declaration")
    names = (name for pattern in patterns for name in bound_names(analysis.source, pattern))
    if all(type_of_binding(analysis, each).drops_unseen for each in map(analysis.binding, names) if each):
        return False
    tail = expression_of(last)
    while tail.type in ("block", "unsafe_block") and (listed := statements(tail)):
        if analysis.source.of(listed[-1]).endswith(";"):
            return False
        tail = expression_of(listed[-1])
    if tail.type == "if_expression" and part(tail, "condition").type == "let_condition":
        tail = part(part(tail, "condition"), "value")
    elif tail.type == "match_expression":
        tail = part(tail, "value")
    elif tail.type in ("if_expression", "for_expression", "while_expression", "loop_expression"):
        return False
    return not is_pure(analysis, tail) and not (
        has_inert_temporaries(analysis, tail) and type_of(analysis, tail).drops_unseen
    )


def _step(analysis: Analysis, counter: Binding, increment: Node) -> int | None:
    source = analysis.source
    symbol = operator(source, increment)
    if symbol not in ("+=", "=") or analysis.binding(sides(increment)[0]) != counter:
        return None
    amount = sides(increment)[1]
    if symbol == "=":
        call = method_call(source, amount)
        if call and call.name == "wrapping_add" and len(call.arguments) == 1:
            previous, amount = call.receiver, call.arguments[0]
        elif amount.type == "binary_expression" and operator(source, amount) == "+":
            previous, amount = sides(amount)
        else:
            return None
        if analysis.binding(previous) != counter:
            return None
    # A typed step may be all that gives an untyped counter its type.
    if type_of(analysis, amount).is_integer and not type_of_binding(analysis, counter).is_integer:
        return None
    step = constant_value(analysis, amount)
    return step if step and 0 < step < 2**15 else None


def _setup(analysis: Analysis, counter: Binding, loop: Node) -> tuple[Node, Node] | None:
    """The statement that starts the counter for this loop, and the start."""
    before = statement_before(loop)
    assignment = expression_of(before) if before else loop
    if assignment.type == "assignment_expression" and analysis.binding(sides(assignment)[0]) == counter:
        setup, start = before or loop, sides(assignment)[1]
    else:
        setup, value = counter.declaration, counter.declaration.child_by_field_name("value")
        if (
            not value
            or setup.parent != loop.parent
            or (setup != before and constant_value(analysis, value) is None)
        ):
            return None
        start = without_brackets(value)
    is_plain = is_pure(analysis, start) and not counter.uses_in(start) and not has_attribute(setup)
    return (setup, start) if is_plain else None


def _only_counts(analysis: Analysis, count: _Count) -> bool:
    held = type_of_binding(analysis, count.counter)
    if held != UNKNOWN and not held.is_some_integer:
        return False
    for way_out in exits(analysis, part(count.loop, "body")):
        if way_out.kind == "macro" or (way_out.kind == "continue" and targets(analysis, way_out, count.loop)):
            return False
    return all(access_of(analysis, use).effect in (Effect.VALUE, Effect.BORROW) for use in _reads(count))


def _reads(count: _Count) -> list[Node]:
    inside = count.counter.uses_in(part(count.loop, "body"))
    return [use for use in inside if use.start_byte < count.increment.start_byte]


def _cannot_overflow(analysis: Analysis, count: _Count) -> bool:
    held = type_of_binding(analysis, count.counter)
    return has_headroom(analysis, count.bound, count.step, held)


def _header(analysis: Analysis, count: _Count, *, is_alone: bool) -> str | None:
    source, dialect = analysis.source, analysis.facts.dialect
    start = _typed_start(analysis, count, is_alone=is_alone)
    if not start or (count.is_inclusive and not dialect.supports(1, 26)):
        return None
    if count.step > 1 and not dialect.supports(1, 28):
        return None
    counted = f"{start}{'..=' if count.is_inclusive else '..'}{source.of(count.bound)}"
    name = source.of(count.counter.node) if _reads(count) else "_"
    return f"for {name} in " + (counted if count.step == 1 else f"({counted}).step_by({count.step})")


def _typed_start(analysis: Analysis, count: _Count, *, is_alone: bool) -> str | None:
    """The start, spelled so that the range has the counter's old type."""
    source, declaration = analysis.source, count.counter.declaration
    written = source.of(count.start)
    if type_of(analysis, count.bound).is_integer or type_of(analysis, count.start).is_integer:
        return written
    initial, spelled = declaration.child_by_field_name("value"), declaration.child_by_field_name("type")
    if not spelled:
        # All that ever constrained the type is still there.
        is_untyped = not initial or initial == count.start or not type_of(analysis, initial).is_integer
        has_no_names = not any(
            analysis.binding(each) for each in pure_parts(analysis, initial or count.start)
        )
        return written if is_alone and is_untyped and (count.setup == declaration or has_no_names) else None
    literal = integer_literal(source, count.start)
    if not literal or not analysis.declared_type(spelled).is_integer:
        return None
    name = source.of(spelled)
    return f"{literal.digits}_{name}" if name in RUST_INTEGERS else f"{literal.digits} as {name}"
