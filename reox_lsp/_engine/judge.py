"""Verdicts for a set of independent rewrites: checked together, and split only when that fails.

A pass certifies that exact tree and no subset of it. So whatever is verified has been through every gate
as one set, with nothing else applied.
"""

import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from reox_lsp._domain.gate import Gate, Report, Witness
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Evidence, Outcome, Status, Verdict, required_evidence, unknown
from reox_lsp._engine.events import GateRun
from reox_lsp._gates.evidence import EvidenceGate

_DOING = {
    "build": "building",
    "better": "measuring",
    "test": "testing",
    "run": "running",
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

    @property
    def passed(self) -> bool:
        return self.report.outcome.status is Status.PASSED


class Judge:
    def __init__(
        self,
        make_trial: Callable[[Sequence[Rewrite]], Awaitable[Trial]],
        gates: Sequence[Gate],
        witnesses: Sequence[Witness],
        min_evidence: Evidence | None,
        announce: Callable[[str], None],
    ) -> None:
        self._make_trial = make_trial
        self._announce = announce
        self._min_evidence = min_evidence
        self._evidence = EvidenceGate(witnesses)
        self._gates = [*gates, self._evidence]
        self._checked: dict[frozenset[Rewrite], list[_Checked]] = {}

    async def judge(self, rewrites: Sequence[Rewrite]) -> Judgement:
        rulings: list[Ruling] = []
        refused: dict[Rewrite, _Checked] = {}
        alive = list(rewrites)
        while alive:
            for depth in range(1, len(self._gates) + 1):
                alive = await self._sift(alive, depth, refused)
            if not alive:
                break
            checked = await self._check(alive, len(self._gates))
            ruled = [self._ruling_by_evidence(rewrite, checked) for rewrite in alive]
            weak = [ruling for ruling in ruled if ruling.verdict is not Verdict.VERIFIED]
            rulings += weak or ruled
            if not weak:
                break
            alive = [ruling.rewrite for ruling in ruled if ruling.verdict is Verdict.VERIFIED]
        for rewrite, checked in refused.items():
            if not set(checked.trial.rewrites) <= {*alive, rewrite}:
                checked = await self._check([*alive, rewrite], len(checked.runs))
            rulings += [] if checked.passed else [_ruling_by_gate(rewrite, checked)]
        verified = (await self._check(alive, len(self._gates))).trial if alive else None
        return Judgement(rulings, verified)

    async def _sift(
        self, rewrites: list[Rewrite], depth: int, refused: dict[Rewrite, _Checked]
    ) -> list[Rewrite]:
        """Those that pass the first `depth` gates, each part tried on top of what is already accepted."""
        accepted: list[Rewrite] = []
        pending = deque([rewrites] if rewrites else [])
        while pending:
            part = pending.popleft()
            checked = await self._check([*accepted, *part], depth)
            if checked.passed:
                accepted += part
            elif len(part) == 1:
                refused[part[0]] = checked
            else:
                cleared = [rewrite for rewrite in part if rewrite not in checked.report.suspects]
                suspects = [rewrite for rewrite in part if rewrite in checked.report.suspects]
                middle = len(part) // 2
                first, second = (
                    (cleared, suspects) if cleared and suspects else (part[:middle], part[middle:])
                )
                pending.extendleft([second, first])
        return accepted

    async def _check(self, rewrites: Sequence[Rewrite], depth: int) -> _Checked:
        """Through the first `depth` gates, or up to the one that objects. No gate sees a set twice."""
        steps = self._checked.setdefault(frozenset(rewrites), [])
        while len(steps) < depth and (not steps or steps[-1].passed):
            trial = steps[-1].trial if steps else await self._make_trial(rewrites)
            gate = self._gates[len(steps)]
            if gate.name in _DOING:
                self._announce(f"{_DOING[gate.name]} {len(rewrites)} rewrite{'s' * (len(rewrites) > 1)}")
            started = time.monotonic()
            report = await gate.check(trial)
            outcome = report.outcome
            run = GateRun(
                report.gate or gate.name,
                outcome.status,
                outcome.reason,
                time.monotonic() - started,
                report.log,
            )
            steps.append(_Checked(trial, (*(steps[-1].runs if steps else ()), run), report))
        return steps[:depth][-1]

    def _ruling_by_evidence(self, rewrite: Rewrite, checked: _Checked) -> Ruling:
        evidence, lack = self._evidence.found[checked.trial][rewrite]
        needed = required_evidence(rewrite.proposer, self._min_evidence)
        last = checked.runs[-1]
        if evidence.strength >= needed.strength:
            outcome = Outcome(Status.PASSED, evidence.meaning)
            return Ruling(rewrite, checked.trial, Verdict.VERIFIED, evidence, None, outcome, checked.runs)
        outcome = lack or unknown(f"the evidence is `{evidence}`, and min-evidence is `{needed}`")
        runs = (
            *checked.runs[:-1],
            GateRun(last.gate, Status.UNKNOWN, outcome.reason, last.seconds, last.log),
        )
        return Ruling(rewrite, checked.trial, Verdict.UNVERIFIED, evidence, None, outcome, runs)


def _ruling_by_gate(rewrite: Rewrite, checked: _Checked) -> Ruling:
    outcome, gate = checked.report.outcome, checked.runs[-1].gate
    if outcome.status is Status.FAILED:
        return Ruling(rewrite, checked.trial, Verdict.REJECTED, None, gate, outcome, checked.runs)
    return Ruling(rewrite, checked.trial, Verdict.UNVERIFIED, Evidence.BUILDS, gate, outcome, checked.runs)
