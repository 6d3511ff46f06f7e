"""While the person is idle, verifies the rules' rewrites near the cursor, so that a click is instant."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._lsp.contracts import Engine, Order
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.findings import Findings

_IDLE_SECONDS = 1.5
_NEAR_LINES = 25
_MOST_FINDINGS = 3


class Ahead:
    def __init__(self, editor: Editor, findings: Findings, engine: Engine) -> None:
        self._editor = editor
        self._findings = findings
        self._engine = engine
        # Where the person has had code run since the server started.
        self._asked_files: set[Path] = set()
        self._asked_folders: set[Path] = set()
        self._cursor: tuple[Path, int] | None = None
        self._notes: dict[Region, str] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._verifying: tuple[Region, asyncio.Task[None]] | None = None
        self._jobs = 0
        editor.documents.listeners.append(self._on_change)

    def note(self, region: Region) -> str:
        return self._notes.get(region, "")

    def move_cursor(self, path: Path, offset: int) -> None:
        self._cursor = path, offset
        self._start_later()

    @asynccontextmanager
    async def paused(self, order: Order | None) -> AsyncIterator[None]:
        """For real work. If that is the very rewrite being verified, it is waited for instead."""
        self._jobs += 1
        try:
            if order is not None:
                self._note_request(order)
            if self._verifying is not None:
                region, task = self._verifying
                if order is None or order.region != region or order.retry:
                    task.cancel()
                try:
                    await asyncio.wait([task])
                finally:
                    task.cancel()
            yield
        finally:
            self._jobs -= 1
            self._start_later()

    async def stop(self) -> None:
        self._cursor = None
        if self._verifying is not None:
            self._verifying[1].cancel()
            await asyncio.wait([self._verifying[1]])

    def _note_request(self, order: Order) -> None:
        if order.region is None:
            self._asked_folders.update(self._editor.folders())
        else:
            self._asked_files.add(order.region.path)

    def _on_change(self) -> None:
        self._notes.clear()
        if self._verifying is not None:
            self._verifying[1].cancel()
        self._start_later()

    def _start_later(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._start)

    def _start(self) -> None:
        if self._cursor is None or self._jobs or self._verifying or not self._editor.is_trusted:
            return
        document = self._editor.documents.get(self._cursor[0])
        if document.version is None:
            return
        if self._findings.current(document) is None:
            self._start_later()
        elif region := next((each for each in self._wanted(*self._cursor) if each not in self._notes), None):
            task = asyncio.create_task(self._verify(region))
            self._verifying = region, task
            task.add_done_callback(self._go_on)

    def _wanted(self, path: Path, offset: int) -> list[Region]:
        document = self._editor.documents.get(path)
        scan = self._findings.current(document)
        if scan is None or scan.workspace is None:
            return []
        has_asked = scan.workspace in map(self._findings.workspace_of, self._asked_files)
        has_asked |= any(map(scan.workspace.is_relative_to, self._asked_folders))
        if not (scan.verify_ahead == "always" or (scan.verify_ahead == "after-first" and has_asked)):
            return []
        hints = [hint for hint in scan.hints if hint.has_rewrite]
        hints.sort(key=lambda hint: max(hint.start - offset, offset - hint.end, 0))
        return [
            Region(path, hint.span, hint.rule)
            for hint in hints[:_MOST_FINDINGS]
            if document.text.count(b"\n", min(offset, hint.start), max(offset, hint.start)) <= _NEAR_LINES
        ]

    async def _verify(self, region: Region) -> None:
        state, note = await self._editor.state(), ""
        with suppress(ReoxError):  # Nobody asked, so nobody is told. A click would say what is wrong.
            note = await self._engine.verify_ahead(region, state)
        if state.generation == self._editor.documents.generation:
            self._notes[region] = note

    def _go_on(self, task: asyncio.Task[None]) -> None:
        self._verifying = None
        if task.cancelled():
            self._start_later()
        else:
            self._start()
