"""Runs a command's work so that a signal ends it, and its processes, in good order."""

import asyncio
import os
import signal
from collections.abc import Coroutine
from typing import NoReturn

import typer

from reox_lsp._cli import terminal
from reox_lsp._engine.workers import dismiss_workers

_INTERRUPTED = 130
_SECONDS_TO_STOP = 10


def finish(work: Coroutine[None, None, int], mend: str = "") -> NoReturn:
    """Ctrl-C and a request to terminate both cancel `work`, which ends its processes."""

    async def guarded() -> int:
        task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()

        def interrupt(*_: object) -> None:
            # Code that is busy hears of no cancelling. Commands and writes are safe from a sudden end.
            signal.signal(signal.SIGALRM, lambda *_: os._exit(_INTERRUPTED))
            if not signal.getitimer(signal.ITIMER_REAL)[0]:
                signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_STOP)
            if not loop.is_closed():
                loop.call_soon_threadsafe(task.cancel)

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(number, lambda: None)  # It wakes the loop, whichever thread is signalled.
            signal.signal(number, interrupt)
        return await task

    try:
        raise typer.Exit(asyncio.run(guarded()))
    except asyncio.CancelledError:
        terminal.say("Interrupted. Nothing was written.", mend)
        raise typer.Exit(_INTERRUPTED) from None
    finally:
        dismiss_workers()
