"""What Cargo's files say, read as TOML. Even `cargo metadata` runs a workspace's code."""

import os
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.text_files import read_as_utf8, read_toml

MANIFEST = "Cargo.toml"
Table = dict[str, Any]
_DEPENDENCY_TABLES = (
    "dependencies",
    "dev-dependencies",
    "dev_dependencies",
    "build-dependencies",
    "build_dependencies",
)
_VERSION = re.compile(r"(1)\.(\d+)")
_DATED_CHANNEL = re.compile(r"(?:nightly|beta)-(20\d\d-(?:0[1-9]|1[0-2]))-\d\d")
# Of Rust 1.1. Another has come every six weeks since.
_FIRST_REGULAR_RELEASE = date(2015, 6, 25)


def read_manifest(folder: Path) -> Table:
    return read_lenient(folder / MANIFEST)


def read_lenient(path: Path) -> Table:
    """Empty when unreadable: cargo explains a broken file best, and it knows a newer TOML."""
    try:
        return read_toml(path)
    except ReoxError:
        return {}


def table_at(table: Table, *keys: str) -> Table:
    for key in keys:
        value = table.get(key)
        table = value if isinstance(value, dict) else {}
    return table


def nearest_manifest_folder(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / MANIFEST).is_file()), None)


def is_build_script(path: Path) -> bool:
    if path.name == "build.rs" and path.with_name(MANIFEST).is_file():
        return True
    folder = nearest_manifest_folder(path.parent)
    named = table_at(read_manifest(folder), "package").get("build") if folder else None
    return folder is not None and isinstance(named, str) and normal(folder / named) == path


def workspace_root(package: Path) -> Path:
    manifest = read_manifest(package)
    if "workspace" in manifest:
        return package
    named = table_at(manifest, "package").get("workspace")
    if isinstance(named, str):
        return (package / named).resolve()
    for folder in package.parents:
        outer = read_manifest(folder) if (folder / MANIFEST).is_file() else {}
        if "workspace" in outer:
            excluded, members = (
                any(
                    package.is_relative_to(folder / entry)
                    for entry in _texts(table_at(outer, "workspace"), key)
                )
                for key in ("exclude", "members")
            )
            if members or not excluded:
                return folder
    return package


def local_packages(root: Path) -> set[Path]:
    """The members of the workspace at `root`, and all that they depend on by path."""
    workspace = table_at(read_manifest(root), "workspace")
    pending = [root, *(found for pattern in _texts(workspace, "members") for found in _expand(root, pattern))]
    seen: set[Path] = set()
    while pending:
        folder = pending.pop()
        if folder not in seen and (folder / MANIFEST).is_file():
            seen.add(folder)
            pending += _path_dependencies(folder)
    return seen


def patched_paths(table: Table, base: Path) -> list[Path]:
    """The folders named by [patch] and [replace], in a manifest or a config file."""
    tables = [table_at(table, "patch", source) for source in table_at(table, "patch")]
    return [path for found in [*tables, table_at(table, "replace")] for path in _paths_in(found, base)]


def optional_dependencies(manifest: Table) -> set[str]:
    tables = _dependency_tables(manifest)
    return {name for table in tables for name in table if table_at(table, name).get("optional")}


def dialect_of(package: Path) -> Dialect:
    edition = str(_package_key(package, "edition"))
    limits = [
        _VERSION.match(str(text)) for text in (_package_key(package, "rust-version"), _channel(package))
    ]
    versions = [(int(match[1]), int(match[2])) for match in limits if match]
    if dated := _DATED_CHANNEL.match(_channel(package)):
        # The beta of that day, which is one release behind the nightly.
        versions.append((1, 2 + (date.fromisoformat(f"{dated[1]}-01") - _FIRST_REGULAR_RELEASE).days // 42))
    return Dialect(
        int(edition) if edition.isdigit() else 2015, min(versions, default=None), _library(package)
    )


def _library(package: Path) -> str:
    """Empty if a dependency has the same name."""
    manifest = read_manifest(package)
    name = table_at(manifest, "lib").get("name") or table_at(manifest, "package").get("name", "")
    taken = {each.replace("-", "_") for table in _dependency_tables(manifest) for each in table}
    return min({str(name).replace("-", "_")} - taken, default="")


def paths_of_tests(package: Path) -> list[Path]:
    """The files and folders that hold a package's integration tests and benchmarks."""
    manifest = read_manifest(package)
    targets = [target for kind in ("test", "bench") for target in _listed(manifest, kind)]
    named = [target["path"] for target in targets if isinstance(target, dict) and "path" in target]
    return [normal(package / str(path)) for path in ("tests", "benches", *named)]


def normal(path: Path) -> Path:
    """Without `..`, which cargo removes before it follows any link."""
    return Path(os.path.normpath(path))


def _package_key(package: Path, key: str) -> object:
    value = table_at(read_manifest(package), "package").get(key)
    if isinstance(value, dict):
        return table_at(read_manifest(workspace_root(package)), "workspace", "package").get(key)
    return value


def _channel(package: Path) -> str:
    for folder in (package, *package.parents):
        for file in (folder / "rust-toolchain", folder / "rust-toolchain.toml"):
            if file.is_file():
                channel = table_at(read_lenient(file), "toolchain").get("channel")
                return str(channel or read_as_utf8(file).decode(errors="replace").strip())
    return ""


def _path_dependencies(package: Path) -> Iterator[Path]:
    manifest = read_manifest(package)
    yield from patched_paths(manifest, package)
    for table in _dependency_tables(manifest):
        yield from _paths_in(table, package)
        inherited = [name for name in table if table_at(table, name).get("workspace")]
        if inherited:
            root = workspace_root(package)
            shared = table_at(read_manifest(root), "workspace", "dependencies")
            yield from _paths_in({name: shared.get(name) for name in inherited}, root)


def _dependency_tables(manifest: Table) -> list[Table]:
    holders = [manifest, *(table_at(manifest, "target", name) for name in table_at(manifest, "target"))]
    return [table_at(holder, name) for holder in holders for name in _DEPENDENCY_TABLES]


def _paths_in(dependencies: Table, base: Path) -> list[Path]:
    paths = (table_at(dependencies, name).get("path") for name in dependencies)
    return [normal(base / path) for path in paths if isinstance(path, str)]


def _expand(root: Path, pattern: str) -> list[Path]:
    path = normal(root / pattern)
    if not re.search(r"[*?\[]", pattern):
        return [path]
    base = root if path.is_relative_to(root) else Path(path.anchor)
    return list(base.glob(str(path.relative_to(base))))


def _listed(table: Table, key: str) -> list[Any]:
    value = table.get(key)
    return value if isinstance(value, list) else []


def _texts(table: Table, key: str) -> list[str]:
    return [value for value in _listed(table, key) if isinstance(value, str)]
