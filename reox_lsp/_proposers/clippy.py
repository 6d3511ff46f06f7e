"""Goals from clippy's and rustc's suggestions. The doubtful ones are taken too, since the gates decide."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span, apply_edits, in_order
from reox_lsp._domain.lines import line_end_at, with_line_end
from reox_lsp._domain.rewrite import FileEdits, Goal, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.messages import Message, Suggestion

# Advice to silence a lint, or to add to the public API, is no idiom.
_SILENCES = re.compile(rb"#!?\[(?:allow|expect|must_use)")
_ADDS_API = frozenset({"clippy::new_without_default"})


def goals_from_lints(
    snapshot: Snapshot, lints: Iterable[Message], may_edit: Callable[[Path, Span], bool]
) -> list[Goal]:
    """Each piece of advice on a lint is one rewrite, however many parts it has."""
    goals = []
    for lint in lints:
        if lint.is_error or lint.path is None or not lint.code or lint.code in _ADDS_API:
            continue
        advice = (edits_advised(snapshot, suggestion, may_edit) for suggestion in lint.suggestions)
        rewrites = tuple(
            Rewrite(Proposer.CLIPPY, lint.code, lint.text, lint.path.resolve(), lint.span, files)
            for files in dict.fromkeys(advice)
            if files and may_edit(lint.path.resolve(), lint.span)
        )
        goals += [Goal(rewrites)] if rewrites else []
    return goals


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
        edits[path].append(_tidied(text, edit))
    changed = {path: found for path, found in edits.items() if _changes(snapshot.texts[path], found)}
    return tuple(FileEdits(path, tuple(in_order(found))) for path, found in sorted(changed.items()))


def _changes(text: bytes, edits: list[Edit]) -> bool:
    try:
        return apply_edits(text, edits) != text
    except ValueError:
        return False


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
