"""The latest scan of each open file. A large file's answers do not wait for the next one."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reox_lsp._domain.diffs import narrowed
from reox_lsp._domain.edits import Edit, OffsetMap, Span, inverse
from reox_lsp._domain.errors import ReoxError
from reox_lsp._lsp.contracts import Function, Hint, Scan, changed_at
from reox_lsp._lsp.documents import Document
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.typed import lines_typed

# Up to this size a fresh scan takes no time that a person would notice.
_SMALL_BYTES = 40_000
# After more typing than this, too little of the last scan still holds.
_MOST_TYPED_BYTES = 4_000


@dataclass(frozen=True)
class Knowledge:
    """A scan of the text `old`, as it bears on `new`."""

    scan: Scan
    old: bytes
    new: bytes

    def hints_at(self, place: Span) -> list[Hint]:
        start, end = self._before(place)
        found = [hint for hint in self.scan.hints if hint.start <= end and start <= hint.end]
        spans = (self._now(hint.start, hint.end) for hint in found)
        return [
            hint._replace(start=span.start, end=span.end) for hint, span in zip(found, spans, strict=True)
        ]

    def function_around(self, place: Span) -> Function | None:
        start, end = self._before(place)
        for function in self.scan.functions:
            if function.start <= start and end <= function.end:
                span = self._now(function.start, function.end)
                return Function(span.start, span.end, function.name)
        return None

    @cached_property
    def is_close(self) -> bool:
        return sum(edit.end - edit.start + len(edit.text) for edit in self._lines_typed) <= _MOST_TYPED_BYTES

    @cached_property
    def _lines_typed(self) -> list[Edit]:
        return list(lines_typed(self.old, self.new))

    @cached_property
    def _maps(self) -> tuple[OffsetMap, OffsetMap]:
        typed = [edit for lines in self._lines_typed for edit in narrowed(self.old, lines)]
        return OffsetMap(typed), OffsetMap(inverse(self.old, typed))

    def _before(self, place: Span) -> tuple[int, int]:
        span = self._maps[1].cover(place)
        return span.start, span.end

    def _now(self, start: int, end: int) -> Span:
        return self._maps[0].follow(Span(start, end)) or self._maps[0].cover(Span(start, end))


class Findings:
    def __init__(self, editor: Editor) -> None:
        # Told of each file whose scan has come in.
        self.on_scan: Callable[[Path], None] = lambda _: None
        self._editor = editor
        self._known: dict[Path, Knowledge] = {}
        self._workspaces: dict[Path, Path | None] = {}
        self._is_stopped = False
        self._outdated: set[Path] = set()
        self._scanning: dict[Path, asyncio.Task[None]] = {}

    def outdate(self, path: Path) -> None:
        """What one file declares, and the settings, bear on the findings of a text that has not changed."""
        self._outdated.add(path)

    def forget(self, path: Path) -> None:
        self._known.pop(path, None)
        self._outdated.discard(path)

    def stop(self) -> None:
        self._is_stopped = True

    def workspace_of(self, path: Path) -> Path | None:
        """Of a file that is open, or has been."""
        return self._workspaces.get(path)

    def current(self, document: Document) -> Scan | None:
        known = self._known.get(document.path)
        is_current = known and known.old == document.text and document.path not in self._outdated
        return known.scan if known and is_current else None

    async def about(self, document: Document) -> Knowledge:
        path, known = document.path, self._known.get(document.path)
        if known and any(changed_at(file) != time for file, time in known.scan.settings_files.items()):
            self.outdate(path)
        elif known and len(document.text) > _SMALL_BYTES:
            known = known if known.new is document.text else Knowledge(known.scan, known.old, document.text)
            self._known[path] = known
            if known.is_close:
                return known
        await self.bring_up_to_date(document)
        known = self._known.get(path) or Knowledge(Scan(), document.text, document.text)
        return Knowledge(known.scan, known.old, document.text)

    async def bring_up_to_date(self, document: Document) -> None:
        """One scan of a file runs at a time. The one under way may be of an earlier text."""
        path = document.path
        for _ in range(1 + (path in self._scanning)):
            if path not in self._scanning:
                if self.current(document):
                    return
                self._scanning[path] = asyncio.create_task(self._scan(path))
            await asyncio.shield(self._scanning[path])

    async def _scan(self, path: Path) -> None:
        editor = self._editor
        try:
            state = await editor.state()
            self._outdated.discard(path)
            if path not in state.buffers or self._is_stopped:
                return
            try:
                scan = await editor.scanner.scan(path, state)
            except ReoxError as error:
                scan = Scan(complaint=f"cannot scan {path.name}: {error.message}")
            if scan.complaint and not self._is_stopped:
                editor.say(scan.complaint, "error", once=True)
            self._workspaces[path] = scan.workspace
            if path in editor.documents.sources():
                self._known[path] = Knowledge(scan, state.buffers[path], state.buffers[path])
                self.on_scan(path)
        finally:
            del self._scanning[path]
