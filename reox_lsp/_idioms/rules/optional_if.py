"""Make an `Option` from a condition with `then_some` or `then`.

## What it finds

`if c { Some(x) } else { None }`, for a short condition and a number, a character or a `bool`.

## Why

Five lines become one.

## Example

```rust
fn before(position: usize) -> Option<usize> {
    if position > 0 {
        Some(position - 1)
    } else {
        None
    }
}
```

becomes

```rust
fn before(position: usize) -> Option<usize> {
    (position > 0).then(|| position - 1)
}
```

## When the fix is safe

The crate allows Rust 1.62. Neither the condition nor the value has a side effect. Only a variable or a
literal is passed eagerly; anything else could overflow or be out of bounds, and goes into a closure.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import is_pure
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    LITERALS,
    arguments,
    operand,
    operator,
    parent_of,
    part,
    without_brackets,
)
from reox_lsp._syntax.precedence import followed, in_place_of
from reox_lsp._syntax.statements import is_in_constant, only_statement

GROUP = "written"
_LONGEST = 60


def examine(branching: Node, analysis: Analysis) -> Suggestion | None:
    source, facts, condition = analysis.source, analysis.facts, without_brackets(part(branching, "condition"))
    some = only_statement(part(branching, "consequence"))
    none = only_statement(operand(part(branching, "alternative")))
    if not some or not none or (source.of(part(some, "function")), source.of(none)) != ("Some", "None"):
        return None
    if any(facts.declares(kind, name) for kind in (Kind.VARIANT, Kind.IMPORT) for name in ("Some", "None")):
        return None
    if parent_of(branching).type == "else_clause" or is_in_constant(branching) or len(arguments(some)) != 1:
        return None
    [value] = arguments(some)
    if not facts.dialect.supports(1, 62) or operator(source, condition) in ("&&", "||", "!"):
        return None
    if not type_of(analysis, value).is_scalar or not all(
        is_pure(analysis, each) for each in (condition, value)
    ):
        return None
    is_eager = value.type in LITERALS or analysis.binding(value)
    method = "then_some" if is_eager else "then"
    text = followed(source.of(condition), f".{method}({'' if is_eager else '|| '}{source.of(value)})")
    if len(text) > _LONGEST or "\n" in text:
        return None
    span = layout.between(branching, part(branching, "condition"))
    return Suggestion(f"use `{method}`", span, [in_place_of(source, branching, text)])
