"""Lines of a text. Only a line feed ends one, as in rustc and git."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from reox_lsp._domain.edits import Span

BOM = b"\xef\xbb\xbf"


class Lines:
    """Converts between offsets and lines, which count from 1."""

    def __init__(self, text: bytes) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._text.split(b"\n")[:-1])]

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def column(self, offset: int) -> int:
        """Counts characters, from 1."""
        before = self._text[self._starts[self.number(offset) - 1] : offset]
        return len(before.removeprefix(BOM).decode(errors="replace")) + 1

    def start(self, number: int) -> int:
        return self._starts[number - 1] if number <= len(self._starts) else len(self._text)

    def whole(self, span: Span) -> Span:
        """`span`, widened to whole lines."""
        last = self.number(max(span.start, span.end - 1))
        return Span(self.start(self.number(span.start)), self.start(last + 1))


def split_lines(text: bytes) -> list[bytes]:
    """Each line with its end."""
    return re.findall(rb"[^\n]*\n|[^\n]+", text)


def line_end_at(text: bytes, offset: int) -> bytes:
    """The line end in use at `offset`; a file may mix them."""
    end = text.find(b"\n", offset)
    if end < 0:
        end = text.rfind(b"\n")
    return b"\r\n" if end > 0 and text[end - 1 : end] == b"\r" else b"\n"


def with_line_end(text: bytes, line_end: bytes) -> bytes:
    return re.sub(rb"\r?\n", line_end, text)
