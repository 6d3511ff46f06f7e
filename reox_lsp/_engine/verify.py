"""Judges a change that anyone made: a patch, or the work tree against a git revision."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.gate import Change, Weighed
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Evidence, Verdict, required_evidence
from reox_lsp._engine.course import attempt_of
from reox_lsp._engine.events import Attempt, Listener, Progress
from reox_lsp._engine.judge import Judge, Ruling, verdict_on
from reox_lsp._engine.session import open_project, start_session
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.evidence import EvidenceGate
from reox_lsp._proposers.patch_file import patched_texts, rewrite_between, text_of
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace import git
from reox_lsp._workspace.settings import SETTINGS_FILE
from reox_lsp._workspace.settings_layers import Overrides, load_settings


@dataclass(frozen=True)
class ItemVerdict:
    """On one changed function or other item. `item` is empty for a file that is not Rust."""

    path: Path
    line: int
    item: str
    verdict: Verdict
    evidence: Evidence | None
    gate: str | None
    reason: str


@dataclass(frozen=True)
class Verification:
    """There are no `items` when the change does not get as far as building."""

    attempt: Attempt
    items: tuple[ItemVerdict, ...]


async def verify_patch(subject: Subject, patch: bytes, listener: Listener) -> Verification:
    snapshot = await subject.snapshot()
    texts = patched_texts(patch, snapshot)
    base = snapshot.with_texts({path: text_of(path, snapshot) for path in texts})
    rewrite = rewrite_between(base, texts)
    if rewrite is None:
        raise ReoxError("the patch changes nothing. Check that it is the right one.")
    return await verify_rewrite(subject, base, rewrite, listener)


async def verify_since(
    subject: Subject, revision: str, overrides: Overrides, listener: Listener
) -> Verification:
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
    base = snapshot.with_texts(old)
    rewrite = rewrite_between(base, {path: text_of(path, snapshot) for path in old})
    if rewrite is None:
        raise ReoxError(f"nothing has changed since {revision}. Give an earlier revision, such as HEAD~1.")
    return await verify_rewrite(subject, base, rewrite, listener, allows_additions=True)


async def verify_rewrite(
    subject: Subject,
    base: Snapshot,
    rewrite: Rewrite,
    listener: Listener,
    *,
    allows_additions: bool = False,
    is_sum: bool = False,
) -> Verification:
    async def make_trial(rewrites: Sequence[Rewrite]) -> Trial:
        return Trial(base, rewrites)

    async with open_project(subject, base, listener) as project:
        session = await start_session(subject, project, base, listener)
        gates = session.gates(finder=None, allows_additions=allows_additions, is_sum=is_sum)
        judge = Judge(
            make_trial, gates, subject.settings.min_evidence, lambda doing: listener(Progress(doing, 0, 1))
        )
        [ruling] = (await judge.judge([rewrite])).rulings
        weighed = ruling.weighed
        if not weighed and ruling.gate in ("test", "run"):
            listener(Progress("looking for a counterexample"))
            weighed = (
                await EvidenceGate(project, session.panel, without_checks=True).check(ruling.trial)
            ).weighed
    attempt = attempt_of(
        ruling, 1, rewrite.span, Lines(base.texts.get(rewrite.path, b"")).number(rewrite.span.start)
    )
    listener(attempt)
    needed = required_evidence(rewrite.proposer, subject.settings.min_evidence)
    return Verification(
        attempt, tuple(_on_item(ruling, change, each, needed) for change, each in weighed.items())
    )


def _on_item(ruling: Ruling, change: Change, weighed: Weighed, needed: Evidence) -> ItemVerdict:
    verdict, outcome = verdict_on(weighed, needed)
    reason = outcome.reason
    if verdict is not Verdict.REJECTED and not ruling.weighed:
        verdict, reason = Verdict.UNVERIFIED, f"the change as a whole does not pass the {ruling.gate} gate"
    is_rejected = verdict is Verdict.REJECTED
    evidence, gate = (None, weighed.witness) if is_rejected else (weighed.evidence, None)
    return ItemVerdict(
        change.path, _line_of(ruling.trial, change), change.item, verdict, evidence, gate, reason
    )


def _line_of(trial: Trial, change: Change) -> int:
    """Where the item starts now, or else where it did."""
    for text in (trial.new_text(change.path), trial.old_text(change.path)) if change.item else ():
        source = parse(text)
        if item := items_of(source).by_key.get(change.item):
            return source.lines.number(item.node.start_byte)
    return 1
