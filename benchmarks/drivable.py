"""The share of a crate's safe functions that the compare gate can drive, and why not the rest.

    python benchmarks/drivable.py FOLDER [CRATE@VERSION ...]

Each function gets a rewrite that does nothing: `();` at the start of its body.
"""

import asyncio
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from crates import fetch
from mutations import CRATES, functions_of

from reox_lsp._domain.edits import Edit
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._engine.session import open_project
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.compare.witness import CompareWitness
from reox_lsp._workspace.discovery import Kind, Workspace
from reox_lsp._workspace.settings import Settings


async def measure(root: Path) -> Counter[str]:
    subject = Subject(Workspace(root, Kind.CARGO), Settings())
    trial = Trial(await subject.snapshot(), list(idle_rewrites(root)))
    async with open_project(subject, trial.base, lambda _: None) as project:
        testimony = await CompareWitness(project).testify(trial, changes_of(trial))
    return Counter(outcome.reason or "driven" for outcome in testimony.outcomes.values())


def idle_rewrites(root: Path) -> Iterator[Rewrite]:
    for path, source, function in functions_of(root):
        start = function.child_by_field_name("body").start_byte
        if "unsafe" not in source.of(function).partition("fn ")[0]:
            edit = Edit(start, start + 1, b"{ ();")
            yield Rewrite(Proposer.PATCH, "idle", "", path, edit.span, (FileEdits(path, (edit,)),))


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    os.environ["REOX_HOME"] = str(folder / "reox-home")
    for crate in sys.argv[2:] or CRATES:
        print(crate, asyncio.run(measure(fetch(crate, folder))).most_common())
