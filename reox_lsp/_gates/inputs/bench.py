"""Builds one crate with a model's cases in it, and runs them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from reox_lsp._domain.inputs import GENERATED, Case
from reox_lsp._gates.compare.calls import Call
from reox_lsp._gates.compare.drivers import Driver
from reox_lsp._gates.compare.harness import Builder, Harness
from reox_lsp._gates.compare.probes import Probe
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._gates.compare.search import Finding, Plan, sample, search
from reox_lsp._gates.compare.sides import Sides
from reox_lsp._gates.inputs.cases import call_for, parameters_of, part_for
from reox_lsp._workspace.shadow import Shadow

# In steps of the code under test, for each case.
_EFFORT = 2_000_000
# A function's key, and a case for it.
Trying = tuple[str, Case]


class Bench:
    def __init__(self, shadow: Shadow, builder: Builder, sides: Sides, cases: Collection[Trying]) -> None:
        """The cases have no `fault_of`."""
        self._shadow = shadow
        self._builder = builder
        self._sides = sides
        self._drivers = {key: Driver(key, sides) for key in dict.fromkeys(key for key, _ in cases)}
        for key, case in cases:
            versions = [
                part_for(case, call_for(found, sides.outlines[is_new]), sides.parts[is_new].targets(found)[0])
                for is_new, found in sides.versions(key)
            ]
            self._drivers[key].add_instance(repr((key, case)), versions)

    async def build(
        self, name: str, *, is_new: bool, probes: Collection[Probe] = (), with_checks: bool = True
    ) -> Harness:
        """Raises UnbuildableError."""
        sides = self._sides
        parts = {key: part for driver in self._drivers.values() for key, part in driver.parts[is_new].items()}
        return await self._builder.build(
            name,
            sides.target,
            (sides.snapshots[is_new], sides.outlines[is_new]),
            parts.values(),
            [probe for probe in probes if probe.is_new == is_new],
            with_checks=with_checks,
        )

    def plan(self, call: Trying, harnesses: Sequence[Harness]) -> Plan | tuple[Why, str]:
        plan = self._drivers[call[0]].plan(repr(call), harnesses, self._builder.number, _EFFORT)
        return replace(plan, is_given=True) if isinstance(plan, Plan) else plan

    async def run(self, call: Trying, harnesses: Sequence[Harness]) -> Finding:
        plan = self.plan(call, harnesses)
        return (
            await search(self._shadow, harnesses, plan) if isinstance(plan, Plan) else Finding(obstacle=plan)
        )

    async def sample(self, call: Trying, harness: Harness) -> str | None:
        plan = self.plan(call, [harness, harness])
        return await sample(self._shadow, harness, plan) if isinstance(plan, Plan) else None


def old_call(sides: Sides, key: str) -> Call:
    return call_for(sides.outlines[0].by_key[key], sides.outlines[0])


async def obstacles(
    shadow: Shadow, builder: Builder, sides: Sides, keys: Collection[str]
) -> Mapping[str, tuple[Why, str]]:
    """The functions that no input could help with. Nothing is run. Raises UnbuildableError."""
    blanks = [(key, Case((), (GENERATED,) * len(parameters_of(old_call(sides, key))))) for key in keys]
    bench = Bench(shadow, builder, sides, blanks)
    harnesses = [await bench.build("old", is_new=False), await bench.build("new", is_new=True)]
    plans = {call[0]: bench.plan(call, harnesses) for call in blanks}
    return {key: plan for key, plan in plans.items() if not isinstance(plan, Plan)}
