"""The snapshots that a run went through, and how places move between them."""

from pathlib import Path

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.edits import OffsetMap, Span, inverse
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.rewrite import FileEdits
from reox_lsp._domain.snapshot import Snapshot


class History:
    def __init__(self, first: Snapshot) -> None:
        self.first = first
        self.snapshots = [first]
        # What led from each snapshot to the next.
        self.edits: list[tuple[FileEdits, ...]] = []
        self._digests = {first.digest}
        self._ways_back: list[dict[Path, OffsetMap]] = []
        self._ways_on: list[dict[Path, OffsetMap]] = []
        self._lines: dict[Path, Lines] = {}

    @property
    def latest(self) -> Snapshot:
        return self.snapshots[-1]

    @property
    def steps(self) -> int:
        return len(self._ways_on)

    def has_seen(self, snapshot: Snapshot) -> bool:
        return snapshot.digest in self._digests

    def advance(self, snapshot: Snapshot) -> dict[Path, OffsetMap]:
        """Returns how places move, for each file that changed."""
        olds = {path: self.latest.texts[path] for path in self.latest.paths_unlike(snapshot)}
        edits = {path: word_edits(old, snapshot.texts[path]) for path, old in olds.items()}
        self._ways_back.append({path: OffsetMap(inverse(olds[path], edits[path])) for path in edits})
        self._digests.add(snapshot.digest)
        self.snapshots.append(snapshot)
        self.edits.append(tuple(FileEdits(path, tuple(edits[path])) for path in edits))
        self._ways_on.append({path: OffsetMap(edits[path]) for path in edits})
        return self._ways_on[-1]

    def destination(self, path: Path, span: Span) -> Span:
        """Where a span of the first snapshot is in the latest, with all that replaced any of it."""
        for way_on in self._ways_on:
            span = way_on[path].cover(span) if path in way_on else span
        return span

    def origin(self, path: Path, span: Span) -> tuple[Span, int]:
        """Where a span of the latest snapshot was in the first, and on which line."""
        for way_back in reversed(self._ways_back):
            span = way_back[path].cover(span) if path in way_back else span
        if path not in self._lines:
            self._lines[path] = Lines(self.first.texts.get(path, b""))
        return span, self._lines[path].number(span.start)
