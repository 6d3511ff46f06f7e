"""Judges the changes to one crate, in rounds: a function that proves unusable hands over to its callers."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from reox_lsp._domain.gate import Change
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.verdicts import PASSED, Outcome, Status, failed, unknown
from reox_lsp._gates.compare.drivers import Driver
from reox_lsp._gates.compare.duties import Duties, Lack, duties_of
from reox_lsp._gates.compare.harness import Builder, Harness, UnbuildableError
from reox_lsp._gates.compare.probes import Probe
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._gates.compare.search import Finding, Plan, search
from reox_lsp._gates.compare.sides import SIDES, Sides
from reox_lsp._workspace.cores import on_every_core
from reox_lsp._workspace.shadow import Shadow

_ROUNDS = 5
# In steps of the code under test. The least comes to a few thousand inputs for a small function.
_LEAST_EFFORT = 12_000_000
_EFFORT_TO_SHARE = 24_000_000
_AT_ONCE = 32
_WITHOUT_CHECKS = "without overflow checks and debug assertions"


@dataclass(frozen=True)
class _Attempt:
    finding: Finding
    sought: frozenset[Probe]


# By a driver's fingerprint, and whether checks were on. It outlasts a trial.
Memory = dict[tuple[str, bool], _Attempt]


class Comparison:
    def __init__(self, shadow: Shadow, builder: Builder, sides: Sides, memory: Memory) -> None:
        self.log = ""
        # The changes whose difference ran no other changed declaration of this crate.
        self.alone: set[Change] = set()
        self._shadow = shadow
        self._builder = builder
        self._sides = sides
        self._memory = memory
        self._drivers: dict[str, Driver] = {}

    async def judge(self, changes: Sequence[Change]) -> dict[Change, Outcome]:
        for _ in range(_ROUNDS):
            duties = duties_of(changes, self._sides, self._obstacle)
            if not await self._compare(duties, with_checks=True):
                break
        await self._compare(duties, with_checks=False)
        outcomes = {change: self._outcome(duties[change]) for change in changes}
        wrong = (change for change in changes if outcomes[change].status is Status.FAILED)
        self.alone = {each for each in wrong if len(self._sides.changed_within(duties[each].functions)) == 1}
        return outcomes

    def _outcome(self, duties: Duties) -> Outcome:
        findings = [
            (key, with_checks, self._finding(key, with_checks))
            for with_checks in (True, False)
            for key in self._due(duties, with_checks)
        ]
        for _, with_checks, finding in findings:
            if finding is not None and finding.difference is not None:
                suffix = "" if with_checks else f" ({_WITHOUT_CHECKS})"
                return failed(finding.difference.reason + suffix, finding.difference.detail)
        lacks: list[Lack] = []
        fired: set[Probe] = set()
        for key, _, finding in findings:
            if finding is None:
                lacks.append((Why.NO_RUN, key))
            elif finding.doubt or finding.obstacle:
                lacks.append((finding.doubt, key) if finding.doubt else finding.obstacle or (Why.NO_RUN, key))
            else:
                fired |= finding.fired
        lacks += duties.lacks
        lacks += [(Why.UNREACHED, self._place(probe)) for probe in sorted(duties.probes - fired)[:1]]
        return unknown(str(lacks[0][0]), lacks[0][1]) if lacks else PASSED

    def _due(self, duties: Duties, with_checks: bool) -> list[str]:
        """Checks are turned off only for a function on which that could make a difference."""
        if with_checks:
            return list(duties.functions)
        findings = {key: self._finding(key, True) for key in duties.functions}
        return [
            key
            for key, found in findings.items()
            if found is not None and not (found.difference or found.obstacle)
            if duties.depends_on_checks
            or found.overflow_differs
            or (found.overflowed and duties.handles_overflow)
        ]

    async def _compare(self, duties: Mapping[Change, Duties], *, with_checks: bool) -> bool:
        """Whether there was anything left to compare."""
        sought: dict[str, set[Probe]] = defaultdict(set)
        askers: dict[str, set[Rewrite]] = defaultdict(set)
        for change, duty in duties.items():
            for key in self._due(duty, with_checks):
                sought[key] |= duty.functions[key]
                askers[key].add(change.rewrite)
        refuted = {rewrite for key in askers if self._differs(key) for rewrite in askers[key]}
        refuted |= {
            change.rewrite for change, duty in duties.items() if any(map(self._differs, duty.functions))
        }
        pending = [
            key
            for key in sought
            if askers[key] - refuted and not self._is_known(key, sought[key], with_checks)
        ]
        if not pending:
            return False
        probes = {probe for duty in duties.values() for probe in duty.probes}
        effort = max(_LEAST_EFFORT, _EFFORT_TO_SHARE // len(pending))
        async for keys, harnesses in self._builds(pending, probes, with_checks=with_checks):
            # In waves and in order, so that the verdicts do not depend on which search ends first.
            for start in range(0, len(keys), _AT_ONCE):
                wave = [key for key in keys[start : start + _AT_ONCE] if askers[key] - refuted]
                searches = [
                    partial(self._drive, key, harnesses, sought[key] if with_checks else set(), effort)
                    for key in wave
                ]
                for key, finding in zip(wave, await on_every_core(searches), strict=True):
                    self._remember(key, with_checks, finding, probes)
                    refuted |= askers[key] if finding.difference else set()
        return True

    async def _builds(
        self, keys: Sequence[str], probes: Collection[Probe], *, with_checks: bool
    ) -> AsyncIterator[tuple[Sequence[str], list[Harness]]]:
        """One pair for all, unless an error points at no part, as a failed `const` assertion does."""
        groups = [keys]
        while groups:
            group = groups.pop()
            try:
                harnesses = await self._build(group, probes, with_checks=with_checks)
            except UnbuildableError as error:
                is_hopeless = group is keys and not await self._builds_bare(with_checks=with_checks)
                if len(group) > 1 and not is_hopeless:
                    groups += [group[len(group) // 2 :], group[: len(group) // 2]]
                    continue
                obstacle = Why.NO_BUILD if is_hopeless else Why.NO_DRIVER, str(error)
                for key in group:
                    self._remember(key, with_checks, Finding(obstacle=obstacle), ())
            else:
                yield group, harnesses

    async def _builds_bare(self, *, with_checks: bool) -> bool:
        try:
            await self._build((), (), with_checks=with_checks)
        except UnbuildableError:
            return False
        return True

    async def _build(
        self, keys: Sequence[str], probes: Collection[Probe], *, with_checks: bool
    ) -> list[Harness]:
        harnesses: list[Harness] = []
        for is_new in SIDES:
            parts = {key: part for name in keys for key, part in self._drivers[name].parts[is_new].items()}
            harness = await self._builder.build(
                "new" if is_new else "old",
                self._sides.target,
                (self._sides.snapshots[is_new], self._sides.outlines[is_new]),
                parts.values(),
                [probe for probe in probes if probe.is_new == is_new],
                with_checks=with_checks,
                suspects=harnesses[0].complaints if is_new else (),
            )
            harnesses.append(harness)
        self.log += "".join(f"left out {key}: {why}\n" for key, why in harnesses[0].complaints.items())
        return harnesses

    async def _drive(
        self, key: str, harnesses: Sequence[Harness], sought: set[Probe], effort: int
    ) -> Finding:
        driver = self._drivers[key]
        total: Finding | None = None
        for instance in driver.instances:
            plan = driver.plan(instance, harnesses, self._builder.number, effort)
            if isinstance(plan, Plan):
                wanted = sought - total.fired if total else sought
                finding = await search(self._shadow, harnesses, replace(plan, wanted=wanted))
            else:
                finding = Finding(obstacle=plan)
            total = total.joined(finding) if total else finding
            if total.difference:
                break
        return total or Finding(obstacle=(Why.SIGNATURE, ""))

    def _remember(self, key: str, with_checks: bool, finding: Finding, probes: Collection[Probe]) -> None:
        self._memory[self._driver(key).fingerprint, with_checks] = _Attempt(finding, frozenset(probes))
        summary = f"agreed on {finding.agreed} inputs"
        if finding.difference or finding.doubt or finding.obstacle:
            summary = (
                finding.difference.reason
                if finding.difference
                else finding.doubt or ": ".join(finding.obstacle or ())
            )
        self.log += f"{key}{'' if with_checks else f', {_WITHOUT_CHECKS}'}: {summary}\n"

    def _is_known(self, key: str, sought: set[Probe], with_checks: bool) -> bool:
        attempt = self._memory.get((self._driver(key).fingerprint, with_checks))
        if attempt is None:
            return False
        return bool(attempt.finding.difference or attempt.finding.obstacle) or sought <= attempt.sought

    def _driver(self, key: str) -> Driver:
        if key not in self._drivers:
            self._drivers[key] = Driver(key, self._sides)
        return self._drivers[key]

    def _finding(self, key: str, with_checks: bool) -> Finding | None:
        attempt = self._memory.get((self._driver(key).fingerprint, with_checks))
        return attempt.finding if attempt else None

    def _differs(self, key: str) -> bool:
        finding = self._finding(key, True)
        return finding is not None and finding.difference is not None

    def _obstacle(self, key: str) -> Lack | None:
        """A function that raised a doubt is not passed over for its callers."""
        finding = None if self._sides.refusal(key) else self._finding(key, True)
        return finding.obstacle if finding and not finding.doubt and not finding.difference else None

    def _place(self, probe: Probe) -> str:
        function = self._sides.outlines[probe.is_new].by_key[probe.function]
        line = function.source.lines.number(function.node.start_byte + probe.site.span.start)
        name = self._sides.snapshots[probe.is_new].name(function.module.path)
        return f"{name}:{line} of the {'new' if probe.is_new else 'old'} code"
