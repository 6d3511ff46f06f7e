"""Where shares are worked on: in processes here, or on the workers of a Dask cluster."""

import asyncio
import logging
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.batch import Pool, PoolError
from reox_lsp._workspace import process

# The worker limits each command that it runs.
_NO_LIMITS = process.Limits(float("inf"), 1 << 30, 1 << 12)
_CONNECT_SECONDS = 10
_WATCH_SECONDS = 0.5
# A nanny takes a moment to start a lost worker again.
_SECONDS_WITHOUT_WORKERS = 10


class LocalPool:
    def __init__(self, size: int) -> None:
        self._size = size

    async def size(self) -> int:
        return self._size

    async def ask(self, request: bytes) -> bytes:
        arguments = [sys.executable, "-P", "-m", f"{__package__}.worker"]
        finished = await process.run(
            process.Command(arguments, Path("/"), os.environ, _NO_LIMITS), stdin=request
        )
        if not finished.succeeded:
            raise PoolError(
                " ".join([f"it {finished.summary}.", *finished.stderr.splitlines()[-1:]]).rstrip(".")
            )
        return finished.stdout.encode()


class _ClusterPool:
    """The scheduler gives a lost worker's share to another."""

    def __init__(self, client: Any) -> None:
        self._client = client

    async def size(self) -> int:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                return len(await self._client.nthreads())
        except (OSError, AttributeError):  # A client that has lost its scheduler has None in its place.
            return 0

    async def ask(self, request: bytes) -> bytes:
        try:
            future = self._client.submit(on_a_worker, request, pure=False)
            last_seen = time.monotonic()
            while not future.done() and time.monotonic() - last_seen < _SECONDS_WITHOUT_WORKERS:
                await asyncio.sleep(_WATCH_SECONDS)
                last_seen = time.monotonic() if await self.size() else last_seen
            if not future.done() or future.cancelled():
                raise PoolError("the cluster has lost its workers or its scheduler")
            return bytes(await future)
        except Exception as error:  # Whatever a worker raised comes out here.
            raise PoolError(str(error).partition("\n")[0] or type(error).__name__) from None


@asynccontextmanager
async def cluster_pool(address: str) -> AsyncIterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise ReoxError("--cluster needs Dask. Install it with `pip install 'reox-lsp[cluster]'`.") from None
    # Its warnings are about large requests and lost workers, which reox reports itself.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    connect: Any = distributed.Client
    try:
        client = await connect(address, asynchronous=True, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        why = str(error).partition("\n")[0]
        raise ReoxError(f"no Dask scheduler answers at {address}: {why}. Give its tcp://HOST:PORT.") from None
    try:
        yield _ClusterPool(client)
    finally:
        await client.close()


def on_a_worker(request: bytes) -> bytes:
    """Dask cannot stop a running task, so this one looks whether it is still wanted."""
    from distributed import get_worker

    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]

    async def while_wanted() -> bytes:
        work = asyncio.create_task(LocalPool(1).ask(request))
        while not work.done() and state.state != "cancelled":
            await asyncio.wait([work], timeout=_WATCH_SECONDS)
        work.cancel()
        await asyncio.wait([work])
        return b"" if work.cancelled() else work.result()

    return asyncio.run(while_wanted())
