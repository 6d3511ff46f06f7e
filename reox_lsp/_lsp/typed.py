"""What was typed into a large text, found in far less time than a diff of all its lines takes."""

from collections.abc import Iterator

from reox_lsp._domain.diffs import line_edits
from reox_lsp._domain.edits import Edit

_SMALL_BYTES = 4096
_ANCHOR_BYTES = 512


def lines_typed(old: bytes, new: bytes, offset: int = 0) -> Iterator[Edit]:
    """Edits of whole lines. The texts are halved at lines that each has once, and equal halves dropped."""
    if old == new:
        return
    if len(old) > _SMALL_BYTES:
        for share in (2, 3, 5):
            start = old.find(b"\n", len(old) // share)
            end = old.find(b"\n", start + _ANCHOR_BYTES)
            anchor = old[start : end + 1]
            if 0 <= start < end and old.count(anchor) == new.count(anchor) == 1:
                there = new.find(anchor)
                yield from lines_typed(old[: start + 1], new[: there + 1], offset)
                yield from lines_typed(old[end + 1 :], new[there + len(anchor) :], offset + end + 1)
                return
    yield from (Edit(edit.start + offset, edit.end + offset, edit.text) for edit in line_edits(old, new))
