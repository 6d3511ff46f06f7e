"""How far a run has come: its text, its regions, and the verdicts so far. Every proposer shares one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from reox_lsp._domain.edits import OffsetMap, Span
from reox_lsp._domain.findings import Region
from reox_lsp._domain.gate import Gate
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Attempt, Listener, Progress
from reox_lsp._engine.history import History
from reox_lsp._engine.judge import Judge, Judgement, Ruling
from reox_lsp._engine.session import Session
from reox_lsp._engine.survey import Survey
from reox_lsp._proposers.formatting import Formatter
from reox_lsp._workspace.cores import on_every_core

Moves = Mapping[Path, OffsetMap]
# Of a goal that a model tried many times, the last attempts say enough.
_MOST_KEPT = 3


class Course:
    def __init__(
        self, session: Session, survey: Survey, regions: Sequence[Region], listener: Listener
    ) -> None:
        self.session = session
        self.survey = survey
        self.regions = list(regions)
        self.listener = listener
        self.verified: list[Attempt] = []
        # Goals that are known and have no verdict yet.
        self.waiting = 0
        # Each is told how places move when the text advances.
        self.followers: list[Callable[[Moves], None]] = []
        self.history = History(session.base)
        self._formatter = Formatter(session.project)
        self._kept: dict[int, list[Attempt]] = {}
        self._goal_count = 0
        self._judged: set[int] = set()

    @property
    def latest(self) -> Snapshot:
        return self.history.latest

    def has_seen(self, snapshot: Snapshot) -> bool:
        return self.history.has_seen(snapshot)

    def new_goal(self) -> int:
        self._goal_count += 1
        return self._goal_count

    async def trial(self, rewrites: Sequence[Rewrite]) -> Trial:
        """`rewrites` on the latest text, formatted."""
        base = self.latest
        edits = Trial(base, rewrites).edits
        editions = {path: self.survey.dialect(path, base.texts).edition for path in edits}
        jobs = [partial(self._formatter.edits, it, base.texts[it], edits[it], editions[it]) for it in edits]
        return Trial(base, rewrites, dict(zip(edits, await on_every_core(jobs), strict=True)))

    async def judge(self, rewrites: Sequence[Rewrite], gates: Sequence[Gate]) -> Judgement:
        needed = self.session.project.settings.min_evidence
        return await Judge(self.trial, gates, needed, self.announce).judge(rewrites)

    def record(self, ruling: Ruling, goal: int, *, keep: bool = False) -> Attempt:
        """Before the text advances. With `keep`, a refusal is in the result whatever becomes of its code."""
        attempt = attempt_of(ruling, goal, *self.history.origin(ruling.rewrite.path, ruling.rewrite.span))
        if attempt.verdict is Verdict.VERIFIED:
            edits = ((file.path, edit.span) for file in ruling.rewrite.files for edit in file.edits)
            footprint = tuple((path, self.history.origin(path, span)[0]) for path, span in edits)
            attempt = replace(attempt, footprint=footprint, step=self.history.steps)
        self.listener(attempt)
        self._judged.add(goal)
        if attempt.verdict is Verdict.VERIFIED:
            self.verified.append(attempt)
        elif keep:
            self._kept[goal] = [*self._kept.get(goal, []), attempt][-_MOST_KEPT:]
        return attempt

    def resume(
        self, verified: Sequence[Attempt], others: Sequence[Attempt], steps: Sequence[Snapshot]
    ) -> None:
        """From an earlier run's attempts, before any of its own."""
        for snapshot in steps:
            self.advance(snapshot)
        self.verified = list(verified)
        for attempt in (*verified, *others):
            self.listener(attempt)
            self._judged.add(attempt.goal)
        self._goal_count = max(self._judged, default=0)

    def kept_refusals(self) -> list[tuple[Attempt, Span]]:
        kept = (attempt for attempts in self._kept.values() for attempt in attempts)
        return [(attempt, self.history.destination(attempt.path, attempt.span)) for attempt in kept]

    def advance(self, verified: Snapshot) -> None:
        moves = self.history.advance(verified)
        # A click on one finding asks for that rewrite alone.
        self.regions = [
            replace(region, span=moves[region.path].cover(region.span))
            if region.span and region.path in moves
            else region
            for region in self.regions
            if region.rule is None or region.span is None
        ]
        for follow in self.followers:
            follow(moves)

    def announce(self, doing: str) -> None:
        self.listener(Progress(doing, len(self._judged), len(self._judged) + self.waiting))


def attempt_of(ruling: Ruling, goal: int, span: Span, line: int) -> Attempt:
    rewrite = ruling.rewrite
    return Attempt(
        goal=goal,
        proposer=rewrite.proposer,
        rule=rewrite.rule,
        message=rewrite.message,
        path=rewrite.path,
        span=span,
        line=line,
        verdict=ruling.verdict,
        evidence=ruling.evidence,
        gate=ruling.gate,
        reason=ruling.outcome.reason,
        detail=ruling.outcome.detail,
        diff=ruling.trial.diff_of(rewrite),
        gates=ruling.gates,
    )
