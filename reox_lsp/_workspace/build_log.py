"""Reads the errors in a build command's log, which rustc wrote for people."""

import re
from collections.abc import Callable
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.messages import Message
from reox_lsp._workspace.run_check import plain

_ERROR = re.compile(r"^error(?:\[(\w+)\])?: (.*)\n\s*--> (.+):(\d+):\d+\n(?:.+\n)*", re.MULTILINE)


def errors_in(log: str, snapshot: Snapshot, locate: Callable[[str], Path]) -> tuple[Message, ...]:
    """Each spans its line. They only say which rewrites or probes to suspect."""
    found = []
    for error in _ERROR.finditer(plain(log)):
        path, line = locate(error[3]), int(error[4])
        text = snapshot.texts.get(path)
        if text is not None and 0 < line <= text.count(b"\n"):
            lines = Lines(text)
            span = Span(lines.start(line), lines.start(line + 1) - 1)
            found.append(Message(True, error[1] or "", error[2], error[0], path, span, line))
    return tuple(found)
