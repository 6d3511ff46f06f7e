"""Use `match` for a ladder of tests on one value.

## What it finds

Three or more branches of `if` and `else if` that each compare the same subject with literals.

## Why

The subject appears once, and the compiler reports a value that is listed twice.

## Example

```rust
fn weight(sign: char) -> u32 {
    if sign == '+' || sign == '-' {
        1
    } else if sign == '*' {
        2
    } else if sign == '^' {
        3
    } else {
        0
    }
}
```

becomes

```rust
fn weight(sign: char) -> u32 {
    match sign {
        '+' | '-' => 1,
        '*' => 2,
        '^' => 3,
        _ => 0,
    }
}
```

## When the fix is safe

Declarations show that the subject is an integer, a `char` or a `&str`, and reading it has no effect. The
values are distinct literals; a name could turn into a pattern that matches anything.
"""

from tree_sitter import Node

from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.literals import literal_value
from reox_lsp._semantics.macros import transparent_name
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.types import CHAR, Type
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    chained_operands,
    operand,
    operator,
    parent_of,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_text
from reox_lsp._syntax.source import Source
from reox_lsp._syntax.statements import is_value_of_block, only_statement

GROUP = "written"
_PATTERNS = frozenset({"integer_literal", "char_literal", "string_literal"})


def examine(ladder: Node, analysis: Analysis) -> Suggestion | None:
    source, rung = analysis.source, ladder
    if parent_of(ladder).type == "else_clause":
        return None
    arms: list[tuple[list[Node], Node]] = []
    subjects: list[tuple[str, Node | None]] = []
    while rung.type == "if_expression":
        tests = _tests(analysis, part(rung, "condition"))
        if not tests:
            return None
        subjects += [(text, subject) for text, subject, _ in tests]
        arms.append(([value for _, _, value in tests], part(rung, "consequence")))
        otherwise = rung.child_by_field_name("alternative")
        rung = operand(otherwise) if otherwise else source.root
    subject = next((node for _, node in subjects if node), None)
    values = [value for listed, _ in arms for value in listed]
    if not subject or len({text for text, _ in subjects}) != 1 or not _can_match(analysis, subject, values):
        return None
    indent = layout.indent_at(source, ladder.start_byte)
    inner = indent + layout.indent_unit(source)
    rows = [f"{' | '.join(map(source.of, listed))} => {_arm(source, work, inner)}" for listed, work in arms]
    rows.append(f"_ => {_arm(source, rung, inner) if rung.type == 'block' else '{}'}")
    text = f"match {source.of(subject)} {{" + "".join(f"\n{inner}{row}" for row in rows) + f"\n{indent}}}"
    span = layout.between(ladder, part(ladder, "condition"))
    return Suggestion(f"`match` on `{source.of(subject)}`", span, [layout.replace(source, ladder, text)])


def _tests(analysis: Analysis, condition: Node) -> list[tuple[str, Node | None, Node]]:
    """For each literal, the subject's tokens and its node. In `matches!` it has no node."""
    source, condition = analysis.source, without_brackets(condition)
    if (
        condition.type == "macro_invocation"
        and transparent_name(source, analysis.facts, condition) == "matches"
    ):
        inside = condition.children[-1].children[1:-1]
        comma = next((index for index, each in enumerate(inside) if each.type == ","), 0)
        values, bars = inside[comma + 1 :: 2], inside[comma + 2 :: 2]
        if (
            not comma
            or any(each.type not in _PATTERNS for each in values)
            or any(each.type != "|" for each in bars)
        ):
            return []
        return [(" ".join(code_text(source, each) for each in inside[:comma]), None, each) for each in values]
    found: list[tuple[str, Node | None, Node]] = []
    is_list = condition.type == "binary_expression" and operator(source, condition) == "||"
    for each in map(without_brackets, chained_operands(source, condition) if is_list else [condition]):
        if operator(source, each) != "==":
            return []
        subject, value = sorted(sides(each), key=lambda side: side.type in _PATTERNS)
        if value.type not in _PATTERNS:
            return []
        found.append((code_text(source, subject), subject, value))
    return found


def _can_match(analysis: Analysis, subject: Node, values: list[Node]) -> bool:
    source, held = analysis.source, type_of(analysis, subject)
    is_text = held == Type("&", (Type("str"),))
    distinct = {source.of(value) if is_text else literal_value(source, value) for value in values}
    is_plain = is_text or held.is_integer or held == CHAR
    return is_plain and len(distinct) == len(values) and is_pure(analysis, subject)


def _arm(source: Source, work: Node, indent: str) -> str:
    value = only_statement(work)
    if (
        value
        and work.named_child_count == 1
        and is_value_of_block(value)
        and layout.is_one_line(source, value)
    ):
        return f"{source.of(value)},"
    return layout.moved_to(source, work, indent)
