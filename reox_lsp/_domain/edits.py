"""Spans and replacements in one text. Every position is a byte offset in UTF-8."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True, order=True, slots=True)
class Span:
    start: int
    end: int

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    def of(self, text: bytes) -> bytes:
        return text[self.start : self.end]


@dataclass(frozen=True, order=True, slots=True)
class Edit:
    start: int
    end: int
    text: bytes

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def hull(spans: Iterable[Span]) -> Span:
    listed = list(spans)
    return Span(min(span.start for span in listed), max(span.end for span in listed))


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Insertions at one place keep the order in which they were given."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def apply_edits(text: bytes, edits: Iterable[Edit]) -> bytes:
    """Raises ValueError for edits that overlap or leave the text."""
    pieces: list[bytes] = []
    position = 0
    for edit in in_order(edits):
        if not position <= edit.start <= edit.end <= len(text):
            raise ValueError(f"bytes {edit.start} to {edit.end} overlap another edit or leave the text")
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return b"".join([*pieces, text[position:]])


def edited_part(text: bytes, span: Span, edits: Iterable[Edit]) -> bytes:
    """What `span` of `text` becomes. The edits have to lie within it."""
    shifted = [Edit(edit.start - span.start, edit.end - span.start, edit.text) for edit in edits]
    return apply_edits(span.of(text), shifted)


class OffsetMap:
    """Where the parts of a text are once `edits` have been applied to it."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits = in_order(edits)
        self._starts = [edit.start for edit in self._edits]
        self._ends = [edit.end for edit in self._edits]
        growths = (len(edit.text) - (edit.end - edit.start) for edit in self._edits)
        self._growth_before = [0, *accumulate(growths)]

    def cover(self, span: Span) -> Span:
        """The new place of `span`, widened to all that replaced any of it or was inserted at its ends."""
        first = bisect_left(self._ends, span.start)
        while first < len(self._edits) and self._starts[first] < self._ends[first] == span.start:
            first += 1
        last = bisect_right(self._starts, span.end)
        while last > first and span.end == self._starts[last - 1] < self._ends[last - 1]:
            last -= 1
        start, end = span.start, span.end
        if first < last:
            start, end = min(start, self._starts[first]), max(end, self._ends[last - 1])
        return Span(start + self._growth_before[first], end + self._growth_before[max(first, last)])

    def follow(self, span: Span) -> Span | None:
        """The new place of `span`, or None when its text was changed."""
        index = bisect_right(self._ends, span.start)
        if index < len(self._edits) and self._starts[index] < span.end:
            return None
        return Span(span.start + self._growth_before[index], span.end + self._growth_before[index])

    def placed(self) -> list[Span]:
        """The new place of each edit's text, in order."""
        return [
            Span(edit.start + growth, edit.start + growth + len(edit.text))
            for edit, growth in zip(self._edits, self._growth_before, strict=False)
        ]


def inverse(text: bytes, edits: Iterable[Edit]) -> list[Edit]:
    """The edits that lead back to `text`."""
    ordered = in_order(edits)
    places = OffsetMap(ordered).placed()
    return [Edit(new.start, new.end, old.span.of(text)) for old, new in zip(ordered, places, strict=True)]
