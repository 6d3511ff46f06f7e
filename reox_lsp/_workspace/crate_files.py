"""The files that make up one crate."""

from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.nodes import attributes
from reox_lsp._syntax.source import parse


def files_of(root: Path, snapshot: Snapshot) -> list[Path]:
    """Under any configuration."""
    found = [root] * (root in snapshot.texts)
    seen = set(found)
    for path in found:
        source = parse(snapshot.texts[path])
        for inclusion in inclusions(source, path):
            present = [file for file in inclusion.candidates if file in snapshot.texts]
            marks = attributes(source, inclusion.module) if inclusion.module else []
            has_choice = any(mark.startswith("cfg_attr(") for mark in marks)
            for file in present[: None if has_choice else 1]:
                if file.suffix == ".rs" and file not in seen:
                    seen.add(file)
                    found.append(file)
    return found
