"""Between the rounds of a long run, only the packages that changed and their dependents are tested."""

from collections.abc import Collection
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.affected import Inputs, PackageGraph
from reox_lsp._workspace.libtest import Check


class Narrowing:
    def __init__(self, graph: PackageGraph, untouched: Snapshot) -> None:
        self._graph = graph
        self._untouched = untouched
        self._passed: set[tuple[Path, Inputs]] = set()
        self.note_pass(untouched)

    def note_pass(self, snapshot: Snapshot) -> None:
        self._passed.update(self._inputs(snapshot))

    def due(self, snapshot: Snapshot, checks: Collection[Check]) -> set[Check] | None:
        """The tests that have not passed with what their package is now built from. None for all."""
        packages = [package for package, inputs in self._inputs(snapshot) - self._passed]
        return self._if_fewer(packages, checks)

    def near(self, paths: Collection[Path], checks: Collection[Check]) -> set[Check] | None:
        """The tests that can run code in `paths`. None for all."""
        inputs = self._graph.inputs(self._untouched, paths)
        return self._if_fewer([package for package in inputs if inputs[package]], checks)

    def _inputs(self, snapshot: Snapshot) -> set[tuple[Path, Inputs]]:
        return set(self._graph.inputs(snapshot, self._untouched.paths_unlike(snapshot)).items())

    def _if_fewer(self, packages: Collection[Path], checks: Collection[Check]) -> set[Check] | None:
        tests = self._graph.tests_of(packages, checks)
        return tests if len(tests) < sum(bool(check.name) for check in checks) else None
