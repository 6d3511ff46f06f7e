"""`reox doctor`"""

from dataclasses import asdict
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._cli.targets import single_subject
from reox_lsp._engine.doctor import Diagnosis, Health, diagnose
from reox_lsp._workspace.settings import Overrides

_STYLES = {Health.OK: "green", Health.WARNING: "yellow", Health.ERROR: "bold red"}


async def doctor(path: Path, flags: Overrides, form: Format) -> int:
    subject = single_subject(path, flags)
    workspace = subject.workspace
    found = [
        Diagnosis(
            "workspace", Health.OK, f"{workspace.identity}, built by {workspace.kind}; the settings are valid"
        )
    ]
    with terminal.progress() as display:
        found += [diagnosis async for diagnosis in diagnose(subject, display)]
    if form is Format.JSON:
        terminal.show_json({"checks": [asdict(diagnosis) for diagnosis in found]})
    else:
        for diagnosis in found:
            terminal.show(
                (f"{diagnosis.health:8}", _STYLES[diagnosis.health]),
                (f"{diagnosis.check:11}", "bold"),
                diagnosis.message,
            )
            if diagnosis.detail:
                terminal.show((diagnosis.detail, "dim"))
    return 2 * any(diagnosis.health is Health.ERROR for diagnosis in found)
