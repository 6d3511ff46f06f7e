"""Formats changed lines as the project does, and leaves every other line as it is.

rustfmt's word counts only where the author follows it, which shows in what it would do to the old text.
"""

import asyncio
import re
from collections.abc import Sequence
from pathlib import Path

from reox_lsp._domain.diffs import line_edits, narrowed
from reox_lsp._domain.edits import Edit, OffsetMap, Span, apply_edits, edited_part, inverse
from reox_lsp._domain.lines import BOM, Lines, line_end_at, with_line_end
from reox_lsp._syntax.source import parse
from reox_lsp._workspace import rustfmt
from reox_lsp._workspace.project import Project

_USUAL_WIDTH = 100
# What rustfmt adds and removes as it wraps lines.
_LAYOUT = re.compile(rb"[\s,;{}()|]")
_INDENT = re.compile(rb"[ \t]*")


class Formatter:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._unformatted: dict[Path, tuple[bytes, list[Span] | None]] = {}
        # The parts of a set that is being split differ from it in few files.
        self._known: dict[Path, tuple[bytes, dict[tuple[Edit, ...], list[Edit]]]] = {}

    async def edits(self, path: Path, old: bytes, rewriting: Sequence[Edit], edition: int) -> list[Edit]:
        """Edits to make after `rewriting` has been applied to `old`."""
        if self._known.get(path, (None,))[0] != old:
            self._known[path] = old, {}
        known, key = self._known[path][1], tuple(rewriting)
        if key not in known:
            known[key] = await self._edits(path, old, rewriting, edition)
        return known[key]

    async def _edits(self, path: Path, old: bytes, rewriting: Sequence[Edit], edition: int) -> list[Edit]:
        new = apply_edits(old, rewriting)
        unformatted, wanted = await asyncio.gather(
            self._unformatted_in(path, old, edition), self._wanted(path, new, edition)
        )
        if unformatted is None or not wanted:
            return []
        chosen = choose(old, rewriting, unformatted, wanted)
        if len(list(parse(apply_edits(new, chosen)).errors())) > len(list(parse(new).errors())):
            return []
        return [part for edit in chosen for part in narrowed(new, edit)]

    async def _unformatted_in(self, path: Path, text: bytes, edition: int) -> list[Span] | None:
        if self._unformatted.get(path, (None,))[0] != text:
            wanted = await self._wanted(path, text, edition)
            self._unformatted[path] = text, None if wanted is None else [edit.span for edit in wanted]
        return self._unformatted[path][1]

    async def _wanted(self, path: Path, text: bytes, edition: int) -> list[Edit] | None:
        """What rustfmt would change, in whole lines of `text`."""
        formatted = await rustfmt.formatted(self._project, path, text, edition)
        if formatted is None:
            return None
        if not text.endswith(b"\n"):
            formatted = formatted.removesuffix(b"\n")
        plain = with_line_end(text, b"\n")
        plain_lines, lines = Lines(plain), Lines(text)

        def offset(in_plain: int) -> int:
            return len(text) if in_plain == len(plain) else lines.start(plain_lines.number(in_plain))

        return [
            Edit(
                offset(edit.start),
                offset(edit.end),
                with_line_end(edit.text, line_end_at(text, offset(edit.start))),
            )
            for edit in line_edits(plain, BOM * text.startswith(BOM) + formatted)
        ]


def choose(
    old: bytes, rewriting: Sequence[Edit], unformatted: Sequence[Span], wanted: Sequence[Edit]
) -> list[Edit]:
    """Those of rustfmt's `wanted` edits to take. `unformatted` is what it would change in `old`."""
    new = apply_edits(old, rewriting)
    lines, back = Lines(new), OffsetMap(inverse(old, rewriting))
    changed = _joined([lines.whole(span) for span in OffsetMap(rewriting).placed()])
    chosen = []
    for group in _balanced(new, wanted):
        span = Span(group[0].start, group[-1].end)
        before = back.cover(span)
        # Where rustfmt had no objection before, all that it wants now is the rewrite's doing.
        is_by_hand = any(before.overlaps(other) or before.contains(other) for other in unformatted)
        is_changed = any(whole.contains(span) for whole in changed)
        if not is_by_hand or (is_changed and _is_overlong(new, group, before.of(old))):
            chosen += group
    return chosen


def _balanced(text: bytes, wanted: Sequence[Edit]) -> list[list[Edit]]:
    """Runs of edits that change layout only. A line diff can split one reflowed statement in several."""
    groups: list[list[Edit]] = []
    index = 0
    while index < len(wanted):
        for end in range(index + 1, min(index + 12, len(wanted)) + 1):
            group = list(wanted[index:end])
            span = Span(group[0].start, group[-1].end)
            before, after = span.of(text), edited_part(text, span, group)
            if _LAYOUT.sub(b"", before) == _LAYOUT.sub(b"", after) and _depth(before) == _depth(after):
                groups.append(group)
                index = end - 1
                break
        index += 1
    return groups


def _depth(text: bytes) -> tuple[int, int]:
    return text.count(b"{") - text.count(b"}"), text.count(b"(") - text.count(b")")


def _is_overlong(text: bytes, group: Sequence[Edit], old: bytes) -> bool:
    def width(part: bytes) -> int:
        return max(len(line) for line in part.decode(errors="replace").split("\n"))

    first = group[0]
    same_indent = _INDENT.findall(first.span.of(text))[0] == _INDENT.findall(first.text)[0]
    return same_indent and width(text[first.start : group[-1].end]) > max(_USUAL_WIDTH, width(old))


def _joined(spans: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined
