"""Verdicts for a set of independent rewrites: checked together, and split only when that fails.

A pass certifies that exact tree and no subset of it. So whatever is verified has been through every gate
as one set, with nothing else applied.
"""

import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reox_lsp._domain.gate import Change, Gate, Report, Sureness, Weighed
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import (
    SMOKE_TESTED,
    Evidence,
    Outcome,
    Status,
    Verdict,
    required_evidence,
    unknown,
)
from reox_lsp._domain.wording import counted
from reox_lsp._engine.events import GateRun
from reox_lsp._gates.boot.witness import BootWitness

# To turn down each of more culprits than this by itself would take several builds for each.
_FEW_CULPRITS = 6
_DOING = {
    "build": "building",
    "better": "measuring",
    "test": "testing",
    "run": "running",
    "boot": "booting",
    "evidence": "looking for evidence for",
}


@dataclass(frozen=True)
class Ruling:
    """`trial` is the one that decided it."""

    rewrite: Rewrite
    trial: Trial
    verdict: Verdict
    evidence: Evidence | None
    gate: str | None
    outcome: Outcome
    gates: tuple[GateRun, ...]
    weighed: Mapping[Change, Weighed]


@dataclass(frozen=True)
class Judgement:
    """A rewrite with no ruling failed only beside one that was dropped, and deserves another try."""

    rulings: list[Ruling]
    verified: Trial | None


@dataclass(frozen=True)
class _Checked:
    """How far a set got. `report` is that of the last gate in `runs`."""

    trial: Trial
    runs: tuple[GateRun, ...]
    report: Report
    # Whether the report is of one rewrite's own fault, whatever else is in the trial.
    is_singled_out: bool = False

    def singling_out(self, culprit: Rewrite) -> "_Checked":
        outcome = self.report.culprits[culprit]
        last = replace(self.runs[-1], reason=outcome.reason, log=outcome.detail)
        return _Checked(self.trial, (*self.runs[:-1], last), Report(outcome), is_singled_out=True)

    @property
    def passed(self) -> bool:
        return self.report.outcome.status is Status.PASSED

    @cached_property
    def weighed(self) -> Mapping[Rewrite, Mapping[Change, Weighed]]:
        found: dict[Rewrite, dict[Change, Weighed]] = defaultdict(dict)
        for change, weighed in self.report.weighed.items():
            found[change.rewrite][change] = weighed
        return found


