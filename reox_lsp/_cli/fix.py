"""`reox fix`"""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._cli.targets import common_root, subjects
from reox_lsp._domain.diffs import unified_diff
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Finding, Region
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Attempt, Event
from reox_lsp._engine.gains import Gains
from reox_lsp._engine.idiomize import idiomize
from reox_lsp._engine.journal import journaled
from reox_lsp._engine.past_runs import write_run
from reox_lsp._engine.result import ModelUse, Result, Wish
from reox_lsp._workspace.settings import Overrides

_MOST_REASONS = 8
_PLACE = re.compile(r" \([^()]*:\d+\)$")


async def fix(
    paths: Sequence[Path], flags: Overrides, wish: Wish, form: Format, *, write: bool, check: bool
) -> int:
    targets = subjects(paths, flags)
    roots = list(dict.fromkeys(subject.workspace.root for subject, _ in targets))
    results: list[Result] = []
    with journaled("fix", roots, Path.cwd()) as journal:
        with terminal.progress() as display:

            def hear(event: Event) -> None:
                journal.hear(event)
                display(event)

            # Each workspace is verified with the rewrites of those before it, which it may depend on.
            rewritten: dict[Path, bytes] = {}
            for subject, files in targets:
                regions = [Region(file) for file in files if file not in rewritten]
                results.append(await idiomize(subject.with_buffers(rewritten), regions, hear, wish))
                journal.record_result(results[-1])
                rewritten |= {change.path: change.new for change in results[-1].changes}
        changes = [change for result in results for change in result.changes]
        if write and changes:
            write_run(journal, changes)
    attempts = [attempt for result in results for attempt in result.attempts]
    root = common_root(roots)
    diff = diff_of(changes, root)
    uses = [result.model for result in results if result.model]
    use = sum(uses[1:], uses[0]) if uses else None
    fault = next((result.fault for result in results if result.fault), "")
    skipped = [_skip_as_json(result, *each, root) for result in results for each in result.skipped]
    if form is Format.JSON:
        rewrites = [{**as_json(attempt, root), "attempt": journal.number_of(attempt)} for attempt in attempts]
        written = write and bool(changes)
        shown = {
            "run": journal.run,
            "root": str(root),
            "written": written,
            "diff": diff,
            "rewrites": rewrites,
            "skipped": skipped,
            "measures": _gains_as_json(_gains_of(results)),
        }
        terminal.show_json({**shown, "model": _use_as_json(use) if use else None, "error": fault or None})
    else:
        terminal.show_diff(diff)
        if use is not None:
            _show_use(use)
        if attempts:
            _summarise(attempts)
            _show_skipped(skipped)
            if changes:
                _show_gains(_gains_of(results))
            _show_next_steps(attempts, changes, journal.run, written=write)
        elif not fault:
            why = "nothing is left for the model" if use else "no built-in rule or clippy suggestion applies"
            _show_skipped(skipped)
            terminal.say("Nothing to propose." if use and use.remarks else f"Nothing to propose: {why}.")
    if fault:
        raise ReoxError(fault)
    return int(check and bool(changes))


def diff_of(changes: Sequence[FileChange], root: Path) -> str:
    return "".join(
        unified_diff(os.path.relpath(change.path, root), change.old, change.new) for change in changes
    )


def as_json(attempt: Attempt, root: Path) -> dict[str, object]:
    return {
        "file": os.path.relpath(attempt.path, root),
        "line": attempt.line,
        "rule": attempt.rule,
        "verdict": attempt.verdict,
        "evidence": attempt.evidence,
        "gate": attempt.gate,
        "reason": attempt.reason,
    }


def _use_as_json(use: ModelUse) -> dict[str, object]:
    return {"name": use.name, **asdict(use.spending), "patches": asdict(use.patches), "remarks": use.remarks}


def _show_use(use: ModelUse) -> None:
    if use.spending.requests:
        terminal.say(
            "\n", (use.name, "bold"), f": {use.spending}", f"\n  {use.patches}" * bool(use.patches.sent)
        )
    for remark in use.remarks[:_MOST_REASONS]:
        terminal.say(("note: ", "bold cyan"), remark)


def _skip_as_json(result: Result, path: Path, finding: Finding, root: Path) -> dict[str, object]:
    line = Lines(result.after.texts[path]).number(finding.span.start)
    return {
        "file": os.path.relpath(path, root),
        "line": line,
        "rule": finding.rule,
        "reason": finding.declined,
    }


def _show_skipped(skipped: Sequence[Mapping[str, object]]) -> None:
    if skipped:
        terminal.say((f"{len(skipped)} skipped", "bold"), ", which would have removed `unsafe`")
    for each in skipped[:_MOST_REASONS]:
        terminal.say(f"        {each['file']}:{each['line']}: {each['reason']}")
    if len(skipped) > _MOST_REASONS:
        terminal.say("        See them all: ", ("reox scan", "bold"))


def _gains_of(results: Sequence[Result]) -> Gains:
    return sum((result.gains for result in results), Gains())


def _gains_as_json(gains: Gains) -> dict[str, dict[str, int]]:
    shown = {row.key: {"before": row.before, "after": row.after} for row in gains.rows}
    shown["unsafe_lines"] |= gains.ways_out_of_unsafe
    return shown


def _show_gains(gains: Gains) -> None:
    terminal.say("\n", (f"{'':21}{'before':>8}{'after':>8}", "bold"))
    ways = ", ".join(f"{count:,} {way}" for way, count in gains.ways_out_of_unsafe.items() if count > 0)
    for row in (row for row in gains.rows if row.before or row.after):
        how = f"  ({ways})" if ways and row.key == "unsafe_lines" else ""
        terminal.say(f"  {row.label:19}{row.before:>8,}{row.after:>8,}", (how, "dim"))


def _summarise(attempts: Sequence[Attempt]) -> None:
    terminal.say("")
    for verdict in Verdict:
        judged = [attempt for attempt in attempts if attempt.verdict is verdict]
        if judged or verdict is Verdict.VERIFIED:
            terminal.say((f"{len(judged)} {verdict}", f"bold {terminal.VERDICT_STYLES[verdict]}"))
        reasons = Counter(map(_kind_of_reason, judged)).most_common()
        for reason, count in reasons[:_MOST_REASONS]:
            terminal.say(f"  {count:>4}  {reason}")
        if len(reasons) > _MOST_REASONS:
            terminal.say(f"  {sum(count for _, count in reasons[_MOST_REASONS:]):>4}  for other reasons")


def _show_next_steps(
    attempts: Sequence[Attempt], changes: Sequence[FileChange], run: str, *, written: bool
) -> None:
    terminal.say("")
    if any(attempt.verdict is not Verdict.VERIFIED for attempt in attempts):
        terminal.say("See each one that was turned down: ", (f"reox log {run}", "bold"))
    files = terminal.counted(len(changes), "file")
    if changes and written:
        terminal.say(f"Wrote {files}. Take that back: ", ("reox undo", "bold"))
    elif changes:
        terminal.say(f"Write this diff to {files}: ", (f"reox apply {run}", "bold"))


def _kind_of_reason(attempt: Attempt) -> str:
    if attempt.verdict is Verdict.VERIFIED:
        return f"{attempt.evidence}: {attempt.reason}"
    reason = _PLACE.sub("", attempt.reason)
    return f"{attempt.gate}: {reason}" if attempt.gate else reason
