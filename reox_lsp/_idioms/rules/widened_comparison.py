"""Compare values in the type that they have.

## What it finds

A comparison or a `match` whose operands are first cast to a wider integer, as C's promotions demand. The
operands may be masked or shifted. Also an enum that is cast to be compared with one of its variants.

## Why

Rust compares bytes as bytes. A character then reads as `b'a'`.

## Example

```rust
fn is_dash_or_lead(byte: u8) -> bool {
    byte as i32 == '-' as i32 || byte as i32 & 0xc0 == 0xc0
}
```

becomes

```rust
fn is_dash_or_lead(byte: u8) -> bool {
    byte == b'-' || byte & 0xc0 == 0xc0
}
```

## When the fix is safe

Each cast keeps every value, on every 32-bit and 64-bit target. The operands have one type, and each constant
fits it. `c_char` may be signed or not, so its constants have to be ASCII. Only `&`, `|`, `^`, and `>>`, `/`
or `%` by a constant may stand between, since they cannot overflow. An enum has no fields, and derives
`PartialEq`.
"""

from tree_sitter import Node

from reox_lsp._idioms.narrowing import narrow_type, narrowed
from reox_lsp._idioms.spelling import is_useless_comparison
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of, matches_only_numbers
from reox_lsp._semantics.inference import enum_of_variant, type_of
from reox_lsp._semantics.ranges import always_fits
from reox_lsp._semantics.types import Type
from reox_lsp._syntax import layout, precedence
from reox_lsp._syntax.expressions import cast_chain, operator, part, sides
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.statements import is_in_constant

IN_MACROS = True


def examine(node: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    if node.type == "match_expression":
        return _of_match(analysis, node)
    if b"as" not in span_of(node).of(source.text):
        return None
    left, right = sides(node)
    held = narrow_type(analysis, left) or narrow_type(analysis, right)
    operands = (_integers(analysis, node, held) if held else None) or _enums(analysis, node)
    if not operands:
        return None
    text = precedence.joined(operands[0], operator(source, node), operands[1])
    return Suggestion(
        "compare these without widening them", span_of(node), [layout.replace(source, node, text)]
    )


def _integers(analysis: Analysis, comparison: Node, held: Type) -> list[str] | None:
    symbol = operator(analysis.source, comparison)
    operands: list[str] = []
    for side in sides(comparison):
        text, constant = narrowed(analysis, side, held), constant_of(analysis, side)
        if not text or (
            constant and is_useless_comparison(symbol, constant.value, held, is_left=not operands)
        ):
            return None
        operands.append(text)
    return operands


def _enums(analysis: Analysis, comparison: Node) -> list[str] | None:
    chains = [cast_chain(side) for side in sides(comparison)]
    if operator(analysis.source, comparison) not in ("==", "!=") or not all(casts for _, casts in chains):
        return None
    left, right = (base for base, _ in chains)
    enum = type_of(analysis, left)
    if not analysis.facts.derives_equality(enum) or type_of(analysis, right) != enum:
        return None
    # `==` borrows its left side, which another right side could change meanwhile.
    if enum_of_variant(analysis, right) != enum or is_in_constant(comparison):
        return None
    keeps_values = all(
        always_fits(analysis, left, type_of(analysis, each)) for _, casts in chains for each in casts
    )
    return [analysis.source.of(left), analysis.source.of(right)] if keeps_values else None


def _of_match(analysis: Analysis, matching: Node) -> Suggestion | None:
    subject = part(matching, "value")
    held = narrow_type(analysis, subject)
    text = narrowed(analysis, subject, held) if held else None
    if not held or not text or not matches_only_numbers(analysis, matching, held):
        return None
    edit = precedence.in_place_of(analysis.source, subject, text)
    return Suggestion("match this without widening it", span_of(subject), [edit])
