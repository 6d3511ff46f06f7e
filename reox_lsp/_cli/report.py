"""`reox report`"""

import sys
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.past_runs import find_run
from reox_lsp._report.destination import save
from reox_lsp._report.page import page_of


def report(run: str, output: Path, form: Format) -> None:
    is_piped = str(output) == "-"
    if is_piped and form is Format.JSON:
        raise ReoxError("the page and the JSON cannot both go to standard output. Name a file with -o.")
    found = find_run(run, Path.cwd())
    page = page_of(found)
    if is_piped:
        sys.stdout.buffer.write(page.encode())
        sys.stdout.buffer.flush()
        return
    save(page, output)
    if form is Format.JSON:
        terminal.show_json({"run": found.name, "file": str(output.absolute())})
    else:
        terminal.say(f"Wrote the report of run {found.name} to ", (str(output), "bold"))
