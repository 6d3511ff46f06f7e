"""Carries a verified rewrite over to text that was edited while it was being checked."""

from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.edits import Edit, OffsetMap, apply_edits
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.events import Listener, Notice, Progress
from reox_lsp._engine.result import Result, follow
from reox_lsp._engine.session import open_project, with_saved_texts
from reox_lsp._engine.subject import Subject
from reox_lsp._semantics.edits_elsewhere import is_elsewhere
from reox_lsp._syntax.source import parse


class Obstacle(Enum):
    # The rewritten items, or something that they reach, changed: the evidence is void.
    REGION_CHANGED = auto()
    # The rewritten file does not build as it is now. More typing may mend that.
    DOES_NOT_BUILD = auto()


async def move(result: Result, subject: Subject, listener: Listener) -> Result | Obstacle:
    """`result` as it applies to `subject` now. Its `taken` says what "now" was.

    Evidence belongs to the edited items and all that they reach, so after an edit elsewhere only the
    patch and build gates run again.
    """
    taken = await subject.snapshot()
    if taken.digest == result.taken.digest:
        return result
    rewriting = {change.path: word_edits(change.old, change.new) for change in result.changes}
    half_typed = [path for path in result.before.paths_unlike(taken) if _broke(result.before, taken, path)]
    if not rewriting.keys().isdisjoint(half_typed):
        return Obstacle.DOES_NOT_BUILD
    for path in half_typed:
        listener(
            Notice(
                f"the new text of {taken.name(path)} does not parse, so its earlier text was used",
                is_passing=True,
            )
        )
    kept = [*half_typed, *result.before.paths_unlike(result.taken)]
    now = taken.with_texts({path: result.before.texts.get(path) for path in kept})
    moved = _moved_texts(result.before, now, rewriting)
    spans = {path: [edit.span for edit in edits] for path, edits in rewriting.items()}
    new_spans = {path: OffsetMap(edits).placed() for path, edits in rewriting.items()}
    if moved is None or not is_elsewhere(result.before, now, spans):
        return Obstacle.REGION_CHANGED
    if not is_elsewhere(result.after, now.with_texts(moved), new_spans):
        return Obstacle.REGION_CHANGED
    if now.digest == result.before.digest:
        return replace(result, taken=taken)
    async with open_project(subject, now, listener) as project:
        listener(Progress("building again, since the text has changed"))
        project.plan = result.plan
        while not (build := await project.build(now.with_texts(moved))).succeeded:
            broken = {error.path for error in build.errors if error.path}
            fallback = with_saved_texts(subject, now, broken, rewriting.keys(), listener)
            if fallback is None or not broken.isdisjoint(rewriting):
                return (
                    Obstacle.REGION_CHANGED
                    if (await project.build(now)).succeeded
                    else Obstacle.DOES_NOT_BUILD
                )
            now = fallback
    after = now.with_texts(moved)
    refused = [(attempt, follow(result.after, after, attempt.path, span)) for attempt, span in result.refused]
    standing = tuple((attempt, span) for attempt, span in refused if span is not None)
    return replace(result, taken=taken, before=now, after=after, refused=standing)


def _broke(before: Snapshot, now: Snapshot, path: Path) -> bool:
    if path.suffix != ".rs":
        return False
    old, new = (len(list(parse(side.texts.get(path, b"")).errors())) for side in (before, now))
    return new > old


def _moved_texts(
    before: Snapshot, now: Snapshot, rewriting: dict[Path, list[Edit]]
) -> dict[Path, bytes] | None:
    texts = {}
    for path, edits in rewriting.items():
        if path not in now.texts:
            return None
        typing = OffsetMap(word_edits(before.texts[path], now.texts[path]))
        places = [typing.follow(edit.span) for edit in edits]
        moved = [
            Edit(place.start, place.end, edit.text)
            for place, edit in zip(places, edits, strict=True)
            if place
        ]
        if len(moved) < len(edits):
            return None
        texts[path] = apply_edits(now.texts[path], moved)
    return texts
