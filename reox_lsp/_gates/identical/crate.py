"""One crate of the base, built with anchors: as it is, with some of a trial's changes, or with markers."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.edits import Edit, apply_edits
from reox_lsp._domain.gate import Change
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.identical import markers
from reox_lsp._gates.identical.anchors import anchored, symbol_of
from reox_lsp._gates.identical.comparison import Comparison, Compiled, compare, read
from reox_lsp._gates.identical.compiler import BuildError, Profile, emit, emit_mir
from reox_lsp._gates.identical.conditions import Conditions
from reox_lsp._gates.identical.conversions import Declared
from reox_lsp._gates.identical.markers import Site
from reox_lsp._gates.identical.pieces import Kind, Piece, Place, edits_for
from reox_lsp._gates.identical.units import Unit
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.crate_files import files_of
from reox_lsp._workspace.project import Project


class Crate:
    """It remembers its builds of the base, which every trial of a round shares."""

    def __init__(self, project: Project, unit: Unit, base: Snapshot, cargo_flags: Sequence[str]) -> None:
        self.unit = unit
        self.texts = {path: base.texts[path] for path in files_of(unit.root, base)}
        self._project = project
        self._base = base
        self._cargo_flags = cargo_flags
        self._symbols: dict[Place, str] = {}
        self._old: dict[Profile, Compiled] = {}
        self._comparisons: dict[tuple[Profile, str], Comparison] = {}
        self._live_in_base: dict[Site, bool] = {}

    @cached_property
    def conditions(self) -> Conditions:
        libraries = [path for root in self.unit.libraries for path in files_of(root, self._base)]
        return Conditions({path: self._base.texts[path] for path in [*self.texts, *libraries]})

    @cached_property
    def declared(self) -> Declared:
        return self.declared_in(self._base)

    def declared_in(self, side: Snapshot) -> Declared:
        texts = {
            path: side.texts[path]
            for path in [*self.texts, *files_of(self.unit.root, side)]
            if path in side.texts
        }
        return Declared(texts, Dialect(self.unit.edition))

    def anchor(self, places: Iterable[Place]) -> None:
        """Earlier anchors stay, so that a subset of a trial needs no new build of the base."""
        self._set_anchors({*self._symbols, *places})

    def release(self, places: Iterable[Place]) -> None:
        self._set_anchors(self._symbols.keys() - set(places))

    async def compare(
        self, trial: Trial, chosen: Mapping[Piece, Collection[Change]], profile: Profile
    ) -> Comparison:
        """The base against the base with the `chosen` changes alone. Raises BuildError."""
        edits: dict[Path, list[Edit]] = defaultdict(list)
        for piece, changes in chosen.items():
            edits[piece.place.path] += edits_for(trial, piece, changes)
        texts = {path: apply_edits(self.texts[path], edits[path]) for path in edits}
        candidate = self._anchored(self._base.with_texts(texts))
        key = profile, candidate.digest
        if key not in self._comparisons:
            if profile not in self._old:
                self._old[profile] = await self._compiled(self._anchored(self._base), profile)
            new = await self._compiled(candidate, profile)
            self._comparisons[key] = await asyncio.to_thread(compare, self._old[profile], new, self._symbols)
        return self._comparisons[key]

    async def live_in_base(self, sites: set[Site]) -> set[Site]:
        if unseen := sites - self._live_in_base.keys():
            live = await self.live_in(self._base, unseen)
            self._live_in_base |= {site: site in live for site in unseen}
        return {site for site in sites if self._live_in_base[site]}

    async def live_in(self, snapshot: Snapshot, sites: set[Site]) -> set[Site]:
        """Those whose markers are compiled. Raises BuildError."""
        numbers = markers.numbered(sites)
        by_file: dict[Path, dict[Site, int]] = defaultdict(dict)
        for site, number in numbers.items():
            by_file[site.place.path][site] = number
        edits = {path: markers.marker_edits(own, self.unit.edition) for path, own in by_file.items()}
        files = [path for path in self.texts if path in snapshot.texts]
        marked = anchored(snapshot, {site.place for site in sites}, files, self.unit.edition, edits)
        emitted = await emit(self._project, self.unit, self._base, marked, Profile.CHECKED, self._cargo_flags)
        in_ir, in_mir = markers.numbers_in(emitted.ir), markers.numbers_in(emitted.mir)
        return {
            site for site in sites if numbers[site] in (in_mir if site.place.kind is Kind.GENERIC else in_ir)
        }

    async def mir_of(self, snapshot: Snapshot) -> str:
        """Without anchors. Raises BuildError."""
        return await emit_mir(self._project, self.unit, self._base, snapshot, self._cargo_flags)

    def _set_anchors(self, places: set[Place]) -> None:
        if places != self._symbols.keys():
            self._symbols = {
                place: symbol_of(self._base, place) for place in sorted(places, key=lambda place: place.path)
            }
            self._old, self._comparisons = {}, {}

    def _anchored(self, snapshot: Snapshot) -> Snapshot:
        return anchored(snapshot, self._symbols, self.texts, self.unit.edition)

    async def _compiled(self, snapshot: Snapshot, profile: Profile) -> Compiled:
        emitted = await emit(self._project, self.unit, self._base, snapshot, profile, self._cargo_flags)
        original_of = self._project.shadow.original_of
        return await asyncio.to_thread(read, emitted, lambda name: original_of(name) in self.texts)


def blamed(error: BuildError, places: Iterable[Place]) -> set[Place]:
    """Those in whose item or anchor the compiler found an error."""
    keys = set()
    for message in error.errors:
        if message.path in error.snapshot.texts and message.path is not None:
            item = items_of(parse(error.snapshot.texts[message.path])).at(message.span)
            if item is not None:
                keys |= {(message.path, item.key), (message.path, item.key.rpartition("::")[2])}
    return {
        place for place in places if not keys.isdisjoint([(place.path, place.key), (place.path, place.tag)])
    }
