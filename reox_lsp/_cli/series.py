"""`reox fix --patches`: a run's diff as a series, with one rule in each patch."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from reox_lsp._domain.diffs import diff_of
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.wording import counted
from reox_lsp._engine.result import Result


def check_folder(folder: Path) -> None:
    """Before the run, so that no work is lost to it."""
    if folder.exists() and not folder.is_dir():
        raise ReoxError(f"--patches {folder} is a file. Name a folder.")
    if any(folder.glob("*.patch")):
        raise ReoxError(f"{folder} has patches already, which a new series would mix with. Empty it first.")


def write_series(results: Sequence[Result], root: Path, folder: Path) -> list[Path]:
    """The text after each patch has been verified, so any start of the series can be taken."""
    files = []
    for number, (rule, patch) in enumerate(
        (each for result in results for each in _patches(result, root)), 1
    ):
        folder.mkdir(parents=True, exist_ok=True)
        files.append(folder / f"{number:04}-{re.sub(r'[^A-Za-z0-9_]+', '-', rule)[:60]}.patch")
        files[-1].write_bytes(patch.encode(errors="surrogateescape"))
    return files


def _patches(result: Result, root: Path) -> Iterator[tuple[str, str]]:
    before = result.before
    for rule, group in groupby(sorted(result.verified, key=lambda each: each.step), lambda each: each.rule):
        attempts = list(group)
        after = result.steps[attempts[-1].step]
        levels = Counter(attempt.evidence for attempt in attempts)
        evidence = ", ".join(f"{count} {level}" for level, count in levels.most_common())
        heading = f"{rule}: {counted(len(attempts), 'rewrite')}, verified by reox ({evidence})"
        if diff := diff_of(before.changes_to(after), root):
            yield rule, f"{heading}\n\n{diff}"
        before = after
