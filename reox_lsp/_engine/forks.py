"""Copies of this process, one for each core, that keep what they have worked out from one job to the next."""

import asyncio
import multiprocessing
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from typing import Generic, TypeVar, cast

from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.workers import follow_parent
from reox_lsp._workspace.cores import all_of, core_count

State = TypeVar("State")
Result = TypeVar("Result")
# Each keeps trees of its own.
_MOST_FORKS = 8


class Fork(Generic[State]):
    """Without a `pipe`, it is this process."""

    def __init__(self, state: State, pipe: Connection | None = None) -> None:
        self._state = state
        self._pipe = pipe

    async def do(self, job: Callable[[State], Result]) -> Result:
        """The job and its result are pickled."""
        if self._pipe is None:
            await asyncio.sleep(0)  # For Ctrl-C.
            return job(self._state)
        loop, replied = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._pipe, replied.set)
        try:
            self._pipe.send(job)
            await replied.wait()
            result, fault = self._pipe.recv()
        except (EOFError, OSError):
            raise ReoxError("one of reox's processes was killed, perhaps for lack of memory.") from None
        finally:
            loop.remove_reader(self._pipe)
        if fault:
            raise RuntimeError(fault)
        return cast("Result", result)


@contextmanager
def forks_with(state: State) -> Iterator[list[Fork[State]]]:
    """For a process with no busy thread. Each fork has its own copy of `state`."""
    if sys.platform != "linux" or core_count() == 1:
        yield [Fork(state)]
        return
    context, forks, children = multiprocessing.get_context("fork"), [], []
    try:
        for _ in range(min(core_count(), _MOST_FORKS)):
            ours, theirs = context.Pipe()
            with theirs:
                child = context.Process(target=partial(_serve, state, theirs))
                child.start()
            children.append(child)
            forks.append(Fork(state, ours))
        yield forks
    finally:
        for child in children:
            child.kill()
        for child in children:
            child.join()


async def work_off(
    forks: Sequence[Fork[State]], queues: Sequence[Sequence[Callable[[State], Result]]]
) -> list[tuple[int, Result]]:
    """Each fork does its own queue, and then takes from the end of another. Results say who did them."""
    left, done = [deque(queue) for queue in queues], []

    async def work(number: int) -> None:
        while longest := max(left, key=len):
            job = left[number].popleft() if left[number] else longest.pop()
            done.append((number, await forks[number].do(job)))

    await all_of([work(number) for number in range(len(forks))])
    return done


def _serve(state: object, pipe: Connection) -> None:
    signal.set_wakeup_fd(-1)  # It is the parent's.
    follow_parent()
    while True:
        job = pipe.recv()
        try:
            pipe.send((job(state), ""))
        except Exception:
            pipe.send((None, traceback.format_exc()))
