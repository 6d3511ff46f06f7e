"""Catches a stale build. Cargo trusts mtimes, and a clock that jumped makes it skip changed files."""

import re
import time
from collections.abc import Iterable
from pathlib import Path

from reox_lsp._workspace.messages import Artifact
from reox_lsp._workspace.shadow import Shadow


def files_read(artifact: Artifact, shadow: Shadow) -> set[Path]:
    """As its dep-info file names them, links and all. There are none when that is not to be found."""
    for file in _dep_info_files(artifact, shadow):
        rule = next((line for line in file.read_text(errors="replace").split("\n") if ": " in line), "")
        named = re.findall(r"(?:\\ |[^ ])+", rule.partition(": ")[2])
        return {shadow.original_of(name.replace("\\ ", " ")) for name in named}
    return set()


def is_stale(artifact: Artifact, sources: Iterable[Path], shadow: Shadow) -> bool:
    """Whether cargo called it fresh, though it cannot have been built from what the sources hold now."""
    if not artifact.fresh:
        return False
    outputs = [*_copies(artifact, shadow), *_dep_info_files(artifact, shadow)]
    built = max((file.stat().st_mtime_ns for file in outputs if file.exists()), default=0)
    copies = (shadow.mirror.copy_of(source) for source in sources)
    # A ctime says when the bytes were really written.
    return built > time.time_ns() or any(
        copy.exists() and copy.stat().st_ctime_ns >= built for copy in copies
    )


def is_emptied(artifact: Artifact, shadow: Shadow) -> bool:
    """Whether a library's output has no bytes, as after a power cut. A checked program's is always empty."""
    is_library = artifact.kind not in ("bin", "example") and not artifact.is_test
    return is_library and any(
        file.is_file() and not file.stat().st_size for file in _copies(artifact, shadow)
    )


def _copies(artifact: Artifact, shadow: Shadow) -> list[Path]:
    return [shadow.mirror.copy_of(shadow.original_of(file)) for file in artifact.files]


def _dep_info_files(artifact: Artifact, shadow: Shadow) -> list[Path]:
    candidates: list[Path] = []
    for file in _copies(artifact, shadow):
        candidates += [file.with_name(f"{stem}.d") for stem in (file.stem, file.stem.removeprefix("lib"))]
        if artifact.kind == "custom-build":
            candidates += file.parent.glob("*.d")
    return [file for file in candidates if file.is_file()]
