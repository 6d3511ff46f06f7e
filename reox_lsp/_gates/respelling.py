"""Spellings that the language defines to mean the same under every configuration, and on every target.

`Point { x: x }` for `Point { x }`, `...` for `..=` in a pattern, and `f(u8)` for `f(_: u8)` in a trait.
"""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Span, hull
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._syntax.expressions import parent_of, part
from reox_lsp._syntax.nodes import ancestors, attributes, code_tokens, macro_name, tokens
from reox_lsp._syntax.source import Source, parse

_BUILT_IN = re.compile(
    r"(?:cfg|inline|cold|must_use|allow|warn|deny|forbid|expect|doc|deprecated|macro_use|no_std|feature)\b(?!::)"
)
_EITHER_SPELLING = re.compile(rb":|\.\.\.")


def only_respells(trial: Trial, rewrite: Rewrite) -> bool:
    if len(rewrite.files) != 1 or not (file := rewrite.files[0]).edits or file.path.suffix != ".rs":
        return False
    extent, old_text = hull(edit.span for edit in file.edits), trial.old_text(file.path)
    if not _EITHER_SPELLING.search(extent.of(old_text) + file.edits[0].text):
        return False
    sides = (parse(old_text), extent), (parse(trial.new_text(file.path)), trial.span_after(file.path, extent))
    old, new = _plainly(*sides[0], is_new=False), _plainly(*sides[1], is_new=True)
    return old == new and not any(_may_be_read(*side) for side in sides)


def _plainly(source: Source, span: Span, *, is_new: bool) -> list[tuple[str, str]]:
    """Comments included, since a doc comment is an attribute."""
    return [
        ("..=", "..=") if _is_old_range(token) else (token.type, source.of(token))
        for token in tokens(source, span)
        if not _repeats_its_value(source, token) and not (is_new and _names_nothing(token))
    ]


def _is_old_range(token: Node) -> bool:
    return token.type == "..." and parent_of(token).type == "range_pattern"


def _names_nothing(token: Node) -> bool:
    """The `_` or the `:` of a parameter `_: T`. In a closure, `T` alone would be a pattern."""
    parameter = parent_of(token)
    return (
        parameter.type == "parameter"
        and parent_of(parameter).type == "parameters"
        and parameter.children[0].type == "_"
        and token in parameter.children[:2]
    )


def _repeats_its_value(source: Source, token: Node) -> bool:
    """The `x` or the `:` before the last `x` of `x: x`."""
    field = parent_of(token)
    if field.type != "field_initializer" or token.type not in ("field_identifier", ":"):
        return False
    value = part(field, "value")
    return value.type == "identifier" and source.of(value) == source.of(part(field, "field"))


def _may_be_read(source: Source, span: Span) -> bool:
    """By a macro, for which tokens are data. The arguments of `name!(..)` are no fields or patterns here."""
    places = [*code_tokens(source, span), source.node_at(span)]
    around = {outer for place in places for outer in ancestors(place) if outer.type != "source_file"}
    is_unread = not any(outer.has_error or macro_name(source, outer) for outer in around)
    return not is_unread or any(has_foreign_attribute(source, place) for place in places)


def has_foreign_attribute(source: Source, node: Node) -> bool:
    """On it or around it: one that may be a procedural macro, or that exports a macro."""
    around = (outer for outer in ancestors(node) if outer.type != "source_file")
    return not all(_BUILT_IN.match(mark) for outer in around for mark in attributes(source, outer))
