"""Add up with `sum`, in place of a loop.

## What it finds

`let mut total = 0;` followed by a `for` loop whose body is one `total += ..`.

## Why

The total is then a value with a name, and no longer a variable that changes.

## Example

```rust
fn total_length(words: &[String]) -> usize {
    let mut total = 0;
    for word in words {
        total += word.len();
    }
    total
}
```

becomes

```rust
fn total_length(words: &[String]) -> usize {
    words.iter().map(|word| word.len()).sum()
}
```

## When the fix is safe

The total starts at zero and declarations show its integer type; `sum` then overflows exactly as `+=` does.
Floats are left alone, since their empty sum is `-0.0`. The term does not read the total, and has no `?`,
`return`, `.await` or unknown macro.
"""

from tree_sitter import Node

from reox_lsp._idioms.accumulator import Accumulator, accumulator_of, fill_at_once
from reox_lsp._idioms.iteration import iteration_of, mapping
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.exits import can_leave
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.ranges import constant_value
from reox_lsp._semantics.types import RUST_INTEGERS, Type
from reox_lsp._syntax.expressions import operator, sides
from reox_lsp._syntax.layout import is_one_line
from reox_lsp._syntax.statements import loop_header

GROUP = "written"


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    iteration = iteration_of(analysis, loop)
    if (
        not iteration
        or operator(source, iteration.action) != "+="
        or not analysis.facts.dialect.supports(1, 11)
    ):
        return None
    target, term = sides(iteration.action)
    total = accumulator_of(analysis, iteration, target)
    if not total or constant_value(analysis, total.initial) != 0 or term.type == "integer_literal":
        return None
    held = _type_of_total(analysis, total, term)
    if not held.is_integer or can_leave(analysis, term) or not is_one_line(source, term):
        return None
    # A type of the crate's own has a `Sum` that need not agree with its `+=`.
    if type_of(analysis, term).referent.is_own:
        return None
    if held.name not in RUST_INTEGERS and not total.annotation and not total.handover:
        return None
    links = mapping(analysis, iteration, term)
    # Integers can be summed by reference.
    links = [] if links in ([".copied()"], [".cloned()"]) else links
    edit = fill_at_once(analysis, total, iteration.head, [*links, ".sum()"], held.name)
    return Suggestion(f"compute `{source.of(target)}` with `sum`", loop_header(loop), [edit])


def _type_of_total(analysis: Analysis, total: Accumulator, term: Node) -> Type:
    added = type_of(analysis, term)
    candidates = [type_of_binding(analysis, total.binding), added.inner if added.name == "&" else added]
    if total.handover:
        candidates.append(total.returned_as)
    return next((each for each in candidates if each.is_integer), candidates[0])
