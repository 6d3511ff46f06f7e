"""Pursues several goals at once: the model works on some while the gates judge another.

Goals take turns in a fixed order, whichever reply comes first. So the same replies always lead to the same
requests, which is what lets an interrupted run be resumed for nothing.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from reox_lsp._domain.chat import Model, ModelStoppedError
from reox_lsp._domain.gate import Witness
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Status, Verdict, failed
from reox_lsp._engine.course import Course
from reox_lsp._engine.events import GateRun
from reox_lsp._engine.judge import Ruling
from reox_lsp._proposers.model import feedback
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.goals import Kind, ModelGoal, collide
from reox_lsp._proposers.model.mending import mend
from reox_lsp._proposers.model.pursuit import Declined, Proposal, Pursuit, Unusable
from reox_lsp._proposers.model.referee import ModelReferee
from reox_lsp._proposers.model.rewrites import rebased, rewrite_of
from reox_lsp._proposers.model.tally import Tally
from reox_lsp._proposers.model.view import view_of

_REPEAT = "That is the same code as in an earlier try, which failed."


class Ending(Enum):
    MET = auto()
    DECLINED = auto()
    FAILED = auto()


@dataclass
class _Chase:
    """`number` is the goal's in the run. `why` is the last failure, in words that a model may read."""

    pursuit: Pursuit
    number: int
    attempts: int = 0
    unverified: int = 0
    why: str = ""
    drafts: set[str] = field(default_factory=set)


