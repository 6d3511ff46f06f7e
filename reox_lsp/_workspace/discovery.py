"""From a path that a person gave to its workspace and its Rust files."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._syntax.modules import MODULE_DECLARATION, inclusions
from reox_lsp._syntax.source import parse
from reox_lsp._workspace import manifests
from reox_lsp._workspace.homes import cache_home, state_home
from reox_lsp._workspace.settings import SETTINGS_FILE

# How far above a module its crate root is looked for, and among how many files in each folder.
_ROOT_SEARCH_DEPTH = 3
_ROOT_SEARCH_FILES = 200


class Kind(StrEnum):
    CARGO = "cargo"
    RUSTC = "rustc"


@dataclass(frozen=True)
class Workspace:
    """Without Cargo, `entry` is the crate root that rustc is given."""

    root: Path
    kind: Kind
    entry: Path | None = None

    @property
    def identity(self) -> Path:
        return self.entry or self.root


def discover(paths: Sequence[Path]) -> dict[Workspace, list[Path]]:
    """Each workspace that `paths` lead to, with its Rust files among them."""
    found: dict[Workspace, dict[Path, None]] = defaultdict(dict)
    for given in paths:
        path = existing(given)
        files = _files_under(path) if path.is_dir() else {path: workspace_of(path)}
        if not files:
            place = given if given.name.strip(".") else path
            raise ReoxError(
                f"there are no Rust files in {place}. Give the path of a crate, folder or .rs file."
            )
        for file, workspace in files.items():
            found[workspace][file] = None
    return {workspace: list(files) for workspace, files in found.items()}


def existing(given: Path) -> Path:
    """A folder or a Rust file, with links resolved. A manifest stands for its folder."""
    if not given.exists():
        raise ReoxError(f"{given} does not exist. Give the path of a workspace, crate, folder or .rs file.")
    path = given.resolve()
    if path.name == manifests.MANIFEST:
        return path.parent
    if not path.is_dir() and not (path.suffix == ".rs" and path.is_file()):
        raise ReoxError(
            f"{given} is not a Rust file. Give the path of a workspace, crate, folder or .rs file."
        )
    return path


def workspace_of(file: Path) -> Workspace:
    package = manifests.nearest_manifest_folder(file.parent)
    if package is not None:
        return Workspace(manifests.workspace_root(package), Kind.CARGO)
    entry = _crate_root(file)
    configured = (folder for folder in entry.parents if (folder / SETTINGS_FILE).is_file())
    return Workspace(next(configured, entry.parent), Kind.RUSTC, entry)


def rust_files(folder: Path, *, into_packages: bool = True) -> Iterator[Path]:
    """The sources that people wrote: none that is hidden, built or vendored."""
    for parent, folders, names in os.walk(folder):
        inner = (Path(parent, name) for name in sorted(folders) if not name.startswith("."))
        folders[:] = [
            path.name
            for path in inner
            if not is_built(path)
            and not (path / ".cargo-checksum.json").exists()
            and (into_packages or not (path / manifests.MANIFEST).exists())
        ]
        files = (Path(parent, name) for name in sorted(names) if name.endswith(".rs") and name[0] != ".")
        yield from (file.resolve() for file in files if file.is_file())


def is_built(folder: Path) -> bool:
    """Whether a folder holds only what cargo or reox made."""
    if folder.name == "target" and (folder.parent / manifests.MANIFEST).is_file():
        return True
    return os.access(folder / "CACHEDIR.TAG", os.F_OK) or folder in (cache_home(), state_home())


def _files_under(folder: Path) -> dict[Path, Workspace]:
    by_folder: dict[Path, Workspace] = {}
    files: dict[Path, Workspace] = {}
    for file in rust_files(folder):
        files[file] = by_folder.get(file.parent) or workspace_of(file)
        if files[file].kind is Kind.CARGO:
            by_folder[file.parent] = files[file]
    package = manifests.nearest_manifest_folder(folder)
    if package is None:
        return files
    # A crate that is nested in a workspace but no part of it, such as a fixture, has to be named.
    root = manifests.workspace_root(package)
    used = manifests.local_packages(root)
    own = {
        file: workspace
        for file, workspace in files.items()
        if workspace.root == root or workspace.root in used
    }
    return own or files


def _crate_root(file: Path) -> Path:
    seen = [file]
    while (parent := _declaring_file(seen[-1])) is not None and parent not in seen:
        seen.append(parent)
    return seen[-1]


def _declaring_file(module: Path) -> Path | None:
    for folder in module.parents[:_ROOT_SEARCH_DEPTH]:
        for candidate in sorted(folder.glob("*.rs"))[:_ROOT_SEARCH_FILES]:
            text = candidate.read_bytes() if candidate.is_file() and os.access(candidate, os.R_OK) else b""
            if candidate != module and (MODULE_DECLARATION.search(text) or b"include!" in text):
                for inclusion in inclusions(parse(text), candidate):
                    if next((path for path in inclusion.candidates if path.exists()), None) == module:
                        return candidate
    return None
