"""`reox apply`, `undo`, `init` and `clean`: the commands that judge nothing."""

import os
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._cli.targets import common_root, workspaces_at
from reox_lsp._domain.wording import counted
from reox_lsp._engine.past_runs import PastRun, find_run
from reox_lsp._engine.writing import apply_run, settle_writes, undo_last_write
from reox_lsp._workspace.discovery import Workspace
from reox_lsp._workspace.shadow import free_shadows
from reox_lsp._workspace.template import write_template


def settle(*paths: Path) -> dict[str | None, PastRun]:
    """The runs whose write a crash cut short, by what has now become of them."""
    settled = settle_writes([Path.cwd(), *(Path(os.path.realpath(path)) for path in paths)])
    for _, _, sentence in settled:
        terminal.say(("note: ", "bold cyan"), sentence)
    return {ending: run for run, ending, _ in settled}


def apply(name: str | None, form: Format) -> None:
    finished = settle().get("written")
    is_meant = finished is not None and (name is None or find_run(name, Path.cwd()).name == finished.name)
    _report(finished if finished and is_meant else apply_run(name, Path.cwd()), "wrote", form)


def undo(form: Format) -> None:
    # Repeating an undo that was killed must not go one write further back.
    _report(settle().get("undone") or undo_last_write(Path.cwd()), "restored", form)


def init(path: Path, form: Format) -> None:
    found = workspaces_at(path)
    written = write_template(Workspace(common_root([workspace.root for workspace in found]), found[0].kind))
    if form is Format.JSON:
        terminal.show_json({"file": str(written)})
    else:
        terminal.show(f"wrote {terminal.near(written)}")


def clean(form: Format) -> None:
    freed, busy = free_shadows()
    if form is Format.JSON:
        terminal.show_json({"freed_bytes": freed, "busy": busy})
    else:
        terminal.show(f"freed {freed / 1e6:.1f} MB" + f"; kept {counted(busy, 'shadow')} in use" * (busy > 0))


def _report(run: PastRun, verb: str, form: Format) -> None:
    paths = [change.path for change in run.changes()]
    if form is Format.JSON:
        terminal.show_json({"run": run.name, "files": [str(path) for path in paths]})
        return
    for path in paths:
        terminal.show(f"{verb} {terminal.near(path)}")
