"""`reox verify`"""

import os
import sys
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._cli.targets import single_subject
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Attempt, Event
from reox_lsp._engine.journal import journaled
from reox_lsp._engine.verify import ItemVerdict, Verification, verify_patch, verify_since
from reox_lsp._workspace.settings_layers import Overrides
from reox_lsp._workspace.text_files import read_as_utf8

_EXIT_CODES = {Verdict.VERIFIED: 0, Verdict.REJECTED: 1, Verdict.UNVERIFIED: 3}


async def verify(path: Path, patch: Path | None, since: str | None, flags: Overrides, form: Format) -> int:
    if (patch is None) == (since is None):
        raise ReoxError("say which change to judge, with either --patch FILE or --since REV.")
    subject = single_subject(path, flags)
    text = b"" if patch is None else sys.stdin.buffer.read() if str(patch) == "-" else read_as_utf8(patch)
    with journaled("verify", [subject.workspace.root], Path.cwd()) as journal, terminal.progress() as display:

        def hear(event: Event) -> None:
            journal.hear(event)
            display(event)

        judging = (
            verify_patch(subject, text, hear) if since is None else verify_since(subject, since, flags, hear)
        )
        verification = await judging
    attempt = verification.attempt
    if form is Format.JSON:
        functions = [
            {"file": os.path.relpath(item.path, subject.workspace.root), "line": item.line, "name": item.item}
            | _verdict_fields(item)
            for item in verification.items
        ]
        more = {"detail": attempt.detail, "functions": functions, "run": journal.run}
        terminal.show_json(_verdict_fields(attempt) | more)
    else:
        _show(verification)
        terminal.say("The gates and their logs: ", (f"reox log {journal.run} 1", "bold"))
    return _EXIT_CODES[attempt.verdict]


def _verdict_fields(judged: Attempt | ItemVerdict) -> dict[str, object]:
    return {name: getattr(judged, name) for name in ("verdict", "evidence", "gate", "reason")}


def _show(verification: Verification) -> None:
    attempt = verification.attempt
    is_rejected = attempt.verdict is Verdict.REJECTED
    because = f"by the {attempt.gate} gate" if is_rejected else f"evidence: {attempt.evidence}"
    style = f"bold {terminal.VERDICT_STYLES[attempt.verdict]}"
    terminal.show((attempt.verdict, style), f" ({because}): {attempt.reason}")
    if attempt.detail:
        terminal.show(("\n" + attempt.detail, "dim"))
    for item in verification.items:
        terminal.show(
            "\n" * (item is verification.items[0]),
            (f"  {item.verdict:11}", terminal.VERDICT_STYLES[item.verdict]),
            f"{item.evidence or '':10}",
            (f"{terminal.near(item.path)}:{item.line}  ", "bold"),
            (item.item, "cyan"),
            f"\n{'':23}{item.reason}" * (item.verdict is not Verdict.VERIFIED),
        )
