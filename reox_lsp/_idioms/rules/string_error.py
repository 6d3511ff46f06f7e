"""Report failures with an `enum`, not with strings.

## What it finds

A function that returns `Result<_, &str>` or `Result<_, String>`, and makes at least two different errors from
literals.

## Why

Callers can match on a variant. They can only compare a message, and the compiler will not say when it
changes.

## Example

```rust
fn check(name: &str) -> Result<(), &'static str> {
    match name.len() {
        0 => Err("empty"),
        1..=8 => Ok(()),
        _ => Err("too long"),
    }
}
```

could become

```rust
enum BadName {
    Empty,
    TooLong,
}
fn check(name: &str) -> Result<(), BadName> {
    match name.len() {
        0 => Err(BadName::Empty),
        1..=8 => Ok(()),
        _ => Err(BadName::TooLong),
    }
}
```

## When the fix is safe

There is no built-in fix: every caller changes, and so does whatever prints the error. A model can try. Public
functions and those of traits are not reported, since their signatures are promises.
"""

import re

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._syntax.expressions import parent_of, part
from reox_lsp._syntax.nodes import code_text, span_of

GROUP = "written"
_MESSAGE = re.compile(r'\bErr \( (?:format ! \( |String :: from \( )?("(?:\\.|[^"\\])*")')


def examine(function: Node, analysis: Analysis) -> Suggestion | None:
    source, spelled = analysis.source, part(function, "return_type")
    if source.text.count(b"Err", *function.byte_range) < 2:
        return None
    result, holder = analysis.declared_type(spelled), parent_of(parent_of(function))
    if result.name != "Result" or len(result.arguments) != 2 or not result.arguments[1].referent.is_text:
        return None
    if (
        source.of(function.children[0]) == "pub"
        or holder.type == "trait_item"
        or holder.child_by_field_name("trait")
    ):
        return None
    if len(set(_MESSAGE.findall(code_text(source, part(function, "body"))))) < 2:
        return None
    return Suggestion(
        "name these failures in an `enum`", span_of(spelled), declined="every caller has to change"
    )
