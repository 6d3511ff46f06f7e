"""A run: rounds of goals and attempts, until nothing more improves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from reox_lsp._domain.edits import OffsetMap, Span
from reox_lsp._domain.findings import Finding, Region
from reox_lsp._domain.rewrite import Goal, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Attempt, Listener, Notice, Progress
from reox_lsp._engine.goals import clippy_goals, findings_in, independent, rule_goals
from reox_lsp._engine.history import History
from reox_lsp._engine.judge import Judge, Ruling
from reox_lsp._engine.session import Session, Subject, open_project, start_session
from reox_lsp._engine.survey import Survey
from reox_lsp._proposers.formatting import Formatter
from reox_lsp._workspace.builder import Plan
from reox_lsp._workspace.text_files import is_utf8
from reox_lsp._workspace.writer import FileChange

_MOST_ROUNDS = 60


@dataclass(frozen=True)
class Result:
    """`taken` is the snapshot asked about. `before` differs from it where a buffer gave way to its file."""

    taken: Snapshot
    before: Snapshot
    after: Snapshot
    verified: tuple[Attempt, ...] = ()
    # The last attempt at each goal that was not met and whose code still stands, with its place in `after`.
    refused: tuple[tuple[Attempt, Span], ...] = ()
    # Findings whose rule has no safe rewrite for them.
    declined: tuple[Finding, ...] = ()
    plan: Plan = field(default_factory=Plan)

    @property
    def attempts(self) -> list[Attempt]:
        found = [*self.verified, *(attempt for attempt, _ in self.refused)]
        return sorted(found, key=lambda attempt: (attempt.path, attempt.span))

    @property
    def changes(self) -> list[FileChange]:
        paths = self.before.paths_unlike(self.after)
        return [FileChange(path, self.before.texts[path], self.after.texts[path]) for path in paths]


async def idiomize(subject: Subject, regions: Sequence[Region], listener: Listener) -> Result:
    snapshot = await subject.snapshot()
    survey = Survey(subject.workspace, subject.settings.edition)
    paths = sorted({region.path for region in regions})
    for path in (path for path in paths if not is_utf8(snapshot.texts.get(path, b""))):
        listener(Notice(f"{snapshot.name(path)} is not UTF-8, so it was skipped"))
    if subject.settings.model is not None:
        listener(Notice(f"this version cannot ask a model, so {subject.settings.model!r} is not used"))
    async with open_project(subject, snapshot, listener) as project:
        if not project.has_clippy:
            listener(
                Notice("clippy is missing, so only rustc's advice is used (rustup component add clippy)")
            )
        if not await rule_goals(survey, snapshot, regions):
            # With nothing to propose, nobody should wait for the tests.
            listener(Progress("asking clippy"))
            lints = await project.lint(snapshot)
            if lints.succeeded and not clippy_goals(lints, snapshot, regions):
                return Result(
                    snapshot, snapshot, snapshot, declined=await _declined(survey, snapshot, regions)
                )
        session = await start_session(subject, project, snapshot, listener, paths)
        return replace(await _Run(session, survey, regions, listener).finish(), taken=snapshot)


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


@dataclass(frozen=True)
class _Unmet:
    """A goal after `tries` attempts. It is not tried again while the code in `extent` stays the same."""

    attempt: Attempt
    tries: int
    span: Span
    extent: Span

    def moved(self, offsets: OffsetMap | None) -> "_Unmet | None":
        span, extent = (offsets.follow(each) if offsets else each for each in (self.span, self.extent))
        return replace(self, span=span, extent=extent) if span and extent else None


class _Run:
    def __init__(
        self, session: Session, survey: Survey, regions: Sequence[Region], listener: Listener
    ) -> None:
        self._session = session
        self._survey = survey
        self._regions = list(regions)
        self._listener = listener
        self._history = History(session.base)
        self._formatter = Formatter(session.project)
        self._gates = session.gates(survey)
        self._verified: list[Attempt] = []
        self._unmet: dict[tuple[str, Path, Span], _Unmet] = {}
        self._goal_count = self._waiting = 0

    async def finish(self) -> Result:
        for _ in range(_MOST_ROUNDS):
            rewrites = await self._proposals()
            if not rewrites or not await self._round(rewrites):
                break
        else:
            self._listener(Notice(f"stopped after {_MOST_ROUNDS} rounds; run it again to go on"))
        base, latest = self._session.base, self._history.latest
        refused = tuple((unmet.attempt, unmet.span) for unmet in self._unmet.values())
        declined = await _declined(self._survey, latest, self._regions)
        return Result(
            base, base, latest, tuple(self._verified), refused, declined, self._session.baseline.plan
        )

    async def _proposals(self) -> list[Rewrite]:
        """The rules go first: they need less evidence, and often take clippy's complaint with them."""
        snapshot = self._history.latest
        rewrites = self._untried(await rule_goals(self._survey, snapshot, self._regions))
        if rewrites or all(region.rule for region in self._regions):
            return rewrites
        self._announce("asking clippy")
        lints = await self._session.project.lint(snapshot)
        if not lints.succeeded:
            self._listener(Notice(f"clippy cannot check all of this code: {lints.complaint}"))
        return self._untried(clippy_goals(lints, snapshot, self._regions))

    def _untried(self, goals: Sequence[Goal]) -> list[Rewrite]:
        found: dict[tuple[str, Path, Span], Rewrite] = {}
        for goal in goals:
            unmet = self._unmet.get(_key(goal.rewrites[0]))
            tries = unmet.tries if unmet else 0
            if tries < len(goal.rewrites) and (unmet is None or unmet.attempt.verdict is Verdict.REJECTED):
                found.setdefault(_key(goal.rewrites[0]), goal.rewrites[tries])
        return list(found.values())

    async def _round(self, rewrites: Sequence[Rewrite]) -> bool:
        """False when the round would lead back to an earlier text."""
        self._waiting = len(rewrites)
        judge = Judge(self._trial, self._gates, self._session.project.settings.min_evidence, self._announce)
        judgement = await judge.judge(independent(rewrites))
        if judgement.verified is not None and self._history.has_seen(judgement.verified.result):
            return False
        for ruling in judgement.rulings:
            self._record(ruling)
        self._waiting = 0
        if judgement.verified is not None:
            self._follow(self._history.advance(judgement.verified.result))
        return True

    async def _trial(self, rewrites: Sequence[Rewrite]) -> Trial:
        base = self._history.latest
        formatting = {}
        for path, edits in Trial(base, rewrites).edits.items():
            edition = self._survey.dialect(path, base.texts).edition
            formatting[path] = await self._formatter.edits(path, base.texts[path], edits, edition)
        return Trial(base, rewrites, formatting)

    def _record(self, ruling: Ruling) -> None:
        rewrite = ruling.rewrite
        earlier = self._unmet.pop(_key(rewrite), None)
        self._goal_count += earlier is None
        goal = earlier.attempt.goal if earlier else self._goal_count
        attempt = attempt_of(ruling, goal, *self._history.origin(rewrite.path, rewrite.span))
        self._listener(attempt)
        if attempt.verdict is Verdict.VERIFIED:
            self._verified.append(attempt)
        else:
            extent = rewrite.extents().get(rewrite.path, rewrite.span)
            self._unmet[_key(rewrite)] = _Unmet(
                attempt, earlier.tries + 1 if earlier else 1, rewrite.span, extent
            )

    def _follow(self, moves: Mapping[Path, OffsetMap]) -> None:
        moved = ((rule, path, unmet.moved(moves.get(path))) for (rule, path, _), unmet in self._unmet.items())
        self._unmet = {(rule, path, unmet.span): unmet for rule, path, unmet in moved if unmet}
        # A click on one finding asks for that rewrite alone.
        self._regions = [
            replace(region, span=moves[region.path].cover(region.span))
            if region.span and region.path in moves
            else region
            for region in self._regions
            if region.rule is None
        ]

    def _announce(self, doing: str) -> None:
        done = len(self._verified) + len(self._unmet)
        self._listener(Progress(doing, done, done + self._waiting))


def _key(rewrite: Rewrite) -> tuple[str, Path, Span]:
    return rewrite.rule, rewrite.path, rewrite.span


async def _declined(survey: Survey, snapshot: Snapshot, regions: Sequence[Region]) -> tuple[Finding, ...]:
    found = await findings_in(survey, snapshot, regions)
    return tuple(finding for findings in found.values() for finding in findings if finding.declined)
