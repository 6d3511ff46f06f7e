"""Which of many rewrites a failing test runs. That only tells the engine where to split a set."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from reox_lsp._domain.gate import Report, Sureness
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Outcome
from reox_lsp._gates.reach.observer import Observer, Probe, start_of
from reox_lsp._semantics.mentions import Mentions
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import name_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.libtest import Check

# For fewer, halving takes no longer than a build with probes.
_FEWEST_REWRITES = 8
_MOST_TESTS = 32


class _Edited(NamedTuple):
    name: str
    # None for an item whose part in a run no probe can see.
    probe: Probe | None


class Blame:
    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        # The last trial that was observed. What its tests ran is a good guess for its subsets too.
        self._observed: frozenset[Rewrite] = frozenset()
        self._run_by: dict[Check, set[Rewrite]] = {}
        self._unseen: set[Rewrite] = set()

    async def sharpened(self, trial: Trial, report: Report, failures: Mapping[Check, Outcome]) -> Report:
        rewrites = frozenset(trial.rewrites)
        tests = [check for check in sorted(failures) if not check.is_doctest]
        if not tests:
            return report
        is_fresh = not (rewrites <= self._observed and self._run_by.keys() & set(tests))
        if is_fresh and len(rewrites) < _FEWEST_REWRITES:
            return report
        if is_fresh:
            await self._observe(trial, tests[:_MOST_TESTS])
        run_by = {
            test: (self._run_by[test] | self._unseen) & rewrites for test in tests if test in self._run_by
        }
        culprits = {
            rewrite: failures[test] for test, run in run_by.items() if len(run) == 1 for rewrite in run
        }
        suspects = frozenset(rewrite for run in run_by.values() for rewrite in run)
        return replace(report, suspects=suspects, culprits=culprits, sureness=Sureness.APART)

    async def _observe(self, trial: Trial, tests: list[Check]) -> None:
        """Names come first, since each probe takes time to compile."""
        edited = {rewrite: _functions_edited(trial, rewrite) for rewrite in trial.rewrites}
        self._observed = frozenset(edited)
        self._unseen = {
            rewrite for rewrite, functions in edited.items() if not all(it.probe for it in functions)
        }
        mentions = Mentions(trial.result.sources())
        self._run_by = {}
        for test in tests:
            own = test.name.rpartition("::")[2]
            names = mentions.names_from([own]) if mentions.knows(own) else None
            self._run_by[test] = {
                rewrite
                for rewrite in edited
                if names is None or any(it.name in names for it in edited[rewrite])
            }
        unsure = [test for test in tests if len(self._run_by[test]) > 1]
        owners: dict[Probe, set[Rewrite]] = defaultdict(set)
        for rewrite in set().union(*(self._run_by[test] for test in unsure)):
            for probe in (it.probe for it in edited[rewrite] if it.probe):
                owners[probe].add(rewrite)
        if len(owners) >= _FEWEST_REWRITES:
            fired, unbuildable = await self._observer.run_by_each(trial.result, owners, unsure)
            self._unseen.update(*(owners[probe] for probe in unbuildable))
            self._run_by |= {test: {each for it in fired[test] for each in owners[it]} for test in fired}


def _functions_edited(trial: Trial, rewrite: Rewrite) -> set[_Edited]:
    found = set()
    for file in rewrite.files:
        source = parse(trial.new_text(file.path))
        for item in {items_of(source).at(trial.span_after(file.path, edit.span)) for edit in file.edits}:
            site = start_of(source, item) if item and item.is_function else None
            name = item and name_of(source, item.node)
            found.add(_Edited(name or "", (file.path, site) if site else None))
    return found
