"""`reox fix --interactive`: a person takes or leaves each rewrite, and what they took is verified again."""

import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from reox_lsp._cli import terminal
from reox_lsp._domain.diffs import diff_of
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Listener
from reox_lsp._engine.portions import Portion, portions_of, verify_part, with_portions
from reox_lsp._engine.result import Result
from reox_lsp._engine.subject import Subject

_HELP = "y takes it, n leaves it, a takes it and all the rest, q leaves it and all the rest"


async def picked(
    subject: Subject, result: Result, listening: Callable[[], AbstractContextManager[Listener]]
) -> Result:
    offered = portions_of(result)
    while taken := await _asked(result, offered):
        if len(taken) == len(offered):
            return result
        after = with_portions(result.before, taken)
        whole = [attempt for portion in taken for attempt in portion.attempts]
        with listening() as hear:
            attempt = await verify_part(subject, result, after, whole, hear)
        if attempt.verdict is Verdict.VERIFIED:
            terminal.say(f"\nYou took {len(whole)} of {len(result.verified)}, which are judged again as one.")
            return result.reduced(after, attempt)
        why = f"{attempt.gate}: {attempt.reason}" if attempt.gate else attempt.reason
        terminal.say(
            (f"What you took is {attempt.verdict} without the rest", "bold"), f" ({why}). Pick again."
        )
    terminal.say("\nYou took none.")
    return result.reduced(result.before)


async def _asked(result: Result, offered: Sequence[Portion]) -> list[Portion]:
    taken: list[Portion] = []
    for number, portion in enumerate(offered):
        terminal.say("")
        for attempt in portion.attempts:
            terminal.say((attempt.rule, "cyan"), f": {attempt.message} ", (f"({attempt.evidence})", "green"))
        before = result.before
        terminal.say_diff(diff_of(before.changes_to(with_portions(before, [portion])), before.root))
        while (answer := await _answer(f"({number + 1}/{len(offered)}) Take it? [y,n,a,q] ")) not in "ynaq":
            terminal.say(_HELP)
        if answer in "aq":
            return taken + list(offered[number:]) * (answer == "a")
        taken += [portion] * (answer == "y")
    return taken


async def _answer(question: str) -> str:
    """Its first letter. The end of the input leaves the rest."""
    terminal.ask(question)
    line = b""
    while not line.endswith(b"\n"):
        await _readable(0)
        if not (byte := os.read(0, 1)):
            break
        line += byte
    if not sys.stdin.isatty() or not line:
        terminal.say(line.decode(errors="replace").strip())
    return (line.decode(errors="replace").strip().lower()[:1] or "?") if line else "q"


async def _readable(stream: int) -> None:
    """Waits in the event loop, so that Ctrl-C is heard."""
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    try:
        loop.add_reader(stream, ready.set)
    except OSError:
        return  # A file, which never keeps a reader waiting.
    try:
        await ready.wait()
    finally:
        loop.remove_reader(stream)
