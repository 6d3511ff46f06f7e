"""Follows a boot check's steps. It is told what was printed and what time it is, and does no I/O."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from reox_lsp._workspace.boot.signals import separated, signals_in
from reox_lsp._workspace.run_check import LINE_BREAK, is_line, plain
from reox_lsp._workspace.settings import BootSettings

# A serial port holds few bytes, and a kernel that polls it drops the rest.
_KEY_SECONDS = 0.01
# How long a line with no end has to stay as it is before it counts. A prompt ends in a sign.
_PROMPT_SECONDS = 0.1
_UNFINISHED_SECONDS = 2.0
_PROMPT_END = re.compile(r"[>$#:?\]]\s*$")
# Silence for this share of a step's time is a hang.
_HANG_SHARE = 0.5
# A longer line is cut into several, since an unfinished one is read again as it grows.
_LONGEST_LINE = 4096


@dataclass
class _Stream:
    unfinished: str = ""
    # How much of `unfinished` came too early for the present step.
    spent: int = 0
    grew_at: float = 0
    signals: bytearray = field(default_factory=bytearray)


class Script:
    """`failure` completes a sentence that starts with the machine."""

    def __init__(self, settings: BootSettings, now: float) -> None:
        self.failure = ""
        # The number of steps that are done.
        self.done = 0
        self._settings = settings
        self._streams: dict[str, _Stream] = defaultdict(_Stream)
        self._lines: list[str] = []
        self._size = 0
        self._keys = b""
        self._has_typed = False
        self._heard_at = self._typed_at = now
        self._begin(now)

    @property
    def is_complete(self) -> bool:
        return self.done == len(self._settings.steps)

    @property
    def is_typing(self) -> bool:
        """Whether it is in the middle of a line."""
        return not self.is_complete and 0 < len(self._keys) < len(self._settings.steps[self.done].keys)

    @property
    def transcript(self) -> str:
        lines = [*self._lines, *(_text(stream.unfinished) for stream in self._streams.values())]
        return "".join(f"{line}\n" for line in lines if line)

    @property
    def signals(self) -> set[int]:
        """Those that came before the last expected line. Nothing checks what ran after it."""
        return {each for stream in self._streams.values() for each in signals_in(bytes(stream.signals))}

    @property
    def awaited(self) -> str:
        step = self._settings.steps[self.done]
        return f"printed {step.expect!r}" if step.expect else f"read {step.send!r}"

    def hear(self, name: str, output: bytes, now: float) -> None:
        """`name` tells the streams apart."""
        stream = self._streams[name]
        for piece in output.splitlines(keepends=True):
            text, signals = separated(piece)
            stream.signals += signals * (not self.is_complete)
            if text:
                stream.grew_at = self._heard_at = now
                *lines, stream.unfinished = LINE_BREAK.split(stream.unfinished + text.decode("latin-1"))
                if len(stream.unfinished) > _LONGEST_LINE:
                    lines, stream.unfinished = [*lines, stream.unfinished], ""
                for line in lines:
                    spent, stream.spent = stream.spent, 0
                    self._take(_text(line), _text(line[spent:]), now)
        self._size += len(output)
        if self._size > self._settings.output_kb << 10:
            self._fail(f"flooded its console with more than {self._settings.output_kb} KB (`boot.output-kb`)")

    def advance(self, now: float, *, at_end: bool = False) -> None:
        """Looks at lines that have no end yet, and at the clock."""
        for stream in self._streams.values():
            if at_end or now - stream.grew_at > _PROMPT_SECONDS:
                self._look_for_failure(_text(stream.unfinished))
                line = _text(stream.unfinished[stream.spent :])
                is_settled = at_end or _PROMPT_END.search(line) or now - stream.grew_at > _UNFINISHED_SECONDS
                if is_settled and self._is_expected(line):
                    stream.spent = len(stream.unfinished)
                    self._next(now)
        if not self.is_complete and not at_end and now - self._begun_at > self._seconds:
            is_silent = now - self._heard_at > self._seconds * _HANG_SHARE
            state = "hung: it went silent, and had" if is_silent else "kept printing, but had"
            self._fail(f"{state} not {self.awaited} after {self._seconds:.3g} s")

    def next_key(self, now: float) -> bytes:
        """Empty when nothing is to be typed just now."""
        if self.failure or self.is_complete or now - self._typed_at < _KEY_SECONDS:
            return b""
        step = self._settings.steps[self.done]
        if not self._keys and step.resend is not None and now - self._typed_at > step.resend:
            self._keys = step.keys
        key, self._keys = self._keys[:1], self._keys[1:]
        if key:
            self._typed_at = now
            self._has_typed |= not self._keys
            if self._has_typed and step.expect is None:
                self._next(now)
        return key

    def _begin(self, now: float) -> None:
        step = self._settings.steps[self.done]
        self._begun_at, self._seconds = now, step.timeout or self._settings.timeout
        self._keys = step.keys
        # An answer cannot come before its question.
        self._has_typed = not self._keys
        for stream in self._streams.values() if self._keys else ():
            stream.spent = len(stream.unfinished)

    def _next(self, now: float) -> None:
        self.done += 1
        if not self.is_complete:
            self._begin(now)

    def _take(self, line: str, fresh: str, now: float) -> None:
        if line:
            self._lines.append(line)
            self._look_for_failure(line)
            if self._is_expected(fresh):
                self._next(now)

    def _is_expected(self, line: str) -> bool:
        if self.failure or self.is_complete or not self._has_typed or not line:
            return False
        expected = self._settings.steps[self.done].expect
        return expected is not None and is_line(expected, line)

    def _look_for_failure(self, line: str) -> None:
        if any(is_line(f"*{pattern}*", line) for pattern in self._settings.fail):
            self._fail(f"printed {line.strip()[:160]!r}")

    def _fail(self, failure: str) -> None:
        self.failure = self.failure or failure


def _text(line: str) -> str:
    """Lines are kept in Latin-1, byte for byte, since a character may come in two parts."""
    return plain(line.encode("latin-1").decode(errors="replace")).rstrip()
