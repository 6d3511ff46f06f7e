"""Where a file is after the editor has renamed files and folders."""

from collections.abc import Iterable
from pathlib import Path


def renamed(path: Path, renames: Iterable[tuple[Path, Path]]) -> Path:
    for old, new in renames:
        path = new / path.relative_to(old) if path.is_relative_to(old) else path
    return path
