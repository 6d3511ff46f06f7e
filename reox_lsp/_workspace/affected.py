"""Which of a workspace's tests can notice a change, by cargo's graph of its packages."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.libtest import Check
from reox_lsp._workspace.manifests import read_manifest
from reox_lsp._workspace.messages import Json

# Each changed file that a package is built from, with its hash.
Inputs = frozenset[tuple[Path, str | None]]


class PackageGraph:
    """A package goes by its folder. A test may read any file, so only a run of them all is a verdict."""

    def __init__(self, packages: Sequence[Json], original_of: Callable[[str], Path]) -> None:
        by_folder = {original_of(each["manifest_path"]).parent: each for each in packages}
        needs = {
            folder: {original_of(each["path"]) for each in package["dependencies"] if each.get("path")}
            for folder, package in by_folder.items()
        }
        self._built_from = {folder: _closure(folder, needs) for folder in by_folder}
        self._owners: dict[str, set[Path]] = defaultdict(set)
        for folder, package in by_folder.items():
            for target in package["targets"]:
                self._owners[target["name"].replace("-", "_")].add(folder)

    @property
    def can_choose(self) -> bool:
        """A test program with a `main` of its own may not understand the names that choose tests."""
        return len(self._built_from) > 1 and not any(map(_has_own_harness, self._built_from))

    def inputs(self, snapshot: Snapshot, changed: Collection[Path]) -> dict[Path, Inputs]:
        """A file outside every package counts for all of them."""
        homes = {path: next((at for at in path.parents if at in self._built_from), None) for path in changed}
        return {
            package: frozenset(
                (path, snapshot.hashes.get(path)) for path, at in homes.items() if at is None or at in needed
            )
            for package, needed in self._built_from.items()
        }

    def tests_of(self, packages: Collection[Path], checks: Collection[Check]) -> set[Check]:
        """With those whose package is not known."""
        named = ((check, self._owners.get(check.target)) for check in checks if check.name)
        return {check for check, owners in named if not owners or not owners.isdisjoint(packages)}


def _closure(start: Path, needs: dict[Path, set[Path]]) -> set[Path]:
    found = [start]
    for folder in found:
        found += needs.get(folder, set()).difference(found)
    return set(found)


def _has_own_harness(package: Path) -> bool:
    manifest = read_manifest(package)
    listed = (manifest.get(kind, ()) for kind in ("test", "bin", "example"))
    targets = [manifest.get("lib"), *(each for kind in listed if isinstance(kind, list) for each in kind)]
    return any(isinstance(target, dict) and target.get("harness") is False for target in targets)
