"""Write a literal without casts.

## What it finds

A number or an ASCII character under one or more casts, as transpilers emit them. Also a cast of arithmetic
on literals, or of an `if` that picks between them.

## Why

A literal takes its type from its surroundings. The casts hide the number, and the casts that matter.

## Example

```rust
fn is_full(count: u64) -> bool {
    let limit = 8 as i32 as u64;
    count == limit + 1 as i32 as u64
}
```

becomes

```rust
fn is_full(count: u64) -> bool {
    let limit = 8_u64;
    count == limit + 1
}
```

## When the fix is safe

The value, and each step on the way to it, fits every type in the chain, on 32-bit and 64-bit targets alike.
The type is dropped only where a declaration forces the same one: an annotation, a parameter, a field, a
return type or the other operand. A variadic argument may lose `c_int`, which is what a bare literal is there.
Elsewhere (a receiver, a `let` with no type, a shift whose result is cast) it stays, as a suffix or as a
single cast.
"""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, apply_edits
from reox_lsp._idioms.spelling import character, is_useless_comparison
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import Constant, constant_of
from reox_lsp._semantics.expectation import expected_type, is_shift_distance
from reox_lsp._semantics.integers import is_same_type, plain_name
from reox_lsp._semantics.types import RUST_INTEGERS, VARIADIC, Type
from reox_lsp._syntax import precedence
from reox_lsp._syntax.expressions import operator, parent_of, part, with_brackets, without_brackets
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.statements import branch_values

LINTS = ("clippy::unnecessary_cast", "clippy::char_lit_as_u8")
IN_MACROS = True
_I32 = Type("i32")
# Unlike an alias that the author chose, these say no more than a suffix does.
_PLAIN_TYPE = re.compile(r"(?:.*::)?(?:[iu](?:\d+|size)|c_\w+|u?int\d+_t|s?size_t)")
_EXACT_IN_FLOAT = 2**24


def examine(cast: Node, analysis: Analysis) -> Suggestion | None:
    constant = constant_of(analysis, cast)
    text = _respelled(analysis, cast, constant) if constant else _retyped(analysis, cast)
    if text is None:
        return None
    message = "these literals need no cast" if text.startswith("if") else f"this is the literal `{text}`"
    return Suggestion(message, span_of(cast), [precedence.in_place_of(analysis.source, cast, text)])


def _respelled(analysis: Analysis, cast: Node, constant: Constant) -> str | None:
    source, whole = analysis.source, with_brackets(cast)
    parent = parent_of(whole)
    if _is_in_larger_cast(analysis, parent):
        return None
    is_left = parent.start_byte == whole.start_byte
    if is_useless_comparison(operator(source, parent), constant.value, constant.type, is_left=is_left):
        return None
    spelled = source.of(part(cast, "type"))
    if constant.is_character:
        if constant.value == 0 and constant.casts > 1 and _is_forced(analysis, whole, constant):
            return "0"
        is_shorter = constant.casts > 1 or plain_name(constant.type) == "u8"
        return character(constant, constant.type, spelled) if is_shorter else None
    if _is_forced(analysis, whole, constant):
        return constant.text
    if not constant.is_literal:
        # Under a cast, arithmetic on bare literals is done in `i32`.
        return precedence.cast(constant.text, spelled) if constant.casts > 1 and constant.fits(_I32) else None
    if plain_name(constant.type) in RUST_INTEGERS and _PLAIN_TYPE.fullmatch(spelled):
        return f"{constant.text}_{plain_name(constant.type)}"
    text = f"{constant.text} as {spelled}"
    return text if constant.casts > 1 or re.search(r"\d_?[iu]", source.of(part(cast, "value"))) else None


def _is_in_larger_cast(analysis: Analysis, node: Node) -> bool:
    while node.type != "type_cast_expression":
        if not constant_of(analysis, node):
            return False
        node = parent_of(node)
    return constant_of(analysis, node) is not None or _retyped(analysis, node) is not None


def _is_forced(analysis: Analysis, whole: Node, constant: Constant) -> bool:
    if is_shift_distance(analysis, whole):
        return constant.value >= 0 and constant.fits(Type("i8"))
    # The `32` of `x >> (32 - 13)`: bare literals are `i32` there.
    outer = with_brackets(parent_of(whole))
    if is_shift_distance(analysis, outer) and (distance := constant_of(analysis, outer)):
        return is_same_type(constant.type, _I32) and distance.fits(Type("i8"))
    expected = expected_type(analysis, whole)
    if expected == VARIADIC:
        return parent_of(whole).type == "arguments" and is_same_type(constant.type, _I32)
    return is_same_type(expected, constant.type)


def _retyped(analysis: Analysis, cast: Node) -> str | None:
    """For a cast to a float, or of an `if`."""
    value = without_brackets(part(cast, "value"))
    if value.type == "if_expression":
        return _without_types(analysis, cast, value)
    constant = constant_of(analysis, value)
    if not constant or not constant.casts or not constant.text.lstrip("-").isdecimal():
        return None
    target = analysis.declared_type(part(cast, "type"))
    if target.name not in ("f32", "f64") or abs(constant.value) > _EXACT_IN_FLOAT:
        return None
    return f"{constant.value}.0" + f"_{target.name}" * (expected_type(analysis, cast) != target)


def _without_types(analysis: Analysis, cast: Node, branching: Node) -> str | None:
    target, start = analysis.declared_type(part(cast, "type")), branching.start_byte
    edits = []
    for value in branch_values(branching):
        constant = constant_of(analysis, value) if value else None
        if not value or not constant or constant.is_character or not constant.fits(target):
            return None
        edits.append(Edit(value.start_byte - start, value.end_byte - start, constant.text.encode()))
    if not is_same_type(expected_type(analysis, cast), target):
        return None
    return apply_edits(span_of(branching).of(analysis.source.text), edits).decode(errors="replace")
