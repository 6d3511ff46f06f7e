"""The one place where the user's sources are written."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import FileChange


def write_changes(changes: Sequence[FileChange], mend: str) -> None:
    """Writes all of them or none. `mend` says what to do about a file that no longer holds its `old`."""
    staged: dict[Path, Path] = {}
    done: list[FileChange] = []
    try:
        for change in changes:
            staged[change.path] = _stage(change.path, change.new)
        for change in changes:
            if change.path.read_bytes() != change.old:
                raise ReoxError(f"{change.path} has changed since, so nothing was written. {mend}")
        for change in changes:
            staged[change.path].replace(change.path)
            done.append(change)
    except BaseException as error:
        for written in done:
            _stage(written.path, written.old).replace(written.path)
        if isinstance(error, OSError):
            raise ReoxError(
                f"cannot write {change.path}: {error.strerror}, so nothing was written. Mend that first."
            ) from None
        raise
    finally:
        for file in staged.values():
            file.unlink(missing_ok=True)


def _stage(path: Path, content: bytes) -> Path:
    """A copy beside `path`, so that one rename puts it in place."""
    status = path.stat()
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(0, "the file is read-only")
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".reox-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        shutil.copymode(path, name)
        if os.geteuid() == 0:
            os.chown(name, status.st_uid, status.st_gid)
    except BaseException:
        Path(name).unlink()
        raise
    return Path(name)
