"""Puts many rewrites of one small crate through the witness, with one pair of builds."""

import logging
import re
from textwrap import dedent

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Status
from reox_lsp._engine.session import open_project
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.compare.witness import CompareWitness
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.settings_layers import Overrides, load_settings

PASSED = "passed"
# `«name: old ⇒ new»`. The marks of one name in one file are one rewrite.
_MARK = re.compile(r"«(\w+): ?(.*?) ?⇒ ?(.*?)»", re.DOTALL)


def marked(bench, files):
    """Writes the old side of each file, and returns the rewrites by name."""
    rewrites = {}
    for name, text in files.items():
        text, path, edits = dedent(text).lstrip("\n"), bench.root / name, {}
        for mark in _MARK.finditer(text):
            start = len(_MARK.sub(r"\2", text[: mark.start()]).encode())
            edits.setdefault(mark[1], []).append(Edit(start, start + len(mark[2].encode()), mark[3].encode()))
        bench.write({name: _MARK.sub(r"\2", text).encode()})
        for rule, listed in edits.items():
            place = Span(listed[0].start, listed[0].end)
            rewrites[rule] = Rewrite(Proposer.PATCH, rule, "", path, place, (FileEdits(path, tuple(listed)),))
    return rewrites


def subject_at(file):
    workspace = workspace_of(file)
    return Subject(workspace, load_settings(workspace.root, Overrides()))


async def said_of(witness, base, rewrites):
    """For each rewrite: `PASSED`, the counterexample, or why nothing is known."""
    trial = Trial(base, list(rewrites))
    testimony = await witness.testify(trial, changes_of(trial))
    order = [Status.PASSED, Status.UNKNOWN, Status.FAILED]
    ranked = sorted(testimony.outcomes.items(), key=lambda pair: order.index(pair[1].status))
    logging.getLogger(__name__).warning(testimony.log)
    return {change.rewrite.rule: outcome.reason or PASSED for change, outcome in ranked}


async def compared(bench, files, cargo_flags=()):
    rewrites = marked(bench, files)
    subject = subject_at(next(iter(rewrites.values())).path)
    base = await subject.snapshot()
    async with open_project(subject, base, lambda _: None) as project:
        return await said_of(CompareWitness(project, cargo_flags), base, rewrites.values())
