"""The flags that limit a command to some of a workspace's code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from reox_lsp._cli.targets import subjects
from reox_lsp._domain.diffs import gaps
from reox_lsp._domain.edits import Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._domain.lines import Lines, split_lines
from reox_lsp._engine.shares.splitting import dealt
from reox_lsp._engine.subject import Subject
from reox_lsp._workspace import git, manifests
from reox_lsp._workspace.discovery import existing
from reox_lsp._workspace.settings_layers import Overrides

_RANGE = re.compile(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?", re.DOTALL)
_SHARD = re.compile(r"([0-9]{1,4})/([0-9]{1,4})")
Targets = list[tuple[Subject, list[Region]]]


@dataclass(frozen=True)
class Scope:
    """Code has to be within each of these that is given."""

    paths: Sequence[Path] = ()
    lines: Sequence[str] = ()
    packages: Sequence[str] = ()
    since: str | None = None
    shard: str | None = None

    async def targets(self, flags: Overrides) -> Targets:
        ranges = [_line_range(text) for text in self.lines]
        found = subjects(self.paths or [each.path for each in ranges] or [Path()], flags)
        targets = [(subject, [Region(file) for file in files]) for subject, files in found]
        if self.packages:
            targets = _of_packages(targets, self.packages)
        if self.shard is not None:
            targets = _of_shard(targets, self.shard)
        if ranges:
            targets = [(subject, _within(regions, ranges)) for subject, regions in targets]
        if self.since is not None:
            targets = [(each, _within(own, await _changed(each, self.since))) for each, own in targets]
        return targets


def _line_range(text: str) -> Region:
    match = _RANGE.fullmatch(text)
    if match is None or not 1 <= int(match[2]) <= int(match[3] or match[2]):
        raise ReoxError(f"--lines {text} is no range of lines. Write it as FILE:10-20, or FILE:10.")
    file, first, last = existing(Path(match[1])), int(match[2]), int(match[3] or match[2])
    if file.is_dir():
        raise ReoxError(f"--lines {text} names no Rust file. Write it as FILE:10-20, or FILE:10.")
    content = file.read_bytes()
    if first > (count := len(split_lines(content))):
        raise ReoxError(f"--lines {text} starts past the end: {match[1]} has {count} lines.")
    lines = Lines(content)
    return Region(file, Span(lines.start(first), lines.start(last + 1)))


def _of_packages(targets: Targets, wanted: Sequence[str]) -> Targets:
    @cache
    def name_at(folder: Path) -> str:
        package = manifests.nearest_manifest_folder(folder)
        table = manifests.table_at(manifests.read_manifest(package), "package") if package else {}
        return str(table.get("name", ""))

    known = sorted({name_at(region.path.parent) for _, regions in targets for region in regions} - {""})
    for name in (name for name in wanted if name not in known):
        close = get_close_matches(name, known, 1)
        hint = f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(known[:20]) or 'none'}."
        raise ReoxError(f"there is no package `{name}` here. {hint}")
    return [(each, [it for it in own if name_at(it.path.parent) in wanted]) for each, own in targets]


def _of_shard(targets: Targets, shard: str) -> Targets:
    match = _SHARD.fullmatch(shard)
    if match is None or not 1 <= int(match[1]) <= int(match[2]):
        raise ReoxError(f"--shard {shard} is no shard. Write K/N with K from 1 to N, such as 2/4.")
    lines = {each.path: each.path.read_bytes().count(b"\n") for _, regions in targets for each in regions}
    own = set(dealt(lines, int(match[2]))[int(match[1]) - 1])
    return [(subject, [each for each in regions if each.path in own]) for subject, regions in targets]


async def _changed(subject: Subject, revision: str) -> list[Region]:
    snapshot = await subject.snapshot()
    olds = git.texts_at(revision, snapshot)
    return [
        Region(path, span)
        for path, new in snapshot.sources().items()
        if path in olds
        for span in _new_lines(olds[path] or b"", new)
    ]


def _new_lines(old: bytes, new: bytes) -> Iterator[Span]:
    lines = Lines(new)
    for gap in gaps(*([line.rstrip(b"\r\n") for line in split_lines(text)] for text in (old, new))):
        if gap.new_start < gap.new_end:
            yield Span(lines.start(gap.new_start + 1), lines.start(gap.new_end + 1))


def _within(regions: Sequence[Region], limits: Sequence[Region]) -> list[Region]:
    spans: dict[Path, list[Span]] = {}
    for limit in limits:
        spans.setdefault(limit.path, []).extend([limit.span] if limit.span else [])
    return [
        Region(region.path, Span(max(own.start, span.start), min(own.end, span.end)))
        for region in regions
        for span in spans.get(region.path, ())
        if (own := region.span or span).overlaps(span)
    ]
