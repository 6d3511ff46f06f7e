"""Name an ASCII class, in place of comparing with its bounds.

## What it finds

Two comparisons that test a `u8` or a `char` for exactly the digits, the capital letters, the small letters
or the graphic characters.

## Why

The method says which class is meant, and has no bound to get wrong by one.

## Example

```rust
fn starts_number(byte: u8) -> bool {
    byte == b'-' || (byte > 0x2f && byte <= b'9')
}
```

becomes

```rust
fn starts_number(byte: u8) -> bool {
    byte == b'-' || byte.is_ascii_digit()
}
```

## When the fix is safe

Declarations show that the subject is a `u8` or a `char`, reading it has no effect, and the bounds are
exact. White space is never rewritten, since C's `isspace` includes the vertical tab and Rust's method does
not.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.literals import literal_value
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.types import CHAR, U8
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    MIRRORED,
    ORDERINGS,
    as_receiver,
    operand,
    operator,
    parent_of,
    part,
    sides,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_text
from reox_lsp._syntax.statements import is_in_constant

GROUP = "written"
LINTS = ("clippy::manual_is_ascii_check", "clippy::manual_range_contains")
_CLASSES = {
    (ord("0"), ord("9")): "is_ascii_digit",
    (ord("A"), ord("Z")): "is_ascii_uppercase",
    (ord("a"), ord("z")): "is_ascii_lowercase",
    (ord("!"), ord("~")): "is_ascii_graphic",
}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def examine(joint: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    symbol, first, second = operator(source, joint), part(joint, "left"), part(joint, "right")
    ends_a_chain = first.type == "binary_expression" and operator(source, first) == symbol
    if ends_a_chain:
        first = part(first, "right")
    is_negated = symbol == "||"
    one, other = (_limit(analysis, without_brackets(each), is_negated=is_negated) for each in (first, second))
    if not one or not other:
        return None
    limits = dict([one[1:], other[1:]])
    method = _CLASSES.get((limits.get(">=", -1), limits.get("<=", -1)))
    subject = one[0]
    if not method or code_text(source, subject) != code_text(source, other[0]):
        return None
    if type_of(analysis, subject) not in (U8, CHAR) or not is_pure(analysis, subject):
        return None
    # A trait's method that takes `self` would come before the standard one.
    if analysis.facts.declares(Kind.TRAIT_METHOD, method):
        return None
    if not analysis.facts.dialect.supports(1, 47 if is_in_constant(joint) else 24):
        return None
    if subject.type == "unary_expression" and type_of(analysis, operand(subject)).is_reference:
        subject = operand(subject) if operator(source, subject) == "*" else subject
    span = layout.between(first, second)
    keeps_brackets = is_negated and parent_of(with_brackets(joint)).type in (
        "field_expression",
        "unary_expression",
    )
    place = span if ends_a_chain or keeps_brackets else with_brackets(joint)
    text = f"{'!' if is_negated else ''}{as_receiver(source, subject)}.{method}()"
    return Suggestion(f"use `{method}`", span, [layout.replace(source, place, text)])


def _limit(analysis: Analysis, comparison: Node, *, is_negated: bool) -> tuple[Node, str, int] | None:
    """The comparison, or its opposite, as `subject >= value` or `subject <= value`."""
    source = analysis.source
    symbol = operator(source, comparison)
    if symbol not in ORDERINGS:
        return None
    subject, bound = sides(comparison)
    if literal_value(source, bound) is None:
        subject, bound, symbol = bound, subject, MIRRORED[symbol]
    value = literal_value(source, bound)
    if value is None:
        return None
    if is_negated:
        symbol = _OPPOSITES[symbol]
    return subject, f"{symbol[0]}=", value + {"<": -1, ">": 1}.get(symbol, 0)
