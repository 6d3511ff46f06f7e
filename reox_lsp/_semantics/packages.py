"""The packages of a snapshot."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._semantics.files_of_tests import FilesOfTests
from reox_lsp._semantics.outline import outline_of
from reox_lsp._semantics.package import Package
from reox_lsp._workspace import manifests


def by_package(paths: Iterable[Path]) -> dict[Path | None, list[Path]]:
    """Under the folder of the package's manifest, or None for files that have none."""
    found: dict[Path | None, list[Path]] = defaultdict(list)
    homes: dict[Path, Path | None] = {}
    for path in paths:
        if path.parent not in homes:
            homes[path.parent] = manifests.nearest_manifest_folder(path.parent)
        found[homes[path.parent]].append(path)
    return dict(found)


@lru_cache(maxsize=4)
def package_of(snapshot: Snapshot, folder: Path | None) -> tuple[Package, FilesOfTests]:
    """The proposers and every trial of a round ask about the same snapshot."""
    paths = by_package(sorted(snapshot.sources())).get(folder, [])
    sources = {path: snapshot.texts[path] for path in paths}
    tests = FilesOfTests(sources)
    return Package({path: outline_of(path, text, path in tests) for path, text in sources.items()}), tests
