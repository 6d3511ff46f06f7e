"""Drop `mut` from a variable that never changes.

## What it finds

A `mut` parameter, or a `let mut` with a type, that is a number or a raw pointer and is never written.

## Why

c2rust marks everything `mut` and turns rustc's warning off. A `mut` should tell the reader that the value
changes.

## Example

```rust
unsafe fn store(mut to: *mut u32, mut value: u32) {
    *to = value;
}
```

becomes

```rust
unsafe fn store(to: *mut u32, value: u32) {
    *to = value;
}
```

## When the fix is safe

Every use copies the variable, borrows it shared, or goes through the pointer. The compiler checks the same.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Edit
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import needs_mut
from reox_lsp._semantics.analysis import Analysis, function_around
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import part


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    held, name = analysis.declared_type(part(declaration, "type")), part(declaration, "pattern")
    variable = analysis.binding(name) if held.is_scalar or held.name == "*" else None
    if not variable or variable.is_doubtful or needs_mut(analysis, variable.uses) is not False:
        return None
    if not function_around(declaration).child_by_field_name("body"):
        return None
    marker = next(child for child in declaration.children if child.type == "mutable_specifier")
    edit = Edit(marker.start_byte, name.start_byte, b"")
    return Suggestion(f"`{variable.name}` never changes", layout.between(marker, name), [edit])
