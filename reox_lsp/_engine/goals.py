"""Finds the goals in a region, and picks those that can be tried side by side."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Finding, Region, by_path
from reox_lsp._domain.rewrite import Goal, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.survey import Survey
from reox_lsp._proposers.clippy import goals_from_lints
from reox_lsp._proposers.rules import goals_from_findings
from reox_lsp._semantics.files_of_tests import FilesOfTests
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.source import parse
from reox_lsp._syntax.testing import spans_of_tests
from reox_lsp._workspace.builder import Build
from reox_lsp._workspace.text_files import is_utf8


async def findings_in(
    survey: Survey, snapshot: Snapshot, regions: Sequence[Region]
) -> dict[Path, list[Finding]]:
    within = by_path(regions)
    found = await survey.findings(snapshot, list(within))
    is_silenced = survey.silence_in(snapshot.sources())
    return {
        path: [
            each
            for each in found[path]
            if any(region.covers(each.rule, each.span) for region in within[path])
            and not is_silenced(path, each.rule, each.span)
        ]
        for path in within
    }


async def rule_goals(survey: Survey, snapshot: Snapshot, regions: Sequence[Region]) -> list[Goal]:
    found = await findings_in(survey, snapshot, regions)
    return [goal for path, findings in found.items() for goal in goals_from_findings(path, findings)]


def clippy_goals(survey: Survey, lints: Build, snapshot: Snapshot, regions: Sequence[Region]) -> list[Goal]:
    within, files_of_tests = by_path(regions), FilesOfTests(snapshot.sources())

    @cache
    def tests_in(path: Path) -> list[Span] | None:
        text = snapshot.texts.get(path)
        is_off_limits = path not in within or text is None or path in files_of_tests or not is_utf8(text)
        return None if is_off_limits else spans_of_tests(parse(snapshot.texts[path]))

    def may_edit(path: Path, span: Span) -> bool:
        tests = tests_in(path)
        return tests is not None and not any(test.overlaps(span) for test in tests)

    is_silenced = survey.silence_in(snapshot.sources())

    def is_wanted(rewrite: Rewrite) -> bool:
        is_asked_for = any(region.covers(rewrite.rule, rewrite.span) for region in within[rewrite.path])
        return is_asked_for and not is_silenced(rewrite.path, rewrite.rule, rewrite.span)

    return [
        goal for goal in goals_from_lints(snapshot, lints.messages, may_edit) if is_wanted(goal.rewrites[0])
    ]


def apart_from(rules: Sequence[Rewrite], advice: Sequence[Rewrite], snapshot: Snapshot) -> list[Rewrite]:
    """The advice within safe functions that no rule edits. Removing `unsafe` has still to come elsewhere."""

    def items(rewrite: Rewrite) -> Iterator[tuple[Path, Item | None]]:
        for file in rewrite.files:
            found = items_of(parse(snapshot.texts[file.path]))
            yield from ((file.path, found.at(edit.span)) for edit in file.edits)

    @cache
    def is_safe(path: Path, span: Span) -> bool:
        return b"unsafe" not in span.of(snapshot.texts[path])

    def is_free(path: Path, item: Item | None) -> bool:
        return bool(item and item.is_function and (path, item.key) not in taken and is_safe(path, item.span))

    taken = {(path, item.key) for rule in rules for path, item in items(rule) if item} if advice else set()
    return [each for each in advice if all(is_free(*place) for place in items(each))]


def under_new_headers(rewrites: Sequence[Rewrite], others: Sequence[Rewrite], base: Snapshot) -> set[Rewrite]:
    """Those that edit no signature, in a function whose signature one of the `others` edits."""

    def functions(rewrite: Rewrite, *, in_header: bool) -> Iterator[tuple[Path, str]]:
        for file in rewrite.files:
            for edit in file.edits:
                item = items_of(parse(base.texts[file.path])).at(edit.span)
                body = item.node.child_by_field_name("body") if item and item.is_function else None
                if item and body and in_header == (edit.start < body.start_byte):
                    yield file.path, item.key

    changed = {each for other in others for each in functions(other, in_header=True)} if rewrites else set()
    within = (each for each in rewrites if not any(functions(each, in_header=True)))
    return {each for each in within if not changed.isdisjoint(functions(each, in_header=False))}


def independent(rewrites: Iterable[Rewrite]) -> list[Rewrite]:
    """Those with extents of their own, smallest first. The rest are proposed afresh in the next round."""
    taken: dict[Path, list[Span]] = defaultdict(list)
    chosen = []
    for rewrite in sorted(
        rewrites, key=lambda each: sum(span.end - span.start for span in each.extents().values())
    ):
        extents = rewrite.extents()
        if not any(_collides(taken[path], extent) for path, extent in extents.items()):
            chosen.append(rewrite)
            for path, extent in extents.items():
                insort(taken[path], extent)
    return sorted(chosen, key=lambda each: (each.path, each.span))


def _collides(taken: list[Span], extent: Span) -> bool:
    index = bisect_left(taken, extent)
    return any(other.touches(extent) for other in taken[max(0, index - 1) : index + 1])
