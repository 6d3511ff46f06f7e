"""What reox knows of the code under the pointer: an attempt that failed there, or an idiom."""

from lsprotocol import types

from reox_lsp._domain.edits import Span
from reox_lsp._domain.verdicts import Status
from reox_lsp._domain.wording import fenced
from reox_lsp._lsp.contracts import Mark
from reox_lsp._lsp.diagnostics import SIGNS
from reox_lsp._lsp.documents import Document
from reox_lsp._lsp.findings import Knowledge
from reox_lsp._lsp.markdown import plain, unmarked
from reox_lsp._lsp.marks import Placed

_MOST_DIFF_LINES = 40


def hover_at(
    document: Document, offset: int, known: Knowledge, marks: Placed, *, is_markdown: bool
) -> types.Hover | None:
    place = Span(offset, offset)
    failed = [(mark, span) for mark, span in marks if span.touches(place)]
    hints = known.hints_at(place) if known.scan.shows_hints else []
    if failed:
        text, span = "\n\n---\n\n".join(_account_of(mark) for mark, _ in failed), failed[0][1]
    elif hints:
        hint = min(hints, key=lambda each: each.end - each.start)
        explanation = known.scan.explanations[hint.rule] or plain(hint.message)
        why_not = f"\n\nThere is no rewrite here: {plain(hint.declined)}." * bool(hint.declined)
        text, span = f"**reox: {plain(hint.rule)}**\n\n{explanation}{why_not}", hint.span
    else:
        return None
    kind = types.MarkupKind.Markdown if is_markdown else types.MarkupKind.PlainText
    content = types.MarkupContent(kind, text if is_markdown else unmarked(text))
    return types.Hover(content, document.positions.range(span))


def _account_of(mark: Mark) -> str:
    lines = _changed_lines(mark.diff)
    cut = f"\n… and {len(lines) - _MOST_DIFF_LINES} more lines" * (len(lines) > _MOST_DIFF_LINES)
    gates = " · ".join(
        f"{SIGNS[status]} {gate}"
        if status is Status.PASSED
        else f"**{SIGNS[status]} {gate}**: {plain(reason)}"
        for gate, status, reason in mark.gates
    )
    diff = fenced("\n".join(lines[:_MOST_DIFF_LINES]) + cut, "diff")
    return f"**reox: {mark.verdict} rewrite** ({plain(mark.rule)})\n\n{diff}\n\n{gates}"


def _changed_lines(diff: str) -> list[str]:
    """A hover has little room, and the code around the change is in sight."""
    lines = diff.splitlines()
    if sum(line.startswith("+++ ") for line in lines) > 1:
        return lines
    changed = [number for number, line in enumerate(lines) if number > 2 and line.startswith(("+", "-"))]
    return lines[changed[0] : changed[-1] + 1] if changed else lines
