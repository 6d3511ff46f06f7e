"""`reached`, by a boot: it ran each changed token, old and new, and got through its script."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Evidence, unknown
from reox_lsp._gates.boot.calls import disturbed_calls
from reox_lsp._gates.boot.observer import BootObserver
from reox_lsp._gates.reach.witness import ReachWitness


class BootWitness:
    name = "boot"
    evidence = Evidence.REACHED

    def __init__(self, observer: BootObserver) -> None:
        self._reach = ReachWitness(observer)

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        disturbed = await asyncio.to_thread(disturbed_calls, trial)
        refused = {
            change: unknown(f"{disturbed[change.rewrite]}, and a boot is too weak a check to vouch for that")
            for change in changes
            if change.rewrite in disturbed
        }
        rest = [change for change in changes if change not in refused]
        testimony = await self._reach.testify(trial, rest) if rest else Testimony()
        return replace(testimony, outcomes={**testimony.outcomes, **refused})
