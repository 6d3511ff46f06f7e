"""`reox verify`"""

import sys
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._cli.targets import single_subject
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Event
from reox_lsp._engine.journal import journaled
from reox_lsp._engine.verify import verify_patch, verify_since
from reox_lsp._workspace.settings import Overrides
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

        attempt = await (
            verify_patch(subject, text, hear) if since is None else verify_since(subject, since, flags, hear)
        )
    if form is Format.JSON:
        fields = ("verdict", "evidence", "gate", "reason", "detail")
        terminal.show_json({**{name: getattr(attempt, name) for name in fields}, "run": journal.run})
    else:
        because = (
            f"by the {attempt.gate} gate"
            if attempt.verdict is Verdict.REJECTED
            else f"evidence: {attempt.evidence}"
        )
        style = f"bold {terminal.VERDICT_STYLES[attempt.verdict]}"
        terminal.show((attempt.verdict, style), f" ({because}): {attempt.reason}")
        if attempt.detail:
            terminal.show(("\n" + attempt.detail, "dim"))
        terminal.say("The gates and their logs: ", (f"reox log {journal.run} 1", "bold"))
    return _EXIT_CODES[attempt.verdict]
