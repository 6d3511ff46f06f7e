"""Write an integer literal without casts.

## What it finds

An integer literal under one or more casts to integer types, as transpilers emit them.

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

The value fits every type in the chain, on 32-bit and 64-bit targets alike. The type is dropped only where a
declaration forces the same one: an annotation, a parameter, a field, a return type or the other operand.
Elsewhere (the left side of a shift, a receiver, a variadic argument, a `let` with no type) it stays, as a
suffix or as a single cast.
"""

from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.expectation import expected_type, is_shift_distance
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.types import INTEGER_RANGES, RUST_INTEGERS, Type
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    MIRRORED,
    is_part,
    operator,
    parent_of,
    part,
    with_brackets,
)
from reox_lsp._syntax.nodes import descendants, span_of

LINTS = ("clippy::unnecessary_cast",)
_POSTFIX = frozenset({"field_expression", "index_expression", "try_expression"})


@dataclass(frozen=True, slots=True)
class _Chain:
    outermost: Node
    casts: int
    value: int
    # The sign and the digits.
    number: str
    type: Type
    has_suffix: bool


def examine(cast: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    chain = _chain(analysis, cast)
    if not chain or _would_be_a_useless_comparison(analysis, chain):
        return None
    whole = with_brackets(chain.outermost)
    spelled = source.of(part(chain.outermost, "type"))
    is_distance = is_shift_distance(analysis, whole) and 0 <= chain.value < 128
    if is_distance or expected_type(analysis, _with_sign(analysis, whole)) == chain.type:
        text = chain.number
    elif spelled in RUST_INTEGERS:
        text = f"{chain.number}_{spelled}"
    elif chain.casts > 1 or chain.has_suffix:
        text, whole = f"{chain.number} as {spelled}", chain.outermost
    else:
        return None
    if chain.value < 0 and parent_of(whole).type in _POSTFIX | {"unary_expression"}:
        whole = chain.outermost
    # `a<-1` would be read as an arrow.
    gap = " " if chain.value < 0 and source.text.endswith(b"<", 0, whole.start_byte) else ""
    edit = layout.replace(source, whole, gap + text)
    return Suggestion(f"this is the literal `{text}`", span_of(chain.outermost), [edit])


def _chain(analysis: Analysis, cast: Node) -> _Chain | None:
    """The longest run of casts and signs, from the literal outwards, that keeps the value."""
    source = analysis.source
    node = next(inner for inner in descendants(cast) if inner.type == "integer_literal")
    literal = integer_literal(source, node)
    if not literal or literal.value not in INTEGER_RANGES[literal.suffix or "u128"]:
        return None
    found, casts, value, sign = None, 0, literal.value, ""
    while True:
        node = parent_of(with_brackets(node))
        if node.type == "unary_expression" and operator(source, node) == "-" and not sign and value:
            value, sign = -value, "-"
            continue
        target = analysis.declared_type(part(node, "type")) if node.type == "type_cast_expression" else None
        if not target or not target.is_integer or value not in INTEGER_RANGES[target.name]:
            return found
        casts += 1
        found = _Chain(node, casts, value, sign + literal.digits, target, bool(literal.suffix))


def _with_sign(analysis: Analysis, node: Node) -> Node:
    parent = parent_of(node)
    is_negated = parent.type == "unary_expression" and operator(analysis.source, parent) == "-"
    return with_brackets(parent) if is_negated else node


def _would_be_a_useless_comparison(analysis: Analysis, chain: _Chain) -> bool:
    """rustc warns of an unsigned `x >= 0` once it can see the literal."""
    whole = with_brackets(chain.outermost)
    comparison = parent_of(whole)
    symbol = operator(analysis.source, comparison)
    if symbol not in MIRRORED:
        return False
    if is_part(whole, comparison, "left"):
        symbol = MIRRORED[symbol]
    values = INTEGER_RANGES[chain.type.name]
    return (chain.value == values.start and symbol in (">=", "<")) or (
        chain.value == values.stop - 1 and symbol in ("<=", ">")
    )