class Judge:
    def __init__(
        self,
        make_trial: Callable[[Sequence[Rewrite]], Awaitable[Trial]],
        gates: Sequence[Gate],
        min_evidence: Evidence | None,
        announce: Callable[[str], None],
    ) -> None:
        """The last of `gates` weighs the evidence."""
        self._make_trial = make_trial
        self._announce = announce
        self._min_evidence = min_evidence
        self._gates = gates
        self._trials: dict[frozenset[Rewrite], Trial] = {}
        self._heard: dict[tuple[frozenset[Rewrite], int], _Checked] = {}

    async def judge(self, rewrites: Sequence[Rewrite]) -> Judgement:
        rulings: list[Ruling] = []
        refused: dict[Rewrite, _Checked] = {}
        alive = list(rewrites)
        behind: tuple[GateRun, ...] = ()
        while alive:
            # The gates that a larger set has passed can wait until no later one objects.
            checked = await self._check(alive, len(self._gates), behind)
            if checked.passed and behind:
                checked = await self._check(alive, len(self._gates))
            behind = () if checked.passed else checked.runs[:-1]
            if not checked.passed:
                alive = await self._sift(alive, checked, refused)
                continue
            ruled = [self._ruling_by_evidence(rewrite, checked) for rewrite in alive]
            weak = [ruling for ruling in ruled if ruling.verdict is not Verdict.VERIFIED]
            rulings += weak or ruled
            if not weak:
                break
            alive = [ruling.rewrite for ruling in ruled if ruling.verdict is Verdict.VERIFIED]
        for rewrite, checked in refused.items():
            if not checked.is_singled_out and not set(checked.trial.rewrites) <= {*alive, rewrite}:
                checked = await self._check([*alive, rewrite], len(checked.runs))
            rulings += [] if checked.passed else [_ruling_by_gate(rewrite, checked)]
        verified = (await self._check(alive, len(self._gates))).trial if alive else None
        return Judgement(rulings, verified)

    async def _sift(
        self, rewrites: list[Rewrite], whole: _Checked, refused: dict[Rewrite, _Checked]
    ) -> list[Rewrite]:
        """Those that the objecting gate takes, each part tried on top of what is already accepted.

        Only that gate is asked, since what is left goes through them all again.
        """
        depth = len(whole.runs)
        accepted: list[Rewrite] = []
        pending = deque([rewrites])
        while pending:
            part = pending.popleft()
            checked = await self._hear([*accepted, *part], depth - 1)
            report = checked.report
            if checked.passed:
                accepted += part
            elif len(part) == 1:
                # An earlier gate may have the better reason.
                refused[part[0]] = await self._check([*accepted, *part], depth)
            elif culprits := await self._surely_at_fault(part, report, depth):
                checked = replace(checked, runs=(*whole.runs[:-1], *checked.runs))
                refused |= {each: checked.singling_out(each) for each in culprits}
                rest = [each for each in part if each not in refused]
                pending.extendleft([rest] if rest else [])
            else:
                cleared = [rewrite for rewrite in part if rewrite not in report.suspects]
                suspects = [rewrite for rewrite in part if rewrite in report.suspects]
                middle = len(part) // 2
                first, second = (
                    (cleared, suspects) if cleared and suspects else (part[:middle], part[middle:])
                )
                pending.extendleft([second, first])
        return accepted

    async def _surely_at_fault(self, part: list[Rewrite], report: Report, depth: int) -> list[Rewrite]:
        """A fault in a rewrite's own code can be another's doing, unless it stays without the others."""
        culprits = [each for each in part if each in report.culprits]
        if culprits and report.sureness is Sureness.APART:
            confirmed = (await self._hear(culprits, depth - 1)).report.culprits
            return [each for each in culprits if each in confirmed]
        if report.sureness is Sureness.CERTAIN or len(culprits) > _FEW_CULPRITS:
            return culprits
        if len(part) <= _FEW_CULPRITS:
            return []
        return [each for each in culprits if each in (await self._hear([each], depth - 1)).report.culprits]

    async def _check(
        self, rewrites: Sequence[Rewrite], depth: int, behind: Sequence[GateRun] = ()
    ) -> _Checked:
        """Through the first `depth` gates, or up to the one that objects. Those `behind` are not asked."""
        runs = tuple(behind)
        for index in range(len(behind), depth):
            checked = await self._hear(rewrites, index)
            runs += checked.runs
            if not checked.passed:
                break
        return replace(checked, runs=runs)

    async def _hear(self, rewrites: Sequence[Rewrite], index: int) -> _Checked:
        """One gate alone. None sees a set twice."""
        key, gate = frozenset(rewrites), self._gates[index]
        if key not in self._trials:
            self._trials[key] = await self._make_trial(rewrites)
        if (key, index) not in self._heard:
            if gate.name in _DOING:
                self._announce(f"{_DOING[gate.name]} {counted(len(rewrites), 'rewrite')}")
            started = time.monotonic()
            report = await gate.check(self._trials[key])
            outcome, seconds = report.outcome, time.monotonic() - started
            run = GateRun(report.gate or gate.name, outcome.status, outcome.reason, seconds, report.log)
            self._heard[key, index] = _Checked(self._trials[key], (run,), report)
        return self._heard[key, index]

    def _ruling_by_evidence(self, rewrite: Rewrite, checked: _Checked) -> Ruling:
        weighed = checked.weighed[rewrite]
        unchanged = Weighed(Evidence.IDENTICAL)
        weakest = min(weighed.values(), key=_strength, default=unchanged)
        verdict, outcome = verdict_on(weakest, required_evidence(rewrite.proposer, self._min_evidence))
        if not weighed:
            outcome = Outcome(Status.PASSED, "it changes none of the existing code")
        last = replace(checked.runs[-1], status=outcome.status, reason=outcome.reason)
        runs = (*checked.runs[:-1], last)
        return Ruling(rewrite, checked.trial, verdict, weakest.evidence, None, outcome, runs, weighed)


def verdict_on(weighed: Weighed, needed: Evidence) -> tuple[Verdict, Outcome]:
    if weighed.outcome.status is Status.FAILED:
        return Verdict.REJECTED, weighed.outcome
    if weighed.evidence.strength >= needed.strength:
        is_smoke_test = weighed.witness == BootWitness.name
        return Verdict.VERIFIED, Outcome(
            Status.PASSED, SMOKE_TESTED if is_smoke_test else weighed.evidence.meaning
        )
    too_weak = unknown(f"the evidence is `{weighed.evidence}`, and min-evidence is `{needed}`")
    return Verdict.UNVERIFIED, weighed.outcome if weighed.outcome.reason else too_weak


def _strength(weighed: Weighed) -> tuple[int, bool]:
    return weighed.evidence.strength, weighed.witness != BootWitness.name


def _ruling_by_gate(rewrite: Rewrite, checked: _Checked) -> Ruling:
    outcome, gate = checked.report.outcome, checked.runs[-1].gate
    is_rejected = outcome.status is Status.FAILED
    verdict, evidence = (Verdict.REJECTED, None) if is_rejected else (Verdict.UNVERIFIED, Evidence.BUILDS)
    return Ruling(
        rewrite, checked.trial, verdict, evidence, gate, outcome, checked.runs, checked.weighed[rewrite]
    )
