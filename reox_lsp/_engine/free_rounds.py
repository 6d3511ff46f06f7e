"""Rounds of the proposers that cost nothing, the rules and clippy, until neither has more to offer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reox_lsp._domain.edits import OffsetMap, Span
from reox_lsp._domain.gate import Witness
from reox_lsp._domain.rewrite import Goal, Proposer, Rewrite
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.course import Course, Moves
from reox_lsp._engine.events import Attempt, Notice
from reox_lsp._engine.goals import clippy_goals, independent, rule_goals
from reox_lsp._engine.judge import Ruling

_MOST_ROUNDS = 60


@dataclass(frozen=True)
class _Unmet:
    """A goal after `tries` attempts. It is not tried again while the code in `extent` stays the same."""

    attempt: Attempt
    tries: int
    span: Span
    extent: Span
    # Another rewrite for the same goal would lack evidence just as this one did.
    is_final: bool

    def moved(self, offsets: OffsetMap | None) -> "_Unmet | None":
        span, extent = (offsets.follow(each) if offsets else each for each in (self.span, self.extent))
        return replace(self, span=span, extent=extent) if span and extent else None


class FreeRounds:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._gates = course.session.gates(course.survey)
        self._unmet: dict[tuple[str, Path, Span], _Unmet] = {}
        course.followers.append(self._follow)

    @property
    def refused(self) -> list[tuple[Attempt, Span]]:
        """The last attempt at each goal that was not met and whose code still stands."""
        return [(unmet.attempt, unmet.span) for unmet in self._unmet.values()]

    async def run(self) -> None:
        for _ in range(_MOST_ROUNDS):
            rewrites = await self._proposals()
            if not rewrites or not await self._round(rewrites):
                return
        self._course.listener(Notice(f"stopped after {_MOST_ROUNDS} rounds; run it again to go on"))

    async def reconsider(self, witness: Witness) -> None:
        """Tries again what lacked evidence, with one more witness."""
        course, unmet = self._course, self._unmet
        weak = {key: each for key, each in unmet.items() if each.attempt.verdict is Verdict.UNVERIFIED}
        if weak:
            self._gates = course.session.gates(course.survey, extra_witness=witness)
            unmet |= {key: replace(each, tries=each.tries - 1, is_final=False) for key, each in weak.items()}
            await self.run()

    async def _proposals(self) -> list[Rewrite]:
        """The rules go first: they need less evidence, and often take clippy's complaint with them."""
        course, snapshot = self._course, self._course.latest
        rewrites = self._untried(await rule_goals(course.survey, snapshot, course.regions))
        for stage in () if rewrites else (await course.survey.unsafe_work(snapshot, course.regions)).stages:
            rewrites = rewrites or self._untried(stage)
        if rewrites or all(region.rule for region in course.regions):
            return rewrites
        course.announce("asking clippy")
        lints = await course.session.project.lint(snapshot)
        if not lints.succeeded:
            course.listener(Notice(f"clippy cannot check all of this code: {lints.complaint}"))
        return self._untried(clippy_goals(course.survey, lints, snapshot, course.regions))

    def _untried(self, goals: Sequence[Goal]) -> list[Rewrite]:
        found: dict[tuple[str, Path, Span], Rewrite] = {}
        for goal in goals:
            unmet = self._unmet.get(_key(goal.rewrites[0]))
            tries = unmet.tries if unmet else 0
            if tries < len(goal.rewrites) and not (unmet and unmet.is_final):
                found.setdefault(_key(goal.rewrites[0]), goal.rewrites[tries])
        return list(found.values())

    async def _round(self, rewrites: Sequence[Rewrite]) -> bool:
        """False when the round would lead back to an earlier text."""
        course = self._course
        course.waiting = len(rewrites)
        judgement = await course.judge(independent(rewrites), self._gates)
        course.waiting = 0
        if judgement.verified is not None and course.has_seen(judgement.verified.result):
            return False
        for ruling in judgement.rulings:
            self._record(ruling)
        if judgement.verified is not None:
            course.advance(judgement.verified.result)
        return True

    def _record(self, ruling: Ruling) -> None:
        rewrite = ruling.rewrite
        earlier = self._unmet.pop(_key(rewrite), None)
        attempt = self._course.record(ruling, earlier.attempt.goal if earlier else self._course.new_goal())
        if attempt.verdict is not Verdict.VERIFIED:
            extent = rewrite.extents().get(rewrite.path, rewrite.span)
            self._unmet[_key(rewrite)] = _Unmet(
                attempt,
                earlier.tries + 1 if earlier else 1,
                rewrite.span,
                extent,
                # A rule's second rewrite changes less, and so needs less evidence.
                attempt.verdict is Verdict.UNVERIFIED and rewrite.proposer is not Proposer.RULE,
            )

    def _follow(self, moves: Moves) -> None:
        moved = ((rule, path, unmet.moved(moves.get(path))) for (rule, path, _), unmet in self._unmet.items())
        self._unmet = {(rule, path, unmet.span): unmet for rule, path, unmet in moved if unmet}


def _key(rewrite: Rewrite) -> tuple[str, Path, Span]:
    return rewrite.rule, rewrite.path, rewrite.span
