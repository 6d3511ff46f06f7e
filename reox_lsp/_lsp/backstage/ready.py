"""Rewrites that were verified before anyone asked. They reach the journal when someone does."""

from dataclasses import dataclass, replace

from reox_lsp._domain.findings import Region
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Event, Listener, Progress
from reox_lsp._engine.idiomize import idiomize
from reox_lsp._engine.result import Result
from reox_lsp._engine.subject import Subject
from reox_lsp._lsp.backstage.subjects import as_promised
from reox_lsp._workspace.sandbox import Mechanism, find_sandbox
from reox_lsp._workspace.settings import NOT_ABOUT_CHECKS, Settings, VerifyAhead

# Each holds a snapshot of the whole workspace.
_MOST_KEPT = 6


@dataclass(frozen=True)
class _Ready:
    result: Result
    events: list[Event]
    settings: str


class ReadyRewrites:
    def __init__(self) -> None:
        self._kept: dict[Region, _Ready] = {}

    async def prepare(self, subject: Subject, region: Region) -> str:
        """Says how it went, in a few words."""
        settings = subject.settings
        is_confined = find_sandbox(settings.sandbox).mechanism is not Mechanism.NONE
        if not is_confined or settings.editor.verify_ahead is VerifyAhead.NEVER:
            return ""
        result = await self._current(subject, region)
        if result is None:
            events: list[Event] = []
            result = await idiomize(
                replace(as_promised(subject, False), is_ahead=True), [region], events.append
            )
            self._kept = dict(list(self._kept.items())[1 - _MOST_KEPT :])
            self._kept[region] = _Ready(result, events, bearing_on_verdicts(settings))
        if result.changes:
            return f"verified: {result.verified[0].evidence}"
        refused = [attempt for attempt, _ in result.refused]
        if refused and refused[0].verdict is Verdict.REJECTED:
            return f"rejected by the {refused[0].gate} gate"
        return "unverified" * bool(refused)

    async def take(self, subject: Subject, region: Region, listener: Listener) -> Result | None:
        """A verified result for exactly this snapshot and these settings."""
        result = await self._current(subject, region)
        if result is None or not result.changes:
            return None
        for event in self._kept.pop(region).events:
            if not isinstance(event, Progress):
                listener(event)
        return result

    async def _current(self, subject: Subject, region: Region) -> Result | None:
        if region not in self._kept:
            return None
        digest, ready = (await subject.snapshot()).digest, self._kept.get(region)
        if ready and (ready.result.taken.digest, ready.settings) == (
            digest,
            bearing_on_verdicts(subject.settings),
        ):
            return ready.result
        return None


def bearing_on_verdicts(settings: Settings) -> str:
    return settings.model_dump_json(exclude=NOT_ABOUT_CHECKS - {"min_evidence", "select", "ignore", "idioms"})
