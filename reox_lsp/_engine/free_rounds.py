"""Rounds of the proposers that cost nothing, the rules and clippy, until neither has more to offer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import Witness
from reox_lsp._domain.rewrite import Goal, Proposer, Rewrite
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.batch import Pace
from reox_lsp._engine.checkpoints import Checkpoint, Unmet
from reox_lsp._engine.course import Course, Moves
from reox_lsp._engine.events import Attempt, Notice
from reox_lsp._engine.goals import apart_from, clippy_goals, independent, rule_goals, under_new_headers
from reox_lsp._engine.judge import Ruling


class FreeRounds:
    def __init__(self, course: Course, pace: Pace) -> None:
        self.course = course
        # Otherwise it has stopped with rewrites still to try.
        self.is_settled = True
        self._pace = pace
        self._gates = course.session.gates(course.survey)
        self._unmet: dict[tuple[str, Path, Span], Unmet] = {}
        self._tested_in_full = course.latest
        course.followers.append(self._follow)

    @property
    def refused(self) -> list[tuple[Attempt, Span]]:
        """The last attempt at each goal that was not met and whose code still stands."""
        return [(unmet.attempt, unmet.span) for unmet in self._unmet.values()]

    def checkpoint(self) -> Checkpoint:
        course, unmet = self.course, tuple(self._unmet.values())
        return Checkpoint(tuple(course.history.edits), tuple(course.verified), unmet, self._is_tested_in_full)

    def resume(self, checkpoint: Checkpoint) -> None:
        course, unmet = self.course, checkpoint.unmet
        steps = checkpoint.snapshots(course.latest)[1:]
        course.resume(checkpoint.verified, [each.attempt for each in unmet], steps)
        self._unmet = {(each.attempt.rule, each.attempt.path, each.span): each for each in unmet}
        if checkpoint.is_tested_in_full:
            self._tested_in_full = course.latest

    async def run(self, after_round: Callable[[], None] = lambda: None) -> None:
        self.is_settled = False
        for _ in range(self._pace.most_rounds):
            rewrites = await self._proposals()
            if not rewrites or not await self._round(rewrites):
                self.is_settled = True
                return
            after_round()
        self.course.listener(Notice(f"stopped after {self._pace.most_rounds} rounds; run it again to go on"))

    async def test_in_full(self) -> bool:
        """Whether the latest text passes all of the tests, and not only those of the affected packages."""
        if not self._is_tested_in_full:
            self.course.announce("testing the whole workspace")
            await self.course.session.test(self.course.latest)
        return self._is_tested_in_full

    @property
    def _is_tested_in_full(self) -> bool:
        latest = self.course.latest
        return latest is self._tested_in_full or self.course.session.has_passed_in_full(latest)

    async def reconsider(self, witness: Witness) -> None:
        """Tries again what lacked evidence, with one more witness."""
        course, unmet = self.course, self._unmet
        weak = {key: each for key, each in unmet.items() if each.attempt.verdict is Verdict.UNVERIFIED}
        if weak:
            self._gates = course.session.gates(course.survey, extra_witness=witness)
            unmet |= {key: replace(each, tries=each.tries - 1, is_final=False) for key, each in weak.items()}
            await self.run()

    async def _proposals(self) -> list[Rewrite]:
        """The rules go first: they need less evidence, and often take clippy's complaint with them."""
        course, snapshot = self.course, self.course.latest
        rewrites = self._untried(await rule_goals(course.survey, snapshot, course.regions))
        for stage in () if rewrites else (await course.survey.unsafe_work(snapshot, course.regions)).stages:
            rewrites = rewrites or self._untried(stage)
        if all(region.rule for region in course.regions):
            return rewrites
        course.announce("asking clippy")
        lints = await course.session.project.lint(snapshot)
        if not lints.succeeded:
            course.listener(Notice(f"clippy cannot check all of this code: {lints.complaint}"))
        advice = self._untried(clippy_goals(course.survey, lints, snapshot, course.regions))
        # Where no rule has work, clippy's advice shares this round's builds.
        return [*rewrites, *apart_from(rewrites, advice, snapshot)] if rewrites else advice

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
        course = self.course
        course.waiting = len(rewrites)
        chosen = self._pace.few_enough(independent(self._pace.of_one_rule(rewrites)))
        judgement = await course.judge(chosen, self._gates)
        course.waiting = 0
        if judgement.verified is not None and course.has_seen(judgement.verified.result):
            return False
        # A function whose signature changes cannot be compared by itself, but in the next round it can.
        weak = [each.rewrite for each in judgement.rulings if each.verdict is Verdict.UNVERIFIED]
        hindered = under_new_headers(weak, chosen, course.latest)
        for ruling in judgement.rulings:
            self._record(ruling, is_hindered=ruling.rewrite in hindered)
        if judgement.verified is not None:
            course.advance(judgement.verified.result)
        return True

    def _record(self, ruling: Ruling, *, is_hindered: bool) -> None:
        rewrite = ruling.rewrite
        earlier = self._unmet.pop(_key(rewrite), None)
        attempt = self.course.record(ruling, earlier.attempt.goal if earlier else self.course.new_goal())
        if attempt.verdict is not Verdict.VERIFIED:
            extent = rewrite.extents().get(rewrite.path, rewrite.span)
            self._unmet[_key(rewrite)] = Unmet(
                attempt,
                (earlier.tries if earlier else 0) + (not is_hindered),
                rewrite.span,
                extent,
                # A rule's second rewrite changes less, and so needs less evidence.
                attempt.verdict is Verdict.UNVERIFIED
                and rewrite.proposer is not Proposer.RULE
                and not is_hindered,
            )

    def _follow(self, moves: Moves) -> None:
        moved = ((rule, path, unmet.moved(moves.get(path))) for (rule, path, _), unmet in self._unmet.items())
        self._unmet = {(rule, path, unmet.span): unmet for rule, path, unmet in moved if unmet}


def _key(rewrite: Rewrite) -> tuple[str, Path, Span]:
    return rewrite.rule, rewrite.path, rewrite.span
