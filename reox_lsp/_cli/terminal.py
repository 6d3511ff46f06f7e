"""Output. Results go to standard output and everything else to standard error."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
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


def show_lines(lines: Iterable[Sequence[Part]]) -> None:
    """Styles take longer than a scan does, so they are worked out only for a terminal."""
    for parts in lines:
        if results.is_terminal:
            show(*parts)
        else:
            sys.stdout.write(_harmless("".join(it if isinstance(it, str) else it[0] for it in parts)) + "\n")
    sys.stdout.flush()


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
    if diff:
        results.print(_coloured(diff))


def say_diff(diff: str) -> None:
    _messages.print(_coloured(diff))


def ask(question: str) -> None:
    _messages.print(_text([(question, "bold")]), end="")


def show_error(error: ReoxError) -> None:
    say(("error: ", "bold red"), error.message)
    if error.detail:
        say(("\n" + error.detail, "dim"))


def near(path: Path | str) -> str:
    """Relative to the working folder, if it lies below that."""
    return os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else str(path)


@contextmanager
def progress(said: set[str] | None = None) -> Iterator[Listener]:
    """A bar on a terminal, and nothing elsewhere. Each notice is said once, and added to `said`."""
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
    )
    said = set() if said is None else said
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
                advice = event.flag_advice and f" ({event.flag_advice})"
                say(("note: ", "bold cyan"), event.text + advice)

        yield hear


def _coloured(diff: str) -> Text:
    lines = diff.replace("\r\n", "\n").removesuffix("\n").split("\n")
    styles = (next((style for mark, style in _DIFF_STYLES if line.startswith(mark)), "") for line in lines)
    return Text("\n").join(_text([line]) for line in zip(lines, styles, strict=True))


def _text(parts: Sequence[Part]) -> Text:
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    return Text.assemble(*((_harmless(text), style) for text, style in pairs))


def _harmless(text: str) -> str:
    return _CONTROL.sub(_escaped, text.replace("\r\n", "\n"))


def _escaped(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()
