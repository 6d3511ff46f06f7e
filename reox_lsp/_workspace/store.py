"""Small files that reox keeps for itself."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from reox_lsp._domain.snapshot import content_hash


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def read_cache(path: Path) -> dict[str, Any]:
    """A cache that is missing or damaged is an empty one."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def write_cache(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(content).encode())


def write_sealed(path: Path, content: bytes) -> None:
    write_atomically(path, content_hash(content).encode() + b"\n" + content)


def read_sealed(path: Path) -> bytes | None:
    """None unless it is just as it was written."""
    try:
        seal, _, content = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return content if seal == content_hash(content).encode() else None


def keep_newest(folder: Path, count: int) -> None:
    with suppress(OSError):
        for old in sorted(folder.glob("[!.]*"), key=os.path.getmtime)[:-count]:
            old.unlink()


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += Path(parent, name).lstat().st_size
    return total
