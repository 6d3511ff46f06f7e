"""Keeps track of the work that a person asked for, and shows how it goes."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any, TypeVar

from reox_lsp._domain.errors import ReoxError
from reox_lsp._lsp.ahead import Ahead
from reox_lsp._lsp.asking import ask_for_goal
from reox_lsp._lsp.contracts import Engine, Order, State
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.progress import Report, shown_progress

_Answer = TypeVar("_Answer")


class Jobs:
    """The tasks are owned here, because cancelling a request does not stop a pygls command."""

    def __init__(self, editor: Editor, engine: Engine, ahead: Ahead) -> None:
        self._editor = editor
        self._engine = engine
        self._ahead = ahead
        self._numbers = itertools.count()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._reports: dict[int, Report] = {}

    def idiomize(self, order: Order, *, asks_goal: bool = False) -> None:
        buffers = self._editor.documents.buffers()
        renames = tuple(self._editor.renames)

        async def carry_out(job: int, state: State) -> None:
            # The order's region is in the texts as they were when it was given.
            await self._engine.carry_out(job, order, replace(state, buffers=buffers, renames=renames))

        async def work() -> None:
            nonlocal order
            if asks_goal:
                if (goal := await ask_for_goal(self._editor)) is None:
                    return
                order = replace(order, goal=goal)
            await self._with_progress("Idiomize", carry_out, order)

        self.start(work())

    async def examine(self, work: Callable[[State], Awaitable[_Answer]]) -> _Answer:
        """For a request that waits for its answer."""
        task = self._own(self._with_progress("reox doctor", lambda _, state: work(state), None))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
        if task.cancelled():
            raise ReoxError("cancelled.")
        return task.result()

    def start(self, work: Coroutine[None, None, None]) -> None:
        self._own(self._reporting(work))

    def report(self, job: int, doing: str, share: int | None) -> None:
        if job in self._reports:
            self._reports[job](doing, share)
            self._editor.notify("reox/status", {"jobs": len(self._reports), "doing": doing})

    async def cancel_all(self) -> int:
        """Returns once their processes have ended."""
        tasks = list(self._tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        return len(tasks)

    def _own(self, work: Coroutine[None, None, _Answer]) -> asyncio.Task[_Answer]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _with_progress(
        self, title: str, work: Callable[[int, State], Awaitable[_Answer]], order: Order | None
    ) -> _Answer:
        job = next(self._numbers)
        async with shown_progress(self._editor.server, title) as self._reports[job]:
            try:
                self.report(job, "starting", None)
                async with self._ahead.paused(order):
                    return await work(job, await self._editor.state())
            finally:
                del self._reports[job]
                self._editor.notify("reox/status", {"jobs": len(self._reports), "doing": ""})

    async def _reporting(self, work: Awaitable[None]) -> None:
        try:
            await work
        except asyncio.CancelledError:
            self._editor.say("cancelled.")
        except ReoxError as error:
            self._editor.say(error.message, "error")
        except Exception as error:
            logging.getLogger(__name__).exception("a job failed")
            self._editor.say(f"it failed, with no verdict: {error!r}. The server's log says more.", "error")
