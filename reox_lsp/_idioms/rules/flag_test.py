"""Test a flag of one bit against zero.

## What it finds

`state & FLAG == FLAG` or `!= FLAG`, where `FLAG` is a constant with exactly one bit.

## Why

The flag is named once, and the test no longer looks like one for several bits.

## Example

```rust
const READY: u8 = 1 << 5;
fn is_ready(state: u8) -> bool {
    (state & READY) == READY
}
```

becomes

```rust
const READY: u8 = 1 << 5;
fn is_ready(state: u8) -> bool {
    (state & READY) != 0
}
```

## When the fix is safe

Both operands are integers. The constant is declared once in the same module, under no `cfg`, and literals
give its value. With two bits, `x & 3 == 3` asks for both and `x & 3 != 0` for either.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import operator, parent_of, part, sides
from reox_lsp._syntax.nodes import ancestors, attributes, span_of, spelled_name

GROUP = "written"


def examine(comparison: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    masked, flag = sides(comparison)
    if source.of(flag) not in map(source.of, sides(masked)) or analysis.binding(flag):
        return None
    if not all(type_of(analysis, each).is_integer for each in sides(masked)):
        return None
    value = _value(analysis, flag)
    if not value or value < 0 or value.bit_count() != 1:
        return None
    text = "!= 0" if operator(source, comparison) == "==" else "== 0"
    edit = layout.replace(source, layout.between(part(comparison, "operator"), flag), text)
    return Suggestion(f"test `{source.of(flag)}` against zero", span_of(comparison), [edit])


def _value(analysis: Analysis, name: Node) -> int | None:
    source = analysis.source
    for scope in (each for each in ancestors(name) if each.type == "block" or _is_module(each)):
        named = [each for each in scope.named_children if spelled_name(source, each) == source.of(name)]
        if len(named) == 1 and named[0].type == "const_item":
            is_fixed = not any("cfg" in each for each in attributes(source, named[0]))
            value = named[0].child_by_field_name("value")
            constant = constant_of(analysis, value) if value and is_fixed else None
            return constant.value if constant and constant.fits(type_of(analysis, name)) else None
        if named or _is_module(scope) or any(each.type == "use_declaration" for each in scope.named_children):
            break
    return None


def _is_module(node: Node) -> bool:
    return node.type == "source_file" or (
        node.type == "declaration_list" and parent_of(node).type == "mod_item"
    )
