"""`reached`: the project's checks ran each changed token, old and new, and passed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, Outcome, failed, unknown
from reox_lsp._gates.reach.declarations import Places, places_to_reach
from reox_lsp._gates.reach.observer import Observation, Observer, Probe
from reox_lsp._gates.reach.sites import UnobservableError, sites_for
from reox_lsp._syntax.source import parse

_MACRO_DEFINITION = re.compile(rb"\bmacro_rules\s*!\s*(?:r#)?(\w+)")
_EARLY_EXITS = frozenset({b"?", b"return", b"try!"})


@dataclass(frozen=True)
class _Base:
    digest: str
    wanted: set[Probe]
    # The result is observed with the same tests, so that the calls of `exit` can be compared.
    near: set[Path]
    seen: Observation


class ReachWitness:
    name = "test"
    evidence = Evidence.REACHED

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        # The old side does not depend on which rewrites are tried, so it is observed once.
        self._known: _Base | None = None

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        if not self._observer.has_checks:
            reason = "there is no passing test or run check to run the changed code"
            return Testimony(dict.fromkeys(changes, unknown(reason)))
        outcomes: dict[Change, Outcome] = {}
        old: dict[Change, dict[Probe, Span]] = {}
        new: dict[Change, dict[Probe, Span]] = {}
        is_standard = _standard_macros(trial)
        for change in changes:
            try:
                old[change], new[change] = _needs(trial, change, is_standard)
            except UnobservableError as error:
                outcomes[change] = unknown(f"the changed code {error}")
        if not old:
            return Testimony(outcomes)
        base = await self._observe_base(trial, {probe for needs in old.values() for probe in needs})
        before = base.seen
        outcomes |= {change: _outcome(trial.base, old[change], before, "changed") for change in old}
        hopeful = [change for change in old if outcomes[change] is PASSED]
        if not hopeful:
            return Testimony(outcomes, log=before.log)
        wanted = {probe for change in hopeful for probe in new[change]}
        after = await self._observer.observe(trial.result, wanted, base.near)
        if after.exits > before.exits and not before.trouble:
            return Testimony(objection=await self._on_more_exits(trial, base, after), log=after.log)
        outcomes |= {change: _outcome(trial.result, new[change], after, "new") for change in hopeful}
        return Testimony(outcomes, log=after.log)

    async def _on_more_exits(self, trial: Trial, base: _Base, after: Observation) -> Outcome:
        """Checks with chance in them exit more or less often, which is no reason to reject, nor to pass."""
        before, near = base.seen, base.near
        old, new = [await self._observer.observe(side, (), near) for side in (trial.base, trial.result)]
        if old.trouble or min(after.exits, new.exits) <= max(before.exits, old.exits):
            return unknown("the checks called `exit` more often with this rewrite, but not on a second try")
        return failed("the checks now end early, in a call of `exit` that they did not make before")

    async def _observe_base(self, trial: Trial, wanted: set[Probe]) -> _Base:
        known, base, near = self._known, trial.base, set(trial.paths)
        if (
            known is None
            or known.digest != base.digest
            or not (wanted <= known.wanted and near <= known.near)
        ):
            known = _Base(base.digest, wanted, near, await self._observer.observe(base, wanted, near))
        self._known = known
        return known


def _needs(
    trial: Trial, change: Change, is_standard: Callable[[str], bool]
) -> tuple[dict[Probe, Span], dict[Probe, Span]]:
    """The probes that have to fire on each side, each with a token that it stands for."""
    path = change.path
    if not change.old and not change.new:
        raise UnobservableError(f"includes the file {trial.base.name(path)}, which never runs as a whole")
    texts = trial.old_text(path), trial.new_text(path)
    added = sum(span.of(texts[1]) == b"?" for span in change.new)
    if added > sum(span.of(texts[0]).removeprefix(b"r#") in _EARLY_EXITS for span in change.old):
        raise UnobservableError("has a new `?`, whose early return no probe can see")
    old, new = places_to_reach(trial, change)
    return _probes(trial.base, old, is_standard), _probes(trial.result, new, is_standard)


def _probes(side: Snapshot, places: Places, is_standard: Callable[[str], bool]) -> dict[Probe, Span]:
    found: dict[Probe, Span] = {}
    for path, spans in places.items():
        for span in spans:
            for site in sites_for(parse(side.texts[path]), span, is_standard):
                found.setdefault((path, site), span)
    return found


def _outcome(side: Snapshot, needs: dict[Probe, Span], observation: Observation, adjective: str) -> Outcome:
    for (path, site), span in needs.items():
        if (path, site) not in observation.fired:
            place = f"{side.name(path)}:{parse(side.texts[path]).lines.number(span.start)}"
            if (path, site) in observation.unbuildable:
                return unknown(f"the {adjective} code does not build with a probe in it ({place})")
            if observation.trouble:
                return unknown(f"no check is known to run the {adjective} code: {observation.trouble}")
            return unknown(f"no check runs the {adjective} code ({place})")
    return PASSED


def _standard_macros(trial: Trial) -> Callable[[str], bool]:
    texts = [*trial.base.sources().values(), *(trial.new_text(path) for path in trial.paths)]
    own = {name.decode() for text in texts for name in _MACRO_DEFINITION.findall(text)}
    return lambda name: name not in own
