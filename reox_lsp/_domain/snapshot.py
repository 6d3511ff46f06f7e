"""The workspace at one moment, unsaved buffers included."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from reox_lsp._domain.edits import Edit, apply_edits


@dataclass(frozen=True)
class FileChange:
    path: Path
    old: bytes
    new: bytes

    def reversed(self) -> "FileChange":
        return FileChange(self.path, self.new, self.old)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Paths are absolute. `texts` holds the Rust sources and whatever differs from the disk."""

    root: Path
    hashes: Mapping[Path, str]
    texts: Mapping[Path, bytes]
    links: Mapping[Path, str] = field(default_factory=dict)
    folders: frozenset[Path] = frozenset()

    @cached_property
    def digest(self) -> str:
        entries = sorted(f"{path}\0{value}" for path, value in [*self.hashes.items(), *self.links.items()])
        return content_hash(os.fsencode("\0".join(entries)))

    def with_texts(self, changed: Mapping[Path, bytes | None]) -> "Snapshot":
        """None deletes a file."""
        hashes, texts = dict(self.hashes), dict(self.texts)
        for path, text in changed.items():
            if text is None:
                hashes.pop(path, None)
                texts.pop(path, None)
            else:
                hashes[path], texts[path] = content_hash(text), text
        return replace(self, hashes=hashes, texts=texts)

    def with_edits(self, edits: Iterable[tuple[Path, Edit]]) -> "Snapshot":
        by_file: dict[Path, list[Edit]] = {}
        for path, edit in edits:
            by_file.setdefault(path, []).append(edit)
        return self.with_texts({path: apply_edits(self.texts[path], own) for path, own in by_file.items()})

    def paths_unlike(self, other: "Snapshot") -> list[Path]:
        return sorted({path for path, _ in self.hashes.items() ^ other.hashes.items()})

    def changes_to(self, other: "Snapshot") -> list[FileChange]:
        return [FileChange(path, self.texts[path], other.texts[path]) for path in self.paths_unlike(other)]

    def sources(self) -> dict[Path, bytes]:
        return {path: text for path, text in self.texts.items() if path.suffix == ".rs"}

    def name(self, path: Path) -> str:
        """`path` as a person or a diff names it."""
        return os.path.relpath(path, self.root)


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
