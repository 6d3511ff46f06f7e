"""Use a `bool` as it is, not by way of an integer.

## What it finds

A `bool` that is cast to an integer and compared with zero, and a constant that is compared with zero.

## Why

C has only integers for conditions. The detour hides a plain test, or a plain `true`.

## Example

```rust
fn is_over(a: u8, b: u8, done: bool) -> bool {
    (a > b) as i32 != 0 && done as i32 == 0
}
```

becomes

```rust
fn is_over(a: u8, b: u8, done: bool) -> bool {
    a > b && !done
}
```

## When the fix is safe

The operand is declared a `bool`, or is a comparison, or is a constant that every cast keeps. `!(a < b)`
becomes `a >= b` only for integers and characters.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._idioms.truth import as_condition, tested_for_zero
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.expectation import is_taken_by_value
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.types import BOOL
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import parent_of, with_brackets
from reox_lsp._syntax.nodes import span_of

IN_MACROS = True


def examine(comparison: Node, analysis: Analysis) -> Suggestion | None:
    test = tested_for_zero(analysis, comparison)
    if not test or not (constant_of(analysis, test[0]) or type_of(analysis, test[0]) == BOOL):
        return None
    text = as_condition(analysis, test[0], holds=test[1])
    holder = parent_of(with_brackets(comparison)).type
    # rustc warns of `while true`.
    if not text or (text == "true" and holder == "while_expression"):
        return None
    if holder not in ("if_expression", "while_expression") and not is_taken_by_value(analysis, comparison):
        return None
    edit = precedence.in_place_of(analysis.source, comparison, text)
    return Suggestion("this is a `bool` already", span_of(comparison), [edit])
