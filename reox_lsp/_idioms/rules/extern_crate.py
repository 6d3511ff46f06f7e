"""Import with `use`, in place of `extern crate`.

## What it finds

From edition 2018 on, an `extern crate` at the top of a file that names the crate anyway. Also `#[macro_use]
extern crate`, where the macros are the well-known ones of `log`, `alloc`, `lazy_static`, `bitflags` or
`cfg_if`.

## Why

Dependencies are in scope without it, and a `use` shows where each macro comes from.

## Example

```rust
extern crate core;
fn larger(a: u8, b: u8) -> u8 {
    core::cmp::max(a, b)
}
```

becomes

```rust
fn larger(a: u8, b: u8) -> u8 {
    core::cmp::max(a, b)
}
```

## When the fix is safe

The declaration is private, has no other attribute and no `as`. The file names the crate in a path outside any
`cfg`, so it is not there only to be linked, and no path in the file, nor any import, reaches it through
`crate::`, `self::` or `super::`. `alloc`, `std` and the compiler's own crates have to stay. Macros are
imported only where the file is the whole crate, and no inner module uses them; otherwise that is only
reported. No gate shows what gets linked, so the evidence is only `builds`: apply it with `--select
extern-crate --min-evidence builds`.
"""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import has_token, parent_of
from reox_lsp._syntax.nodes import (
    COMMENTS,
    ancestors,
    attributes,
    descendants,
    enclosing,
    outer_attributes,
    span_of,
    spelled_name,
)
from reox_lsp._syntax.source import Source

GROUP = "written"
LINTS = ("unused_extern_crates", "clippy::macro_use_imports")
_NOT_DEPENDENCIES = re.compile(r"std|alloc|test|proc_macro|compiler_builtins|unwind|panic_\w+|rustc_\w+")
_MACROS = {
    "log": {"debug", "error", "info", "log", "log_enabled", "trace", "warn"},
    "alloc": {"format", "vec"},
    **{name: {name} for name in ("lazy_static", "bitflags", "cfg_if")},
}


def examine(declaration: Node, analysis: Analysis) -> Suggestion | None:
    source, facts = analysis.source, analysis.facts
    name, marks = spelled_name(source, declaration) or "", attributes(source, declaration)
    if facts.dialect.edition < 2018 or has_token(declaration, "visibility_modifier"):
        return None
    if parent_of(declaration).type != "source_file" or _is_reached_as_member(analysis, name):
        return None
    if marks == ["macro_use"] and name in _MACROS:
        return _import_macros(analysis, declaration, name)
    if marks or _NOT_DEPENDENCIES.fullmatch(name) or not _is_always_named(source, name):
        return None
    message = f"`{name}` is in scope without this"
    if _has_comment(source, declaration):
        return Suggestion(message, span_of(declaration), declined="a comment would lose its declaration")
    return Suggestion(message, span_of(declaration), [layout.remove_statement(source, declaration)])


def _import_macros(analysis: Analysis, declaration: Node, crate: str) -> Suggestion | None:
    source, [attribute] = analysis.source, outer_attributes(declaration)
    uses = _mentions(source, rf"\b(?:{'|'.join(_MACROS[crate])})(?=\s*!\s*[(\[{{])")
    uses = [each for each in uses if not source.text.endswith(b"::", 0, each.start_byte)]
    names = sorted(set(map(source.of, uses)))
    message, span = f"import the macros of `{crate}` with `use`", span_of(declaration)
    if not names or any(
        analysis.facts.declares(kind, name) for kind in (Kind.MACRO, Kind.IMPORT) for name in names
    ):
        return None
    modules = (each for each in descendants(source.root, not_into={"block"}) if each.type == "mod_item")
    if any(not each.child_by_field_name("body") for each in modules) or any(
        enclosing(each, ("mod_item", "macro_definition")) for each in uses
    ):
        return Suggestion(message, span, declined="each module would need imports of its own")
    if not all(
        any(source.of(each) == name and not _is_conditional(source, each) for each in uses) for name in names
    ):
        return Suggestion(message, span, declined="an import would be unused under some `cfg`")
    text = f"use {crate}::{names[0] if len(names) == 1 else '{' + ', '.join(names) + '}'};"
    if _NOT_DEPENDENCIES.fullmatch(crate):
        text = f"{source.of(declaration)}\n{text}"
    edit = layout.replace(source, layout.between(attribute, declaration), text)
    return Suggestion(message, span, [edit], takes_attribute=True)


def _is_reached_as_member(analysis: Analysis, name: str) -> bool:
    prefixes = tuple(f"{root}::{name}::" for root in ("crate", "self", "super"))
    imports = (
        each.type.name for each in analysis.facts.declarations if each.kind in (Kind.IMPORT, Kind.GLOB)
    )
    is_imported = any(f"{path}::".startswith(prefixes) for path in imports)
    return is_imported or any(prefix.encode() in analysis.source.text for prefix in prefixes)


def _is_always_named(source: Source, name: str) -> bool:
    roots = _mentions(source, rf"(?<!::)\b{re.escape(name)}(?=::)")
    return any(not _is_conditional(source, each) and not enclosing(each, ("token_tree",)) for each in roots)


def _mentions(source: Source, pattern: str) -> list[Node]:
    found = (source.node_at(Span(*each.span())) for each in re.finditer(pattern.encode(), source.text))
    return [each for each in found if each.type == "identifier"]


def _is_conditional(source: Source, node: Node) -> bool:
    around = (outer for outer in ancestors(node) if outer.type != "source_file")
    return any(mark.startswith(("cfg(", "test")) for outer in around for mark in attributes(source, outer))


def _has_comment(source: Source, declaration: Node) -> bool:
    before = declaration.prev_sibling
    is_above = before and source.lines.number(before.start_byte) + 1 == source.lines.number(
        declaration.start_byte
    )
    is_about_it = before and is_above and before.type in COMMENTS and not source.of(before).startswith("//!")
    return bool(is_about_it) or layout.has_trailing_comment(source, declaration)
