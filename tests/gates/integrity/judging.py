"""Puts a change before the integrity gate, with no cargo and no engine."""

import asyncio
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.integrity.gate import IntegrityGate

LIB = "src/lib.rs"


def snapshot_of(folder: Path, files, manifest=""):
    """`files` is the text of src/lib.rs, or a text for each name."""
    (folder / "Cargo.toml").write_text(f'[package]\nname = "sample"\n{manifest}')
    return Snapshot(folder, {}, {}).with_texts(
        {folder / name: text.encode() for name, text in _named(files).items()}
    )


def trial_of(folder: Path, files, *replacements, manifest=""):
    """One patch of (old, new) or (file, old, new). An empty `old` appends, and a `new` of None deletes the file."""
    base, texts = snapshot_of(folder, files, manifest), {}
    for *name, old, new in replacements:
        name = name[0] if name else next(iter(_named(files)))
        text = texts.get(name, _named(files).get(name, ""))
        assert not old or text.count(old) == 1, f"{old!r} occurs {text.count(old)} times"
        texts[name] = None if new is None else text.replace(old, new) if old else f"{text}\n{new}"
    edits = tuple(
        FileEdits(
            folder / name,
            (Edit(0, len(base.texts.get(folder / name, b"")), (text or "").encode()),),
            text is None,
        )
        for name, text in texts.items()
    )
    return Trial(base, [Rewrite(Proposer.PATCH, "patch", "", edits[0].path, Span(0, 0), edits)])


def report_on(trial, allows_additions=False):
    return asyncio.run(IntegrityGate(allows_additions=allows_additions).check(trial))


def check(folder, files, replacements, reason, allows_additions=False):
    """`reason` is a part of the expected one, or None for a pass."""
    replacements = replacements if isinstance(replacements, list) else [replacements]
    report = report_on(trial_of(folder, files, *replacements), allows_additions)
    if reason is None:
        assert report.outcome.status == "passed", report.log
    else:
        assert report.outcome.status == "failed"
        assert reason in report.outcome.reason, report.log
        assert "\n" not in report.outcome.reason


def _named(files):
    return {LIB: files} if isinstance(files, str) else files
