"""Between the protocol's positions and byte offsets. pygls ends lines where editors do not."""

from bisect import bisect_right
from itertools import accumulate

from lsprotocol.types import Position, Range

from reox_lsp._domain.edits import Span
from reox_lsp._domain.lines import BOM

# A codec, and the bytes in each of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """For text read from disk, `hides_bom` leaves out the mark that an editor does not show."""

    def __init__(self, text: bytes, encoding: str, *, hides_bom: bool = False) -> None:
        self._text = text
        self._codec, self._width = _UNITS[encoding]
        self._starts = [0, *accumulate(map(len, text.splitlines(keepends=True)))]
        if text and not text.endswith((b"\n", b"\r")):
            self._starts.pop()
        self._starts[0] = len(BOM) * (hides_bom and text.startswith(BOM))

    def position(self, offset: int) -> Position:
        line = max(0, bisect_right(self._starts, offset) - 1)
        before = self._line(line)[: max(0, offset - self._starts[line])]
        return Position(line, len(before.decode(errors="replace").encode(self._codec)) // self._width)

    def offset(self, position: Position) -> int:
        """A position past the end of its line, or of the text, is that end."""
        if position.line >= len(self._starts):
            return len(self._text)
        start = self._starts[position.line]
        line = self._line(position.line).decode(errors="replace")
        before = line.encode(self._codec)[: position.character * self._width].decode(
            self._codec, errors="ignore"
        )
        return start + len(before.encode())

    def range(self, span: Span) -> Range:
        return Range(self.position(span.start), self.position(span.end))

    def span(self, place: Range) -> Span:
        return Span(*sorted((self.offset(place.start), self.offset(place.end))))

    def _line(self, number: int) -> bytes:
        """Without its end."""
        end = self._starts[number + 1] if number + 1 < len(self._starts) else len(self._text)
        return self._text[self._starts[number] : end].rstrip(b"\r\n")
