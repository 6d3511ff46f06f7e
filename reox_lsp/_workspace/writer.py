"""The one place where the user's sources are written."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import FileChange, content_hash


def write_changes(changes: Sequence[FileChange], mend: str) -> None:
    """Writes all of them or none. `mend` says what to do about a file that no longer holds its `old`.

    Each file changes by one rename, after all that can run out of space has been done.
    """
    done: list[FileChange] = []
    try:
        for change in changes:
            _stage(_real(change.path), change.new)
        for change in changes:
            _require_old(change, mend)
        for change in changes:
            _require_old(change, mend)
            done.append(change)
            _put_in_place(_real(change.path))
    except BaseException as error:
        discard_staged(changes)
        for written in (each for each in done if content_of(each.path) == each.new):
            _stage(_real(written.path), written.old)
            _put_in_place(_real(written.path))
        if isinstance(error, OSError):
            raise ReoxError(
                f"cannot write {change.path}: {error.strerror}, so nothing was written. Mend that first."
            ) from None
        raise


def discard_staged(changes: Sequence[FileChange]) -> None:
    for change in changes:
        with suppress(OSError):
            _staged(_real(change.path)).unlink()


def content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None


def _require_old(change: FileChange, mend: str) -> None:
    if content_of(change.path) != change.old:
        raise ReoxError(f"{change.path} has changed since, so nothing was written. {mend}")


def _real(path: Path) -> Path:
    """`Path.resolve` raises no OSError for a loop of links."""
    return Path(os.path.realpath(path))


def _staged(path: Path) -> Path:
    """Always the same name, so that one which a crash left can be found."""
    return path.with_name(f".reox-{content_hash(os.fsencode(path.name))[:16]}")


def _stage(path: Path, content: bytes) -> None:
    status, staged = path.stat(), _staged(path)
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(0, "the file is read-only")
    staged.unlink(missing_ok=True)
    with os.fdopen(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    with suppress(PermissionError):
        os.chown(staged, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    shutil.copystat(path, staged)  # With its access lists and other extended attributes.
    os.utime(staged)


def _put_in_place(path: Path) -> None:
    _staged(path).replace(path)
