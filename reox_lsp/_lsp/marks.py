"""The attempts that were turned down. Each follows its code, and goes when that code changes."""

from collections.abc import Collection, Sequence
from pathlib import Path

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.edits import OffsetMap, Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._lsp.contracts import Mark
from reox_lsp._lsp.documents import Documents
from reox_lsp._lsp.renames import renamed

Placed = list[tuple[Mark, Span]]


class Marks:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        # For each file, its marks and the text that their spans are in.
        self._files: dict[Path, tuple[bytes, Placed]] = {}

    def paths(self) -> list[Path]:
        return list(self._files)

    def of(self, path: Path) -> Placed:
        """In its present text. Those of a file that is gone are kept, since it may have been renamed."""
        if path not in self._files or not (text := self._documents.get(path).text):
            return []
        placed = _moved(*self._files[path], text)
        self._keep(path, text, placed)
        return placed

    def find(self, name: object) -> tuple[Path, Mark, Span]:
        for path in self.paths():
            if any(mark.id == name for mark, _ in self._files[path][1]):
                for mark, span in self.of(path):
                    if mark.id == name:
                        return path, mark, span
        raise ReoxError("that attempt's code has changed, or it was dismissed. `reox log` still has it.")

    def add(self, path: Path, text: bytes, placed: Sequence[tuple[Mark, Span]]) -> None:
        earlier = _moved(*self._files.get(path, (text, [])), text)
        self._keep(path, text, [*earlier, *placed])

    def clear(self, text: bytes, regions: Sequence[Region], ids: Collection[str]) -> list[Path]:
        """`regions` are in `text`. Returns the files that lost a mark."""
        gone = set(ids)
        for region in (region for region in regions if region.path in self._files):
            old, placed = self._files[region.path]
            places = _moved(old, placed, text) if region.span else placed
            gone |= {mark.id for mark, span in places if region.covers(mark.rule, span)}
        paths = [
            path for path, (_, placed) in self._files.items() if any(mark.id in gone for mark, _ in placed)
        ]
        for path in paths:
            old, placed = self._files[path]
            self._keep(path, old, [(mark, span) for mark, span in placed if mark.id not in gone])
        return paths

    def rename(self, renames: Sequence[tuple[Path, Path]]) -> None:
        self._files = {renamed(path, renames): marks for path, marks in self._files.items()}

    def _keep(self, path: Path, text: bytes, placed: Placed) -> None:
        if placed:
            self._files[path] = text, placed
        else:
            self._files.pop(path, None)


def _moved(old: bytes, placed: Placed, new: bytes) -> Placed:
    if not placed or old == new:
        return placed
    offsets = OffsetMap(word_edits(old, new))
    return [(mark, moved) for mark, span in placed if (moved := offsets.follow(span))]
