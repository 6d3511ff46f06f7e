"""Finishes the advice that a linter leaves to the reader. The gates judge it like all the rest."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Edit
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import has_token, parent_of, part
from reox_lsp._syntax.nodes import (
    COMMENTS,
    code_children,
    code_text,
    enclosing,
    outer_attributes,
    span_of,
)
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.statements import statement_before, statement_of, statements
from reox_lsp._workspace.messages import Message, Suggestion

_CONDITIONAL = re.compile(rb"\bcfg(?:_attr|_if)?\b(?!\s*\(\s*test\s*\))")
_SEES_IMPORTS = re.compile(rb"\b(?:super|crate)::\*|\buse\s+(?:::)?\*")
# An older clippy writes `if let Some(..) =`.
_PLACEHOLDER = re.compile(rb"<(?:stripped|item)>|(?<=\w\()\.\.(?=\) =)")


def completed(texts: Mapping[Path, bytes], lints: Sequence[Message]) -> list[Message]:
    def complete(lint: Message) -> Message:
        finish = _FINISHERS.get(lint.code)
        if not finish or lint.path is None or (text := texts.get(lint.path.resolve())) is None:
            return lint
        others = [each for each in lints if (each.code, each.path) == (lint.code, lint.path)]
        edits = finish(parse(text), lint, others)
        if not edits or (finish is _without_import and _may_serve_another_build(texts, text)):
            return lint
        return replace(lint, suggestions=(Suggestion("", tuple((lint.path, edit) for edit in edits), False),))

    return list(map(complete, lints))


def _advised(lint: Message) -> list[Edit]:
    return [edit for each in lint.suggestions[:1] for _, edit in each.parts]


def _without_import(source: Source, lint: Message, _: Sequence[Message]) -> list[Edit]:
    """rustc has no advice for the unused import of a trait, nor clippy for that of `std::u32`."""
    tree = source.node_at(lint.span)
    if any(not each.has_placeholders for each in lint.suggestions) or span_of(tree) != lint.span:
        return []
    holder, use = parent_of(tree), enclosing(tree, ("use_declaration",))
    if not use or has_token(use, "visibility_modifier") or outer_attributes(use):
        return []
    if holder.type == "use_list" and len(listed := code_children(holder)) > 1:
        index = listed.index(tree)
        if index:
            return [Edit(listed[index - 1].end_byte, tree.end_byte, b"")]
        return [Edit(tree.start_byte, listed[1].start_byte, b"")]
    if holder.type == "use_list":
        holder = parent_of(parent_of(holder))
    is_explained = (
        use.prev_sibling and use.prev_sibling.type in COMMENTS and _is_above(source, use.prev_sibling, use)
    )
    is_whole = use in (holder, tree) and not is_explained and not layout.has_trailing_comment(source, use)
    return [layout.remove_statement(source, use)] if is_whole else []


def _is_above(source: Source, comment: Node, code: Node) -> bool:
    return source.lines.number(comment.start_byte) + 1 == source.lines.number(code.start_byte)


def _may_serve_another_build(texts: Mapping[Path, bytes], own: bytes) -> bool:
    """No name shows which code needs a trait, so code under a `cfg` that is off here might."""
    seeing = (text for path, text in texts.items() if path.suffix == ".rs" and _SEES_IMPORTS.search(text))
    return any(_CONDITIONAL.search(text) for text in (own, *seeing))


def _with_stripped(source: Source, lint: Message, _: Sequence[Message]) -> list[Edit]:
    edits = _advised(lint)
    branching = enclosing(source.node_at(lint.span), ("function_item",))
    name = _unused(source.of(branching), ("rest", "stripped")) if branching else None
    return [_named(edit, name) for edit in edits] if name else []


def _without_unwrapping(source: Source, lint: Message, others: Sequence[Message]) -> list[Edit]:
    """The advice changes the test to `if let Some(<item>) = x`, and leaves each `x.unwrap()`."""
    edits = _advised(lint)
    branching = enclosing(source.node_at(edits[0].span), ("if_expression",)) if len(edits) == 1 else None
    calls = sorted({each.span for each in others if _advised(each) == edits})
    subject = re.match(
        r"[\w.]*?(\w+)\.(?:as_ref\(\)\.|as_mut\(\)\.)?(?:unwrap|expect)", source.of(source.node_at(lint.span))
    )
    if not branching or not subject:
        return []
    work = part(branching, "consequence")
    ends = [work.start_byte, *(end for call in calls for end in (call.start, call.end)), work.end_byte]
    rest = b" ".join(source.text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True))
    name = _unused(rest.decode(errors="replace"), (subject[1], "value"))
    return (
        [_named(edits[0], name), *(Edit(call.start, call.end, name.encode()) for call in calls)]
        if name
        else []
    )


def _without_counter(source: Source, lint: Message, _: Sequence[Message]) -> list[Edit]:
    """The advice adds `enumerate`, and leaves the counter's declaration and its step."""
    loop, counter = (
        enclosing(source.node_at(lint.span), ("for_expression",)),
        re.search(r"`(\w+)`", lint.text),
    )
    statement = statement_of(loop) if loop else None
    declaration = statement_before(statement) if statement else None
    if not loop or not counter or not declaration or not _advised(lint):
        return []
    steps = [
        each
        for each in statements(part(loop, "body"))[-1:]
        if code_text(source, each) == f"{counter[1]} += 1 ;"
    ]
    declared = declaration.child_by_field_name("pattern")
    if not steps or not declared or source.of(declared) != counter[1]:
        return []
    return [*_advised(lint), *(layout.remove_statement(source, each) for each in (declaration, *steps))]


def _unused(code: str, names: Sequence[str]) -> str | None:
    taken = set(re.findall(r"\w+", code))
    return next((name for name in names if name not in taken and name.islower() and name != "self"), None)


def _named(edit: Edit, name: str) -> Edit:
    return replace(edit, text=_PLACEHOLDER.sub(name.encode(), edit.text))


_FINISHERS: dict[str, Callable[[Source, Message, Sequence[Message]], list[Edit]]] = {
    "unused_imports": _without_import,
    "clippy::legacy_numeric_constants": _without_import,
    "clippy::manual_strip": _with_stripped,
    "clippy::unnecessary_unwrap": _without_unwrapping,
    "clippy::explicit_counter_loop": _without_counter,
}
