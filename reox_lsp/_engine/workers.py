"""Keeps heavy Python work off the event loop."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing.connection import wait
from typing import Any, TypeVar

from reox_lsp._workspace.cores import core_count

Result = TypeVar("Result")
_MOST_WORKERS = 4
# Each keeps trees of its own.
_MOST_FORKS = 8
_LOTS_FOR_A_FORK = 64
_inherited: list[Callable[[], Any]] = []


async def in_worker(function: Callable[..., Result], *arguments: object) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_pool(), function, *arguments)


async def in_forks(jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    """On every core, for a process with no busy thread. Only the results are pickled."""
    if sys.platform != "linux" or core_count() == 1:
        return [job() for job in jobs]
    size = min(core_count(), _MOST_FORKS)
    forks = ProcessPoolExecutor(size, multiprocessing.get_context("fork"), _inherit, (jobs,))
    others = multiprocessing.active_children()
    try:
        # A small file takes less time than handing it over does.
        step = min(len(jobs), size * _LOTS_FOR_A_FORK)
        futures = [forks.submit(_inherited_jobs, slice(first, None, step)) for first in range(step)]
        lots = await asyncio.gather(*map(asyncio.wrap_future, futures))
    except BaseException:
        for fork in (each for each in multiprocessing.active_children() if each not in others):
            fork.kill()
        raise
    finally:
        forks.shutdown()
    return [lots[number % step][number // step] for number in range(len(jobs))]


def _inherit(jobs: Sequence[Callable[[], Any]]) -> None:
    signal.set_wakeup_fd(-1)  # It is the parent's.
    _follow_parent()
    _inherited[:] = jobs


def _inherited_jobs(lot: slice) -> list[Any]:
    return [job() for job in _inherited[lot]]


def end_workers() -> None:
    """For a process that skips Python's own clean-up, and would leave the pool's semaphores behind."""
    if _pool.cache_info().currsize:
        for worker in multiprocessing.active_children():
            worker.kill()
        _pool().shutdown(cancel_futures=True)
        _pool.cache_clear()


@cache
def _pool() -> ProcessPoolExecutor:
    # A worker starts in the user's folder, and must not import their files.
    os.environ["PYTHONSAFEPATH"] = "1"
    workers = min(_MOST_WORKERS, core_count())
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and no worker outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()

    def end_with_parent() -> None:
        wait([parent.sentinel] if parent else [])
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
