"""Verifies the workers' results together, since each has passed only without the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Evidence, Verdict
from reox_lsp._engine.checkpoints import Checkpoint
from reox_lsp._engine.course import Course
from reox_lsp._engine.events import Attempt, Notice
from reox_lsp._engine.judge import Judge, Ruling
from reox_lsp._engine.portions import as_by_rules
from reox_lsp._gates.patch import PatchGate
from reox_lsp._proposers.patch_file import rewrite_between
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse


async def merged(course: Course, shares: Sequence[Checkpoint]) -> Checkpoint:
    """Without all that concerns a file whose new text does not pass."""
    base, shares = course.latest, list(_with_goals_apart(shares))
    offered = dict(pair for share in shares for pair in _rewrites(base, share))

    async def make_trial(rewrites: Sequence[Rewrite]) -> Trial:
        return Trial(base, rewrites)

    needed = course.session.project.settings.min_evidence
    judge = Judge(make_trial, course.session.gates(finder=None, is_sum=True), needed, course.announce)
    judgement = await judge.judge(list(offered))
    passed = [ruling for ruling in judgement.rulings if ruling.verdict is Verdict.VERIFIED]
    after = judgement.verified.result if judgement.verified else base
    taken = base.paths_unlike(after)
    lost = {file.path for rewrite in offered for file in rewrite.files} - set(taken)
    if lost:
        files = ", ".join(base.name(path) for path in sorted(lost)[:3]) + " and others" * (len(lost) > 3)
        why = "the workers' rewrites are not verified once merged"
        course.listener(Notice(f"{files} will be done on this machine: {why}", is_passing=True))
    verified = [_as_merged(each, ruling) for ruling in passed for each in offered[ruling.rewrite]]
    step = tuple(FileEdits(path, tuple(word_edits(base.texts[path], after.texts[path]))) for path in taken)
    # Each attempt keeps its step, so this machine's own must come after the workers' last.
    steps = (step, *[()] * max(each.step for each in verified)) if verified else ()
    unmet = (each for share in shares for each in share.unmet if each.attempt.path not in lost)
    # The patch gate has turned down those that span shares.
    return Checkpoint(
        steps, tuple(verified), tuple(each for each in unmet if each.attempt.gate != PatchGate.name)
    )


def _with_goals_apart(shares: Sequence[Checkpoint]) -> Iterator[Checkpoint]:
    last = 0
    for share in shares:
        yield share.with_attempts(partial(_after_goal, last))
        last += max((each.goal for each in share.attempts), default=0)


def _after_goal(last: int, attempt: Attempt) -> Attempt:
    return replace(attempt, goal=attempt.goal + last)


def _rewrites(base: Snapshot, share: Checkpoint) -> Iterator[tuple[Rewrite, list[Attempt]]]:
    """One for each file, or for each set of files that rewrites tie together."""
    last = share.snapshots(base)[-1]
    groups = {path: frozenset([path]) for path in base.paths_unlike(last)}
    for attempt in share.verified:
        tied = frozenset[Path]().union(*(groups.get(path, ()) for path, _ in attempt.footprint))
        groups |= dict.fromkeys(tied, tied)
    for paths in dict.fromkeys(groups.values()):
        attempts = [each for each in share.verified if any(path in paths for path, _ in each.footprint)]
        rewrite = rewrite_between(base, {path: last.texts[path] for path in sorted(paths)})
        if rewrite is not None and attempts:
            is_argued = all(attempt.proposer is Proposer.RULE for attempt in attempts)
            yield as_by_rules(rewrite) if is_argued else rewrite, attempts


def _as_merged(attempt: Attempt, ruling: Ruling) -> Attempt:
    """It keeps no stronger evidence than its items have in the merged text."""
    found = (
        (path, items_of(parse(ruling.trial.old_text(path))).at(span)) for path, span in attempt.footprint
    )
    items = {(path, item.key if item else "") for path, item in found}
    own = attempt.evidence or Evidence.BUILDS
    now = [each.evidence for change, each in ruling.weighed.items() if (change.path, change.item) in items]
    weakest = min([own, *now], key=lambda evidence: evidence.strength)
    return attempt if weakest is own else replace(attempt, evidence=weakest, reason=weakest.meaning)
