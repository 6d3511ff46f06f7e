"""`tested`: the checks that reach the new code also fail for each of a few seeded mutants of it."""

from collections.abc import Sequence
from pathlib import Path

from reox_lsp._domain.edits import apply_edits
from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, Outcome, unknown
from reox_lsp._gates.boot.gate import failure_of
from reox_lsp._gates.run import difference_from
from reox_lsp._gates.tested.mutants import described, mutants_of
from reox_lsp._gates.tests import TestGate
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.baseline import Baseline
from reox_lsp._workspace.builder import Build
from reox_lsp._workspace.project import Project

_MUTANTS = 4
# Some do not compile.
_MOST_TRIES = 8


class MutantWitness:
    """Asked only about changes that are `reached`."""

    name = "test"
    evidence = Evidence.TESTED

    def __init__(self, project: Project, baseline: Baseline, tests: TestGate) -> None:
        self._project = project
        self._baseline = baseline
        self._tests = tests
        # A set is tried again whenever a rewrite drops out of it.
        self._known: dict[tuple[Rewrite, Path, str], Outcome] = {}

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        keys = {change: (change.rewrite, change.path, change.item) for change in changes}
        for change, key in keys.items():
            if key not in self._known:
                self._known[key] = await self._judge(trial, change)
        return Testimony({change: self._known[key] for change, key in keys.items()})

    async def _judge(self, trial: Trial, change: Change) -> Outcome:
        source = parse(trial.new_text(change.path))
        item = items_of(source).by_key.get(change.item)
        mutants = mutants_of(source, item.node, change.new) if item and item.is_function else []
        caught = 0
        for mutant in mutants[:_MOST_TRIES]:
            noticed = await self._is_noticed(
                trial.result.with_texts({change.path: apply_edits(source.text, [mutant])})
            )
            if noticed is False:
                place = f"{trial.base.name(change.path)}:{source.lines.number(mutant.start)}"
                return unknown(f"the checks still pass with {described(source, mutant)} ({place})")
            caught += noticed is True
            if caught == _MUTANTS:
                break
        return (
            PASSED if caught else unknown("the new code has no mutant that could put the checks to the test")
        )

    async def _is_noticed(self, damaged: Snapshot) -> bool | None:
        """None for a mutant that does not build, which a test command would report as a failure."""
        if not (await self._project.build(damaged)).succeeded:
            return None
        if self._project.test_commands():
            limit = self._baseline.test_limit(self._project)
            tested = await self._project.test(damaged, limit, self._test_commands())
            if not tested.build.succeeded:
                return None
            failing = {check for check, _ in tested.failed if check.name}
            # A test that came with the change may well agree with it, so only the old ones count.
            lost = self._tests.reliable - tested.passed
            if lost & failing or (lost and failing <= self._tests.unreliable):
                return True
        if self._baseline.run is not None:
            ran = await self._project.run(damaged)
            if isinstance(ran, Build):
                return None
            if difference_from(self._baseline.run, ran):
                return True
        if self._baseline.boot is None:
            return False
        booted = await self._project.boot(damaged)
        return None if isinstance(booted, Build) else bool(failure_of(self._baseline.boot, booted))

    def _test_commands(self) -> list[Sequence[str]]:
        """One failure is enough, unless it could be that of a test which fails anyway."""
        commands = self._project.test_commands()
        if self._tests.unreliable:
            return commands
        return [[part for part in command if part != "--no-fail-fast"] for command in commands]
