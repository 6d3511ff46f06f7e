"""Bind with `let .. else`, in place of a `match` that only unwraps.

## What it finds

`let x = match .. { Some(x) => x, None => return };`, and the same written with `if let`.

## Why

The pattern and the way out each appear once, and the name appears once in place of three times.

## Example

```rust
fn print_first(words: &[String]) {
    let word = match words.first() {
        Some(word) => word,
        None => return,
    };
    println!("{}", word);
}
```

becomes

```rust
fn print_first(words: &[String]) {
    let Some(word) = words.first() else {
        return;
    };
    println!("{}", word);
}
```

## When the fix is safe

The crate allows Rust 1.65. One arm hands over the only name that it binds; the other binds nothing and
leaves. `let .. else` drops the matched value and its temporaries before the `else` block and not after it,
so either none of them has a destructor that matters (a lock guard has), or the block does nothing but
leave.
"""

from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, apply_edits
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._idioms.unwrapping import OPPOSITE_VARIANTS, is_plain_some, suits_let_else, variant_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.exits import diverges
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import has_inert_temporaries, is_constant, is_pure
from reox_lsp._semantics.scopes import bound_names
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import has_token, operand, part
from reox_lsp._syntax.nodes import code_children, descendants
from reox_lsp._syntax.statements import only_statement

GROUP = "written"
LINTS = ("clippy::manual_let_else",)


@dataclass(frozen=True, slots=True)
class _Unwrapping:
    subject: Node
    pattern: Node
    handed_over: Node
    way_out: Node
    # The value that fails to match holds nothing.
    fails_empty: bool


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    source, value, name = analysis.source, part(declaration, "value"), part(declaration, "pattern")
    if not analysis.facts.dialect.supports(1, 65) or not analysis.binding(name):
        return None
    if declaration.child_by_field_name("type") or declaration.child_by_field_name("alternative"):
        return None
    found = (
        _from_match(analysis, value) if value.type == "match_expression" else _from_if_let(analysis, value)
    )
    if not found or not diverges(analysis, found.way_out) or not suits_let_else(analysis, found.subject):
        return None
    pattern = _renamed(
        analysis, found, source.of(name), is_mutable=has_token(declaration, "mutable_specifier")
    )
    if not pattern or not _drops_alike(analysis, found):
        return None
    message, span = "bind this with `let .. else`", layout.between(declaration, found.subject)
    indent = layout.indent_at(source, declaration.start_byte)
    text = (
        f"let {pattern} = {source.of(found.subject)} else {layout.as_block(source, found.way_out, indent)};"
    )
    return Suggestion(message, span, [layout.replace(source, declaration, text)])


def _from_match(analysis: Analysis, matching: Node) -> _Unwrapping | None:
    arms = code_children(part(matching, "body"))
    if len(arms) != 2 or any(arm.type != "match_arm" for arm in arms):
        return None
    if any(part(arm, "pattern").child_by_field_name("condition") for arm in arms):
        return None
    leaves_first = diverges(analysis, part(arms[0], "value"))
    keeping, leaving = arms[::-1] if leaves_first else arms
    kept, left = (part(arm, "pattern").children[0] for arm in (keeping, leaving))
    variants = variant_of(analysis, left), variant_of(analysis, kept)
    if any(bound_names(analysis.source, left)) or (leaves_first and variants not in OPPOSITE_VARIANTS):
        return None
    fails_empty = variants[0] == "None" or is_plain_some(analysis, kept)
    return _Unwrapping(
        part(matching, "value"), kept, part(keeping, "value"), part(leaving, "value"), fails_empty
    )


def _from_if_let(analysis: Analysis, branching: Node) -> _Unwrapping:
    condition, way_out = part(branching, "condition"), operand(part(branching, "alternative"))
    pattern, kept = part(condition, "pattern"), part(branching, "consequence")
    return _Unwrapping(part(condition, "value"), pattern, kept, way_out, is_plain_some(analysis, pattern))


def _renamed(analysis: Analysis, found: _Unwrapping, name: str, *, is_mutable: bool) -> str | None:
    """The pattern, binding `name` in place of the one name that it hands over."""
    source, pattern = analysis.source, found.pattern
    names = list(bound_names(source, pattern))
    handed_over = only_statement(found.handed_over) or found.handed_over
    if len(names) != 1 or source.of(handed_over) != source.of(names[0]) or pattern.type == "identifier":
        return None
    if any(inner.type in ("ref", "mutable_specifier", "or_pattern") for inner in descendants(pattern)):
        return None
    [old] = names
    if is_mutable:
        # Under a reference, `mut` would bind a copy where the old name was a reference.
        if type_of(analysis, found.subject).name not in ("Option", "Result") or old.parent != pattern:
            return None
        name = f"mut {name}"
    if old.type == "shorthand_field_identifier" and name != source.of(old):
        name = f"{source.of(old)}: {name}"
    renaming = Edit(old.start_byte - pattern.start_byte, old.end_byte - pattern.start_byte, name.encode())
    return apply_edits(source.of(pattern).encode(), [renaming]).decode()


def _drops_alike(analysis: Analysis, found: _Unwrapping) -> bool:
    jump = only_statement(found.way_out) or found.way_out
    if jump.type in ("return_expression", "break_expression", "continue_expression") and all(
        each.type == "label" or is_constant(analysis, each, or_variable=True) for each in code_children(jump)
    ):
        return True
    return is_pure(analysis, found.subject) or (
        found.fails_empty and has_inert_temporaries(analysis, found.subject)
    )
