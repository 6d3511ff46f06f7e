"""Answers what a job asks of the editor."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from lsprotocol.types import MessageType

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._lsp import asking
from reox_lsp._lsp.contracts import Delivery, Front, Mark, Preview, State, Tone
from reox_lsp._lsp.delivery import deliver
from reox_lsp._lsp.diagnostics import Diagnostics
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.jobs import Jobs
from reox_lsp._lsp.marks import Marks

# A batch gives its verdicts all at once, and a client reads the whole run at each notice.
_NOTICE_SECONDS = 0.05


class FrontService(Front):
    def __init__(self, editor: Editor, jobs: Jobs, marks: Marks, diagnostics: Diagnostics) -> None:
        self._editor = editor
        self._jobs = jobs
        self._marks = marks
        self._diagnostics = diagnostics
        self._changed_runs: set[str] = set()

    async def state(self) -> State:
        return await self._editor.state()

    async def next_change(self, generation: int, seconds: float) -> bool:
        return await self._editor.documents.next_change(generation, seconds)

    async def choose(self, preview: Preview) -> list[int] | None:
        return await asking.choose(self._editor, preview)

    async def deliver(
        self, changes: Sequence[FileChange], generation: int, preview: Preview | None
    ) -> Delivery:
        if generation != self._editor.documents.generation:
            return Delivery.STALE
        return await deliver(self._editor, changes, preview)

    async def agrees(self, message: str, button: str) -> bool:
        return await asking.pick(self._editor, message, [button], MessageType.Error) is not None

    def say(self, text: str, tone: Tone, once: bool) -> None:
        self._editor.say(text, tone, once)

    def report(self, job: int, doing: str, share: int | None) -> None:
        self._jobs.report(job, doing, share)

    def run_changed(self, run: str) -> None:
        def tell() -> None:
            self._changed_runs.remove(run)
            self._editor.notify("reox/runsChanged", {"run": run})

        if run not in self._changed_runs:
            self._changed_runs.add(run)
            asyncio.get_running_loop().call_later(_NOTICE_SECONDS, tell)

    def add_marks(self, path: Path, text: bytes, marks: Sequence[tuple[Mark, Span]]) -> None:
        self._marks.add(path, text, marks)
        self._diagnostics.refresh(path, at_once=True)

    def clear_marks(self, text: bytes, regions: Sequence[Region], ids: Sequence[str]) -> None:
        for path in self._marks.clear(text, regions, ids):
            self._diagnostics.refresh(path)
