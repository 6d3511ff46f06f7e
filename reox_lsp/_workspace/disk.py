"""A command that fails for lack of space says nothing about the code, and must not be taken for a verdict."""

import re
import shutil
from pathlib import Path

from reox_lsp._domain.errors import ReoxError

_COMPLAINT = re.compile(r"No space left on device|Disk quota exceeded")
_FULL_BYTES = 1 << 20
# A linker deletes what it could not finish. With more room than this, the words are a test's own.
_TIGHT_BYTES = 4 << 30


def no_room(folder: Path, cause: str) -> ReoxError:
    return ReoxError(
        f"cannot write the private copy in {folder}: {cause}. "
        "Free some space with `reox clean`, or set REOX_HOME to another folder."
    )


def require_room(folder: Path, output: str) -> None:
    """After a command in `folder` has failed with that output."""
    free, complaint = shutil.disk_usage(folder).free, _COMPLAINT.search(output)
    if free < _FULL_BYTES or (complaint and (free < _TIGHT_BYTES or "quota" in complaint[0])):
        raise no_room(folder, complaint[0] if complaint else "the disk is full")
