"""Goals from clippy's and rustc's suggestions. The doubtful ones are taken too, since the gates decide."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span, apply_edits, in_order
from reox_lsp._domain.lines import line_end_at, with_line_end
from reox_lsp._domain.rewrite import FileEdits, Goal, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._proposers.completions import completed
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import parent_of
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import Source, parse
from reox_lsp._workspace.messages import Message, Suggestion

# Advice to silence a lint, or to add to the public API, is no idiom.
_SILENCES = re.compile(rb"#!?\[(?:allow|expect|must_use)|\blet _ =")
_ADDS_API = "clippy::new_without_default"
# It removes an overflow that no test may show. A built-in rule does it where there is none.
_CHANGES_BEHAVIOUR = "clippy::manual_div_ceil"
_ON_A_RUNG = "clippy::manual_map"
_METAVARIABLE = re.compile(rb"\$\w+")
_LINE_START = re.compile(rb"(\r?\n[ \t]*)(\S+ \S+ \S+)")
_CHARACTER = re.compile(rb"'\\?\"'")
_LISTS = frozenset({"arguments", "tuple_expression", "array_expression", "field_initializer"})
_TESTING = frozenset({"if_expression", "while_expression"})


def goals_from_lints(
    snapshot: Snapshot, lints: Iterable[Message], may_edit: Callable[[Path, Span], bool]
) -> list[Goal]:
    """Each piece of advice on a lint is one rewrite, however many parts it has."""
    goals: dict[tuple[FileEdits, ...], Goal] = {}
    for lint in completed(snapshot.texts, list(lints)):
        if lint.is_error or lint.path is None or lint.code in ("", _ADDS_API, _CHANGES_BEHAVIOUR):
            continue
        if lint.code == _ON_A_RUNG and _continues_a_ladder(
            snapshot.texts.get(lint.path.resolve()), lint.span
        ):
            continue
        advice = (edits_advised(snapshot, suggestion, may_edit) for suggestion in lint.suggestions)
        rewrites = tuple(
            Rewrite(Proposer.CLIPPY, lint.code, lint.text, lint.path.resolve(), lint.span, files)
            for files in dict.fromkeys(advice)
            if files and may_edit(lint.path.resolve(), lint.span)
        )
        # Advice on the body of a macro comes once for each invocation.
        if rewrites:
            goals.setdefault(rewrites[0].files, Goal(rewrites))
    return list(goals.values())


def edits_advised(
    snapshot: Snapshot, suggestion: Suggestion, may_edit: Callable[[Path, Span], bool]
) -> tuple[FileEdits, ...]:
    """Empty for advice that cannot be followed as it stands."""
    edits: dict[Path, list[Edit]] = defaultdict(list)
    for named, edit in suggestion.parts:
        path = named.resolve()
        if suggestion.has_placeholders or not may_edit(path, edit.span):
            return ()
        text = snapshot.texts[path]
        if edit.end > len(text) or len(_SILENCES.findall(edit.text)) > len(
            _SILENCES.findall(edit.span.of(text))
        ):
            return ()
        edits[path].append(_tidied(text, _with_line_breaks(text, _without_brackets(text, edit))))
    if any(_fixes_an_argument(snapshot.texts[path], found) for path, found in edits.items()):
        return ()
    changed = {path: found for path, found in edits.items() if _changes(snapshot.texts[path], found)}
    return tuple(FileEdits(path, tuple(in_order(found))) for path, found in sorted(changed.items()))


def _continues_a_ladder(text: bytes | None, span: Span) -> bool:
    """The last `else if let` reads best in the form of those above it."""
    return text is not None and text[: span.start].rstrip().endswith(b"else")


def _changes(text: bytes, edits: list[Edit]) -> bool:
    try:
        return apply_edits(text, edits) != text
    except ValueError:
        return False


def _fixes_an_argument(text: bytes, edits: list[Edit]) -> bool:
    """Clippy may write what one invocation passes in place of `$x`, or the reverse."""
    old = {name for edit in edits for name in _METAVARIABLE.findall(edit.span.of(text))}
    return old != {name for edit in edits for name in _METAVARIABLE.findall(edit.text)}


def _without_brackets(text: bytes, edit: Edit) -> Edit:
    """Clippy brackets some advice wherever it stands, though a list or a condition needs no brackets."""
    if not edit.text.startswith(b"(") or not edit.text.endswith(b")"):
        return edit
    old = parse(text).node_at(edit.span)
    if span_of(old) != edit.span or parent_of(old).type not in _LISTS | _TESTING:
        return edit
    start = len(b"const _: _ = ")
    new = Source(b"const _: _ = %b;" % edit.text).node_at(Span(start, start + len(edit.text)))
    return replace(edit, text=edit.text[1:-1]) if new.type == "parenthesized_expression" else edit


def _with_line_breaks(text: bytes, edit: Edit) -> Edit:
    """Advice that joins the author's lines into one that is too long gets their breaks back."""
    new = edit.text
    if not layout.fits(parse(text), edit.span, new.partition(b"\n")[0].decode()):
        for gap, words in _LINE_START.findall(edit.span.of(text)):
            # In a string, a line break would be part of the text.
            is_joined = new.count(b" " + words) == 1 and b"  " + words not in new
            if is_joined and b'"' not in _CHARACTER.sub(b"", new):
                new = new.replace(b" " + words, gap + words)
    return replace(edit, text=new)


def _tidied(text: bytes, edit: Edit) -> Edit:
    """In the file's own line ends, and leaving no blank line where a line's code was deleted."""
    start, end = text.rfind(b"\n", 0, edit.start) + 1, text.find(b"\n", edit.end) + 1
    if (
        not edit.text
        and end
        and edit.span.of(text).strip()
        and not text[edit.start : edit.end].endswith(b"\n")
    ):
        before, after = text[start : edit.start], text[edit.end : end]
        if not before.strip() and not after.strip():
            return Edit(start, end, b"")
    return Edit(edit.start, edit.end, with_line_end(edit.text, line_end_at(text, edit.start)))
