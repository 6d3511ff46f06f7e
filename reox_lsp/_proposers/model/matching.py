"""Finds the text that a model quotes, though it may have changed the layout."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from reox_lsp._domain.edits import Span
from reox_lsp._domain.lines import Lines

_TOKEN = re.compile(rb"[\w\x80-\xff]+|\S")
_WORD_BYTE = rb"[\w\x80-\xff]"
_MOST_QUOTED_LINES = 12


def places_of(wanted: bytes, text: bytes, within: Span, *, exact_first: bool) -> list[Span]:
    """With `exact_first`, copies that differ in layout count only when there is no exact one."""
    if exact_first and (exact := _exact(wanted, text, within)):
        return exact
    tokens = list(_TOKEN.finditer(text, within.start, within.end))
    sought = list(_TOKEN.finditer(wanted))
    return (
        list(_runs(sought, tokens, may_overlap=exact_first))
        or list(_runs(_without_last_commas(sought), _without_last_commas(tokens), may_overlap=exact_first))
        or _exact(wanted, text, within)
    )


def nearest(wanted: bytes, text: bytes, within: Span) -> str:
    """The lines that are most like `wanted`. Empty when none is much like it."""
    sought = [b" ".join(line.split()) for line in wanted.split(b"\n") if line.strip()]
    lines = Lines(text).whole(within).of(text).split(b"\n")
    words = set(_TOKEN.findall(wanted))
    overlaps = [len(words.intersection(_TOKEN.findall(line))) for line in lines]
    size = min(len(sought), _MOST_QUOTED_LINES)
    starts = sorted(range(len(lines)), key=lambda start: -sum(overlaps[start : start + size]))[:30]

    def likeness(start: int) -> float:
        found = _TOKEN.findall(b" ".join(lines[start : start + size]))[:400]
        return SequenceMatcher(None, _TOKEN.findall(b" ".join(sought[:size]))[:400], found, False).ratio()

    best = max(starts, key=likeness)
    return b"\n".join(lines[best : best + size]).decode()[:1500] if likeness(best) > 0.5 else ""


def _exact(wanted: bytes, text: bytes, within: Span) -> list[Span]:
    """Never a part of a word: `i += 1` is not in `hi += 1`."""
    before, after = (bool(re.match(_WORD_BYTE, edge)) for edge in (wanted[:1], wanted[-1:]))
    pattern = b"(?<!%b)" % _WORD_BYTE * before + b"(?=%b" % re.escape(wanted)
    pattern += b"(?!%b)" % _WORD_BYTE * after + b")"
    found = re.compile(pattern).finditer(text, within.start, within.end)
    return [Span(match.start(), match.start() + len(wanted)) for match in found]


def _runs(
    sought: Sequence[re.Match[bytes]], tokens: Sequence[re.Match[bytes]], *, may_overlap: bool
) -> Iterator[Span]:
    needle, haystack = (b"\n%b\n" % b"\n".join(token[0] for token in each) for each in (sought, tokens))
    index = counted = position = 0
    while sought and (position := haystack.find(needle, position)) >= 0:
        index += haystack.count(b"\n", counted, position)
        yield Span(tokens[index].start(), tokens[index + len(sought) - 1].end())
        counted, position = position, position + (1 if may_overlap else len(needle) - 1)


def _without_last_commas(tokens: Sequence[re.Match[bytes]]) -> list[re.Match[bytes]]:
    """rustfmt adds one when it wraps a list, and drops it when the list fits a line."""
    following = [*(token[0] for token in tokens[1:]), b""]
    pairs = zip(tokens, following, strict=False)
    return [token for token, after in pairs if token[0] != b"," or after not in (b")", b"]", b"}")]
