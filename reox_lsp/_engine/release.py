"""Tells one build of reox from another, which its version does not between releases."""

import hashlib
import os
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


@cache
def release_fingerprint() -> str:
    """The same for a clone and for the wheel that is built from it."""
    files: dict[str, Path] = {}
    queries = _PACKAGE / "_idioms/grammars"
    # In a clone, the queries lie beside the package.
    for top in (_PACKAGE, *[_PACKAGE.with_name("grammars")] * (not queries.is_dir())):
        known_as = "" if top == _PACKAGE else str(queries.relative_to(_PACKAGE))
        for parent, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name != "__pycache__"]
            inner = Path(known_as, os.path.relpath(parent, top))
            files |= {str(inner / name): Path(parent, name) for name in names if name[0] != "."}
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + b"\0" + files[name].read_bytes())
    return digest.hexdigest()
