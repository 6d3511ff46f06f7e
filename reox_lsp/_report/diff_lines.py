"""Reads a unified diff into numbered lines, with the words that changed marked."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from reox_lsp._domain.diffs import gaps

_HUNK = re.compile(r"@@ -(\d+),(\d+) \+(\d+),(\d+) @@")
_WORD = re.compile(r"\w+|\S")
# In a block that was written anew, the few words in common are noise.
_MOST_WORDS = 400
_LEAST_IN_COMMON = 0.3

Kind = Literal["file", "gap", "same", "old", "new"]
_KINDS: dict[str, Kind] = {" ": "same", "-": "old", "+": "new"}


class Line(NamedTuple):
    """Of the `parts` of its text, every second one changed. A new line has no `number`."""

    kind: Kind
    number: int | None
    parts: Sequence[str]


def lines_of(diff: str) -> list[Line]:
    """A file is named only in a diff of several."""
    lines: list[Line] = []
    for is_change, group in groupby(_parsed(diff), lambda line: line.kind in ("old", "new")):
        block = list(group)
        lines += _with_words_marked(block) if is_change else block
    is_of_one_file = sum(line.kind == "file" for line in lines) == 1
    return [line for line in lines if not (is_of_one_file and line.kind == "file")]


def _parsed(diff: str) -> Iterator[Line]:
    # Only a hunk's counts tell the removed line `-- x` from the header `--- x`.
    number = old_left = new_left = 0
    name: str | None = None
    for text in diff.split("\n"):
        if (old_left or new_left) and (kind := _KINDS.get(text[:1])):
            yield Line(kind, None if kind == "new" else number, [text[1:].removesuffix("\r")])
            number += kind != "new"
            old_left -= kind != "new"
            new_left -= kind != "old"
        elif text.startswith(("--- a/", "+++ b/")):
            name = text[6:].removesuffix("\t")
        elif hunk := _HUNK.match(text):
            yield Line("gap", None, []) if name is None else Line("file", None, [name])
            number, old_left, new_left, name = int(hunk[1]), int(hunk[2]), int(hunk[4]), None


def _with_words_marked(block: list[Line]) -> list[Line]:
    old, new = ([line for line in block if line.kind == kind] for kind in ("old", "new"))
    old_words, new_words = (
        [word for line in side for word in _WORD.findall(line.parts[0])] for side in (old, new)
    )
    fewest, most = sorted((len(old_words), len(new_words)))
    if not fewest or most > _MOST_WORDS:
        return block
    found = gaps(old_words, new_words)
    gone = {index for gap in found for index in range(gap.old_start, gap.old_end)}
    come = {index for gap in found for index in range(gap.new_start, gap.new_end)}
    if len(old_words) - len(gone) < fewest * _LEAST_IN_COMMON:
        return block
    return [*_split(old, gone), *_split(new, come)]


def _split(lines: Sequence[Line], changed: set[int]) -> Iterator[Line]:
    """`changed` counts the words of all the lines together."""
    first = 0
    for line in lines:
        text, cuts = line.parts[0], [0]
        words = list(enumerate(_WORD.finditer(text), first))
        first += len(words)
        for is_changed, group in groupby(words, lambda pair: pair[0] in changed):
            run = [word for _, word in group]
            cuts += [run[0].start(), run[-1].end()] * is_changed
        yield line._replace(parts=[text[a:b] for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True)])
