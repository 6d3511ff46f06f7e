"""What `reox fix` tells a person."""

import re
from collections import Counter
from collections.abc import Sequence

from reox_lsp._cli import terminal
from reox_lsp._cli.fix_json import Fixed, Skip
from reox_lsp._domain.diffs import diff_of
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._domain.wording import counted
from reox_lsp._engine.events import Attempt
from reox_lsp._engine.gains import Gains
from reox_lsp._engine.result import ModelUse

_MOST_REASONS = 8
_PLACE = re.compile(r" \([^()]*:\d+\)$")


def show(fixed: Fixed, *, with_diff: bool, had_offers: bool) -> None:
    changes, use = fixed.changes, fixed.use
    if with_diff:
        terminal.show_diff(diff_of(changes, fixed.root))
    if use is not None:
        _show_use(use)
    if fixed.attempts:
        _summarise(fixed.attempts)
        _show_skipped(fixed.skipped)
        if changes:
            _show_gains(fixed.gains)
        _show_next_steps(fixed)
    elif not fixed.is_finished:
        terminal.say("Nothing was verified in that time.")
    elif not fixed.fault and not had_offers:
        why = "nothing is left for the model" if use else "no built-in rule or clippy suggestion applies"
        _show_skipped(fixed.skipped)
        terminal.say("Nothing to propose." if use and use.remarks else f"Nothing to propose: {why}.")


def _show_use(use: ModelUse) -> None:
    if use.spending.requests:
        terminal.say(
            "\n", (use.name, "bold"), f": {use.spending}", f"\n  {use.patches}" * bool(use.patches.sent)
        )
    for remark in use.remarks[:_MOST_REASONS]:
        terminal.say(("note: ", "bold cyan"), remark)


def _show_skipped(skipped: Sequence[Skip]) -> None:
    if skipped:
        terminal.say((f"{len(skipped)} skipped", "bold"), ", where a rule has no safe rewrite")
    for each in skipped[:_MOST_REASONS]:
        terminal.say(f"        {each.file}:{each.line}: {each.rule}: {each.reason}")
    if len(skipped) > _MOST_REASONS:
        terminal.say("        See them all: ", ("reox scan", "bold"))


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


def _show_next_steps(fixed: Fixed) -> None:
    run, files = fixed.journal.run, counted(len(fixed.changes), "file")
    terminal.say("")
    if any(attempt.reason.startswith("no check runs") for attempt in fixed.attempts):
        terminal.say("To verify code that no check runs, add a test for it, or pass --run-command.")
    if any(attempt.verdict is not Verdict.VERIFIED for attempt in fixed.attempts):
        terminal.say("See each one that was turned down: ", (f"reox log {run}", "bold"))
    if fixed.patches:
        count = len(fixed.patches)
        terminal.say(
            f"Wrote {count} patch{'es' * (count > 1)} to {fixed.patches[0].parent}. They apply in order."
        )
    if fixed.is_written:
        terminal.say(f"Wrote {files}. Take that back: ", ("reox undo", "bold"))
    elif fixed.changes:
        terminal.say(f"Write this diff to {files}: ", (f"reox apply {run}", "bold"))


def _kind_of_reason(attempt: Attempt) -> str:
    if attempt.verdict is Verdict.VERIFIED:
        return f"{attempt.evidence}: {attempt.reason}"
    reason = _PLACE.sub("", attempt.reason)
    return f"{attempt.gate}: {reason}" if attempt.gate else reason
