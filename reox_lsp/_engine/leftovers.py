"""What a run does not touch, and why: whole files at its start, and findings at its end."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.events import Listener, Notice
from reox_lsp._engine.goals import findings_in
from reox_lsp._engine.result import Result
from reox_lsp._engine.survey import Survey


def within_bounds(
    regions: Sequence[Region], snapshot: Snapshot, survey: Survey, listener: Listener
) -> list[Region]:
    texts = {path: snapshot.texts.get(path, b"") for path in sorted({region.path for region in regions})}
    for notice in survey.skip_notices(texts, snapshot.name):
        listener(Notice(notice))
    allowed = {path for path, text in texts.items() if not survey.why_left_alone(path, text)}
    return [region for region in regions if region.path in allowed]


async def with_leftovers(
    result: Result, survey: Survey, regions: Sequence[Region], regions_after: Sequence[Region]
) -> Result:
    paths = sorted({region.path for region in regions})
    counts = [
        await _count(survey, snapshot, paths, own)
        for snapshot, own in ((result.before, regions), (result.after, regions_after))
    ]
    of_unsafe = (await survey.unsafe_work(result.after, regions_after)).findings
    found = (*of_unsafe.items(), *(await findings_in(survey, result.after, regions_after)).items())
    skipped = tuple((path, each) for path, findings in found for each in findings if each.declined)
    return replace(result, skipped=skipped, paths=tuple(paths), findings=(counts[0], counts[1]))


async def _count(survey: Survey, snapshot: Snapshot, paths: Sequence[Path], regions: Sequence[Region]) -> int:
    of_unsafe = (await survey.unsafe_work(snapshot, regions)).findings
    return sum(map(len, (*(await survey.findings(snapshot, paths)).values(), *of_unsafe.values())))
