"""`tested`, by inputs that a model wrote for a function that `compare` has none for."""

from collections import defaultdict
from collections.abc import Sequence

from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.inputs import Case, InputAuthor, InputsWanted
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, Outcome, Status, failed, unknown
from reox_lsp._gates.compare.duties import Duties, duties_of
from reox_lsp._gates.compare.harness import Builder, UnbuildableError
from reox_lsp._gates.compare.outline import Kind, Outline
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._gates.compare.sides import Sides
from reox_lsp._gates.compare.targets import targets_of
from reox_lsp._gates.inputs.bench import Trying, obstacles, old_call
from reox_lsp._gates.inputs.cases import shown_parameters
from reox_lsp._gates.inputs.examination import Examination, Showing
from reox_lsp._syntax.nodes import span_of
from reox_lsp._workspace.project import Project

_ROUNDS = 3
_MOST_FUNCTIONS = 4
_MOST_NEW_CASES = 10


class InputsWitness:
    name = "inputs"
    evidence = Evidence.TESTED

    def __init__(self, project: Project, author: InputAuthor) -> None:
        self._project = project
        self._author = author
        self._builder = Builder(project)
        # By a function and its parameters. They serve later rewrites of it for nothing.
        self._cases: dict[tuple[str, object], dict[Case, None]] = defaultdict(dict)
        self._log = ""

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        outcomes: dict[Change, Outcome] = {}
        self._log = ""
        for target in await targets_of(self._project, trial.base, ()):
            old = Outline(target.root, trial.base.texts, is_library=target.is_library)
            own = [change for change in changes if change.path in old.files]
            sides = Sides(target, trial, old, are_inputs_given=True)
            # A file that several targets share has to pass in each of them.
            for change in (each for each in own if outcomes.get(each, PASSED) is PASSED):
                try:
                    outcomes[change] = await self._judge(trial, sides, change)
                except UnbuildableError as error:
                    outcomes[change] = unknown(Why.NO_BUILD, str(error))
        told = {
            change: each
            for change, each in outcomes.items()
            if each.status is not Status.UNKNOWN or each.reason
        }
        return Testimony(told, log=self._log)

    async def _judge(self, trial: Trial, sides: Sides, change: Change) -> Outcome:
        """Where no input could help, it has nothing to add to what `compare` said."""
        if not sides.target.is_alike:
            return unknown("")
        duties = duties_of([change], sides, lambda _: None)[change]
        kinds = {sides.outlines[0].by_key[key].kind for key in duties.functions}
        is_hopeful = (
            not duties.lacks and kinds == {Kind.FUNCTION} and len(duties.functions) <= _MOST_FUNCTIONS
        )
        if not is_hopeful or await obstacles(self._project.shadow, self._builder, sides, duties.functions):
            return unknown("")
        examination = Examination(self._project.shadow, self._builder, trial, sides)
        showing = Showing(gaps=["the model gave no usable input"])
        examined: list[Trying] = []
        for turn in range(_ROUNDS + 1):
            known = [(key, case) for key in duties.functions for case in self._known(sides, key)]
            if known and known != examined:
                showing, examined = await examination.of(change, duties, known), known
                self._log += (
                    f"{change.item}: {len(known) - len(showing.faults)} of {len(known)} cases count\n"
                )
                self._log += "".join(f"  {line}\n" for line in (*showing.faults.values(), *showing.gaps))
            if not showing.gaps or turn == _ROUNDS or not await self._ask(trial, sides, duties, showing):
                break
        if showing.difference is not None:
            return failed(showing.difference.reason, showing.difference.detail)
        lack = showing.doubt or next(iter(showing.gaps), "")
        return unknown(f"with a model's inputs, {lack}") if lack else PASSED

    async def _ask(self, trial: Trial, sides: Sides, duties: Duties, showing: Showing) -> bool:
        """Whether another round is worth having."""
        goes_on = False
        for key in duties.functions:
            function, known = sides.outlines[0].by_key[key], self._known(sides, key)
            tried = tuple((case, showing.faults.get((key, case), "")) for case in known)
            parameters = shown_parameters(old_call(sides, key))
            place = function.module.path, span_of(function.node)
            gaps = tuple(showing.gaps) if tried else ()
            cases = await self._author.cases(
                InputsWanted(trial.base, trial.result, *place, parameters, tried, gaps)
            )
            for case in (case for case, fault in tried if fault):
                del known[case]
            known.update(dict.fromkeys((cases or ())[:_MOST_NEW_CASES]))
            goes_on |= cases is not None
        return goes_on

    def _known(self, sides: Sides, key: str) -> dict[Case, None]:
        return self._cases[f"{sides.target.root} {key}", shown_parameters(old_call(sides, key))]
