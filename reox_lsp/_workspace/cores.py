"""Runs jobs side by side, one for each core that this process may use."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import TypeVar

Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


async def on_every_core(jobs: Sequence[Callable[[], Awaitable[Result]]]) -> list[Result]:
    """Their results in order. When one fails or the caller is cancelled, all have ended before this does."""
    cores = asyncio.Semaphore(core_count())

    async def in_turn(job: Callable[[], Awaitable[Result]]) -> Result:
        async with cores:
            return await job()

    return await all_of([in_turn(job) for job in jobs])


async def all_of(work: Sequence[Coroutine[None, None, Result]]) -> list[Result]:
    """Unlike `gather` it leaves none running, and unlike a task group it raises the error itself."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in (task for task in tasks if not task.cancelling()):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
