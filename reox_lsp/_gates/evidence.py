"""The last gate: the strongest evidence for each change, under each configuration that it depends on."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from reox_lsp._domain.gate import Change, Gate, Report, Sureness, Weighed, Witness
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, Outcome, Status, required_evidence, unknown
from reox_lsp._gates.bearing import bearing_changes, beyond_evidence
from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.configurations import Configurations
from reox_lsp._gates.integrity.undefined_behaviour import new_reference_from_pointer
from reox_lsp._workspace.configuration import USUAL, Configuration
from reox_lsp._workspace.project import Project


@dataclass(frozen=True)
class Panel:
    """What judges under one configuration. `witnesses` come strongest first; `mutants` builds on the last."""

    gates: Sequence[Gate]
    witnesses: Sequence[Witness]
    mutants: Witness


# The panel of a configuration, or why there can be none.
Panels = Callable[[Configuration], Awaitable[Panel | str]]


class _ObjectionError(Exception):
    def __init__(self, report: Report) -> None:
        self.report = report


class EvidenceGate:
    name = "evidence"

    def __init__(
        self,
        project: Project,
        panels: Panels,
        *,
        without_checks: bool = False,
        extra_witness: Witness | None = None,
    ) -> None:
        """`without_checks` is for code that fails the project's own checks: they are not asked again."""
        self._project = project
        self._panels = panels
        self._extra_witness = extra_witness
        self._without_checks = without_checks
        self._log = ""
        self._alone: set[Change] = set()

    async def check(self, trial: Trial) -> Report:
        changes = bearing_changes(trial, changes_of(trial))
        found = {change: Weighed(Evidence.IDENTICAL) for change in changes}
        self._log, self._alone = "", set()
        configurations = Configurations(self._project, trial)
        work: dict[Configuration, dict[Change, Change | None]] = defaultdict(dict)
        for change in changes:
            if gap := beyond_evidence(trial, change):
                found[change] = Weighed(outcome=unknown(gap))
                continue
            coverage = configurations.coverage(change)
            found[change] = Weighed(outcome=unknown(coverage.gap)) if coverage.gap else found[change]
            for configuration, part in coverage.parts.items():
                work[configuration][change] = part
        for configuration in sorted(work):
            try:
                weighed = await self._weigh(trial, configuration, work[configuration])
            except _ObjectionError as error:
                return replace(error.report, outcome=_under(configuration, error.report.outcome))
            for change, new in weighed.items():
                new = replace(new, outcome=_under(configuration, new.outcome))
                found[change] = min(found[change], new, key=_weight)
        wrong = {change: each for change, each in found.items() if each.outcome.status is Status.FAILED}
        for each in wrong.values():
            suspects = frozenset(change.rewrite for change in wrong)
            in_item = Counter((change.path, change.item) for change in changes)
            culprits = {
                change.rewrite: wrong[change].outcome
                for change in wrong
                if change in self._alone and in_item[change.path, change.item] == 1
            }
            return Report(each.outcome, suspects, self._log, each.witness, found, culprits, Sureness.CERTAIN)
        return Report(PASSED, log=self._log, weighed=found)

    async def _weigh(
        self, trial: Trial, configuration: Configuration, parts: Mapping[Change, Change | None]
    ) -> dict[Change, Weighed]:
        panel = await self._panels(configuration)
        if isinstance(panel, str):
            return dict.fromkeys(parts, Weighed(outcome=unknown(panel)))
        for gate in () if self._without_checks else panel.gates:
            report = await gate.check(trial)
            if report.outcome.status is not Status.PASSED:
                suspects = report.suspects or frozenset(change.rewrite for change in parts)
                raise _ObjectionError(replace(report, suspects=suspects, gate=gate.name))
        weighed = {part: Weighed() for part in parts.values() if part is not None}
        for witness in panel.witnesses:
            if witness.evidence is Evidence.REACHED and self._without_checks:
                break
            # A witness gives up on a rewrite at its first difference, but each item is to have a verdict.
            while await self._hear(witness, trial, _unsettled(weighed), weighed):
                if len(trial.rewrites) > 1:
                    return {change: weighed[part] for change, part in parts.items() if part is not None}
        unsafe = {
            part: new_reference_from_pointer(trial, part) for part in weighed if _is_by_running(weighed[part])
        }
        weighed |= {part: Weighed(outcome=unknown(reason)) for part, reason in unsafe.items() if reason}
        reached = [part for part, each in weighed.items() if each.evidence is Evidence.REACHED]
        await self._hear(
            panel.mutants, trial, [part for part in reached if self._needs_mutants(part.rewrite)], weighed
        )
        if self._extra_witness is not None and configuration == USUAL:
            await self._hear_last(self._extra_witness, trial, weighed)
        return {change: weighed[part] for change, part in parts.items() if part is not None}

    async def _hear_last(self, witness: Witness, trial: Trial, weighed: dict[Change, Weighed]) -> None:
        """It costs money, so it is heard only about a rewrite that it could get verified."""
        setting = self._project.settings.min_evidence
        needed = {part: required_evidence(part.rewrite.proposer, setting).strength for part in weighed}
        weak = [part for part, each in weighed.items() if each.evidence.strength < needed[part]]
        lost = {
            part.rewrite
            for part in weak
            if weighed[part].outcome.status is Status.FAILED
            or witness.evidence.strength < needed[part]
            or new_reference_from_pointer(trial, part)
        }
        for part in weak:
            if part.rewrite not in lost:
                await self._hear(witness, trial, [part], weighed)
                lost |= {part.rewrite} if weighed[part].witness != witness.name else set()

    async def _hear(
        self, witness: Witness, trial: Trial, parts: Sequence[Change], weighed: dict[Change, Weighed]
    ) -> bool:
        """Whether it found a difference."""
        if not parts:
            return False
        testimony = await witness.testify(trial, parts)
        self._log += testimony.log
        self._alone |= testimony.alone
        if testimony.objection is not None:
            raise _ObjectionError(Report(testimony.objection, log=self._log, gate=witness.name))
        for part, said in testimony.outcomes.items():
            if said.status is Status.PASSED:
                weighed[part] = Weighed(witness.evidence, PASSED, witness.name)
            elif said.status is Status.FAILED:
                weighed[part] = Weighed(Evidence.BUILDS, said, witness.name)
            else:
                lines = weighed[part].outcome.detail.splitlines()
                earlier = [line for line in lines if not line.startswith(f"not {witness.evidence}:")]
                why = said.reason + f" ({' '.join(said.detail.split())[:200]})" * bool(said.detail)
                detail = "\n".join([*earlier, f"not {witness.evidence}: {why}"])
                weighed[part] = replace(weighed[part], outcome=unknown(said.reason, detail))
        return any(said.status is Status.FAILED for said in testimony.outcomes.values())

    def _needs_mutants(self, rewrite: Rewrite) -> bool:
        """Each mutant costs a build and a run of the checks, so they are tried only where they decide."""
        return required_evidence(rewrite.proposer, self._project.settings.min_evidence) is Evidence.TESTED


def _unsettled(weighed: Mapping[Change, Weighed]) -> list[Change]:
    return [part for part, each in weighed.items() if each.witness is None]


def _is_by_running(weighed: Weighed) -> bool:
    """Running code does not reveal undefined behaviour."""
    return weighed.evidence not in (Evidence.BUILDS, Evidence.IDENTICAL)


def _weight(weighed: Weighed) -> tuple[bool, int]:
    return weighed.outcome.status is not Status.FAILED, weighed.evidence.strength


def _under(configuration: Configuration, outcome: Outcome) -> Outcome:
    if configuration == USUAL or outcome.status is Status.PASSED:
        return outcome
    return replace(outcome, reason=f"with {configuration}, {outcome.reason}")
