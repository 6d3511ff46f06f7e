"""Differences between two texts, as edits or as a unified diff."""

import os
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from reox_lsp._domain.edits import Edit
from reox_lsp._domain.lines import split_lines
from reox_lsp._domain.snapshot import FileChange

# difflib is quadratic, so a larger stretch with nothing to anchor on counts as wholly changed.
_MOST_PAIRS = 4_000_000
_CONTEXT_LINES = 3
_WORD = re.compile(rb"[\w\x80-\xff]+|\S")


class Gap(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Gap]:
    """Where two sequences differ, in order. Items that occur once in each anchor the match."""
    found: list[Gap] = []
    pending = [Gap(0, len(old), 0, len(new))]
    while pending:
        a, a_end, b, b_end = pending.pop()
        while a < a_end and b < b_end and old[a] == new[b]:
            a, b = a + 1, b + 1
        while a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            a_end, b_end = a_end - 1, b_end - 1
        if a == a_end and b == b_end:
            continue
        anchors = [(a + i, b + j) for i, j in _anchors(old[a:a_end], new[b:b_end])]
        if anchors:
            starts, ends = [(a, b), *((i + 1, j + 1) for i, j in anchors)], [*anchors, (a_end, b_end)]
            pending += [Gap(i, i_end, j, j_end) for (i, j), (i_end, j_end) in zip(starts, ends, strict=True)]
        elif (a_end - a) * (b_end - b) > _MOST_PAIRS:
            found.append(Gap(a, a_end, b, b_end))
        else:
            matcher = SequenceMatcher(None, old[a:a_end], new[b:b_end], autojunk=False)
            found += [
                Gap(a + i, a + i_end, b + j, b + j_end)
                for tag, i, i_end, j, j_end in matcher.get_opcodes()
                if tag != "equal"
            ]
    return sorted(found)


def line_edits(old: bytes, new: bytes) -> list[Edit]:
    """Edits of whole lines that turn `old` into `new`."""
    old_lines, new_lines = split_lines(old), split_lines(new)
    starts = [0, *accumulate(map(len, old_lines))]
    return [
        Edit(starts[gap.old_start], starts[gap.old_end], b"".join(new_lines[gap.new_start : gap.new_end]))
        for gap in gaps(old_lines, new_lines)
    ]


def word_edits(old: bytes, new: bytes) -> list[Edit]:
    """Edits that turn `old` into `new` and leave every common word alone. None splits a character."""
    return [edit for lines in line_edits(old, new) for edit in narrowed(old, lines)]


def narrowed(text: bytes, edit: Edit) -> Iterator[Edit]:
    """`edit` as several that leave its unchanged words alone."""
    old, new = edit.span.of(text), edit.text
    old_words, new_words = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    last = Gap(len(old_words), len(old_words), len(new_words), len(new_words))
    kept: list[tuple[int, int, int, int]] = []
    i = j = 0
    for gap in [*gaps([word[0] for word in old_words], [word[0] for word in new_words]), last]:
        pairs = zip(old_words[i : gap.old_start], new_words[j : gap.new_start], strict=True)
        kept += [(*before.span(), *after.span()) for before, after in pairs]
        i, j = gap.old_end, gap.new_end
    old_at = new_at = 0
    for old_start, old_end, new_start, new_end in [*kept, (len(old), len(old), len(new), len(new))]:
        if old[old_at:old_start] != new[new_at:new_start]:
            yield Edit(edit.start + old_at, edit.start + old_start, new[new_at:new_start])
        old_at, new_at = old_end, new_end


def unified_diff(name: str, old: bytes | None, new: bytes | None) -> str:
    """In git's form. None stands for a file that does not exist."""
    old_lines, new_lines = split_lines(old or b""), split_lines(new or b"")
    return render_diff(
        "/dev/null" if old is None else f"a/{name}",
        "/dev/null" if new is None else f"b/{name}",
        old_lines,
        new_lines,
        gaps(old_lines, new_lines),
    )


def diff_of(changes: Sequence[FileChange], root: Path) -> str:
    return "".join(
        unified_diff(os.path.relpath(change.path, root), change.old, change.new) for change in changes
    )


def render_diff(
    old_name: str, new_name: str, old: Sequence[bytes], new: Sequence[bytes], shown: Sequence[Gap]
) -> str:
    if not shown:
        return ""
    out = [f"--- {_quoted(old_name)}\n", f"+++ {_quoted(new_name)}\n"]
    for group in _hunks(shown):
        before = min(_CONTEXT_LINES, group[0].old_start)
        after = min(_CONTEXT_LINES, len(old) - group[-1].old_end)
        old_range = _range(group[0].old_start - before, group[-1].old_end + after)
        new_range = _range(group[0].new_start - before, group[-1].new_end + after)
        out.append(f"@@ -{old_range} +{new_range} @@\n")
        position = group[0].old_start - before
        for gap in group:
            out += _marked(" ", old[position : gap.old_start])
            out += _marked("-", old[gap.old_start : gap.old_end])
            out += _marked("+", new[gap.new_start : gap.new_end])
            position = gap.old_end
        out += _marked(" ", old[position : position + after])
    return "".join(out)


def _quoted(name: str) -> str:
    """As git has it. A tab ends a name that has spaces, for `patch`."""
    escaped = re.sub(r'[\0-\x1f\x7f"\\]', lambda found: f"\\{ord(found[0]):03o}", name)
    return name + "\t" * (" " in name) if escaped == name else f'"{escaped}"'


def _hunks(line_gaps: Sequence[Gap]) -> list[list[Gap]]:
    """Gaps grouped where their context lines meet."""
    groups: list[list[Gap]] = []
    for gap in line_gaps:
        if groups and gap.old_start - groups[-1][-1].old_end <= 2 * _CONTEXT_LINES:
            groups[-1].append(gap)
        else:
            groups.append([gap])
    return groups


def _range(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(mark: str, lines: Sequence[bytes]) -> list[str]:
    return [
        mark
        + line.decode(errors="replace")
        + ("" if line.endswith(b"\n") else "\n\\ No newline at end of file\n")
        for line in lines
    ]


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The longest run, in order on both sides, of the items that each side has once."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: j for j, item in enumerate(new) if new_counts[item] == 1 and old_counts[item] == 1}
    pairs = [(i, places[item]) for i, item in enumerate(old) if item in places]
    tails: list[int] = []
    previous: list[int] = []
    for index, (_, j) in enumerate(pairs):
        length = bisect_left(tails, j, key=lambda tail: pairs[tail][1])
        previous.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [index]
    run = []
    index = tails[-1] if tails else -1
    while index >= 0:
        run.append(pairs[index])
        index = previous[index]
    return run[::-1]
