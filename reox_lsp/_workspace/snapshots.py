"""Reads a workspace into a snapshot."""

import hashlib
import os
import stat
import time
from collections.abc import Mapping
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._workspace.discovery import is_built
from reox_lsp._workspace.layout import Layout
from reox_lsp._workspace.neighbours import neighbours
from reox_lsp._workspace.store import read_cache, write_cache

MOST_FILES = 200_000
MOST_BYTES = 8 * 1024**3
_NEVER_READ = frozenset({".git", ".hg", ".jj", ".svn", "reox-report.html"})
# A file this young could change again within the same tick of the file system's clock.
_SETTLED_AFTER_NS = 2_000_000_000


def take_snapshot(layout: Layout, buffers: Mapping[Path, bytes], cache: Path) -> Snapshot:
    """Ignore files are not honoured, since builds need ignored files."""
    files, links, folders = _listing(layout)
    cache_file = cache / "hashes.json"
    known, remembered = read_cache(cache_file), {}
    hashes: dict[Path, str] = {}
    texts: dict[Path, bytes] = {}
    for path, status in files.items():
        try:
            if path.suffix == ".rs":
                texts[path] = path.read_bytes()
                hashes[path] = content_hash(texts[path])
                continue
            key = f"{path}:{signature(status)}"
            hashes[path] = str(known.get(key) or _file_hash(path))
        except OSError:
            continue  # What the user cannot read, their build cannot either.
        if time.time_ns() - status.st_ctime_ns > _SETTLED_AFTER_NS:
            remembered[key] = hashes[path]
    if remembered != known:
        write_cache(cache_file, remembered)
    snapshot = Snapshot(layout.root, hashes, texts, links, frozenset(folders))
    snapshot = snapshot.with_texts({path: text for path, text in buffers.items() if layout.holds(path)})
    outside = neighbours(layout, snapshot.sources(), links)
    return snapshot.with_texts(
        {path: buffers[path] if path in buffers else path.read_bytes() for path in outside}
    )


def signature(status: os.stat_result) -> str:
    """Changes whenever the file does: a ctime cannot be set back."""
    return f"{status.st_size}:{status.st_ino}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _listing(layout: Layout) -> tuple[dict[Path, os.stat_result], dict[Path, str], set[Path]]:
    files = {path: path.stat() for path in layout.files if path.is_file()}
    links: dict[Path, str] = {}
    folders = {layout.root, *layout.folders}
    size = 0
    pending = list(layout.folders)
    while pending:
        for path, status in _entries(pending.pop()):
            if stat.S_ISLNK(status.st_mode):
                if not is_built(path):
                    links[path] = str(path.readlink())
            elif stat.S_ISREG(status.st_mode):
                files[path] = status
                size += status.st_size
            elif stat.S_ISDIR(status.st_mode) and not is_built(path) and path not in layout.products:
                folders.add(path)
                pending.append(path)
        if len(files) > MOST_FILES or size > MOST_BYTES:
            raise ReoxError(
                f"{layout.root} is too large to copy: the limits are {MOST_FILES:,} files and "
                f"{MOST_BYTES >> 30} GiB. Put a CACHEDIR.TAG file in large folders that builds do not need."
            )
    return files, links, folders


def _entries(folder: Path) -> list[tuple[Path, os.stat_result]]:
    try:
        names = [path for path in folder.iterdir() if path.name not in _NEVER_READ]
    except OSError:
        return []
    found = []
    for path in names:
        try:
            found.append((path, path.lstat()))
        except OSError:
            continue  # An editor's temporary file, gone already.
    return found


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
