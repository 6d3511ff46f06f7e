"""Take a raw pointer without making a reference first.

## What it finds

`&mut x as *mut T` or `&x as *const T`, where `x` is a `T`.

## Why

The reference claims that the place is initialised, aligned and not shared, which a pointer does not need.

## Example

```rust
unsafe fn pair(items: *mut u8, mut spare: u8, put: fn(*mut u8, *mut u8)) {
    put(&mut *items.add(2) as *mut u8, &mut spare as *mut u8);
}
```

becomes

```rust
unsafe fn pair(items: *mut u8, mut spare: u8, put: fn(*mut u8, *mut u8)) {
    put(items.add(2), &raw mut spare);
}
```

## When the fix is safe

The place is declared with the type that is pointed to, so the cast neither takes an array's first element nor
unsizes. It is a variable, a static or lies behind a pointer, and is no temporary. `&raw` needs Rust 1.82.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.expectation import is_taken_by_value
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_same_type
from reox_lsp._semantics.types import UNKNOWN
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import PATHS, has_token, operand, operator, part, without_brackets
from reox_lsp._syntax.nodes import span_of

LINTS = ("clippy::borrow_as_ptr",)
IN_MACROS = True


def examine(cast: Node, analysis: Analysis) -> Suggestion | None:
    source, borrow, target = analysis.source, part(cast, "value"), type_of(analysis, cast)
    place = without_brackets(operand(borrow))
    held = type_of(analysis, place)
    is_same = is_same_type(held, target.inner) or (held.is_own and held == target.inner)
    if has_token(borrow, "raw") or target.name != "*" or not is_same or "<" in source.of(part(cast, "type")):
        return None
    if has_token(borrow, "mutable_specifier") != (target.qualifier == "mut"):
        return None
    pointer = operand(place) if operator(source, place) == "*" and place.type == "unary_expression" else None
    if pointer and type_of(analysis, pointer).qualifier == target.qualifier:
        text = precedence.bare(source, pointer) if is_taken_by_value(analysis, cast) else None
    else:
        is_possible = analysis.facts.dialect.supports(1, 82) and _is_lasting(analysis, place)
        text = f"&raw {target.qualifier} {source.of(place)}" if is_possible else None
    if not text:
        return None
    return Suggestion(
        "this pointer needs no reference", span_of(cast), [precedence.in_place_of(source, cast, text)]
    )


def _is_lasting(analysis: Analysis, place: Node) -> bool:
    root = steps_of(place)[0]
    if root == place or type_of(analysis, root).name != "*":
        is_static = root.type in PATHS and analysis.facts.item_at(Kind.STATIC, analysis.path(root)) != UNKNOWN
        return is_static or analysis.binding(root) is not None
    return True
