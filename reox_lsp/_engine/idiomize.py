"""A run: the rules and clippy first, then the model for what they leave."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.batch import Batch, Pace
from reox_lsp._engine.checkpoints import Checkpoint, Checkpoints, Summary
from reox_lsp._engine.course import Course
from reox_lsp._engine.events import Event, Listener, Notice, Progress
from reox_lsp._engine.free_rounds import FreeRounds
from reox_lsp._engine.goals import clippy_goals, rule_goals
from reox_lsp._engine.leftovers import with_leftovers, within_bounds
from reox_lsp._engine.result import Result, Wish
from reox_lsp._engine.session import Session, open_project, start_session
from reox_lsp._engine.subject import Subject
from reox_lsp._engine.survey import Survey
from reox_lsp._idioms.choice import is_lint
from reox_lsp._workspace.baseline import keep_baseline
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.project import Project

_IDIOMIZE = Wish()


async def idiomize(
    subject: Subject,
    regions: Sequence[Region],
    listener: Listener,
    wish: Wish = _IDIOMIZE,
    batch: Batch | None = None,
) -> Result:
    """Only a `batch` is resumed, and remembered."""
    settings = subject.settings
    if settings.passed_over:
        names = ", ".join(f"`{name}`" for name in settings.passed_over)
        listener(Notice(f"a workspace's reox.toml cannot set {names}. Yours can: {user_settings_file()}"))
    if (wish.goal or wish.document) and settings.model is None:
        raise ReoxError("that goal takes a model. Name one with --model, or in your own reox settings.")
    return await Run(subject, await subject.snapshot(), regions, listener, wish, batch).carry_out()


class Run:
    def __init__(
        self,
        subject: Subject,
        snapshot: Snapshot,
        regions: Sequence[Region],
        listener: Listener,
        wish: Wish,
        batch: Batch | None,
    ) -> None:
        self._subject = subject
        self._snapshot = snapshot
        self._survey = Survey(subject.workspace, subject.settings)
        self._regions = within_bounds(regions, snapshot, self._survey, listener)
        self._paths = sorted({region.path for region in self._regions})
        self._listener = listener
        self._wish = wish
        self._is_batch, self._batch = batch is not None, batch or Batch()
        # A click on one finding asks for its rule's rewrite alone.
        self._has_model = subject.settings.model is not None and not all(region.rule for region in regions)
        self._checkpoints: Checkpoints | None = None
        self._notices: list[str] = []
        # Set only while their latest text has been through every gate in full.
        self._rounds: FreeRounds | None = None
        self._recalled_checkpoint = Checkpoint()
        self._is_finished = False

    @property
    def checkpoint(self) -> Checkpoint:
        return self._rounds.checkpoint() if self._rounds else self._recalled_checkpoint

    async def carry_out(self) -> Result:
        result = Result(self._snapshot, self._snapshot, self._snapshot)
        if not self._regions:
            return result
        async with AsyncExitStack() as leased:
            async with self._batch.in_time(self._listener):
                project = await leased.enter_async_context(
                    open_project(self._subject, self._snapshot, self._listener)
                )
                await self._prepare(project)
                if recalled := self._recalled():
                    return recalled
                if self._has_model or await self._has_goals(project):
                    await self._run_free_rounds(project)
                self._is_finished = True
            if self._rounds is not None:
                result = await self._with_model(self._rounds)
        regions = self._rounds.course.regions if self._rounds else self._regions
        result = replace(result, is_finished=result.is_finished and self._is_finished)
        result = await with_leftovers(result, self._survey, self._regions, regions)
        if result.is_finished and not self._has_model:
            await self._remember(result, regions)
        return result

    async def _prepare(self, project: Project) -> None:
        choice, batch = self._survey.choice, self._batch
        project.focus = self._paths
        if choice.lints:
            choice.learn_lints(known := await project.known_lints())
            project.warned = [name for name in project.settings.select if is_lint(name) and name in known]
        if not project.has_clippy:
            advice = "clippy is missing, so only rustc's advice is used (rustup component add clippy)"
            self._listener(Notice(advice))
        if self._is_batch and self._wish.goal is None:
            manner = batch.is_rule_by_rule, batch.is_confined
            self._checkpoints = Checkpoints(project, self._subject.cache, choice.own.values(), manner)

    def _stored(self, snapshot: Snapshot) -> Checkpoint | None:
        if self._checkpoints is None or not self._batch.uses_cache:
            return None
        stored = self._checkpoints.load(snapshot, self._regions)
        return replace(stored, unmet=(), summary=None) if stored and self._wish.retry else stored

    def _recalled(self) -> Result | None:
        stored = None if self._has_model else self._stored(self._snapshot)
        if stored is None or (summary := stored.summary) is None:
            return None
        self._recalled_checkpoint = stored
        if stored.attempts:
            why = "the workspace is as it was, so these are an earlier run's verdicts"
            self._listener(Notice(why, is_passing=True, flag_advice="--no-cache judges afresh"))
        events: list[Event] = [*map(Notice, summary.notices), *stored.attempts]
        for event in events:
            self._listener(event)
        first, *steps = stored.snapshots(self._snapshot)
        return Result(
            first,
            first,
            [first, *steps][-1],
            stored.verified,
            tuple((each.attempt, each.span) for each in stored.unmet),
            summary.plan,
            paths=tuple(self._paths),
            findings=summary.findings,
            skipped=summary.skipped,
            steps=tuple(steps),
        ).knowing(summary.gains)

    async def _remember(self, result: Result, regions_after: Sequence[Region]) -> None:
        if self._checkpoints is None:
            return
        gains = await asyncio.to_thread(lambda: result.gains)
        summary = Summary(result.plan, result.findings, result.skipped, gains, tuple(self._notices))
        checkpoint = replace(self.checkpoint, summary=summary)
        self._checkpoints.keep(result.before, self._regions, checkpoint)
        if result.changes:
            self._checkpoints.keep(result.after, regions_after, checkpoint.once_written(result.after))

    async def _has_goals(self, project: Project) -> bool:
        """With nothing to propose, nobody should wait for the tests."""
        survey, snapshot, regions = self._survey, self._snapshot, self._regions
        if await rule_goals(survey, snapshot, regions):
            return True
        if any((await survey.unsafe_work(snapshot, regions)).stages):
            return True
        self._listener(Progress("asking clippy"))
        lints = await project.lint(snapshot)
        return not lints.succeeded or bool(clippy_goals(survey, lints, snapshot, regions))

    async def _run_free_rounds(self, project: Project) -> None:
        subject, batch = self._subject, self._batch
        session = await start_session(
            subject, project, self._snapshot, self._hear, self._paths, afresh=not batch.uses_cache
        )
        session.why_barred = self._why_barred
        if self._wish.goal is not None:
            self._rounds = self._new_rounds(session)
            return
        stored = self._stored(session.base)
        if stored is not None and stored.steps:
            self._listener(Notice("going on from what an earlier run verified", is_passing=True))
        elif stored is None and batch.pool is not None:
            # Few runs need these modules, which are slow to import.
            from reox_lsp._engine.shares.sharing import head_start

            stored = await head_start(self._new_course(session), batch.pool, batch)
        if not await self._play(session, stored, narrows=self._is_batch and not batch.delivers_any_step):
            why = (
                "a package that seemed unaffected fails its tests, so the run starts over and tests them all"
            )
            self._listener(Notice(why, is_passing=True))
            await self._play(session, None, narrows=False)
        if self._rounds and self._rounds.course.verified and not session.baseline.notices:
            # These rewrites add no test, and passed the checks as the untouched code did. So the next run,
            # which is likely to start from them, has its baseline already.
            keep_baseline(session.baseline, project, self._rounds.course.latest, subject.cache)

    async def _play(self, session: Session, stored: Checkpoint | None, *, narrows: bool) -> bool:
        """Whether the last text passes all of the tests."""
        rounds, self._rounds = self._new_rounds(session), None

        def keep() -> None:
            if self._checkpoints is not None:
                self._checkpoints.keep(session.base, self._regions, rounds.checkpoint())

        if stored is not None:
            rounds.resume(stored)
            keep()
        if not narrows:
            if not await rounds.test_in_full():
                return False
            self._rounds = rounds
        async with session.narrowed() if narrows else AsyncExitStack():
            await rounds.run(keep)
        if await rounds.test_in_full():
            self._rounds = rounds
            keep()
        return self._rounds is not None

    async def _with_model(self, rounds: FreeRounds) -> Result:
        course, use, fault = rounds.course, None, ""
        if self._has_model and self._is_finished:
            # The prompts and the SDK are slow to import.
            from reox_lsp._engine.consulting import consult

            use, fault = await consult(self._subject, rounds, self._wish, self._batch)
        return Result(
            self._snapshot,
            course.session.base,
            course.latest,
            tuple(course.verified),
            (*rounds.refused, *course.kept_refusals()),
            course.session.baseline.plan,
            fault,
            use,
            steps=tuple(course.history.snapshots[1:]),
            is_finished=rounds.is_settled and not (use and self._batch.is_late),
        )

    def _why_barred(self, path: Path, text: bytes) -> str:
        is_foreign = self._batch.is_confined and path not in self._paths
        return self._survey.why_left_alone(path, text) or "outside this shard" * is_foreign

    def _new_course(self, session: Session) -> Course:
        return Course(session, self._survey, self._regions, self._hear)

    def _new_rounds(self, session: Session) -> FreeRounds:
        return FreeRounds(self._new_course(session), Pace(self._batch))

    def _hear(self, event: Event) -> None:
        if isinstance(event, Notice) and not event.is_passing and event.text not in self._notices:
            self._notices.append(event.text)
        self._listener(event)
