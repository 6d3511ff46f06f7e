"""Which files exist only for tests."""

from collections.abc import Mapping
from pathlib import Path

from reox_lsp._syntax.modules import MODULE_DECLARATION, inclusions
from reox_lsp._syntax.source import parse
from reox_lsp._syntax.testing import spans_of_tests
from reox_lsp._workspace import manifests


class FilesOfTests:
    """Integration tests and benchmarks with their data, and modules that only test code declares."""

    def __init__(self, sources: Mapping[Path, bytes]) -> None:
        self._by_folder: dict[Path, list[Path]] = {}
        pending = [
            found
            for path, text in sources.items()
            if b"test" in text and MODULE_DECLARATION.search(text)
            for found in _included(path, sources, only_in_tests=True)
        ]
        self._declared: set[Path] = set()
        while pending:
            path = pending.pop()
            if path not in self._declared:
                self._declared.add(path)
                pending += _included(path, sources, only_in_tests=False)

    def __contains__(self, path: Path) -> bool:
        if path.parent not in self._by_folder:
            package = manifests.nearest_manifest_folder(path.parent)
            self._by_folder[path.parent] = manifests.paths_of_tests(package) if package else []
        return path in self._declared or any(map(path.is_relative_to, self._by_folder[path.parent]))


def _included(path: Path, sources: Mapping[Path, bytes], *, only_in_tests: bool) -> list[Path]:
    source = parse(sources[path])
    tests = spans_of_tests(source)
    files = (
        next((candidate for candidate in inclusion.candidates if candidate in sources), None)
        for inclusion in inclusions(source, path)
        if not only_in_tests or any(test.contains(inclusion.span) for test in tests)
    )
    return [file for file in files if file is not None]
