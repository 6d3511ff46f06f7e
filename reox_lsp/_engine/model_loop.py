"""Takes the goals that are left to a model, until none is left, too many fail, or the model stops."""

from collections.abc import Awaitable, Callable, Sequence

from reox_lsp._domain.chat import BadReplyError, Model
from reox_lsp._domain.gate import Witness
from reox_lsp._domain.snapshot import content_hash
from reox_lsp._engine.course import Course
from reox_lsp._engine.events import GoalFailed, Notice
from reox_lsp._engine.goals import findings_in
from reox_lsp._engine.past_runs import failed_goals
from reox_lsp._engine.pursuits import Ending, Pursuits
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.goals import Complaints, Kind, ModelGoal, candidates, stated
from reox_lsp._proposers.model.items import entries_at, used_by
from reox_lsp._proposers.model.planner import plan
from reox_lsp._proposers.model.tally import Tally
from reox_lsp._proposers.model.view import view_of
from reox_lsp._workspace.settings import NOT_ABOUT_CHECKS

# A plan pays only when there is a choice to make, and a model can weigh only so much at once.
_FEWEST_TO_PLAN = 4
_MOST_TO_PLAN = 40
# Unsafe code is taken down step by step. Any other goal is met once.
_REPEATED = (Kind.UNSAFE, Kind.STATIC_MUT)


class ModelLoop:
    def __init__(
        self,
        course: Course,
        model: Model,
        briefing: Briefing,
        witness: Witness | None,
        tally: Tally,
        remarks: list[str],
        *,
        retry: bool,
    ) -> None:
        """It counts in `tally`, and adds to `remarks` why goals came to nothing where no attempt says so."""
        project = course.session.project
        self._remarks = remarks
        self._course = course
        self._model = model
        self._settings = project.settings
        self._briefing = briefing
        self._pursuits = Pursuits(course, model, self._briefing, witness, tally)
        self._failed_earlier = set() if retry else failed_goals(project.workspace.root)
        self._closed: set[str] = set()
        self._skipped: set[str] = set()
        self._met: set[object] = set()
        self._setbacks: list[str] = []
        self._failures_in_a_row = 0

    async def meet(self, words: str) -> None:
        """The user's own goal, which is tried whatever came of it before."""
        goal = stated(view_of(self._course.latest), self._course.regions, words)
        if goal is None:
            self._remarks.append("there is no code here but tests")
        else:
            await self._pursuits.run([goal], lambda _: True, self._conclude)

    async def improve(self, tidy: Callable[[], Awaitable[None]]) -> None:
        """`tidy` lets the free proposers follow up on the model's work."""
        most = self._settings.loop.failed_goals
        while self._failures_in_a_row < most and (offered := await self._candidates()):
            before = self._course.latest
            await self._pursuits.run(await self._chosen(offered), self._is_open, self._conclude)
            if self._course.latest is not before:
                await tidy()
            else:
                self._closed.update(self._fingerprint(goal) for goal in offered)
        if self._failures_in_a_row >= most:
            text = f"the model failed at {most} goals in a row, so it was asked no more (loop.failed-goals)"
            self._course.listener(Notice(text, is_passing=True))
        if self._skipped:
            self._remarks.append(
                f"{len(self._skipped)} of the goals failed on this same code in an earlier run, "
                "and are tried again only on request (`reox fix --retry`)"
            )

    async def _candidates(self) -> list[ModelGoal]:
        course = self._course
        found = candidates(view_of(course.latest), course.regions, await self._complaints())
        fresh = (goal for goal in found if goal.kind in _REPEATED or self._met.isdisjoint(goal.items))
        offered: list[ModelGoal] = []
        while len(offered) < _MOST_TO_PLAN and (goal := next(fresh, None)):
            offered += [goal] * self._is_open(goal)
        return offered

    async def _complaints(self) -> Complaints:
        course = self._course
        findings = await findings_in(course.survey, course.latest, course.regions)
        complaints = {path: [(each.span, each.message) for each in own] for path, own in findings.items()}
        for lint in (await course.session.project.lint(course.latest)).messages:
            if lint.path in complaints and lint.code.startswith("clippy::"):
                complaints[lint.path].append((lint.span, lint.text))
        return complaints

    async def _chosen(self, offered: Sequence[ModelGoal]) -> Sequence[ModelGoal]:
        if len(offered) < _FEWEST_TO_PLAN:
            return offered
        if self._settings.loop.plan:
            self._course.announce(f"asking {self._model.name} for a plan")
            try:
                view = view_of(self._course.latest)
                planned = await plan(self._model, self._briefing, view, offered, self._setbacks)
            except BadReplyError:
                planned = None
            if planned == []:
                self._remarks.append("the model finds nothing more that is worth doing")
            if planned is not None:
                return planned
        return [goal for goal in offered if goal.kind is not Kind.PLAIN]

    def _is_open(self, goal: ModelGoal) -> bool:
        fingerprint = self._fingerprint(goal)
        if fingerprint in self._failed_earlier:
            self._skipped.add(fingerprint)
        is_there = bool(entries_at(view_of(self._course.latest), goal.items))
        return is_there and fingerprint not in self._closed and fingerprint not in self._failed_earlier

    def _conclude(self, goal: ModelGoal, ending: Ending, why: str) -> bool:
        """Whether to go on."""
        if ending is Ending.MET:
            self._met.update(goal.items)
            self._failures_in_a_row = 0
            return True
        fingerprint = self._fingerprint(goal)
        self._closed.add(fingerprint)
        self._setbacks.append(f"{goal.words[:300]} ({' '.join(why.split())[:300]})")
        if goal.kind is not Kind.STATED:
            self._course.listener(GoalFailed(fingerprint, goal.words))
        if ending is Ending.DECLINED:
            names = ", ".join(f"`{key}`" for _, key in goal.items[:3])
            self._remarks.append(f"the model leaves {names} alone: {why}")
        else:
            self._failures_in_a_row += 1
        return self._failures_in_a_row < self._settings.loop.failed_goals

    def _fingerprint(self, goal: ModelGoal) -> str:
        """Other checks, or a callee that has become safe, give a goal a new chance."""
        view = view_of(self._course.latest)
        entries = entries_at(view, goal.items)
        parts = [
            self._model.name,
            self._briefing.needed,
            self._settings.model_dump_json(exclude=NOT_ABOUT_CHECKS),
            view.digest_of_tests,
            *sorted(f"{view.name(entry.path)} {' '.join(entry.words.all)}" for entry in entries),
            *sorted(" ".join(entry.header) for entry in used_by(view, entries)),
        ]
        return content_hash("\0".join(parts).encode(errors="replace"))
