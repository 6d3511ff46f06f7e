"""The integrity gate: a rewrite must not game the other gates, or take what is not its to take."""

import asyncio
from collections.abc import Iterator

from reox_lsp._domain.gate import Report
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, failed
from reox_lsp._gates.integrity.api import changed_api
from reox_lsp._gates.integrity.comments import dropped_comments, invented_notes
from reox_lsp._gates.integrity.comparison import comparisons_of
from reox_lsp._gates.integrity.effects import new_effects
from reox_lsp._gates.integrity.goal import edits_outside_goals
from reox_lsp._gates.integrity.offence import Offence
from reox_lsp._gates.integrity.ordering import disturbed_operations
from reox_lsp._gates.integrity.shadowing import shadowed_names
from reox_lsp._gates.integrity.shortcuts import added_shortcuts
from reox_lsp._gates.integrity.tests import touched_tests
from reox_lsp._gates.integrity.unsafety import added_unsafety

# The first offence is the reason, so the graver kinds come first.
_CHECKS = (
    touched_tests,
    shadowed_names,
    new_effects,
    added_shortcuts,
    added_unsafety,
    disturbed_operations,
    changed_api,
)


class IntegrityGate:
    """With `allows_additions`, new tests, new items and changed test data are no offence."""

    name = "integrity"

    def __init__(self, *, allows_additions: bool = False) -> None:
        self._allows_additions = allows_additions

    async def check(self, trial: Trial) -> Report:
        return await asyncio.to_thread(self._report, trial)

    def _report(self, trial: Trial) -> Report:
        offences = list(self._offences(trial))
        if not offences:
            return Report(PASSED)
        suspects = frozenset(rewrite for offence in offences for rewrite in _suspects(trial, offence))
        reasons = list(dict.fromkeys(offence.reason for offence in offences))
        return Report(failed(reasons[0]), suspects, "".join(f"{reason}\n" for reason in reasons))

    def _offences(self, trial: Trial) -> Iterator[Offence]:
        comparisons = comparisons_of(trial, allows_additions=self._allows_additions)
        for check in _CHECKS:
            for comparison in comparisons:
                yield from check(comparison)
        yield from dropped_comments(trial, comparisons)
        yield from invented_notes(trial)
        yield from edits_outside_goals(trial, comparisons)


def _suspects(trial: Trial, offence: Offence) -> list[Rewrite]:
    if offence.rewrite is not None:
        return [offence.rewrite]
    found = (trial.rewrites_at(place.path, place.span, new=place.is_new) for place in offence.places)
    return next((rewrites for rewrites in found if rewrites), [])
