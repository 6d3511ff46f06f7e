"""`compared`: old and new agreed on generated inputs that reached all of the changed code."""

from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path

from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Evidence, Outcome, Status, unknown
from reox_lsp._gates.compare.comparison import Comparison, Memory
from reox_lsp._gates.compare.harness import Builder, UnbuildableError
from reox_lsp._gates.compare.outline import Outline
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._gates.compare.sides import Sides
from reox_lsp._gates.compare.targets import Target, targets_of
from reox_lsp._workspace.project import Project


class CompareWitness:
    name = "compare"
    evidence = Evidence.COMPARED

    def __init__(self, project: Project, cargo_flags: Sequence[str] = ()) -> None:
        self._project = project
        self._cargo_flags = tuple(cargo_flags)
        self._builder = Builder(project)
        self._base = ""
        self._outlines: dict[Target, Outline] = {}
        self._memory: Memory = {}

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        await self._learn_base(trial)
        outcomes: dict[Change, Outcome] = {}
        log, alone = "", set[Change]()
        for target, old in self._outlines.items():
            left = [change for change in changes if change.old or change.new]
            if not any(change.path in old.files or change.path not in trial.base.hashes for change in left):
                continue
            sides = Sides(target, trial, old)
            own = [
                change for change in left if any(change.path in outline.files for outline in sides.outlines)
            ]
            if not target.is_alike:
                found = dict.fromkeys(own, unknown(Why.OTHER_MACHINE))
            else:
                comparison = Comparison(self._project.shadow, self._builder, sides, self._memory)
                found = await comparison.judge(own)
                log += comparison.log
                # A dependency's change may be what this crate shows.
                alone |= comparison.alone if set(trial.paths) <= set(old.files) else set()
            # A file that several targets share has to pass in each of them.
            for change, outcome in found.items():
                outcomes[change] = max(outcomes.get(change, outcome), outcome, key=_gravity)
        hidden = self._hidden(trial.base)
        for change, outcome in outcomes.items():
            if change.path in hidden and outcome.status is Status.PASSED:
                outcomes[change] = unknown(Why.HIDDEN)
        outcomes = {change: outcomes.get(change, unknown(Why.NO_CRATE)) for change in changes}
        return Testimony(outcomes, log=log, alone=frozenset(alone))

    async def warm_up(self) -> None:
        """Optional. Builds the runtime, which needs no sources, and so can be done beside other work."""
        with suppress(UnbuildableError):
            await self._builder.runtime_library()

    def _hidden(self, base: Snapshot) -> set[Path]:
        """The files that some crate compiles where no harness goes, as a build script does."""
        known: dict[Path, Container[Path]] = dict.fromkeys(self._project.files_read, ())
        known |= {target.root: outline.files for target, outline in self._outlines.items()}
        beyond = (self._project.files_beyond(root, files, base) for root, files in known.items())
        return {path for paths in beyond for path in paths if path in base.hashes}

    async def _learn_base(self, trial: Trial) -> None:
        if self._base != trial.base.digest:
            targets = await targets_of(self._project, trial.base, self._cargo_flags)
            self._outlines = {
                target: Outline(target.root, trial.base.texts, is_library=target.is_library)
                for target in targets
            }
            self._base, self._memory = trial.base.digest, {}


def _gravity(outcome: Outcome) -> int:
    return (Status.PASSED, Status.UNKNOWN, Status.FAILED).index(outcome.status)
