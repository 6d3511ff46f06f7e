"""The findings of many files at once, on every core.

A file's findings depend on what its whole crate declares. So the forks first tell each other that, and
then each goes back to the files whose trees it still has.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reox_lsp._domain.findings import Finding
from reox_lsp._engine.forks import forks_with, work_off
from reox_lsp._engine.survey import Survey, find_in
from reox_lsp._semantics.crate_facts import CrateFacts, declared_in, note_declared
from reox_lsp._semantics.declarations import Declaration
from reox_lsp._workspace.cores import all_of

# Below this, starting processes takes longer than they save.
_FEWEST_BYTES = 200_000
# A small file takes less time than handing it over does.
_LOT_BYTES = 30_000
_Found = Mapping[Path, Sequence[Finding]]


@dataclass(frozen=True)
class _Lot:
    """Some files of one crate."""

    crate: int
    paths: Sequence[Path]


class _Scan:
    """Its methods run in the forks."""

    def __init__(self, survey: Survey, texts: Mapping[Path, bytes]) -> None:
        self._survey = survey
        self._sources = survey.sources_around(list(texts), texts)
        self._wanted = {path for path, text in texts.items() if not survey.why_left_alone(path, text)}
        self._crates = list(survey.crates(self._sources, self._wanted))
        self._is_silenced = survey.silence_in(self._sources)
        self._declared: dict[Path, frozenset[Declaration]] = {}
        self._facts: dict[int, CrateFacts] = {}
        self.lots = list(self._dealt())

    def declare(self, lot: int) -> tuple[int, bytes]:
        """Pickled, since the parent only passes it on."""
        declared = [declared_in(self._sources[path]) for path in self.lots[lot].paths]
        self._declared |= zip(self.lots[lot].paths, declared, strict=True)
        return lot, pickle.dumps(declared)

    def learn(self, told: Sequence[tuple[int, bytes]]) -> None:
        for lot, pickled in told:
            for path, declared in zip(self.lots[lot].paths, pickle.loads(pickled), strict=True):
                self._declared[path] = note_declared(self._sources[path], declared)

    def find(self, lot: int) -> _Found:
        facts, own = self._facts_of(self.lots[lot].crate), tuple(self._survey.choice.own.values())
        return {
            path: [
                each
                for each in find_in(self._sources[path], facts, own)
                if not self._is_silenced(path, each.rule, each.span)
            ]
            for path in self.lots[lot].paths
            if path in self._wanted
        }

    def find_unsafe(self, crate: int) -> _Found:
        paths = [path for path in self._crates[crate] if path in self._wanted]
        return self._survey.unsafe_findings(self._sources, paths)

    def _facts_of(self, crate: int) -> CrateFacts:
        if crate not in self._facts:
            paths = list(self._crates[crate])
            declared = frozenset().union(*(self._declared[path] for path in paths))
            self._facts[crate] = CrateFacts(self._survey.dialect(paths[0], self._sources), declared)
        return self._facts[crate]

    def _dealt(self) -> Iterator[_Lot]:
        for crate, texts in enumerate(self._crates):
            paths, size = [], 0
            for path, text in texts.items():
                paths.append(path)
                size += len(text)
                if size >= _LOT_BYTES:
                    yield _Lot(crate, paths)
                    paths, size = [], 0
            yield from [_Lot(crate, paths)] if paths else []


async def scan_all(survey: Survey, texts: Mapping[Path, bytes]) -> _Found:
    """As `Survey.findings_on_disk`, but it remembers nothing."""
    if sum(map(len, texts.values())) < _FEWEST_BYTES:
        return await survey.findings_on_disk(list(texts), texts)
    scan = _Scan(survey, texts)
    with forks_with(scan) as forks:
        # Neighbours stay together, so that one fork has most of a package's trees.
        first: list[list[Callable[[_Scan], tuple[int, bytes]]]] = [[] for _ in forks]
        for lot in range(len(scan.lots)):
            first[lot * len(forks) // len(scan.lots)].append(partial(_Scan.declare, lot=lot))
        told = await work_off(forks, first)
        news = [[each for teller, each in told if teller != number] for number in range(len(forks))]
        await all_of([fork.do(partial(_Scan.learn, told=own)) for fork, own in zip(forks, news, strict=True)])
        holders = [(fork, lot) for fork, (lot, _) in told]
        parts = await work_off(forks, _searches(scan.lots, holders, len(forks)))
    found: dict[Path, list[Finding]] = {path: [] for path in texts}
    for path, findings in (pair for _, part in parts for pair in part.items()):
        found[path] = sorted([*found[path], *findings], key=lambda each: (each.span, each.rule))
    return found


def _searches(
    lots: Sequence[_Lot], holders: Sequence[tuple[int, int]], forks: int
) -> list[list[Callable[[_Scan], _Found]]]:
    """For each fork: whole packages, which are the longest jobs, and then the lots that it parsed last."""
    queues: list[list[Callable[[_Scan], _Found]]] = [[] for _ in range(forks)]
    held = Counter((lots[lot].crate, fork) for fork, lot in holders)
    for crate, fork in dict(reversed([pair for pair, _ in held.most_common()])).items():
        queues[fork].append(partial(_Scan.find_unsafe, crate=crate))
    for fork, lot in reversed(holders):
        queues[fork].append(partial(_Scan.find, lot=lot))
    return queues
