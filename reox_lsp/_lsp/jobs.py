"""Runs requests in the background, while the person goes on typing."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lsprotocol.types import MessageType

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.edits import OffsetMap
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Attempt, Event, Notice, Progress
from reox_lsp._engine.idiomize import idiomize
from reox_lsp._engine.journal import Journal, journaled
from reox_lsp._engine.moving import Obstacle, move
from reox_lsp._engine.result import Result, Wish
from reox_lsp._engine.session import Subject
from reox_lsp._lsp import wording
from reox_lsp._lsp.actions import wish_of
from reox_lsp._lsp.asking import ask_for_goal, offer_mend
from reox_lsp._lsp.delivery import Delivery, deliver
from reox_lsp._lsp.diagnostics import Diagnostics
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.progress import shown_progress
from reox_lsp._workspace.discovery import Workspace

_MOST_MOVES = 20
# How long a verified rewrite waits for half-typed code to be finished.
_TYPING_SECONDS = 15

Plan = Callable[[], Mapping[Workspace, Sequence[Region]]]


class Jobs:
    """The tasks are owned here, because cancelling a request does not stop a pygls command."""

    def __init__(self, editor: Editor, diagnostics: Diagnostics) -> None:
        self._editor = editor
        self._diagnostics = diagnostics
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, plan: Plan, options: Mapping[str, Any]) -> None:
        """`plan` is asked at once, while its regions still fit the text."""
        try:
            work, wish = plan(), wish_of(options)
        except ReoxError as error:
            self._editor.say(error.message, MessageType.Error)
            return
        task = asyncio.create_task(self._run(work, wish, options, self._editor.documents.buffers()))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def cancel_all(self) -> int:
        """Returns once their processes have ended."""
        tasks = list(self._tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        return len(tasks)

    async def _run(
        self,
        work: Mapping[Workspace, Sequence[Region]],
        wish: Wish | None,
        options: Mapping[str, Any],
        buffers: Mapping[Path, bytes],
    ) -> None:
        try:
            wish = await ask_for_goal(self._editor) if options.get("askGoal") else wish
            if wish is None:
                return
            async with shown_progress(self._editor.server) as report:
                with journaled("idiomize", [workspace.root for workspace in work]) as journal:
                    for workspace, regions in work.items():
                        job = _Job(self._editor, self._diagnostics, workspace, journal, report)
                        await job.run(regions, buffers, wish, options.get("model"))
        except asyncio.CancelledError:
            self._editor.say("cancelled.")
        except ReoxError as error:
            if error.offer is None:
                self._editor.say(error.message, MessageType.Error)
            else:
                await offer_mend(self._editor, error.message, error.offer)
        except Exception as error:
            logging.getLogger(__name__).exception("a job failed")
            self._editor.say(
                f"the job failed, with no verdict: {error!r}. The server's log says more.", MessageType.Error
            )


class _Job:
    def __init__(
        self,
        editor: Editor,
        diagnostics: Diagnostics,
        workspace: Workspace,
        journal: Journal,
        report: Callable[[Progress], None],
    ) -> None:
        self._editor = editor
        self._diagnostics = diagnostics
        self._workspace = workspace
        self._journal = journal
        self._report = report
        self._texts: Mapping[Path, bytes] = {}
        # A model's attempts are shown as they are turned down, since its goal may take minutes.
        self._shown_early: list[Attempt] = []

    async def run(
        self, regions: Sequence[Region], texts: Mapping[Path, bytes], wish: Wish, promised: object
    ) -> None:
        """`texts` are the buffers that `regions` were chosen in. `promised` is the model in the title."""
        for _ in ("first try", "once more"):
            subject = _as_promised(self._editor.subject(self._workspace), promised)
            regions, texts = (
                [_followed(region, texts, subject.buffers) for region in regions],
                subject.buffers,
            )
            self._texts = texts
            result = await idiomize(subject, regions, self._hear, wish)
            self._journal.record_result(result)
            self._diagnostics.forget(self._shown_early, keeping=[attempt for attempt, _ in result.refused])
            if result.fault:
                self._editor.say(result.fault, MessageType.Error)
            if not result.changes:
                self._diagnostics.mark(result, regions)
                self._editor.say(
                    wording.nothing_applied(result),
                    MessageType.Warning if result.refused else MessageType.Info,
                )
                return
            outcome = await self._deliver(result)
            if outcome is not Obstacle.REGION_CHANGED:
                self._diagnostics.mark(result, regions)
                self._conclude(result, outcome)
                return
        self._editor.say(
            "the code kept changing, so the rewrite was dropped. Try again.", MessageType.Warning
        )

    async def _deliver(self, result: Result) -> Delivery | Obstacle:
        for _ in range(_MOST_MOVES):
            subject = self._editor.subject(self._workspace)
            moved = await move(result, subject, self._hear)
            if moved is Obstacle.REGION_CHANGED:
                return moved
            if self._editor.documents.buffers() != subject.buffers:
                continue
            if isinstance(moved, Obstacle):
                self._report(Progress("waiting for the file to build again"))
                if not await self._editor.documents.next_change(_TYPING_SECONDS):
                    return moved
            elif (delivery := await deliver(self._editor, moved)) is not Delivery.STALE:
                return delivery
        return Obstacle.REGION_CHANGED

    def _conclude(self, result: Result, outcome: Delivery | Obstacle) -> None:
        if outcome is Delivery.APPLIED:
            self._editor.say(wording.applied(result))
        elif outcome is Delivery.PARTIAL:
            self._editor.say(
                "the editor applied only a part of the verified edit. Undo it.", MessageType.Error
            )
        elif outcome is Delivery.DECLINED:
            self._editor.say(
                "the editor did not apply the verified edit, so nothing changed.", MessageType.Warning
            )
        else:
            text = "the file no longer builds, so the verified rewrite was dropped. Try again once it does."
            self._editor.say(text, MessageType.Warning)

    def _hear(self, event: Event) -> None:
        self._journal.hear(event)
        if isinstance(event, Progress):
            self._report(event)
        elif isinstance(event, Attempt):
            is_refusal = event.proposer is Proposer.MODEL and event.verdict is not Verdict.VERIFIED
            if is_refusal and event.path in self._texts:
                self._shown_early.append(event)
                self._diagnostics.add(event, self._texts[event.path])
        elif isinstance(event, Notice):
            say = self._editor.say if event.is_passing else self._editor.say_once
            say(event.text, MessageType.Warning)


def _as_promised(subject: Subject, promised: object) -> Subject:
    """Code goes to no model but the one that the clicked action named, if the settings changed since."""
    if promised is False:
        return replace(subject, settings=subject.settings.model_copy(update={"model": None}))
    if isinstance(promised, str) and promised != subject.settings.model:
        raise ReoxError(f"{promised} is no longer the model in your settings. Choose the action again.")
    if not isinstance(promised, str) and not subject.settings.is_model_trusted:
        raise ReoxError(
            f"only the editor's settings name {subject.settings.model}, and a workspace can change those, so "
            "nothing was sent. Choose an action that names the model, or set `model` in your own reox.toml."
        )
    return subject


def _followed(region: Region, old: Mapping[Path, bytes], new: Mapping[Path, bytes]) -> Region:
    path = region.path
    if region.span is None or old.get(path) == new.get(path) or path not in old:
        return region
    typing = OffsetMap(word_edits(old[path], new[path] if path in new else path.read_bytes()))
    return replace(region, span=typing.follow(region.span) or typing.cover(region.span))
