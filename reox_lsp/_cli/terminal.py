"""Output. Results go to standard output and everything else to standard error."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar
from rich.text import Text

from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.events import Event, Listener, Notice, Progress

VERDICT_STYLES = {"verified": "green", "rejected": "red", "unverified": "yellow"}
_DIFF_STYLES = (("+++ ", "bold"), ("--- ", "bold"), ("@@", "cyan"), ("+", "green"), ("-", "red"))
# Source text, file names and a program's output must not be able to drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

results = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)
_messages = Console(stderr=True, soft_wrap=True, highlight=False, markup=False, emoji=False)

Part = str | tuple[str, str]


def show(*parts: Part) -> None:
    """One line of a result. A part is text, or text and its style."""
    results.print(_text(parts))


def say(*parts: Part) -> None:
    _messages.print(_text(parts))


def show_json(value: object) -> None:
    sys.stdout.write(json.dumps(value, indent=2) + "\n")


def show_diff(diff: str) -> None:
    """Coloured on a terminal; otherwise byte for byte, so that `git apply` takes it."""
    if not results.is_terminal:
        sys.stdout.flush()
        sys.stdout.buffer.write(diff.encode(errors="surrogateescape"))
        sys.stdout.buffer.flush()
        return
    lines = diff.replace("\r\n", "\n").removesuffix("\n").split("\n") if diff else []
    styled = [
        (line, next((style for mark, style in _DIFF_STYLES if line.startswith(mark)), "")) for line in lines
    ]
    if styled:
        results.print(Text("\n").join(_text([line]) for line in styled))


def show_error(error: ReoxError) -> None:
    say(("error: ", "bold red"), error.message)
    if error.detail:
        say(("\n" + error.detail, "dim"))


def near(path: Path | str) -> str:
    """Relative to the working folder, if it lies below that."""
    return os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else str(path)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


@contextmanager
def progress() -> Iterator[Listener]:
    """A bar on a terminal, and nothing elsewhere. Each notice is said once."""
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
    )
    said: set[str] = set()
    with Bar(
        *columns,
        TimeElapsedColumn(),
        console=_messages,
        transient=True,
        redirect_stdout=False,
        disable=not _messages.is_terminal,
    ) as bar:
        task = bar.add_task("starting", total=None)

        def hear(event: Event) -> None:
            if isinstance(event, Progress):
                bar.update(task, description=event.doing, completed=event.done, total=event.total or None)
            elif isinstance(event, Notice) and event.text not in said:
                said.add(event.text)
                say(("note: ", "bold cyan"), event.text)

        yield hear


def _text(parts: Sequence[Part]) -> Text:
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    return Text.assemble(
        *((_CONTROL.sub(_escaped, text.replace("\r\n", "\n")), style) for text, style in pairs)
    )


def _escaped(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()
