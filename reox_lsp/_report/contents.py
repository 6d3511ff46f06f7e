"""What the page says of a run, gathered from its records."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from reox_lsp._domain.diffs import unified_diff
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Status, Verdict
from reox_lsp._engine.past_runs import PastRun, Record
from reox_lsp._report.diff_lines import Line, lines_of

_LONGEST_LOG = 20_000
_ROOM_FOR_LOGS = 2_000_000
_ORDER = {Verdict.REJECTED: 0, Verdict.UNVERIFIED: 1}


@dataclass(frozen=True)
class Entry:
    attempt: Record
    file: str
    is_overtaken: bool
    diff: list[Line]


@dataclass(frozen=True)
class ChangedFile:
    name: str
    diff: list[Line]

    def count(self, kind: str) -> int:
        return sum(line.kind == kind for line in self.diff)


@dataclass(frozen=True)
class Log:
    """`attempt` is one of the batch that shares it."""

    gate: str
    attempt: int
    text: str


@dataclass(frozen=True)
class Contents:
    run: PastRun
    root: Path
    started: datetime
    seconds: float
    entries: list[Entry]
    # None when the stored texts are damaged.
    files: list[ChangedFile] | None
    # By their names in the run's folder.
    logs: dict[str, Log]
    notices: list[str]
    error: Record | None


def contents_of(run: PastRun) -> Contents:
    root = Path(os.path.commonpath(run.header["roots"] or ["/"]))
    standing = {attempt["number"] for attempt in run.standing_attempts}
    entries = [
        Entry(
            each, os.path.relpath(each["path"], root), each["number"] not in standing, lines_of(each["diff"])
        )
        for each in run.of_kind("attempt")
    ]
    # What was turned down is rare, and is what a reader has to act on.
    entries.sort(key=lambda each: (_ORDER.get(each.attempt["verdict"], 2), each.file, each.attempt["line"]))
    times = [record["time"] for record in run.records if record["kind"] not in ("written", "undone")]
    started, ended = map(datetime.fromisoformat, (times[0], times[-1]))
    error = next((end for end in run.of_kind("end") if end["outcome"] == "error"), None)
    said = (record.get("text") or record["message"] for record in run.of_kind("notice", "model-stopped"))
    notices = [text for text in dict.fromkeys(said) if not error or text != error["message"]]
    seconds = (ended - started).total_seconds()
    return Contents(
        run, root, started, seconds, entries, _files(run, root), _logs(run, entries), notices, error
    )


def _files(run: PastRun, root: Path) -> list[ChangedFile] | None:
    try:
        changes = run.changes()
    except ReoxError:
        return None
    return [
        ChangedFile(os.path.relpath(change.path, root), lines_of(unified_diff("", change.old, change.new)))
        for change in changes
    ]


def _logs(run: PastRun, entries: Sequence[Entry]) -> dict[str, Log]:
    """Of the gates that objected, for as many as there is room."""
    logs: dict[str, Log] = {}
    room = _ROOM_FOR_LOGS
    for entry in sorted(entries, key=lambda entry: entry.is_overtaken):
        for gate in (gate for gate in entry.attempt["gates"] if gate["status"] != Status.PASSED):
            name = gate["log"]
            if room > 0 and name and name not in logs and (run.folder / name).is_file():
                text = _cut((run.folder / name).read_text(encoding="utf-8", errors="replace"))
                logs[name] = Log(gate["gate"], entry.attempt["number"], text)
                room -= len(text)
    return logs


def _cut(log: str) -> str:
    half, excess = _LONGEST_LOG // 2, len(log) - _LONGEST_LOG
    return log if excess <= 0 else f"{log[:half]}\n[{excess:,} characters cut]\n{log[-half:]}"
