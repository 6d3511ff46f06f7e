"""Turns a model's draft into a rewrite of the latest text."""

from collections.abc import Sequence
from pathlib import Path

from reox_lsp._domain.diffs import line_edits
from reox_lsp._domain.edits import Edit, OffsetMap, Span, apply_edits
from reox_lsp._domain.findings import Region
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._proposers.model.goals import Kind, ModelGoal
from reox_lsp._proposers.model.items import changed_entries, entries_at
from reox_lsp._proposers.model.view import View, view_of
from reox_lsp._semantics.outline import Entry


def rebased(base: Snapshot, draft: Snapshot, latest: Snapshot) -> Snapshot | None:
    """`draft`'s changes on top of `latest`. None when a line that it changes has changed since `base`."""
    texts: dict[Path, bytes | None] = {}
    for path in base.paths_unlike(draft):
        since = OffsetMap(line_edits(base.texts[path], latest.texts[path]))
        moved = []
        for edit in line_edits(base.texts[path], draft.texts[path]):
            if (place := since.follow(edit.span)) is None:
                return None
            moved.append(Edit(place.start, place.end, edit.text))
        texts[path] = apply_edits(latest.texts[path], moved)
    return latest.with_texts(texts)


def rewrite_of(
    goal: ModelGoal, summary: str, latest: Snapshot, draft: Snapshot, regions: Sequence[Region]
) -> Rewrite:
    """Its place is the head of the goal's first item that it changes."""
    view = view_of(latest)
    own, changed = entries_at(view, goal.items), changed_entries(view, view_of(draft))
    about = [(entry.path, view.files[entry.path].actual(entry.span)) for entry in own]
    if goal.kind is Kind.STATED:
        about += [
            (each.path, each.span or Span(0, len(latest.texts.get(each.path, b"")))) for each in regions
        ]
    files = tuple(
        FileEdits(path, tuple(line_edits(latest.texts[path], draft.texts[path])))
        for path in latest.paths_unlike(draft)
    )
    ranked = sorted([*own, *changed], key=lambda e: (e not in changed, e not in own, e.kind == "use"))
    path, span = (ranked[0].path, _head(view, ranked[0])) if ranked else (goal.items[0].path, Span(0, 0))
    return Rewrite(Proposer.MODEL, goal.kind, summary, path, span, files, tuple(about))


def _head(view: View, entry: Entry) -> Span:
    return view.files[entry.path].actual(entry.span_of(entry.start, entry.body))
