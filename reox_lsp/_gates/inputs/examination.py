"""What a set of cases shows about one change. The old code gives every expected result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from reox_lsp._domain.gate import Change
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.compare.counterexample import Difference
from reox_lsp._gates.compare.duties import Duties
from reox_lsp._gates.compare.harness import Builder, Harness, UnbuildableError
from reox_lsp._gates.compare.outline import Declaration, Kind
from reox_lsp._gates.compare.probes import Probe
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._gates.compare.search import Finding
from reox_lsp._gates.compare.sides import Sides
from reox_lsp._gates.inputs.bench import Bench, Trying, old_call
from reox_lsp._gates.inputs.cases import fault_of
from reox_lsp._gates.inputs.damage import Damage, mutants_in, stubs_of
from reox_lsp._workspace.shadow import Shadow

_MUTANTS = 4
# Some do not compile.
_MOST_TRIES = 8
_MOST_GAPS = 8


@dataclass
class Showing:
    """With no `difference`, `doubt` or `gaps`, the cases vouch for the change."""

    # The cases that do not count, and why.
    faults: dict[Trying, str] = field(default_factory=dict)
    difference: Difference | None = None
    doubt: str = ""
    gaps: list[str] = field(default_factory=list)


class Examination:
    def __init__(self, shadow: Shadow, builder: Builder, trial: Trial, sides: Sides) -> None:
        self._shadow = shadow
        self._builder = builder
        self._trial = trial
        self._sides = sides

    async def of(self, change: Change, duties: Duties, cases: Sequence[Trying]) -> Showing:
        """Raises UnbuildableError."""
        showing, sides = Showing(), self._sides
        faults = {(key, case): fault_of(case, old_call(sides, key)) for key, case in cases}
        bench = Bench(self._shadow, self._builder, sides, [each for each in cases if not faults[each]])
        old = await bench.build("old", is_new=False, probes=duties.probes)
        for each in (each for each in cases if not faults[each]):
            faults[each] = _fault(await bench.run(each, [old, old]))
        showing.faults = {each: fault for each, fault in faults.items() if fault}
        sound = [each for each in cases if not faults[each]]
        if bare := duties.functions.keys() - {key for key, _ in sound}:
            showing.gaps = [
                f"`{sides.outlines[0].by_key[key].name}` has no usable input" for key in sorted(bare)
            ]
            return showing
        new = await bench.build("new", is_new=True, probes=duties.probes)
        findings = [await bench.run(each, [old, new]) for each in sound]
        fired = {probe for finding in findings for probe in finding.fired}
        if duties.depends_on_checks or any(each.overflowed for each in findings):
            pair = [
                await bench.build(f"unchecked {side}", is_new=side, with_checks=False)
                for side in (False, True)
            ]
            findings += [await bench.run(each, pair) for each in sound]
        showing.difference = next((each.difference for each in findings if each.difference), None)
        showing.doubt = next(filter(None, map(_fault, findings)), "")
        if showing.difference is None and not showing.doubt:
            unreached = dict.fromkeys(map(self._unreached, sorted(duties.probes - fired)))
            showing.gaps = list(unreached)[:_MOST_GAPS] or await self._unnoticed(change, duties, sound, old)
        return showing

    def _unreached(self, probe: Probe) -> str:
        function = self._sides.outlines[probe.is_new].by_key[probe.function]
        start = function.node.start_byte + probe.site.span.start
        code = " ".join(function.source.text[start : start + 200].decode(errors="replace").split())[:70]
        return f"no input reaches `{code}` in the {'new' if probe.is_new else 'old'} `{function.name}`"

    async def _unnoticed(
        self, change: Change, duties: Duties, cases: Sequence[Trying], old: Harness
    ) -> list[str]:
        gaps = []
        for function in _changed_functions(self._sides, change, duties.functions):
            stubs = await self._noticed(stubs_of(self._trial, function), 1, cases, old)
            mutants = islice(mutants_in(self._trial, function, change), _MOST_TRIES)
            found = stubs | await self._noticed(mutants, _MUTANTS * any(stubs.values()), cases, old)
            gaps += [f"the inputs notice nothing with {words}" for words in found if not found[words]]
            gaps += [f"`{function.name}` cannot be stubbed out"] * (not stubs)
        return gaps

    async def _noticed(
        self, damages: Iterable[Damage], most: int, cases: Sequence[Trying], old: Harness
    ) -> dict[str, bool]:
        """For the first few that build."""
        found: dict[str, bool] = {}
        for damage in damages:
            if len(found) == most:
                break
            sides = Sides(self._sides.target, damage.trial, self._sides.outlines[0], are_inputs_given=True)
            bench = Bench(self._shadow, self._builder, sides, cases)
            try:
                damaged = await bench.build("damaged", is_new=True)
            except UnbuildableError:
                continue
            found[damage.words] = False
            for case in cases:
                finding = await bench.run(case, [old, damaged])
                if finding.difference or finding.doubt is Why.SLOW:
                    found[damage.words] = True
                    break
        return found


def _changed_functions(sides: Sides, change: Change, called: Mapping[str, object]) -> list[Declaration]:
    """Where the change is to no function of the new code, those that are called stand in."""
    new = sides.outlines[1]
    own = (found for span in change.new for found in new.at(change.path, span) if found.kind is Kind.FUNCTION)
    return [each for each in dict.fromkeys(own) if not each.derived] or [new.by_key[key] for key in called]


def _fault(finding: Finding) -> str:
    if finding.difference or finding.doubt:
        return str(finding.doubt or Why.NONDETERMINISTIC)
    why, detail = finding.obstacle or ("", "")
    return f"it does not compile: {detail}" if why is Why.NO_DRIVER else why + f" ({detail})" * bool(detail)
