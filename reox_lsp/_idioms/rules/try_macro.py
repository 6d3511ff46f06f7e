"""Use `?` in place of `try!`.

## What it finds

Calls of the standard `try!` macro, also in the crate's own macros and in their arguments.

## Why

The macro is deprecated, and `try` is a keyword from edition 2018 on. `?` also chains from left to right.

## Example

```rust
fn double(text: &str) -> Result<i32, std::num::ParseIntError> {
    let number: i32 = r#try!(text.parse());
    Ok(number * 2)
}
```

becomes

```rust
fn double(text: &str) -> Result<i32, std::num::ParseIntError> {
    let number: i32 = text.parse()?;
    Ok(number * 2)
}
```

## When the fix is safe

The crate neither defines nor imports a `try` macro of its own. The brackets stay where `?` would otherwise
apply to only a part of the argument. Among a macro's tokens, nothing may quote them or take them apart: every
macro around is well known, or is defined in the same file with no `tt` fragment.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.own_macros import is_one_piece, is_only_evaluated
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import arguments, binds_tightly, part
from reox_lsp._syntax.nodes import COMMENTS, macro_name, span_of
from reox_lsp._syntax.source import Source

GROUP = "written"
LINTS = ("deprecated",)
_MESSAGE = "use `?` in place of `try!`"


def examine(call: Node, analysis: Analysis) -> Suggestion | None:
    source, facts = analysis.source, analysis.facts
    if facts.redefines_macro("try") or not facts.dialect.supports(1, 13):
        return None
    if call.type == "identifier":
        return _among_tokens(analysis, call)
    if macro_name(source, call) != "try" or len(arguments(call)) != 1:
        return None
    [argument] = arguments(call)
    opening, closing = ("", "?") if binds_tightly(argument) else ("(", ")?")
    edits = [
        layout.replace(source, Span(call.start_byte, argument.start_byte), opening),
        *_realign(source, call, argument, len(opening)),
        layout.replace(source, Span(argument.end_byte, call.end_byte), closing),
    ]
    return Suggestion(_MESSAGE, span_of(part(call, "function")), edits)


def _among_tokens(analysis: Analysis, name: Node) -> Suggestion | None:
    source, brackets = analysis.source, name.next_sibling
    if not source.of(name).endswith("!") or not brackets or not source.of(brackets).startswith("("):
        return None
    if source.text[: name.start_byte].rstrip().endswith((b"::", b"$")) or not is_only_evaluated(
        analysis, name
    ):
        return None
    inside = [each for each in brackets.children[1:-1] if each.type not in COMMENTS]
    if not inside or inside[-1].type == ",":
        return None
    argument = layout.between(inside[0], inside[-1])
    is_tight = all(
        each.children[0].type != "{" for each in inside if each.type == "token_tree"
    ) and is_one_piece(argument.of(source.text).decode(errors="replace"))
    edits = [
        layout.replace(source, Span(name.start_byte, argument.start), "" if is_tight else "("),
        layout.replace(source, Span(argument.end, brackets.end_byte), "?" if is_tight else ")?"),
    ]
    return Suggestion(_MESSAGE, span_of(name), edits)


def _realign(source: Source, call: Node, argument: Node, opening_width: int) -> list[Edit]:
    """The argument's later lines follow its first, where they were lined up with it."""
    lines = source.lines
    if lines.number(argument.start_byte) != lines.number(call.start_byte):
        old, new = layout.indent_at(source, argument.start_byte), layout.indent_at(source, call.start_byte)
        return layout.reindent(source, argument, old, new)
    aligned = " " * (lines.column(argument.start_byte) - 1)
    if not all(line.startswith(aligned) for line in source.of(argument).split("\n")[1:]):
        return []
    return layout.reindent(
        source, argument, aligned, " " * (lines.column(call.start_byte) - 1 + opening_width)
    )
