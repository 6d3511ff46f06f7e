"""The last gate: asks the witnesses, strongest first, about each change that has no evidence yet."""

from collections.abc import Sequence

from reox_lsp._domain.gate import Change, Report, Testimony, Witness
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, Outcome, Status
from reox_lsp._gates.changes import changes_of

# The evidence of a rewrite's weakest change, and why there is none if that is `builds`.
Weakest = tuple[Evidence, Outcome | None]


class EvidenceGate:
    name = "evidence"

    def __init__(self, witnesses: Sequence[Witness]) -> None:
        self._witnesses = witnesses
        self.found: dict[Trial, dict[Rewrite, Weakest]] = {}

    async def check(self, trial: Trial) -> Report:
        changes = changes_of(trial)
        evidence: dict[Change, Evidence] = {}
        lacks: dict[Change, Outcome] = {}
        log = ""
        for witness in self._witnesses:
            open_changes = [change for change in changes if change not in evidence]
            testimony = await witness.testify(trial, open_changes) if open_changes else Testimony()
            log += testimony.log
            wrong = {
                change: said for change, said in testimony.outcomes.items() if said.status is Status.FAILED
            }
            objection = testimony.objection or next(reversed(wrong.values()), None)
            if objection is not None:
                return Report(objection, frozenset(change.rewrite for change in wrong), log, witness.name)
            for change, outcome in testimony.outcomes.items():
                if outcome.status is Status.PASSED:
                    evidence[change] = witness.evidence
                else:
                    lacks[change] = outcome
        # With no token changed, the compiler was given the same program.
        found: dict[Rewrite, Weakest] = dict.fromkeys(trial.rewrites, (Evidence.IDENTICAL, None))
        for change in changes:
            level = evidence.get(change, Evidence.BUILDS)
            if level.strength < found[change.rewrite][0].strength:
                found[change.rewrite] = level, None if change in evidence else lacks.get(change)
        self.found[trial] = found
        return Report(PASSED, log=log)
