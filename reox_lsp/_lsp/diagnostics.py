"""Findings as hints, and attempts that were turned down as warnings on their code."""

import asyncio
from pathlib import Path

from lsprotocol import types

from reox_lsp._domain.verdicts import Status, Verdict
from reox_lsp._lsp.contracts import Mark
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.findings import Findings
from reox_lsp._lsp.grouping import grouped
from reox_lsp._lsp.marks import Marks

SOURCE = "reox"
SIGNS = {Status.PASSED: "✓", Status.FAILED: "✗", Status.UNKNOWN: "?"}
# Long enough to let a burst of keystrokes pass.
_SETTLE_SECONDS = 0.1
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


class Diagnostics:
    def __init__(self, editor: Editor, findings: Findings, marks: Marks) -> None:
        self._editor = editor
        self._findings = findings
        self._marks = marks
        self._pending: dict[Path, asyncio.Task[None]] = {}
        # A file can be known by several URIs, and diagnostics are cleared under the one they came by.
        self._shown: dict[Path, str] = {}
        findings.on_scan = self._publish

    def refresh(self, path: Path, *, at_once: bool = False) -> None:
        if path in self._pending:
            self._pending[path].cancel()
        self._pending[path] = asyncio.create_task(self._refresh(path, 0 if at_once else _SETTLE_SECONDS))

    def refresh_all(self) -> None:
        for path in self._editor.documents.sources():
            self._findings.outdate(path)
        for path in {*self._editor.documents.sources(), *self._marks.paths(), *self._shown}:
            self.refresh(path)

    async def _refresh(self, path: Path, delay: float) -> None:
        await asyncio.sleep(delay)
        document = self._editor.documents.get(path)
        if document.version is None or self._findings.current(document):
            self._publish(path)
        else:
            await self._findings.bring_up_to_date(document)
        del self._pending[path]

    def _publish(self, path: Path) -> None:
        document = self._editor.documents.get(path)
        scan = self._findings.current(document) if document.version is not None else None
        if scan is None and document.version is not None:
            return  # It changed during the scan, and another is on its way.
        positions = document.positions
        diagnostics = [
            types.Diagnostic(
                positions.range(hint.span), message, types.DiagnosticSeverity.Hint, hint.rule, source=SOURCE
            )
            for hint, message in (grouped(scan) if scan and scan.shows_hints else ())
        ]
        diagnostics += [diagnostic_of(mark, positions.range(span)) for mark, span in self._marks.of(path)]
        publish, earlier = self._editor.server.text_document_publish_diagnostics, self._shown.pop(path, None)
        uri = earlier if earlier and document.version is None else document.uri
        if earlier and earlier != uri:
            publish(types.PublishDiagnosticsParams(earlier, []))
        if diagnostics:
            self._shown[path] = uri
        publish(types.PublishDiagnosticsParams(uri, diagnostics, document.version))


def diagnostic_of(mark: Mark, place: types.Range) -> types.Diagnostic:
    """A failed boot comes with the end of its transcript."""
    is_rejected = mark.verdict is Verdict.REJECTED
    gates = ", ".join(f"{gate} {SIGNS[status]}" for gate, status, _ in mark.gates)
    related = {mark.diff_file: f"the {mark.verdict} diff", mark.gates_file: f"gates: {gates}"}
    return types.Diagnostic(
        place,
        mark.headline + f"\n\n{mark.detail}" * (mark.gate == "boot" and bool(mark.detail)),
        types.DiagnosticSeverity.Warning if is_rejected else types.DiagnosticSeverity.Information,
        mark.rule,
        source=SOURCE,
        related_information=[
            types.DiagnosticRelatedInformation(types.Location(file.as_uri(), _TOP), text)
            for file, text in related.items()
        ],
        data={"mark": mark.id},
    )
