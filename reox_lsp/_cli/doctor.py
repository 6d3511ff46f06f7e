"""`reox doctor`"""

from contextlib import aclosing
from dataclasses import asdict
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._cli.targets import single_subject
from reox_lsp._engine.doctor import Diagnosis, Health, diagnose
from reox_lsp._engine.events import Listener
from reox_lsp._workspace.settings_layers import Overrides

_STYLES = {Health.OK: "green", Health.WARNING: "yellow", Health.ERROR: "bold red"}


async def doctor(path: Path, flags: Overrides, form: Format) -> int:
    subject = single_subject(path, flags)
    workspace = subject.workspace
    valid = f"{workspace.identity}, built by {workspace.kind}; the settings are valid"
    found: list[Diagnosis] = []
    diagnosis: Diagnosis | None = Diagnosis("workspace", Health.OK, valid)
    display: Listener | None = None
    async with aclosing(diagnose(subject, lambda event: display(event) if display else None)) as diagnoses:
        # A check can take minutes, so each is shown as it comes. The bar has to be gone by then.
        while diagnosis is not None:
            found.append(diagnosis)
            if form is not Format.JSON:
                _show(diagnosis)
            with terminal.progress() as display:
                diagnosis = await anext(diagnoses, None)
    if form is Format.JSON:
        terminal.show_json({"checks": [asdict(diagnosis) for diagnosis in found]})
    return 2 * any(diagnosis.health is Health.ERROR for diagnosis in found)


def _show(diagnosis: Diagnosis) -> None:
    terminal.show(
        (f"{diagnosis.health:8}", _STYLES[diagnosis.health]),
        (f"{diagnosis.check:11}", "bold"),
        diagnosis.message,
    )
    if diagnosis.detail:
        terminal.show((diagnosis.detail, "dim"))
