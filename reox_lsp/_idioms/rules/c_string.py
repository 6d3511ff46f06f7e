"""Write a C string as `c".."`.

## What it finds

A byte string that ends in a NUL and is cast to a pointer to `c_char`.

## Why

The literal supplies the NUL and the type, and the compiler checks that there is no other NUL.

## Example

```rust
fn greeting() -> *const std::ffi::c_char {
    b"hello\\0" as *const u8 as *const std::ffi::c_char
}
```

becomes

```rust
fn greeting() -> *const std::ffi::c_char {
    c"hello".as_ptr()
}
```

## When the fix is safe

The only NUL is the last byte. `c".."` needs edition 2021 and Rust 1.77, and points to the real `c_char`.
Without those, the bytes stay as they are, with `.as_ptr().cast()` where a declaration gives the type.
"""

import re

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.expectation import expected_type
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_same_type, plain_name
from reox_lsp._semantics.types import U8, pointer_to
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import parent_of, part
from reox_lsp._syntax.nodes import span_of

LINTS = ("clippy::manual_c_str_literals",)
IN_MACROS = True
_TERMINATED = re.compile(r'b"((?:[^\\\0]|\\(?!0|x00)[\s\S])*)\\(?:0|x00)"')


def examine(first: Node, analysis: Analysis) -> Suggestion | None:
    source, dialect = analysis.source, analysis.facts.dialect
    literal, cast = source.of(part(first, "value")), parent_of(first)
    content = _TERMINATED.fullmatch(literal)
    if not content or cast.type != "type_cast_expression":
        return None
    target = type_of(analysis, cast)
    if not is_same_type(type_of(analysis, first), pointer_to(U8, is_mutable=False)):
        return None
    if target.qualifier != "const" or plain_name(target.inner) not in ("c_char", "i8"):
        return None
    outer = parent_of(cast)
    is_recast = outer.type == "type_cast_expression" and type_of(analysis, outer).name == "*"
    if target.inner.name == "c_char" and dialect.edition >= 2021 and dialect.supports(1, 77):
        text = f'c"{content[1]}".as_ptr()'
        if is_recast and type_of(analysis, outer) == pointer_to(target.inner, is_mutable=True):
            cast, text = outer, f"{text}.cast_mut()"
    elif is_recast:
        text = f"{literal}.as_ptr()"
    elif dialect.supports(1, 38) and is_same_type(expected_type(analysis, cast), target):
        text = f"{literal}.as_ptr().cast()"
    else:
        text = precedence.cast(f"{literal}.as_ptr()", source.of(part(cast, "type")))
    return Suggestion("this is a C string", span_of(cast), [precedence.in_place_of(source, cast, text)])
