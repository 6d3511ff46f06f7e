"""Test against a list of literals with `matches!`.

## What it finds

Three or more comparisons of one subject with literals, as `a == 1 || a == 2 || ..` or `a != 1 && a != 2 &&
..`.

## Why

The subject appears once, and the values read as a list.

## Example

```rust
fn is_separator(ch: char) -> bool {
    ch == ',' || ch == ';' || ch == ':'
}
```

becomes

```rust
fn is_separator(ch: char) -> bool {
    matches!(ch, ',' | ';' | ':')
}
```

## When the fix is safe

Reading the subject has no effect. Every value is an integer or character literal, or a string literal where
the subject is declared as `&str`; a name could turn into a pattern that matches anything. The crate allows
Rust 1.42, and has no `matches` macro of its own.
"""

from itertools import groupby

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.literals import literal_value
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.types import Type
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    chained_operands,
    operator,
    parent_of,
    sides,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_text, descendants, span_of
from reox_lsp._syntax.statements import is_in_constant

GROUP = "written"
_SHORTEST = 3
_PATTERNS = frozenset({"integer_literal", "char_literal", "string_literal"})


def examine(chain: Node, analysis: Analysis) -> Suggestion | None:
    source, facts = analysis.source, analysis.facts
    joint = operator(source, chain)
    is_inner = parent_of(chain).type == "binary_expression" and operator(source, parent_of(chain)) == joint
    if is_inner or not facts.dialect.supports(1, 46 if is_in_constant(chain) else 42):
        return None
    operands = chained_operands(source, chain)
    tests = {each: _test(analysis, each, "==" if joint == "||" else "!=") for each in operands}
    runs = groupby(operands, key=lambda each: code_text(source, test[0]) if (test := tests[each]) else None)
    for subject, members in runs:
        run = list(members)
        if subject and len(run) >= _SHORTEST and not facts.redefines_macro("matches"):
            found = [test for each in run if (test := tests[each])]
            if _can_match(analysis, found[0][0], [value for _, value in found]):
                return _suggest(analysis, chain, run, found, is_whole=len(run) == len(operands))
    return None


def _test(analysis: Analysis, node: Node, symbol: str) -> tuple[Node, Node] | None:
    """The subject and the literal of a comparison."""
    comparison = without_brackets(node)
    if operator(analysis.source, comparison) != symbol:
        return None
    left, right = sides(comparison)
    return (left, right) if right.type in _PATTERNS else (right, left) if left.type in _PATTERNS else None


def _can_match(analysis: Analysis, subject: Node, values: list[Node]) -> bool:
    source = analysis.source
    is_text = values[0].type == "string_literal"
    distinct = {source.of(value) if is_text else literal_value(source, value) for value in values}
    if len(distinct) < len(values) or (is_text and type_of(analysis, subject) != Type("&", (Type("str"),))):
        return False
    # Inside the macro, no other rule could reach a cast of a literal.
    casts = (each for each in descendants(subject) if each.type == "type_cast_expression")
    return is_pure(analysis, subject) and not any(
        each.children[0].type == "integer_literal" for each in casts
    )


def _suggest(
    analysis: Analysis, chain: Node, run: list[Node], tests: list[tuple[Node, Node]], *, is_whole: bool
) -> Suggestion | None:
    source = analysis.source
    negation = "!" if operator(source, chain) == "&&" else ""
    span = place = layout.between(run[0], run[-1])
    if is_whole and not (
        negation and parent_of(with_brackets(chain)).type in ("field_expression", "unary_expression")
    ):
        place = span_of(with_brackets(chain))
    subject, values = source.of(tests[0][0]), " | ".join(source.of(value) for _, value in tests)
    text = f"{negation}matches!({subject}, {values})"
    if not layout.fits(source, place, text):
        indent = layout.indent_at(source, place.start)
        inner = indent + layout.indent_unit(source)
        if max(len(inner + subject), len(inner + values)) >= layout.MAX_WIDTH or "\n" in subject:
            return None
        text = f"{negation}matches!(\n{inner}{subject},\n{inner}{values}\n{indent})"
    return Suggestion("test these values with `matches!`", span, [layout.replace(source, place, text)])
