"""The items of a package whose signatures something else depends on."""

import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._semantics.linkage import idle_names
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.public_api import Promise, public_api
from reox_lsp._workspace import manifests


@lru_cache(maxsize=4)
def exposed(package: Package, snapshot: Snapshot) -> frozenset[Entry]:
    """The public API, the members of trait impls, and the functions that a test calls."""
    library = library_of(package, snapshot)
    promised = {each.entry for each in promises_of(package, library, idle_names(package, snapshot, library))}
    tested = {callee for entry in package.entries if entry.is_test for _, callee in package.callees(entry)}
    bound = {entry for entry in package.entries if entry.trait and entry.is_member}
    return frozenset(promised | tested | bound)


@lru_cache(maxsize=4)
def promises_of(package: Package, library: Path | None, idle: frozenset[str]) -> dict[Promise, None]:
    """`idle` are the symbols that nothing links to."""
    return dict.fromkeys(public_api(package.files, library, idle))


def library_of(package: Package, snapshot: Snapshot, edited: Sequence[Path] = ()) -> Path | None:
    """Without a manifest, a file that nothing includes is a library unless it has a `main`."""
    files = package.files
    folder = manifests.nearest_manifest_folder(next(iter(files)).parent) if files else None
    if folder is None:
        included = {file for entry in package.entries for file in entry.files}
        roots = [path for path in files if path not in included]
        root = next((path for path in roots if path in edited), next(iter(roots), None))
        return None if root is None or any(entry.key == "main" for entry in files[root]) else root
    text = snapshot.texts.get(folder / manifests.MANIFEST)
    try:
        manifest = tomllib.loads(text.decode("utf-8-sig")) if text else manifests.read_manifest(folder)
    except ValueError:
        manifest = {}
    root = manifests.normal(folder / str(manifests.table_at(manifest, "lib").get("path", "src/lib.rs")))
    return root if root in files else None
