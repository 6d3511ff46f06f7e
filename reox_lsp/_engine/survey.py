"""Findings for files, in the light of their crates. It runs no outside program."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Finding, Region
from reox_lsp._domain.rewrite import UnsafeWork
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._engine.workers import in_worker
from reox_lsp._idioms.choice import Choice
from reox_lsp._idioms.finder import find
from reox_lsp._idioms.own import OwnIdiom
from reox_lsp._idioms.silence import Silence
from reox_lsp._semantics.crate_facts import CrateFacts, crate_facts
from reox_lsp._semantics.files_of_tests import FilesOfTests
from reox_lsp._syntax.limits import limit_passed
from reox_lsp._syntax.source import parse
from reox_lsp._workspace import manifests
from reox_lsp._workspace.discovery import Workspace, rust_files
from reox_lsp._workspace.foreign_code import is_excluded, is_generated, is_vendored
from reox_lsp._workspace.layout import files_of_program
from reox_lsp._workspace.rustc import edition_of
from reox_lsp._workspace.settings import Settings
from reox_lsp._workspace.text_files import is_utf8

# Below this, scanning takes less time than handing the text to a worker.
_WORKER_BYTES = 100_000
_UNSAFE = re.compile(rb"unsafe\b(?<!\wunsafe)"), re.compile(rb'extern(?<!\wextern)\s+"C"\s+fn\s+\w')
# Removing `unsafe` takes a look at the whole package, which for a larger one is too slow to follow typing.
_HASTY_BYTES = 100_000
_MOST_NAMED = 3


class Survey:
    """Remembers the last findings of each file, by content."""

    def __init__(self, workspace: Workspace, settings: Settings, *, has_workers: bool = True) -> None:
        self._workspace = workspace
        self._edition = settings.edition
        self._excluded = settings.exclude
        self.choice = Choice(settings)
        self._has_workers = has_workers
        self._known: dict[Path, dict[tuple[str, CrateFacts], list[Finding]]] = defaultdict(dict)
        self._work: dict[tuple[Snapshot, tuple[Region, ...]], UnsafeWork] = {}

    async def findings(self, snapshot: Snapshot, paths: Sequence[Path]) -> Mapping[Path, Sequence[Finding]]:
        """The silenced ones too, so that hiding a finding improves nothing."""
        return await self._scan(snapshot.sources(), paths)

    async def unsafe_work(self, snapshot: Snapshot, regions: Sequence[Region]) -> UnsafeWork:
        """Without what is silenced."""
        key = snapshot, _with_unsafe(snapshot, regions)
        if key[1] and key not in self._work:
            work = await asyncio.to_thread(self._unsafe_work, *key)
            self._work = {**dict(list(self._work.items())[-1:]), key: work}
        return self._work.get(key) or UnsafeWork()

    def unsafe_findings(
        self, sources: Mapping[Path, bytes], paths: Sequence[Path]
    ) -> dict[Path, list[Finding]]:
        """Without what is silenced. `sources` has the packages of `paths`."""
        packages = {self._package(folder) for folder in {path.parent for path in paths}}
        own = {path: text for path, text in sources.items() if not packages.isdisjoint(path.parents)}
        snapshot = Snapshot(self._workspace.root, {}, {}).with_texts(
            sources if self._workspace.entry else own
        )
        regions = _with_unsafe(snapshot, [Region(path) for path in paths])
        return self._unsafe_work(snapshot, regions).findings if regions else {}

    def _unsafe_work(self, snapshot: Snapshot, regions: Sequence[Region]) -> UnsafeWork:
        from reox_lsp._engine.unsafe_goals import work_in

        dialect_at = partial(self.dialect, sources=snapshot.texts)
        return work_in(snapshot, regions, dialect_at, self.silence_in(snapshot.sources()))

    def why_left_alone(self, path: Path, text: bytes) -> str:
        root = self._workspace.root
        if not is_utf8(text):
            return "not UTF-8"
        if limit := limit_passed(text):
            return limit
        if is_excluded(path, root, self._excluded):
            return "excluded in the settings"
        return "generated" if is_generated(text) else "vendored" * is_vendored(path, root)

    def skip_notices(self, texts: Mapping[Path, bytes], name_of: Callable[[Path], str]) -> Iterator[str]:
        left_alone: dict[str, list[str]] = defaultdict(list)
        for path, text in texts.items():
            if why := self.why_left_alone(path, text):
                left_alone[why].append(name_of(path))
        for why, names in left_alone.items():
            more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
            ending = f"are {why}, so they were" if len(names) > 1 else f"is {why}, so it was"
            yield f"{', '.join(names[:_MOST_NAMED])}{more} {ending} skipped"

    def silence_in(self, sources: Mapping[Path, bytes]) -> Callable[[Path, str, Span], bool]:
        """Tells whether a person has silenced a rule or lint at a place."""
        package_of = cache(self._package)

        @cache
        def silence(package: Path) -> Silence:
            own = {path: text for path, text in sources.items() if package_of(path.parent) == package}
            return Silence(own, package)

        wants = cache(self.choice.wants)
        is_left_alone = cache(lambda path: bool(self.why_left_alone(path, sources.get(path, b""))))
        return lambda path, rule, span: (
            not wants(rule)
            or is_left_alone(path)
            or silence(package_of(path.parent)).covers(path, rule, span)
        )

    async def findings_on_disk(
        self, paths: Sequence[Path], buffers: Mapping[Path, bytes], *, in_haste: bool = False
    ) -> Mapping[Path, Sequence[Finding]]:
        """Those not silenced, with `buffers` laid over the files. Only the crates of `paths` are read."""
        sources = self.sources_around(paths, buffers)
        found, is_silenced = await self._scan(sources, paths), self.silence_in(sources)
        found = {
            path: [each for each in found[path] if not is_silenced(path, each.rule, each.span)]
            for path in found
        }
        if not in_haste or sum(map(len, sources.values())) <= _HASTY_BYTES:
            snapshot = Snapshot(self._workspace.root, {}, {}).with_texts(sources)
            work = await self.unsafe_work(snapshot, [Region(path) for path in paths])
            for path, more in work.findings.items():
                found[path] = sorted([*found[path], *more], key=lambda each: (each.span, each.rule))
        return found

    def sources_around(self, paths: Sequence[Path], buffers: Mapping[Path, bytes]) -> dict[Path, bytes]:
        """The files of the crates of `paths`, with `buffers` laid over them."""
        entry = self._workspace.entry
        if entry is not None:
            files = files_of_program(entry, buffers) if entry in buffers or entry.exists() else []
        else:
            packages = {self._package(folder) for folder in {path.parent for path in paths}}
            files = [file for package in packages for file in rust_files(package, into_packages=False)]
        sources = {}
        for file in {*files, *paths}:
            with suppress(OSError):
                sources[file] = buffers[file] if file in buffers else file.read_bytes()
        return {path: text for path, text in sources.items() if path.suffix == ".rs"}

    def dialect(self, path: Path, sources: Mapping[Path, bytes]) -> Dialect:
        if self._workspace.entry is not None:
            return Dialect(edition_of(sources.get(self._workspace.entry, b""), self._edition))
        return manifests.dialect_of(self._package(path.parent))

    def crates(self, sources: Mapping[Path, bytes], paths: Collection[Path]) -> Iterator[dict[Path, bytes]]:
        """The sources but tests, of each package that has some of `paths` among them."""
        packages = {folder: self._package(folder) for folder in {path.parent for path in sources}}
        crates: dict[Path, dict[Path, bytes]] = defaultdict(dict)
        for path in sorted(sources):
            crates[packages[path.parent]][path] = sources[path]
        for texts in (texts for texts in crates.values() if any(path in paths for path in texts)):
            readable = {path: text for path, text in texts.items() if not limit_passed(text)}
            tests = FilesOfTests(readable)
            own = {path: text for path, text in readable.items() if path not in tests and is_utf8(text)}
            if any(path in paths for path in own):
                yield own

    async def _scan(self, sources: Mapping[Path, bytes], paths: Sequence[Path]) -> dict[Path, list[Finding]]:
        found: dict[Path, list[Finding]] = {path: [] for path in paths}
        for own in self.crates(sources, found):
            wanted = [path for path in own if path in found]
            facts = crate_facts(own.values(), self.dialect(wanted[0], sources))
            scans = [self._scan_file(path, own[path], facts) for path in wanted]
            found |= zip(wanted, await asyncio.gather(*scans), strict=True)
        return found

    async def _scan_file(self, path: Path, text: bytes, facts: CrateFacts) -> list[Finding]:
        key, known = (content_hash(text), facts), self._known[path]
        if key not in known:
            is_heavy = self._has_workers and len(text) > _WORKER_BYTES
            task = text, facts, tuple(self.choice.own.values())
            findings = await in_worker(find_in, *task) if is_heavy else find_in(*task)
            # A run asks about the old and the new text in turn.
            self._known[path] = known = {**dict(list(known.items())[-2:]), key: findings}
        return known[key]

    def _package(self, folder: Path) -> Path:
        if self._workspace.entry is not None:
            return self._workspace.root
        return manifests.nearest_manifest_folder(folder) or self._workspace.root


def _with_unsafe(snapshot: Snapshot, regions: Sequence[Region]) -> tuple[Region, ...]:
    texts = ((region, snapshot.texts.get(region.path, b"")) for region in regions)
    with_unsafe = ((region, text) for region, text in texts if any(each.search(text) for each in _UNSAFE))
    return tuple(region for region, text in with_unsafe if is_utf8(text) and not limit_passed(text))


def find_in(text: bytes, facts: CrateFacts, own: Sequence[OwnIdiom]) -> list[Finding]:
    return find(parse(text), facts, own)
