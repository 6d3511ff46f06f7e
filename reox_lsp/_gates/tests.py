"""The test gate: each test that passed on the untouched code runs and passes again."""

import re
from collections.abc import Callable

from reox_lsp._domain.gate import Report
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Outcome, failed, unknown
from reox_lsp._gates.build import failed_build
from reox_lsp._workspace.baseline import Baseline, named
from reox_lsp._workspace.libtest import Check
from reox_lsp._workspace.project import TEST_COMMAND, Project, Tested

_RETRIES = 2
# How often a test that came and went is tried without the rewrites.
_UNTOUCHED_RUNS = 4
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

    @property
    def reliable(self) -> frozenset[Check]:
        return self._baseline.passed - self._flaky

    @property
    def unreliable(self) -> frozenset[Check]:
        return self._baseline.failed | self._flaky

    async def check(self, trial: Trial) -> Report:
        first = await self._run(trial.result)
        if not first.build.succeeded:
            return failed_build(trial, first.build)
        return Report(await self._judge(trial, first), log=first.log)

    async def _judge(self, trial: Trial, first: Tested) -> Outcome:
        deviations = [self._deviations(first)]
        if not deviations[0]:
            return PASSED
        if not deviations[0] & self._trusted:
            for _ in range(1 if first.cut_short else _RETRIES):
                deviations.append(self._deviations(await self._run(trial.result)))
        steady, seen = set.intersection(*deviations), set.union(*deviations)
        for _ in range(0 if steady & self._trusted else 1 if steady else _UNTOUCHED_RUNS):
            untouched = await self._run(trial.base)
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
        return set(
            ((self._baseline.passed - tested.passed) | (self._baseline.failed & tested.passed)) - self._flaky
        )

    def _mark_flaky(self, checks: set[Check]) -> None:
        if checks - self._flaky:
            self._notify(f"flaky, and so not counted: {named(frozenset(checks - self._flaky))}")
            self._flaky |= checks

    def _verdict(self, checks: frozenset[Check], tested: Tested) -> Outcome:
        lost, output = checks & self._baseline.passed, dict(tested.failed)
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
