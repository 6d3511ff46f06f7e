"""What a function does on a model's cases: the facts that its documentation may state."""

from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.inputs import GENERATED, Case, InputAuthor, InputsWanted
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.compare.counterexample import Seen, outcome_in
from reox_lsp._gates.compare.harness import Builder, UnbuildableError
from reox_lsp._gates.compare.outline import Kind, Outline
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._gates.compare.search import Plan
from reox_lsp._gates.compare.sides import Sides
from reox_lsp._gates.compare.targets import targets_of
from reox_lsp._gates.inputs.bench import Bench, obstacles, old_call
from reox_lsp._gates.inputs.cases import fault_of, shown_parameters
from reox_lsp._syntax.nodes import span_of
from reox_lsp._workspace.project import Project

_ROUNDS = 3
_MOST_CASES = 5


class UnobservedError(Exception):
    """The message says why nothing could be seen."""


class Observations:
    def __init__(self, project: Project, author: InputAuthor) -> None:
        self._project = project
        self._author = author
        self._builder = Builder(project)

    async def of(self, snapshot: Snapshot, path: Path, span: Span) -> dict[Case, Seen]:
        """Of the function that `span` is in. Raises UnobservedError."""
        for target in (each for each in await targets_of(self._project, snapshot, ()) if each.is_alike):
            outline = Outline(target.root, snapshot.texts, is_library=target.is_library)
            for function in (each for each in outline.at(path, span) if each.kind is Kind.FUNCTION):
                try:
                    sides = Sides(target, Trial(snapshot, []), outline, are_inputs_given=True)
                    return await self._observe(sides, function.key)
                except UnbuildableError as error:
                    raise UnobservedError(f"{Why.NO_BUILD} ({error})") from error
        raise UnobservedError(Why.NOT_BUILT)

    async def _observe(self, sides: Sides, key: str) -> dict[Case, Seen]:
        shadow, snapshot, function = self._project.shadow, sides.snapshots[0], sides.outlines[0].by_key[key]
        for why, detail in (await obstacles(shadow, self._builder, sides, [key])).values():
            raise UnobservedError(why + f" ({detail})" * bool(detail))
        call, faults, seen = old_call(sides, key), dict[Case, str](), dict[Case, Seen]()
        place = function.module.path, span_of(function.node)
        for _ in range(_ROUNDS):
            wanted = InputsWanted(snapshot, snapshot, *place, shown_parameters(call), tuple(faults.items()))
            cases = await self._author.cases(wanted)
            if cases is None:
                break
            faults = {case: fault_of(case, call) or _vagueness(case) for case in cases[:_MOST_CASES]}
            sound = [(key, case) for case, fault in faults.items() if not fault]
            bench = Bench(shadow, self._builder, sides, sound)
            harness = await bench.build("old", is_new=False)
            for each in sound:
                plan = bench.plan(each, [harness, harness])
                if transcript := await bench.sample(each, harness):
                    seen[each[1]] = outcome_in(transcript)
                else:
                    faults[each[1]] = "it has no steady result" if isinstance(plan, Plan) else ": ".join(plan)
            if seen:
                return seen
        raise UnobservedError("the model gave no usable input")


def _vagueness(case: Case) -> str:
    return "an example cannot leave out an argument" * (GENERATED in map(str.strip, case.arguments))
