"""Findings as hints, and attempts that were turned down as warnings on their code."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from lsprotocol.types import Diagnostic, DiagnosticSeverity, MessageType, PublishDiagnosticsParams

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.edits import OffsetMap, Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Finding, Region
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Attempt
from reox_lsp._engine.result import Result
from reox_lsp._engine.survey import Survey
from reox_lsp._lsp.documents import Document
from reox_lsp._lsp.editor import Editor
from reox_lsp._workspace.discovery import Workspace, workspace_of

SOURCE = "reox"
# Long enough to let a burst of keystrokes pass.
_SETTLE_SECONDS = 0.1
Marks = list[tuple[Attempt, Span]]


class Diagnostics:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._surveys: dict[tuple[Workspace, str | None], Survey] = {}
        self._scans: dict[Path, tuple[bytes, asyncio.Task[Sequence[Finding]]]] = {}
        self._publishers: dict[Path, asyncio.Task[None]] = {}
        # The refused attempts of each file, and the text that their spans are in.
        self._marks: dict[Path, tuple[bytes, Marks]] = {}

    def refresh(self, path: Path, *, at_once: bool = False) -> None:
        if path in self._publishers:
            self._publishers[path].cancel()
        self._publishers[path] = asyncio.create_task(self._publish(path, 0 if at_once else _SETTLE_SECONDS))

    def rescan_all(self) -> None:
        """What one file declares bears on the findings of the others."""
        self._scans.clear()
        for path in self._editor.documents.sources():
            self.refresh(path)

    def close(self, document: Document) -> None:
        self._scans.pop(document.path, None)
        self._marks.pop(document.path, None)
        if document.path in self._publishers:
            self._publishers.pop(document.path).cancel()
        self._editor.server.text_document_publish_diagnostics(PublishDiagnosticsParams(document.uri, []))

    async def findings(self, document: Document) -> Sequence[Finding]:
        known = self._scans.get(document.path)
        if known is None or known[0] != document.text:
            known = self._scans[document.path] = document.text, asyncio.create_task(self._scan(document))
        return await asyncio.shield(known[1])

    def add(self, attempt: Attempt, text: bytes) -> None:
        """`text` is what the attempt's run began with."""
        now, marks = self._marks.get(attempt.path, (text, []))
        self._marks[attempt.path] = now, marks + _moved(text, [(attempt, attempt.span)], now)
        self.refresh(attempt.path, at_once=True)

    def forget(self, attempts: Sequence[Attempt], keeping: Sequence[Attempt]) -> None:
        gone = {id(attempt) for attempt in attempts} - {id(attempt) for attempt in keeping}
        for path in {attempt.path for attempt in attempts} & self._marks.keys():
            text, marks = self._marks[path]
            self._marks[path] = text, [mark for mark in marks if id(mark[0]) not in gone]
            self.refresh(path)

    def mark(self, result: Result, regions: Sequence[Region]) -> None:
        """Shows what a run turned down, in place of what earlier runs said of the same `regions`."""
        refused: dict[Path, Marks] = defaultdict(list)
        for attempt, span in result.refused:
            refused[attempt.path].append((attempt, span))
        for path in {*refused, *(region.path for region in regions if region.path in self._marks)}:
            own = [region for region in regions if region.path == path]
            before, after = (side.texts.get(path, b"") for side in (result.taken, result.after))
            earlier = _moved(*self._marks.get(path, (before, [])), before)
            kept = [
                (attempt, span)
                for attempt, span in earlier
                if not any(region.covers(attempt.rule, span) for region in own)
                and not any(attempt is again for again, _ in refused[path])
            ]
            self._marks[path] = after, _moved(before, kept, after) + refused[path]
            self.refresh(path, at_once=True)

    async def _publish(self, path: Path, delay: float) -> None:
        await asyncio.sleep(delay)
        document = self._editor.documents.get(path)
        findings = await self.findings(document) if document.version is not None else ()
        marks: Marks = []
        if path in self._marks:
            marks = _moved(*self._marks[path], document.text)
            self._marks[path] = document.text, marks
        positions = document.positions
        diagnostics = [
            Diagnostic(
                positions.range(each.span), _hint(each), DiagnosticSeverity.Hint, each.rule, source=SOURCE
            )
            for each in findings
        ]
        diagnostics += [
            Diagnostic(
                positions.range(span), _explained(attempt), _severity(attempt), attempt.rule, source=SOURCE
            )
            for attempt, span in marks
        ]
        published = PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        self._editor.server.text_document_publish_diagnostics(published)

    async def _scan(self, document: Document) -> Sequence[Finding]:
        try:
            workspace = workspace_of(document.path)
            key = workspace, self._edition(workspace)
            survey = self._surveys.setdefault(key, Survey(*key))
            buffers = {**self._editor.documents.buffers(), document.path: document.text}
            return (await survey.findings_on_disk([document.path], buffers))[document.path]
        except Exception as error:
            logging.getLogger(__name__).exception("scanning %s failed", document.path)
            self._editor.say_once(f"cannot scan {document.path.name}: {error}", MessageType.Error)
            return ()

    def _edition(self, workspace: Workspace) -> str | None:
        try:
            return self._editor.subject(workspace).settings.edition
        except ReoxError as error:
            self._editor.say_once(error.message, MessageType.Error)
            return None


def refusal(attempt: Attempt) -> str:
    if attempt.verdict is Verdict.REJECTED:
        return f"Rewrite rejected by the {attempt.gate} gate: {attempt.reason}"
    return f"Rewrite unverified: {attempt.reason}"


def _explained(attempt: Attempt) -> str:
    """A failed boot comes with the end of its transcript."""
    has_transcript = attempt.gate == "boot" and bool(attempt.detail)
    return refusal(attempt) + f"\n\n{attempt.detail}" * has_transcript


def _hint(finding: Finding) -> str:
    return finding.message + (f" (no rewrite: {finding.declined})" if finding.declined else "")


def _severity(attempt: Attempt) -> DiagnosticSeverity:
    return (
        DiagnosticSeverity.Warning if attempt.verdict is Verdict.REJECTED else DiagnosticSeverity.Information
    )


def _moved(old: bytes, marks: Marks, new: bytes) -> Marks:
    """A mark follows its code, and goes when that code changes."""
    if not marks or old == new:
        return marks
    offsets = OffsetMap(word_edits(old, new))
    return [(attempt, moved) for attempt, span in marks if (moved := offsets.follow(span))]
