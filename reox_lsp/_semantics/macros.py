"""What can be told about a macro invocation from its name and its tokens."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._semantics.declarations import Kind
from reox_lsp._syntax.expressions import STRINGS, part
from reox_lsp._syntax.nodes import descendants
from reox_lsp._syntax.source import Source

PANICKING = frozenset({"panic", "unreachable", "unimplemented", "todo"})
_LOGGING = frozenset({"trace", "debug", "info", "warn", "error"})
FORMATTING = (
    PANICKING
    | _LOGGING
    | {"print", "println", "eprint", "eprintln", "format", "format_args", "write", "writeln"}
)
_TRANSPARENT = FORMATTING | {
    *("assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "debug_assert_ne"),
    *("vec", "matches", "cfg", "concat", "dbg", "addr_of", "addr_of_mut"),
}
_TRUSTED_CRATES = ("std", "core", "alloc", "ptr", "log", "tracing")
KEYWORDS_BEFORE_NOT = frozenset({"if", "while", "match", "return", "in", "break"})
_PLACEHOLDER = re.compile(r"\{\{|\{\s*(?:r#)?(\w*)\s*(:[^{}]*)?\}")


def transparent_name(source: Source, facts: CrateFacts, invocation: Node) -> str | None:
    """The name of a well-known macro that only evaluates its arguments: it neither jumps nor declares."""
    path = "".join(source.of(part(invocation, "macro")).split()).removeprefix("::")
    root, name = path.partition("::")[0], path.rpartition("::")[2]
    if root != name and root not in _TRUSTED_CRATES:
        return None
    inner = (inner_name for inner_name in _nested_names(source, invocation.children[-1]))
    return name if all(_is_transparent(facts, each) for each in (name, *inner)) else None


def names_in_format_string(literal: str) -> set[str]:
    """`x` and `width` of `"{x:width$}"`."""
    names: set[str] = set()
    for name, options in _PLACEHOLDER.findall(literal):
        names.update([name], re.findall(r"([^\W\d]\w*)\$", options))
    return names - {""}


def mentions(source: Source, tokens: Node) -> Iterator[tuple[str, Node]]:
    """Each name in a token tree that may be a variable, with its token or format string."""
    for token in descendants(tokens, not_into=STRINGS):
        if token.type in STRINGS:
            yield from ((name, token) for name in names_in_format_string(source.of(token)))
        elif token.type in ("identifier", "self", "primitive_type") or source.text[
            token.start_byte : token.end_byte
        ] in (b"default", b"union", b"gen"):
            is_field = source.text.endswith(b".", 0, token.start_byte) and not source.text.endswith(
                b"..", 0, token.start_byte
            )
            if not is_field:
                yield source.of(token).removeprefix("r#"), token


def _is_transparent(facts: CrateFacts, name: str) -> bool:
    origins = {path.name.partition("::")[0] for path in facts.declared(Kind.IMPORT, name)}
    return name in _TRANSPARENT and not facts.declares(Kind.MACRO, name) and origins.issubset(_TRUSTED_CRATES)


def _nested_names(source: Source, tokens: Node) -> Iterator[str]:
    previous = ""
    for token in descendants(tokens, not_into=STRINGS):
        text = source.of(token) if token.child_count == 0 else ""
        if text == "!" and previous.isidentifier() and previous not in KEYWORDS_BEFORE_NOT:
            yield previous
        elif token.type == "identifier" and text.endswith("!"):
            yield "try"
        previous = text
