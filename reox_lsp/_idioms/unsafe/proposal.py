"""What one of these rules says of a few items."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._idioms.unsafe.program import Code, Point
from reox_lsp._syntax import layout
from reox_lsp._syntax.nodes import span_of

Place = tuple[Path, Span]


@dataclass(eq=False)
class Proposal:
    """It has a finding at each of `places`. With no edits, `declined` says why."""

    message: str
    places: list[Place]
    declined: str = ""
    # Another proposal has to be made first.
    waits: bool = False
    # It settles for less than another might achieve, so it is made once the others are done.
    is_last: bool = False
    edits: dict[Path, list[Edit]] = field(default_factory=lambda: defaultdict(list))
    # These only tidy up. Where no check runs their lines, the rest is tried without them.
    tidying: dict[Path, list[Edit]] = field(default_factory=lambda: defaultdict(list))
    # What stops needing `unsafe` though its text stays.
    settled: set[Point] = field(default_factory=set)
    # The old names of the functions that it renames.
    renamed: set[str] = field(default_factory=set)
    # The other items that it is about.
    others: list[Place] = field(default_factory=list)
    # Code that it does not edit, and yet needs to itself.
    claims: list[Place] = field(default_factory=list)

    def replace(self, code: Code, place: Node | Span, text: str) -> None:
        self.edits[code.path].append(layout.replace(code.source, place, text))

    def insert(self, code: Code, offset: int, text: str) -> None:
        self.replace(code, Span(offset, offset), text)

    def rewrite(self, code: Code, whole: Node | Span, parts: Sequence[Node | str]) -> None:
        """The nodes among `parts` stay where they are, so other edits can be made inside them."""
        span = whole if isinstance(whole, Span) else span_of(whole)
        start, text = span.start, ""
        for each in (*parts, Span(span.end, span.end)):
            if isinstance(each, str):
                text += each
                continue
            kept = each if isinstance(each, Span) else span_of(each)
            if Span(start, kept.start).of(code.source.text) != text.encode():
                self.replace(code, Span(start, kept.start), text)
            start, text = kept.end, ""

    def remove_word(self, code: Code, first: Node, last: Node | None = None) -> None:
        """With the space after it."""
        end = (last or first).end_byte
        rest = code.source.text[end : end + 200]
        self.edits[code.path].append(Edit(first.start_byte, end + len(rest) - len(rest.lstrip()), b""))
