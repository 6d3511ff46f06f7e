"""Make an `enum` of constants that number the cases of something.

## What it finds

An alias of `c_uint` or `c_int`, followed by at least three constants of that type with consecutive values.

## Why

That is a C `enum`. As a Rust one it can hold no other value, and a `match` on it has to cover every case.

## Example

```rust
type Colour = std::ffi::c_uint;
const BLUE: Colour = 2;
const GREEN: Colour = 1;
const RED: Colour = 0;
```

could become

```rust
enum Colour {
    Red,
    Green,
    Blue,
}
```

## When the fix is safe

There is no built-in fix: no other number, sum or zeroed memory may ever be given the type. A model can try.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._syntax.expressions import part
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.statements import statement_after

_LEAST_CASES = 3


def examine(alias: Node, analysis: Analysis) -> Suggestion | None:
    source, name = analysis.source, part(alias, "name")
    if not source.of(part(alias, "type")).endswith(("c_uint", "c_int")):
        return None
    values, item = [], statement_after(alias)
    while item and item.type == "const_item" and source.of(part(item, "type")) == source.of(name):
        value = item.child_by_field_name("value")
        if not value or not (constant := constant_of(analysis, value)):
            return None
        values.append(constant.value)
        item = statement_after(item)
    if len(values) < _LEAST_CASES or sorted(values) != list(range(min(values), max(values) + 1)):
        return None
    message = f"`{source.of(name)}` and its constants could be an `enum`"
    return Suggestion(message, span_of(name), declined="no other value may ever be given this type")
