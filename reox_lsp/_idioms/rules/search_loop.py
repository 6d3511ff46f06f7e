"""Search with `any`, `all`, `position` or `find`, in place of a loop.

## What it finds

A `for` loop that only returns, or sets a flag and breaks, when a condition holds.

## Why

The method names the question that the loop answers.

## Example

```rust
fn has_blank(lines: &[String]) -> bool {
    for line in lines {
        if line.is_empty() {
            return true;
        }
    }
    false
}
```

becomes

```rust
fn has_blank(lines: &[String]) -> bool {
    lines.iter().any(|line| line.is_empty())
}
```

## When the fix is safe

The loop runs over a range, or a collection or iterator of the standard library, and the other answer comes
directly after it (for a flag, directly before it). The condition has no `?`, `return`, `.await` or unknown
macro. The loop's header makes no temporary with a destructor, such as a lock guard, which would be dropped
later than before.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Edit
from reox_lsp._idioms.accumulator import accumulator_of, fill_at_once, returning
from reox_lsp._idioms.conditions import is_boolean, negated
from reox_lsp._idioms.iteration import Iteration, closure, has_plain_names, iteration_of, uses
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.exits import can_leave
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    arguments,
    as_receiver,
    method_call,
    operator,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_children
from reox_lsp._syntax.statements import (
    expression_of,
    loop_header,
    returned_value,
    statement_after,
    statements,
)

GROUP = "written"
LINTS = ("clippy::manual_find",)
# The start of an iterator chain, and its links.
_Chain = tuple[str, list[str]]


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    iteration = iteration_of(analysis, loop)
    if not iteration or iteration.action.type != "if_expression" or not iteration.is_inert:
        return None
    condition = part(iteration.action, "condition")
    if iteration.action.child_by_field_name("alternative") or not is_boolean(condition):
        return None
    if can_leave(analysis, condition) or not layout.is_one_line(analysis.source, condition):
        return None
    on_match = [expression_of(each) for each in statements(part(iteration.action, "consequence"))]
    if len(on_match) == 1 and on_match[0].type == "return_expression":
        found = _by_return(analysis, iteration, condition, on_match[0])
    elif len(on_match) == 2 and analysis.source.of(on_match[1]) == "break":
        found = _by_flag(analysis, iteration, condition, on_match[0])
    else:
        return None
    if not found:
        return None
    (_, links), edit = found
    return Suggestion(f"search with `{links[-1][1:].partition('(')[0]}`", loop_header(loop), [edit])


def _by_return(
    analysis: Analysis, iteration: Iteration, condition: Node, exit_: Node
) -> tuple[_Chain, Edit] | None:
    source, after = analysis.source, statement_after(iteration.statement)
    hit, miss = returned_value(exit_), returned_value(after) if after else None
    chain = _search(analysis, iteration, condition, hit, miss) if hit and miss else None
    if not after or not chain:
        return None
    span = layout.between(iteration.statement, after)
    opening, closing = returning(after)
    return chain, layout.replace(
        source, span, layout.chain(source, span, opening + chain[0], chain[1], closing)
    )


def _by_flag(
    analysis: Analysis, iteration: Iteration, condition: Node, setting: Node
) -> tuple[_Chain, Edit] | None:
    if setting.type != "assignment_expression":
        return None
    name, hit = sides(setting)
    flag = accumulator_of(analysis, iteration, name)
    chain = _search(analysis, iteration, condition, hit, flag.initial) if flag else None
    return (chain, fill_at_once(analysis, flag, *chain)) if flag and chain else None


def _search(
    analysis: Analysis, iteration: Iteration, condition: Node, hit: Node, miss: Node
) -> _Chain | None:
    source, pattern, head = analysis.source, iteration.pattern, iteration.head
    answers = source.of(hit), source.of(miss)
    if answers == ("true", "false"):
        return head, [f".any({closure(analysis, pattern, condition)})"]
    if answers == ("false", "true"):
        opposite = negated(analysis, condition)
        if opposite.startswith("!") and operator(source, without_brackets(condition)) != "!":
            return f"!{head}", [f".any({closure(analysis, pattern, condition)})"]
        return head, [f".all({closure(analysis, pattern, condition, text=opposite)})"]
    is_some = hit.type == "call_expression" and source.of(part(hit, "function")) == "Some"
    if not is_some or answers[1] != "None" or len(arguments(hit)) != 1:
        return None
    if analysis.facts.declares(Kind.VARIANT, "Some") or not has_plain_names(pattern):
        return None
    wanted = source.of(arguments(hit)[0])
    return _position(analysis, iteration, condition, wanted) or _find(analysis, iteration, condition, wanted)


def _position(analysis: Analysis, iteration: Iteration, condition: Node, wanted: str) -> _Chain | None:
    source, pattern = analysis.source, iteration.pattern
    call = method_call(source, iteration.iterable)
    members = code_children(pattern) if pattern.type == "tuple_pattern" else []
    if not call or call.name != "enumerate" or len(members) != 2:
        return None
    index, item = members
    # `position` needs its iterator mutable, which a variable need not be.
    if source.of(index) != wanted or uses(analysis, index, condition) or call.receiver.type == "identifier":
        return None
    return as_receiver(source, call.receiver), [f".position({closure(analysis, item, condition)})"]


def _find(analysis: Analysis, iteration: Iteration, condition: Node, wanted: str) -> _Chain | None:
    pattern = iteration.pattern
    bound = analysis.source.of(pattern)
    if not iteration.item.is_copy or not wanted.lstrip("*").isidentifier():
        return None
    if bound == wanted:
        return iteration.head, [f".find({closure(analysis, pattern, condition, prefix='&')})"]
    if bound == f"&{wanted}" and analysis.facts.dialect.supports(1, 36):
        return iteration.head, [".copied()", f".find({closure(analysis, pattern, condition)})"]
    return None
