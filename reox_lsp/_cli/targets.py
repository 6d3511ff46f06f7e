"""The workspaces that a command's paths lead to."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.subject import Subject
from reox_lsp._workspace import manifests
from reox_lsp._workspace.discovery import Kind, Workspace, discover, existing
from reox_lsp._workspace.settings_layers import Overrides, load_settings


def subjects(paths: Sequence[Path], flags: Overrides) -> list[tuple[Subject, list[Path]]]:
    """Each with its files among `paths`. All settings are read first, so that a bad one costs no build."""
    found = discover(paths)
    return [
        (Subject(workspace, load_settings(workspace.root, flags)), files)
        for workspace, files in found.items()
    ]


def workspaces_at(path: Path) -> list[Workspace]:
    package = manifests.nearest_manifest_folder(existing(path))
    return [Workspace(manifests.workspace_root(package), Kind.CARGO)] if package else list(discover([path]))


def single_subject(path: Path, flags: Overrides) -> Subject:
    workspace, *others = workspaces_at(path)
    if others:
        names = ", ".join(os.path.relpath(each.identity) for each in [workspace, *others][:3])
        raise ReoxError(
            f"{path} holds {len(others) + 1} separate crates, such as {names}. Give the path of one."
        )
    return Subject(workspace, load_settings(workspace.root, flags))


def common_root(roots: Collection[Path]) -> Path:
    """What file names in a diff or in JSON are relative to: the workspace root, when there is just one."""
    return Path(os.path.commonpath(list(roots)))
