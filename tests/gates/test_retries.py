"""How the test gate reads a series of runs. Each letter is one run of a project with one test."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._gates import tests
from reox_lsp._workspace import project
from reox_lsp._workspace.baseline import Baseline
from reox_lsp._workspace.builder import Build, Plan
from reox_lsp._workspace.libtest import Check
from reox_lsp._workspace.process import Ending, Finished, Limits
from reox_lsp._workspace.settings import Settings

ONLY = Check("suite", "only")
HUNG = (Finished(Ending.TIME, None, "", "", 1, Limits(1)),)
RUNS = {
    "p": project.Tested(Build(True), frozenset([ONLY])),
    "f": project.Tested(Build(True), failed=((ONLY, ""),)),
    "t": project.Tested(Build(True), runs=HUNG),
    "n": project.Tested(Build(True), frozenset([ONLY]), ((Check("suite", "added"), ""),)),
    "h": project.Tested(Build(True), frozenset([ONLY]), runs=HUNG),
    "b": project.Tested(Build(False)),
}


@pytest.mark.parametrize(
    ("new", "old", "status"),
    [
        ("p", "", "passed"),
        ("fff", "p", "failed"),
        ("fpf", "pf", "passed"),
        ("fpppppp", "pppp", "unknown"),
        ("fff", "t", "unknown"),
        ("fff", "b", "unknown"),
        ("nnn", "p", "failed"),
        ("h", "", "unknown"),
    ],
)
async def test_a_failure_is_excused_only_when_the_untouched_code_shows_it_too(new, old, status):
    trial = SimpleNamespace(base=Snapshot(Path("/old"), {}, {}), result=Snapshot(Path("/new"), {}, {}))
    scripts = {trial.base: iter(old), trial.result: iter(new)}

    async def run(snapshot, _seconds):
        return RUNS[next(scripts[snapshot])]

    scripted = SimpleNamespace(test=run, settings=Settings())
    gate = tests.TestGate(scripted, Baseline(Plan(), frozenset([ONLY])), lambda _: None)
    assert (await gate.check(trial)).outcome.status == status
