"""Runs a program until it has printed the expected lines, or until it ends."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from reox_lsp._workspace import process
from reox_lsp._workspace.process import Command, Ending, Finished

# How long a program has to stay quiet before a line with no end, such as a prompt, counts.
_PROMPT_SECONDS = 0.3
# How long it has to survive its last expected line, so that a crash just after is seen.
_GRACE_SECONDS = 0.3
# A full-screen program starts a new line by moving the cursor.
LINE_BREAK = re.compile(r"\x1b\[[0-9;]*[HfdABEF]|\r\n?|\n")
_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])|[\x00-\x08\x0e\x0f]"
)
_SOURCE_PLACE = re.compile(r"(\.rs):\d+(?::\d+)?")
_THREAD_NUMBER = re.compile(r"(thread '[^']*') \(\d+\)")


@dataclass(frozen=True)
class Ran:
    """`missing` is the first expected line that never came."""

    finished: Finished
    missing: str | None = None
    # For a program that had to be stopped: nothing that it did after this moment was checked.
    checked_until_ns: int | None = None

    @property
    def transcript(self) -> str:
        return plain(self.finished.output)

    @property
    def behaviour(self) -> str:
        """Both streams, without the line numbers that an edit moves or the ids that each run draws."""
        stderr = _THREAD_NUMBER.sub(r"\1", _SOURCE_PLACE.sub(r"\1", self.finished.stderr))
        return self.finished.stdout + (f"\n[standard error]\n{stderr}" if stderr else "")


async def run_program(command: Command, expect: Sequence[str], typed: str) -> Ran:
    if not expect:
        return Ran(await process.run(command, stdin=typed.encode()))
    async with process.start(command, stdin=typed.encode(), terminal=True) as running:
        watcher = _Watcher(running.stdout, expect)
        await running.wait(until=watcher.has_seen_all)
        seen_at, deadline = time.time_ns(), time.monotonic() + _GRACE_SECONDS
        await running.wait(until=lambda: time.monotonic() > deadline)
    finished = running.finished()
    if finished.ending is Ending.EXITED:
        watcher.has_seen_all(at_end=True)
    missing = watcher.pending[0] if watcher.pending else None
    return Ran(finished, missing, None if finished.ending is Ending.EXITED else seen_at)


def plain(output: str) -> str:
    """Without terminal escapes."""
    return _ESCAPE.sub("", LINE_BREAK.sub("\n", output))


def is_line(expected: str, line: str) -> bool:
    """Whole lines must match: `0.0% loss` is part of `100.0% loss`. A `*` stands for any text."""
    first, *rest = expected.strip().split("*")
    line = line.strip()
    if not rest:
        return line == first
    position = len(first)
    for part in rest[:-1]:
        position = line.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return line.startswith(first) and line[position:].endswith(rest[-1])


class _Watcher:
    def __init__(self, output: bytearray, expect: Sequence[str]) -> None:
        self.pending = list(expect)
        self._output = output
        self._read = self._size = 0
        self._grew_at = time.monotonic()

    def has_seen_all(self, *, at_end: bool = False) -> bool:
        if len(self._output) != self._size:
            self._size, self._grew_at = len(self._output), time.monotonic()
            *lines, unfinished = LINE_BREAK.split(self._output[self._read :].decode("latin-1"))
            self._read = self._size - len(unfinished)
            for line in lines:
                self._take(line.encode("latin-1"))
        is_quiet = at_end or time.monotonic() - self._grew_at > _PROMPT_SECONDS
        if is_quiet and self._take(bytes(self._output[self._read :])):
            self._read = self._size
        return not self.pending

    def _take(self, line: bytes) -> bool:
        is_next = bool(self.pending) and is_line(self.pending[0], plain(line.decode(errors="replace")))
        if is_next:
            del self.pending[0]
        return is_next
