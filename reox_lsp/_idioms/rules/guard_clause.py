"""Leave early with `let .. else`, in place of nesting the rest of a function.

## What it finds

A function that ends in `if let .. { long } else { Err(e) }`, or with `None` in the `else`.

## Why

The failure stands beside its cause, and the work loses a level of nesting.

## Example

```rust
fn shout(words: &[String]) -> Result<String, &'static str> {
    if let Some(word) = words.first() {
        let mut loud = word.to_uppercase();
        loud.push('!');
        println!("{}", loud);
        Ok(loud)
    } else {
        Err("no words")
    }
}
```

becomes

```rust
fn shout(words: &[String]) -> Result<String, &'static str> {
    let Some(word) = words.first() else {
        return Err("no words");
    };
    let mut loud = word.to_uppercase();
    loud.push('!');
    println!("{}", loud);
    Ok(loud)
}
```

## When the fix is safe

The crate allows Rust 1.65. The matched value leaves nothing with a destructor behind, such as a lock guard,
which would be dropped earlier. Nor does the last expression of the long branch, whose temporaries would be
dropped later. That branch declares no item.
"""

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._idioms.unwrapping import declares_no_item, leaves_nothing_behind, suits_let_else
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.temporaries import leaves_no_temporary
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import operand, parent_of, part
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import Source
from reox_lsp._syntax.statements import (
    expression_of,
    has_attribute,
    is_value_of_block,
    is_value_of_function,
    only_statement,
    statements,
)

GROUP = "written"
_FEWEST_LINES = 4


def examine(branching: Node, analysis: Analysis) -> Suggestion | None:
    source, statement = analysis.source, parent_of(branching)
    condition, work = part(branching, "condition"), part(branching, "consequence")
    pattern, subject = part(condition, "pattern"), part(condition, "value")
    failure = only_statement(operand(part(branching, "alternative")))
    if not analysis.facts.dialect.supports(1, 65) or not is_value_of_function(statement):
        return None
    if not failure or not _is_failure(analysis, failure) or has_attribute(statement):
        return None
    listed = statements(work)
    if (
        not _is_long(source, branching, listed)
        or not declares_no_item(listed)
        or pattern.type == "or_pattern"
    ):
        return None
    if not suits_let_else(analysis, subject) or not leaves_nothing_behind(analysis, pattern, subject):
        return None
    if is_value_of_block(listed[-1]) and not leaves_no_temporary(analysis, expression_of(listed[-1])):
        return None
    indent, inner = (layout.indent_at(source, each.start_byte) for each in (branching, listed[0]))
    way_out = "return " * (failure.type != "return_expression") + source.of(failure)
    guard = f"{source.of(condition)} else {{\n{inner}{way_out};\n{indent}}};"
    end = work.start_byte + len(source.text[work.start_byte : work.end_byte - 1].rstrip())
    edits = [
        layout.replace(source, Span(branching.start_byte, work.start_byte + 1), guard),
        *(edit for edit in layout.reindent(source, work, inner, indent) if edit.end <= end),
        Edit(end, branching.end_byte, b""),
    ]
    return Suggestion("leave early with `let .. else`", layout.between(branching, condition), edits)


def _is_failure(analysis: Analysis, failure: Node) -> bool:
    source = analysis.source
    is_returned = failure.type == "return_expression"
    text = source.of(operand(failure) if is_returned else failure)
    is_value = is_returned or is_value_of_block(failure)
    return is_value and layout.is_one_line(source, failure) and (text == "None" or text.startswith("Err("))


def _is_long(source: Source, branching: Node, listed: list[Node]) -> bool:
    """And on lines of its own, so that its comments can stay as they are."""
    lines = source.lines
    if len(listed) < 2 or lines.number(listed[0].start_byte) == lines.number(branching.start_byte):
        return False
    after = source.text[branching.end_byte : lines.whole(span_of(branching)).end]
    length = lines.number(listed[-1].end_byte) - lines.number(listed[0].start_byte) + 1
    return length >= _FEWEST_LINES and not after.strip()
