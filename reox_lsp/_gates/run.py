"""The run gate: the program prints the expected lines, or else behaves as it did untouched."""

from itertools import zip_longest

from reox_lsp._domain.gate import Report
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Outcome, failed, unknown
from reox_lsp._gates.build import failed_build
from reox_lsp._workspace.baseline import ExpectedRun
from reox_lsp._workspace.builder import Build
from reox_lsp._workspace.process import Ending
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.run_check import Ran


class RunGate:
    name = "run"

    def __init__(self, project: Project, expected: ExpectedRun) -> None:
        self._project = project
        self._expected = expected

    async def check(self, trial: Trial) -> Report:
        ran = await self._project.run(trial.result)
        if isinstance(ran, Build):
            return failed_build(trial, ran)
        return Report(await self._judge(trial, ran), log=ran.transcript)

    async def _judge(self, trial: Trial, ran: Ran) -> Outcome:
        difference = difference_from(self._expected, ran)
        if not difference:
            return PASSED
        again = await self._project.run(trial.base)
        if isinstance(again, Build) or difference_from(self._expected, again):
            return unknown("the run check is unsteady: it also went differently without the rewrite")
        return failed(difference, ran.transcript[-2000:])


def difference_from(expected: ExpectedRun, ran: Ran) -> str:
    """Empty when there is none."""
    finished = ran.finished
    if ran.missing is not None:
        last = [line.strip() for line in ran.transcript.split("\n") if line.strip()][-1:]
        seen = f"; its last line was {last[0][:120]!r}" if last else ""
        return f"the program never printed {ran.missing!r}, and {finished.summary}{seen}"
    # Once its lines are out, a program may end well or be stopped: that is a matter of timing.
    is_fine = ran.finished.ending is Ending.STOPPED or (finished.code == 0 and expected.code is None)
    if not is_fine and (finished.code is None or finished.code != expected.code):
        return f"the program {finished.summary}" + (
            f"; before, its exit code was {expected.code}" if expected.code is not None else ""
        )
    if expected.behaviour is None:
        return ""
    pairs = zip_longest(expected.behaviour.split("\n"), ran.behaviour.split("\n"))
    for number, (old, new) in enumerate(pairs, 1):
        if old != new:
            return f"line {number} of the program's output was {_shown(old)}, and is now {_shown(new)}"
    return ""


def _shown(line: str | None) -> str:
    return "missing" if line is None else repr(line[:120])
