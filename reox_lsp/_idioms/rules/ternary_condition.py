"""Join conditions with `&&` and `||`, in place of an `if` that yields 0 or 1.

## What it finds

An `if` expression with a constant in one branch, whose value is only compared with zero.

## Why

It is C's `?:` inside a condition. The operators say the same in one line.

## Example

```rust
fn is_ready(left: u32, refill: fn() -> bool) -> bool {
    (if left >= 4 { 1 } else { refill() as i32 }) != 0
}
```

becomes

```rust
fn is_ready(left: u32, refill: fn() -> bool) -> bool {
    left >= 4 || refill() as i32 != 0
}
```

## When the fix is safe

Each branch is one expression, and one that is not constant has a declared integer type. It is evaluated when
it was before, and after the condition. If both are constant, the condition makes no temporary with a
destructor.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._idioms.truth import as_condition, tested_for_zero
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.expectation import is_taken_by_value
from reox_lsp._semantics.purity import has_inert_temporaries
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import parent_of, part, with_brackets
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.statements import branch_values

IN_MACROS = True


def examine(comparison: Node, analysis: Analysis) -> Suggestion | None:
    test = tested_for_zero(analysis, comparison)
    text = as_condition(analysis, test[0], holds=test[1]) if test else None
    if not test or not text:
        return None
    is_condition = parent_of(with_brackets(comparison)).type in ("if_expression", "while_expression")
    if not is_condition and all(value and constant_of(analysis, value) for value in branch_values(test[0])):
        is_inert = has_inert_temporaries(analysis, part(test[0], "condition"))
        if not is_inert or not is_taken_by_value(analysis, comparison):
            return None
    edit = precedence.in_place_of(analysis.source, comparison, text)
    return Suggestion("this is a plain condition", span_of(comparison), [edit])
