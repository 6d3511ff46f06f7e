"""Own memory with `Box` or `Vec`, not with `malloc` and `free`.

## What it finds

A call of `malloc` or `calloc` whose result is cast to a pointer to some type.

## Why

An owner frees its memory once, on every path, and knows its length.

## Example

```rust
unsafe fn zeroes(count: usize) -> *mut u32 {
    calloc(count, 4) as *mut u32
}
extern "C" {
    fn calloc(_: usize, _: usize) -> *mut std::ffi::c_void;
}
```

could become

```rust
fn zeroes(count: usize) -> Vec<u32> {
    vec![0; count]
}
```

## When the fix is safe

There is no built-in fix: each place that allocates, keeps or frees the object has to change together. A model
can try.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._syntax.expressions import parent_of, part, with_brackets
from reox_lsp._syntax.nodes import span_of


def examine(call: Node, analysis: Analysis) -> Suggestion | None:
    function, cast = part(call, "function"), parent_of(with_brackets(call))
    if cast.type != "type_cast_expression" or analysis.binding(function):
        return None
    pointer = type_of(analysis, cast)
    if pointer.name != "*" or pointer.inner.name == "c_void":
        return None
    message = "a `Box` or a `Vec` could own this memory"
    return Suggestion(message, span_of(function), declined="all that keeps or frees it has to change too")
