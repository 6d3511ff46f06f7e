"""A snapshot with a set of rewrites applied: what a gate is given."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from reox_lsp._domain.diffs import Gap, gaps, render_diff
from reox_lsp._domain.edits import Edit, OffsetMap, Span, apply_edits, edited_part, hull, in_order
from reox_lsp._domain.lines import Lines, split_lines
from reox_lsp._domain.rewrite import FileEdits, Rewrite
from reox_lsp._domain.snapshot import Snapshot

_MOST_NEIGHBOURING_LINES = 12


class Trial:
    """`formatting` is applied after the rewrites, so `result` is byte for byte what would be delivered."""

    def __init__(
        self,
        base: Snapshot,
        rewrites: Sequence[Rewrite],
        formatting: Mapping[Path, Sequence[Edit]] | None = None,
    ) -> None:
        self.base = base
        self.rewrites = tuple(rewrites)
        self.formatting = formatting or {}
        edits: dict[Path, list[Edit]] = defaultdict(list)
        deleted = set()
        for file in (file for rewrite in rewrites for file in rewrite.files):
            edits[file.path] += file.edits
            if file.deletes:
                deleted.add(file.path)
        self.edits = {path: in_order(edits[path]) for path in sorted(edits)}
        self._maps = {
            path: (OffsetMap(self.edits[path]), OffsetMap(self.formatting.get(path, ())))
            for path in self.edits
        }
        self.result = base.with_texts(
            {path: None if path in deleted else self._applied(path) for path in edits}
        )

    @property
    def paths(self) -> list[Path]:
        return list(self.edits)

    def old_text(self, path: Path) -> bytes:
        return self.base.texts.get(path, b"")

    def new_text(self, path: Path) -> bytes:
        return self.result.texts.get(path, b"")

    def span_after(self, path: Path, span: Span) -> Span:
        """Where a span of the base is in the result, with all that replaced any of it."""
        for offsets in self._maps.get(path, ()):
            span = offsets.cover(span)
        return span

    def rewrites_at(self, path: Path, span: Span, *, new: bool) -> list[Rewrite]:
        """Those whose extent touches a span of the result (`new`) or of the base."""
        extents = self._extents[new].get(path, [])
        found = []
        for index in range(bisect_left(extents, span.start, key=lambda pair: pair[0].end), len(extents)):
            if extents[index][0].start > span.end:
                break
            found.append(extents[index][1])
        return found

    def diff_of(self, rewrite: Rewrite) -> str:
        """The lines that `rewrite` has a part in, as a diff of their own against the base."""
        parts = []
        for file in rewrite.files:
            _, old, _, _ = self._line_diffs[file.path]
            start, end, replacement = self._lines_changed_by(file)
            shown = [Gap(*(start + index for index in gap)) for gap in gaps(old[start:end], replacement)]
            name = self.base.name(file.path)
            old_name = f"a/{name}" if file.path in self.base.hashes else "/dev/null"
            new_name = f"b/{name}" if file.path in self.result.hashes else "/dev/null"
            parts.append(
                render_diff(old_name, new_name, old, [*old[:start], *replacement, *old[end:]], shown)
            )
        return "".join(parts)

    def _lines_changed_by(self, file: FileEdits) -> tuple[int, int, list[bytes]]:
        lines, _, new, line_gaps = self._line_diffs[file.path]
        whole = lines.whole(hull(edit.span for edit in file.edits))
        start, end = lines.number(whole.start) - 1, lines.number(max(whole.start, whole.end - 1))
        own = [gap for gap in line_gaps if gap.old_start <= end and start <= gap.old_end]
        if own and own[-1].old_end - own[0].old_start <= end - start + _MOST_NEIGHBOURING_LINES:
            return own[0].old_start, own[-1].old_end, new[own[0].new_start : own[-1].new_end]
        # Among many other rewrites, it is shown alone and unformatted.
        return start, end, split_lines(edited_part(self.old_text(file.path), whole, file.edits))

    def _applied(self, path: Path) -> bytes:
        return apply_edits(apply_edits(self.old_text(path), self.edits[path]), self.formatting.get(path, ()))

    @cached_property
    def _extents(self) -> dict[bool, dict[Path, list[tuple[Span, Rewrite]]]]:
        old: dict[Path, list[tuple[Span, Rewrite]]] = defaultdict(list)
        for rewrite in self.rewrites:
            for path, extent in rewrite.extents().items():
                old[path].append((extent, rewrite))
        for pairs in old.values():
            pairs.sort(key=lambda pair: pair[0])
        new = {path: [(self.span_after(path, span), rewrite) for span, rewrite in old[path]] for path in old}
        return {False: old, True: new}

    @cached_property
    def _line_diffs(self) -> dict[Path, tuple[Lines, list[bytes], list[bytes], list[Gap]]]:
        found = {}
        for path in self.edits:
            old, new = split_lines(self.old_text(path)), split_lines(self.new_text(path))
            found[path] = Lines(self.old_text(path)), old, new, gaps(old, new)
        return found
