"""Which parts of the disk a workspace needs in order to build."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.source import parse
from reox_lsp._workspace import manifests
from reox_lsp._workspace.discovery import Kind, Workspace
from reox_lsp._workspace.homes import cargo_home
from reox_lsp._workspace.model_key import key_files
from reox_lsp._workspace.settings import Settings

_CARGO_CONFIGS = (".cargo/config.toml", ".cargo/config")
# Tools look for these in every folder above the one that they run in.
_INHERITED = (
    *_CARGO_CONFIGS,
    "rust-toolchain",
    "rust-toolchain.toml",
    "rustfmt.toml",
    ".rustfmt.toml",
    "clippy.toml",
    ".clippy.toml",
)
_FILE_NAME = re.compile(rb'"([\w][\w ./-]{0,200})"')


@dataclass(frozen=True)
class Layout:
    """`folders` and `files` are copied, but no `products`. The rest of `repository` can be read in place."""

    root: Path
    folders: tuple[Path, ...]
    files: tuple[Path, ...]
    repository: Path | None
    products: tuple[Path, ...] = ()

    def holds(self, path: Path) -> bool:
        return path in self.files or any(path.is_relative_to(folder) for folder in self.folders)

    def with_files(self, paths: Iterable[Path]) -> "Layout":
        folders = set(self.folders)
        loose = {path for path in paths if folders.isdisjoint(path.parents)}
        return replace(self, files=tuple(sorted({*self.files, *loose})))


def layout_of(workspace: Workspace, settings: Settings, buffers: Mapping[Path, bytes]) -> Layout:
    root = workspace.root
    files = [file for file in _inherited_files(root) if file.parent != cargo_home()]
    folders = {root}
    if workspace.kind is Kind.CARGO:
        packages = manifests.local_packages(root)
        for config in (file for file in files if file.parent.name == ".cargo"):
            packages |= {
                found for named in _configured_packages(config) for found in manifests.local_packages(named)
            }
            folders |= set(_vendor_folders(config))
            files += _target_files(config)
        folders |= packages
        files += [manifests.workspace_root(package) / manifests.MANIFEST for package in packages]
    elif workspace.entry and not any(
        check.command for check in (settings.build, settings.test, settings.run, settings.boot)
    ):
        # A lone file may sit in a home or download folder, which must not be copied whole.
        folders = set()
        files += files_of_program(workspace.entry, buffers)
    repository = _repository(root) if folders else None
    # Commands can read the repository, so they get a copy of these, which is laid without the key.
    files += [file for file in key_files(root) if repository and file.is_relative_to(repository)]
    outermost = sorted(folder for folder in folders if folders.isdisjoint(folder.parents))
    loose = sorted({file for file in files if set(outermost).isdisjoint(file.parents)})
    products = tuple(manifests.normal(root / name) for name in settings.build.products)
    return Layout(root, tuple(outermost), tuple(loose), repository, products)


def files_of_program(entry: Path, buffers: Mapping[Path, bytes]) -> list[Path]:
    """A crate root, its modules and includes, and the files beside it that its strings name."""
    found = [entry]
    for path in found:
        if path.suffix != ".rs":
            continue
        text = buffers[path] if path in buffers else path.read_bytes()
        named = [candidate for found_in in inclusions(parse(text), path) for candidate in found_in.candidates]
        named += [manifests.normal(entry.parent / os.fsdecode(name)) for name in _FILE_NAME.findall(text)]
        for candidate in dict.fromkeys(named):
            reachable = candidate.suffix == ".rs" or candidate.is_relative_to(entry.parent)
            if reachable and candidate not in found and candidate.is_file():
                found.append(candidate)
    return found


def _inherited_files(root: Path) -> Iterator[Path]:
    candidates = (folder / name for folder in (root, *root.parents) for name in _INHERITED)
    return (file for file in candidates if os.access(file, os.R_OK) and file.is_file())


def _configured_packages(config: Path) -> list[Path]:
    table, base = manifests.read_lenient(config), config.parent.parent
    overrides = [manifests.normal(base / str(path)) for path in table.get("paths", ())]
    return overrides + manifests.patched_paths(table, base)


def _vendor_folders(config: Path) -> Iterator[Path]:
    sources = manifests.table_at(manifests.read_lenient(config), "source")
    for name in sources:
        named = manifests.table_at(sources, name).get("directory")
        folder = manifests.normal(config.parent.parent / str(named))
        # The checksums show that it is one, and not any folder that the workspace would like to read.
        if named and any(folder.glob("*/.cargo-checksum.json")):
            yield folder


def _target_files(config: Path) -> list[Path]:
    target = str(manifests.table_at(manifests.read_lenient(config), "build").get("target"))
    file = manifests.normal(config.parent.parent / target)
    is_target = target.endswith(".json") and file.is_file() and b'"llvm-target"' in file.read_bytes()
    return [file] if is_target else []


def _repository(root: Path) -> Path | None:
    found = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)
    # A repository of dotfiles is the home folder, secrets and all.
    return None if found is None or Path.home().resolve().is_relative_to(found) else found
