"""Judges a change that anyone made: a patch, or the work tree against a git revision."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._engine.events import Attempt, Listener, Progress
from reox_lsp._engine.idiomize import attempt_of
from reox_lsp._engine.judge import Judge
from reox_lsp._engine.session import Subject, open_project, start_session
from reox_lsp._proposers.patch_file import patched_texts, rewrite_between, text_of
from reox_lsp._workspace import git
from reox_lsp._workspace.settings import SETTINGS_FILE, Overrides, load_settings


async def verify_patch(subject: Subject, patch: bytes, listener: Listener) -> Attempt:
    snapshot = await subject.snapshot()
    texts = patched_texts(patch, snapshot)
    base = snapshot.with_texts({path: text_of(path, snapshot) for path in texts})
    return await _verify(
        subject, base, texts, listener, "the patch changes nothing. Check that it is the right one."
    )


async def verify_since(subject: Subject, revision: str, overrides: Overrides, listener: Listener) -> Attempt:
    snapshot = await subject.snapshot()
    old = git.texts_at(revision, snapshot)
    settings_file = snapshot.root / SETTINGS_FILE
    if settings_file in old:
        # A change must not choose the checks that it is judged by.
        try:
            table = tomllib.loads((old[settings_file] or b"").decode("utf-8-sig"))
        except ValueError as error:
            raise ReoxError(
                f"{SETTINGS_FILE} at {revision} is not valid TOML: {error}. Give another revision."
            ) from None
        subject = replace(subject, settings=load_settings(snapshot.root, overrides, table))
    texts = {path: text_of(path, snapshot) for path in old}
    unchanged = f"nothing has changed since {revision}. Give an earlier revision, such as HEAD~1."
    return await _verify(subject, snapshot.with_texts(old), texts, listener, unchanged)


async def _verify(
    subject: Subject,
    base: Snapshot,
    texts: Mapping[Path, bytes | None],
    listener: Listener,
    if_unchanged: str,
) -> Attempt:
    rewrite = rewrite_between(base, texts)
    if rewrite is None:
        raise ReoxError(if_unchanged)

    async def make_trial(rewrites: Sequence[Rewrite]) -> Trial:
        return Trial(base, rewrites)

    async with open_project(subject, base, listener) as project:
        session = await start_session(subject, project, base, listener)
        judge = Judge(
            make_trial,
            session.gates(finder=None),
            session.witnesses,
            subject.settings.min_evidence,
            lambda doing: listener(Progress(doing, 0, 1)),
        )
        [ruling] = (await judge.judge([rewrite])).rulings
    attempt = attempt_of(
        ruling, 1, rewrite.span, Lines(base.texts.get(rewrite.path, b"")).number(rewrite.span.start)
    )
    listener(attempt)
    return attempt
