"""The files that make up one crate."""

import os
from collections.abc import Callable
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.nodes import attributes
from reox_lsp._syntax.source import parse


def files_of(root: Path, snapshot: Snapshot) -> list[Path]:
    """Under any configuration."""
    return _files(root, snapshot, lambda path: path)


def files_through_links(root: Path, snapshot: Snapshot) -> list[Path]:
    """Those that the crate names by a link to them, or to a folder around them."""

    def real(path: Path) -> Path:
        return Path(os.path.realpath(path))

    return [path for path in _files(root, snapshot, real) if real(path) != path] if snapshot.links else []


def _files(root: Path, snapshot: Snapshot, real: Callable[[Path], Path]) -> list[Path]:
    found = [root] * (real(root) in snapshot.texts)
    # A link to a folder around it gives a file ever more names.
    seen = {(real(root), real(root) == root)}
    for path in found:
        source = parse(snapshot.texts[real(path)])
        for inclusion in inclusions(source, path):
            present = [file for file in inclusion.candidates if real(file) in snapshot.texts]
            marks = attributes(source, inclusion.module) if inclusion.module else []
            has_choice = any(mark.startswith("cfg_attr(") for mark in marks)
            for file in present[: None if has_choice else 1]:
                if file.suffix == ".rs" and (key := (real(file), real(file) == file)) not in seen:
                    seen.add(key)
                    found.append(file)
    return found