class Pursuits:
    def __init__(
        self, course: Course, model: Model, briefing: Briefing, witness: Witness | None, tally: Tally
    ) -> None:
        self._course = course
        self._model = model
        self._briefing = briefing
        self._tally = tally
        gates = course.session.gates
        referee = ModelReferee(model, briefing.room)
        self._gates = gates(course.survey, referee=referee, extra_witness=witness)
        # Whether the user's own goal is an improvement is for the user to say.
        self._gates_for_stated = gates(None, extra_witness=witness)

    async def run(
        self,
        goals: Sequence[ModelGoal],
        is_open: Callable[[ModelGoal], bool],
        conclude: Callable[[ModelGoal, Ending, str], bool],
    ) -> None:
        """Once `conclude` says to stop, or the model has, what is already paid for is still judged."""
        waiting = list(goals)
        asking: deque[tuple[_Chase, asyncio.Task[Proposal | Declined | Unusable]]] = deque()
        stop: ModelStoppedError | None = None
        goes_on = True

        def ask(chase: _Chase) -> None:
            asking.append((chase, asyncio.create_task(chase.pursuit.propose(self._course.latest))))

        try:
            while True:
                while goes_on and (goal := self._next(waiting, [each.pursuit.goal for each, _ in asking])):
                    if is_open(goal):
                        pursuit = Pursuit(goal, self._model, self._briefing, self._tally)
                        ask(_Chase(pursuit, self._course.new_goal()))
                if not asking:
                    break
                chase, reply = asking[0]
                self._course.waiting = len(waiting) + sum(not each.attempts for each, _ in asking)
                self._course.announce(f"asking {self._model.name} about {_subject(chase.pursuit.goal)}")
                try:
                    ending = await self._weigh(chase, await reply)
                except ModelStoppedError as error:
                    ending, stop, goes_on = None, stop or error, False
                asking.popleft()
                if ending is not None:
                    goes_on &= conclude(chase.pursuit.goal, ending, chase.why)
                elif goes_on:
                    ask(chase)
        finally:
            self._course.waiting = 0
            for _, reply in asking:
                reply.cancel()
            await asyncio.gather(*(reply for _, reply in asking), return_exceptions=True)
        if stop is not None:
            raise stop

    def _next(self, waiting: list[ModelGoal], busy: Sequence[ModelGoal]) -> ModelGoal | None:
        """Takes the first that depends on no goal before it."""
        view = view_of(self._course.latest)
        for index, goal in enumerate(waiting if len(busy) < self._briefing.loop.parallel else ()):
            if not any(collide(view, goal, other) for other in (*busy, *waiting[:index])):
                return waiting.pop(index)
        return None

    async def _weigh(self, chase: _Chase, outcome: Proposal | Declined | Unusable) -> Ending | None:
        """None while the goal deserves another attempt."""
        chase.attempts += 1
        if isinstance(outcome, Declined):
            chase.why = outcome.reason
            return Ending.FAILED if chase.drafts else Ending.DECLINED
        if isinstance(outcome, Unusable):
            self._refuse(chase, outcome.reason)
        elif await self._judge(chase, outcome):
            return Ending.MET
        loop = self._briefing.loop
        # Where the checks do not reach, another rewrite seldom fares better.
        is_hopeless = chase.attempts >= loop.attempts or chase.unverified > loop.repairs
        return Ending.FAILED if is_hopeless else None

    async def _judge(self, chase: _Chase, proposal: Proposal) -> bool:
        course, pursuit, latest = self._course, chase.pursuit, self._course.latest
        draft = rebased(proposal.base, proposal.draft, latest)
        if draft is None or draft.digest == latest.digest:
            chase.why = "another goal has changed the same lines"
            pursuit.start_over()
            return False
        rewrite = rewrite_of(pursuit.goal, proposal.summary, latest, draft, course.regions)
        draft = (await course.trial([rewrite])).result
        if draft.digest in chase.drafts or course.has_seen(draft):
            pursuit.hear(proposal, _REPEAT)
            pursuit.start_over()
            return False
        chase.drafts.add(draft.digest)
        course.announce(f"building the rewrite of {_subject(pursuit.goal)}")
        mended = await mend(course.session.project, latest, draft)
        self._tally.built += 1
        self._tally.compiled += mended.build.succeeded
        self._tally.mended += mended.build.succeeded and not mended.compiled_at_once
        if course.has_seen(mended.draft):
            pursuit.hear(proposal, _REPEAT)
            return False
        rewrite = rewrite_of(pursuit.goal, proposal.summary, latest, mended.draft, course.regions)
        gates = self._gates_for_stated if pursuit.goal.kind is Kind.STATED else self._gates
        [ruling] = (await course.judge([rewrite], gates)).rulings
        course.record(ruling, chase.number, keep=True)
        if ruling.verdict is Verdict.VERIFIED:
            course.advance(ruling.trial.result)
            return True
        chase.unverified += ruling.verdict is Verdict.UNVERIFIED
        views = view_of(latest), view_of(ruling.trial.result)
        if ruling.gate is None:
            weak = (each for each in ruling.weighed.values() if each.evidence is ruling.evidence)
            told = [
                feedback.on_lacks([ruling.outcome, *(e.outcome for e in weak if e.outcome.reason)], views)
            ]
        else:
            told = [feedback.on_verdict(ruling.gate, ruling.outcome, views)]
        if not mended.build.succeeded:
            told = [
                feedback.on_build(mended.build, view_of(mended.draft)),
                *told * (ruling.gate == "integrity"),
            ]
        chase.why = "\n\n".join(told)
        pursuit.hear(replace(proposal, base=latest, draft=mended.draft), chase.why)
        return False

    def _refuse(self, chase: _Chase, reason: str) -> None:
        course, goal = self._course, chase.pursuit.goal
        rewrite = rewrite_of(goal, goal.words, course.latest, course.latest, course.regions)
        runs = (GateRun("patch", Status.FAILED, reason, 0, ""),)
        trial = Trial(course.latest, [rewrite])
        ruling = Ruling(rewrite, trial, Verdict.REJECTED, None, "patch", failed(reason), runs, {})
        course.record(ruling, chase.number, keep=True)
        chase.why = reason


def _subject(goal: ModelGoal) -> str:
    more = len(goal.items) - 1
    return f"`{goal.items[0].key}`" + f" and {more} more" * (more > 0)
