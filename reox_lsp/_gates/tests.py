"""The test gate: each test that passed on the untouched code runs and passes again."""

import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from pathlib import Path

from reox_lsp._domain.gate import Report
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Outcome, Status, failed, unknown
from reox_lsp._gates.build import failed_build
from reox_lsp._gates.narrowing import Narrowing
from reox_lsp._workspace.baseline import Baseline, named
from reox_lsp._workspace.builder import Selection
from reox_lsp._workspace.libtest import Check
from reox_lsp._workspace.project import TEST_COMMAND, Project, Tested

_RETRIES = 2
# How often a test that came and went is tried without the rewrites.
_UNTOUCHED_RUNS = 4
# A command line has a limit.
_MOST_NAMED_BYTES = 100_000
_PANIC = re.compile(r"panicked at [^\n]*:\n((?:[^\n]+\n?){1,3})")


class TestGate:
    name = "test"

    def __init__(self, project: Project, baseline: Baseline, notify: Callable[[str], None]) -> None:
        self._project = project
        self._baseline = baseline
        self._notify = notify
        self._flaky = set(baseline.flaky)
        # Tests that were seen to go one way with some rewrite and the other way without it.
        self._trusted: set[Check] = set()
        self._passed_in_full: set[str] = set()
        # While there is one, a pass is no verdict until the last text `has_passed_in_full`.
        self.narrowing: Narrowing | None = None
        # Adds to a report which rewrites the failing tests ran.
        self.blame: Callable[[Trial, Report, Mapping[Check, Outcome]], Awaitable[Report]] | None = None

    @property
    def reliable(self) -> frozenset[Check]:
        return self._baseline.passed - self._flaky

    @property
    def unreliable(self) -> frozenset[Check]:
        return self._baseline.failed | self._flaky

    def has_passed_in_full(self, snapshot: Snapshot) -> bool:
        return snapshot.digest in self._passed_in_full

    def commands_near(self, paths: Collection[Path]) -> list[Sequence[str]]:
        """They run each reliable test that can reach code in `paths`, and no unreliable one."""
        near = self.narrowing.near(paths, self.reliable) if self.narrowing and paths else None
        if near is not None and _fits(near):
            return self._project.test_commands(Selection(near, self.unreliable))
        only = Selection(self.reliable, self.unreliable) if self.unreliable else None
        return self._project.test_commands(only)

    async def check(self, trial: Trial) -> Report:
        tested, outcome = await self._on_affected(trial.result) or (await self._run(trial.result), None)
        if not tested.build.succeeded:
            return failed_build(trial, tested.build)
        outcome = outcome or await self._judge_whole(trial.base, trial.result, tested)
        if outcome is PASSED and self.narrowing:
            self.narrowing.note_pass(trial.result)
        report, broken = Report(outcome, log=tested.log), self._broken(tested)
        if outcome.status is not Status.FAILED or self.blame is None:
            return report
        failures = {check: self._verdict(frozenset([check]), tested) for check in broken}
        return await self.blame(trial, report, failures)

    async def check_whole(self, old: Snapshot, new: Snapshot) -> None:
        """For `has_passed_in_full`."""
        tested = await self._run(new)
        if tested.build.succeeded:
            await self._judge_whole(old, new, tested)

    async def _judge_whole(self, old: Snapshot, new: Snapshot, first: Tested) -> Outcome:
        outcome = await self._judge(old, new, first)
        if outcome is PASSED and first.cut_short is not None:
            return unknown(f"the tests {first.cut_short.summary}, in one that was not counted")
        if outcome is PASSED:
            self._passed_in_full.add(new.digest)
        return outcome

    async def _on_affected(self, snapshot: Snapshot) -> tuple[Tested, Outcome] | None:
        """None when it takes all of the tests to tell."""
        due = self.narrowing.due(snapshot, self.reliable) if self.narrowing else None
        if due is None or not _fits(due):
            return None
        commands = self._project.test_commands(Selection(due, self.unreliable))
        tested = await self._project.test(snapshot, self._baseline.test_limit(self._project), commands)
        # Suites of one name are numbered as they run, so leaving some out renames the others.
        passed = {(check.target, check.name) for check in tested.passed}
        if not tested.build.succeeded or (
            tested.is_clean and all((check.target, check.name) in passed for check in due)
        ):
            return tested, PASSED
        broken = self._broken(tested)
        return (tested, self._verdict(broken, tested)) if broken else None

    def _broken(self, tested: Tested) -> frozenset[Check]:
        return frozenset(self._trusted & self.reliable & dict(tested.failed).keys())

    async def _judge(self, old: Snapshot, new: Snapshot, first: Tested) -> Outcome:
        deviations = [self._deviations(first)]
        if not deviations[0]:
            return PASSED
        if not deviations[0] & self._trusted:
            for _ in range(1 if first.cut_short else _RETRIES):
                deviations.append(self._deviations(await self._run(new)))
        steady, seen = set.intersection(*deviations), set.union(*deviations)
        for _ in range(0 if steady & self._trusted else 1 if steady else _UNTOUCHED_RUNS):
            untouched = await self._run(old)
            # Such a run loses every test, and must not make them all flaky.
            if not untouched.build.succeeded or untouched.cut_short is not None:
                return unknown("the tests no longer run to their end, even without the rewrite")
            self._mark_flaky(self._deviations(untouched))
            if seen <= self._flaky:
                break
        if steady - self._flaky:
            self._trusted |= {check for check in steady - self._flaky if check.name}
            return self._verdict(frozenset(steady - self._flaky), first)
        if seen - self._flaky:
            culprit = named(frozenset(seen - self._flaky))
            return unknown(f"{culprit} comes and goes with this rewrite, and is steady without it")
        return PASSED

    async def _run(self, snapshot: Snapshot) -> Tested:
        return await self._project.test(snapshot, self._baseline.test_limit(self._project))

    def _deviations(self, tested: Tested) -> set[Check]:
        """A failing test that starts to pass shows a change of behaviour, too."""
        baseline = self._baseline
        unheard_of = dict(tested.failed).keys() - baseline.failed
        return (
            set((baseline.passed - tested.passed) | (baseline.failed & tested.passed) | unheard_of)
            - self._flaky
        )

    def _mark_flaky(self, checks: set[Check]) -> None:
        if checks - self._flaky:
            self._notify(f"flaky, and so not counted: {named(frozenset(checks - self._flaky))}")
            self._flaky |= checks

    def _verdict(self, checks: frozenset[Check], tested: Tested) -> Outcome:
        lost, output = checks - self._baseline.failed, dict(tested.failed)
        if not lost:
            return unknown(f"{named(checks)} failed before and passes now, so something has changed")
        if tested.cut_short is not None:
            return failed(f"the tests {tested.cut_short.summary}", tested.log[-2000:])
        broken = [check for check in sorted(lost) if check.name and check in output]
        broken.sort(key=lambda check: check.is_doctest)
        if broken:
            panic = _PANIC.search(output[broken[0]])
            why = ": " + " ".join(panic[1].partition("\nnote:")[0].split())[:160] if panic else ""
            verb = "fails" if len(broken) == 1 else "fail"
            return failed(f"{named(frozenset(broken))} {verb}{why}", output[broken[0]][-4000:])
        if any(check.name for check in lost):
            return failed(f"{named(lost)} passed before, and did not finish now", tested.log[-2000:])
        ending = next((run.summary for run in tested.runs if not run.succeeded), "ended early")
        return failed(
            f"{named(lost)} {ending if lost == {TEST_COMMAND} else 'did not pass'}", tested.log[-2000:]
        )


def _fits(checks: Collection[Check]) -> bool:
    return sum(len(check.name) + 1 for check in checks) <= _MOST_NAMED_BYTES
