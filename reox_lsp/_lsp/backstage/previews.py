"""What a person is shown before an edit."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from reox_lsp._domain.diffs import diff_of, line_edits
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.snapshot import FileChange, Snapshot, content_hash
from reox_lsp._domain.verdicts import Evidence, Verdict
from reox_lsp._domain.wording import counted
from reox_lsp._engine.portions import Portion, with_portions
from reox_lsp._engine.result import Result
from reox_lsp._engine.subject import Subject
from reox_lsp._lsp.backstage.marks import shown_file
from reox_lsp._lsp.contracts import Json, Mark, Preview
from reox_lsp._proposers.patch_file import patched_texts


def of_verified(offered: Sequence[tuple[Result, Portion]], cache: Path, *, is_required: bool) -> Preview:
    """A rewrite's `id` is its index in `offered`."""
    results = list({id(result): result for result, _ in offered}.values())
    changes = [change for result in results for change in result.changes]
    count = sum(len(result.verified) for result in results)
    title = f"{counted(count, 'verified rewrite')} in {counted(len(changes), 'file')}"
    lines = {change.path: Lines(change.old) for change in changes}
    rewrites = [
        _listed(index, result.before, portion, lines) for index, (result, portion) in enumerate(offered)
    ]
    root = Path(os.path.commonpath([result.before.root for result in results]))
    return Preview(title, None, changes, rewrites, _diff_file(cache, root, title, changes), is_required)


async def of_unverified(subject: Subject, path: Path, mark: Mark) -> Preview:
    if mark.verdict is not Verdict.UNVERIFIED:
        raise ReoxError("that rewrite was rejected, so it cannot be applied.")
    before = await subject.snapshot()
    changes = []
    with suppress(ReoxError):
        changes = before.changes_to(before.with_texts(patched_texts(mark.diff.encode(), before)))
    if not changes:
        raise ReoxError("the code around that rewrite has changed since. Retry it.")
    reason = mark.headline.partition(": ")[2]
    warning = f"Not verified: {reason.rstrip('.')}. It may change what the code does."
    first = next((change for change in changes if change.path == path), changes[0])
    path, line = first.path, Lines(first.old).number(line_edits(first.old, first.new)[0].start)
    rewrite = {"id": 0, "title": mark.rule, "path": path, "line": line, "diff": mark.diff, "reason": reason}
    rewrite |= {"verdict": str(mark.verdict), "evidence": None}
    file = _diff_file(subject.cache, before.root, warning, changes)
    return Preview("1 unverified rewrite", warning, changes, [rewrite], file, is_required=True)


def _listed(index: int, before: Snapshot, portion: Portion, lines: Mapping[Path, Lines]) -> Json:
    path, edit = min(portion.edits)
    weakest = min(portion.attempts, key=lambda attempt: (attempt.evidence or Evidence.BUILDS).strength)
    more = f", and {len(portion.attempts) - 1} more on these lines" * (len(portion.attempts) > 1)
    return {
        "id": index,
        "title": " ".join(portion.attempts[0].message.split()) + more,
        "path": path,
        "line": lines[path].number(edit.start),
        "verdict": str(weakest.verdict),
        "evidence": str(weakest.evidence),
        "reason": weakest.reason,
        "diff": diff_of(before.changes_to(with_portions(before, [portion])), before.root),
    }


def _diff_file(cache: Path, root: Path, heading: str, changes: Sequence[FileChange]) -> Path:
    diff = diff_of(changes, root)
    return shown_file(cache, f"preview-{content_hash(diff.encode())[:8]}.diff", f"reox: {heading}\n\n{diff}")
