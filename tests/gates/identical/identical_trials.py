"""Asks the `identical` witness about edits that are written into the source as `«old¦new»`."""

import re
from contextlib import asynccontextmanager

from reox_lsp._domain.edits import Edit
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Status
from reox_lsp._engine.session import open_project
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.identical.witness import IdenticalWitness
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.settings_layers import Overrides, load_settings

EDIT = re.compile("«(.*?)¦(.*?)»".encode(), re.DOTALL)
EXPECTATION = re.compile(rb"//~ (.*)")
SAME = "same"


class Sample:
    """Each edit is a rewrite. A `//~` after it says `same`, or has words from the reason why not."""

    def __init__(self, bench, files):
        bench.write(files)
        self.rewrites, self.expected = [], {}
        self.paths = [bench.root / name for name in files if name.endswith(".rs")]
        for path in self.paths:
            text = path.read_bytes()
            path.write_bytes(EDIT.sub(rb"\1", text))
            for match in EDIT.finditer(text):
                start = len(EDIT.sub(rb"\1", text[: match.start()]))
                edit = Edit(start, start + len(match[1]), match[2])
                line = text[text.rfind(b"\n", 0, match.start()) + 1 : text.index(b"\n", match.end())].decode()
                rewrite = Rewrite(Proposer.RULE, "rule", line, path, edit.span, (FileEdits(path, (edit,)),))
                self.rewrites.append(rewrite)
                self.expected[rewrite] = EXPECTATION.search(text, match.end())[1].decode()

    @asynccontextmanager
    async def opened(self):
        workspace = workspace_of(self.paths[0])
        subject = Subject(workspace, load_settings(workspace.root, Overrides()))
        self.base = await subject.snapshot()
        async with open_project(subject, self.base, lambda event: None) as project:
            yield project

    async def answers(self, witness, rewrites):
        trial = Trial(self.base, rewrites)
        changes = changes_of(trial)
        testimony = await witness.testify(trial, changes)
        assert testimony.objection is None
        assert testimony.outcomes.keys() == set(changes)
        assert {change.rewrite for change in changes} == set(rewrites)
        found = dict.fromkeys(rewrites, SAME)
        for change, outcome in testimony.outcomes.items():
            assert outcome.status is not Status.FAILED
            if outcome.status is not Status.PASSED:
                found[change.rewrite] = f"unknown: {outcome.reason}"
        return found


async def check(bench, files, cargo_flags=(), one_by_one=False):
    sample = Sample(bench, files)
    found = {}
    async with sample.opened() as project:
        witness = IdenticalWitness(project, cargo_flags)
        for rewrites in [[each] for each in sample.rewrites] if one_by_one else [sample.rewrites]:
            found |= await sample.answers(witness, rewrites)
    wrong = [
        f"{rewrite.message}\n    got {found[rewrite]}"
        for rewrite, expected in sample.expected.items()
        if (found[rewrite] != SAME if expected == SAME else expected not in found[rewrite])
    ]
    assert not wrong, "\n".join(wrong)
