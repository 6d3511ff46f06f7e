"""A verified result, cut into the smallest parts that a person can take or leave."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from reox_lsp._domain.diffs import line_edits
from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.rewrite import Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.events import Attempt, Listener
from reox_lsp._engine.result import Result
from reox_lsp._engine.subject import Subject
from reox_lsp._engine.verify import verify_rewrite
from reox_lsp._proposers.patch_file import rewrite_between


@dataclass(eq=False)
class Portion:
    """Edits of whole lines, with every rewrite that has a part in them. No rewrite is in two portions."""

    edits: list[tuple[Path, Edit]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)


def portions_of(result: Result) -> list[Portion]:
    """For a result that has not been moved, so that its attempts' places are in `before`."""
    hunks = {change.path: line_edits(change.old, change.new) for change in result.changes}
    owners = {(path, edit): Portion([(path, edit)]) for path in hunks for edit in hunks[path]}

    def join(parts: Collection[tuple[Path, Edit]]) -> Portion:
        first, *others = dict.fromkeys(owners[part] for part in parts)
        for other in others:
            first.edits += other.edits
            first.attempts += other.attempts
            owners.update(dict.fromkeys(other.edits, first))
        return first

    for attempt in result.verified if hunks else ():
        places = [(path, span) for path, span in attempt.footprint if path in hunks]
        parts = [(path, edit) for path, span in places for edit in _nearest(hunks[path], span)]
        join(parts or owners).attempts.append(attempt)
    # What only the formatter changed goes with the rewrite beside it.
    for path, edits in hunks.items():
        claimed = [edit for edit in edits if owners[path, edit].attempts]
        for edit in [edit for edit in edits if not owners[path, edit].attempts]:
            join([(path, _nearest(claimed, edit.span)[0]), (path, edit)] if claimed else owners)
    return list(dict.fromkeys(owners.values()))


def with_portions(before: Snapshot, portions: Sequence[Portion]) -> Snapshot:
    return before.with_edits(part for portion in portions for part in portion.edits)


async def verify_part(
    subject: Subject, result: Result, after: Snapshot, whole: Sequence[Attempt], listener: Listener
) -> Attempt:
    """Judges `after`, a part of `result`. `whole` are its rewrites, if it has each in full."""
    rewrite = rewrite_between(
        result.before, {path: after.texts[path] for path in after.paths_unlike(result.before)}
    )
    assert rewrite is not None
    # A rule's precondition was shown for the text that it saw, and argues nothing if a part of that is gone.
    last, taken = max((attempt.step for attempt in whole), default=0), set(map(id, whole))
    is_argued = bool(whole) and all(attempt.proposer is Proposer.RULE for attempt in whole)
    is_argued &= all(id(attempt) in taken for attempt in result.verified if attempt.step < last)
    rewrite = as_by_rules(rewrite) if is_argued else rewrite
    rewrite = replace(rewrite, rule="picked", message="the rewrites that were picked")
    return (await verify_rewrite(subject, result.before, rewrite, listener, is_sum=True)).attempt


def as_by_rules(patch: Rewrite) -> Rewrite:
    """For a patch that is the sum of rules' rewrites. Their goals lie all over its files."""
    about = tuple((file.path, edit.span) for file in patch.files for edit in file.edits)
    return replace(patch, proposer=Proposer.RULE, about=about)


def _nearest(edits: Sequence[Edit], span: Span) -> list[Edit]:
    """Those that touch `span`, or else the closest: a diff can slide along equal lines."""
    touching = [edit for edit in edits if edit.span.touches(span)]
    return touching or [min(edits, key=lambda edit: max(edit.start - span.end, span.start - edit.end))]
