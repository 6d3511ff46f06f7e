"""Keeps heavy Python work off the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing.connection import wait
from typing import TypeVar

from reox_lsp._workspace.cores import core_count

Result = TypeVar("Result")
_MOST_WORKERS = 4


async def in_worker(function: Callable[..., Result], *arguments: object) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_pool(), function, *arguments)


def dismiss_workers() -> None:
    """Python's own clean-up races with a pool that has just finished a job, and can print a traceback."""
    if _pool.cache_info().currsize:
        _pool().shutdown(cancel_futures=True)
        _pool.cache_clear()


def end_workers() -> None:
    """For a process that skips Python's own clean-up, and would leave the pool's semaphores behind."""
    if _pool.cache_info().currsize:
        for worker in multiprocessing.active_children():
            worker.kill()
    dismiss_workers()


@cache
def _pool() -> ProcessPoolExecutor:
    # A worker starts in the user's folder, and must not import their files.
    os.environ["PYTHONSAFEPATH"] = "1"
    workers = min(_MOST_WORKERS, core_count())
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=follow_parent)


def follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and no worker outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()

    def end_with_parent() -> None:
        wait([parent.sentinel] if parent else [])
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
