"""Puts many rewrites of one crate before a witness at once."""

from reox_lsp._domain.edits import Edit
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import unknown
from reox_lsp._engine.session import open_project, start_session
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.changes import changes_of
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.settings_layers import Overrides, load_settings


async def reasons(bench, make_witness, replacements, file="src/lib.rs"):
    """For each old text in `replacements`, why its rewrite has no evidence; empty when it has."""
    path = bench.root / file
    subject = Subject(workspace_of(path), load_settings(bench.root, Overrides()))
    snapshot = await subject.snapshot()
    rewrites = {}
    for old, new in replacements.items():
        assert snapshot.texts[path].count(old.encode()) == 1, old
        start = snapshot.texts[path].index(old.encode())
        edit = Edit(start, start + len(old.encode()), new.encode())
        rewrites[Rewrite(Proposer.PATCH, "patch", "", path, edit.span, (FileEdits(path, (edit,)),))] = old
    trial = Trial(snapshot, list(rewrites))
    changes = changes_of(trial)
    async with open_project(subject, snapshot, lambda _: None) as project:
        session = await start_session(subject, project, snapshot, lambda _: None)
        build = await project.build(trial.result)
        assert build.succeeded, build.detail
        testimony = await make_witness(session).testify(trial, changes)
    assert testimony.objection is None
    assert {change.rewrite for change in changes} == set(rewrites)
    return {
        old: " ".join(
            testimony.outcomes.get(change, unknown("not heard")).reason
            for change in changes
            if change.rewrite is rewrite
        ).strip()
        for rewrite, old in rewrites.items()
    }
