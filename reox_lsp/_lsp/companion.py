"""Keeps a backstage process: it starts when it is needed, and again after it has ended."""

import asyncio
import os
import signal
from contextlib import suppress

from reox_lsp._lsp.link import Link
from reox_lsp._lsp.spawning import Child, Role, spawn

# The engine holds much memory after a job, and takes about a second to start again.
_RESTING_SECONDS = 600


class Companion:
    def __init__(self, role: Role, child: Child | None = None) -> None:
        # What answers its calls.
        self.served: object = None
        self._role = role
        self._unused = child
        self._link: Link | None = None
        self._running: dict[asyncio.Task[None], int] = {}
        self._rest: asyncio.TimerHandle | None = None

    def link(self) -> Link:
        if self._link is None:
            child, self._unused = self._unused or spawn(self._role), None
            self._link = Link(child.connection, self.served)
            task = asyncio.create_task(self._attend(self._link, child.pid))
            self._running[task] = child.pid
            task.add_done_callback(self._running.pop)
        if self._role == "engine":
            self._rest_later()
        return self._link

    async def end(self) -> None:
        """The scanner may be deep in a scan, and has nothing to clean up."""
        self._link = None
        for pid in self._running.values():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL if self._role == "scanner" else signal.SIGTERM)
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _attend(self, link: Link, pid: int) -> None:
        try:
            await link.run()
        finally:
            self._link = None if self._link is link else self._link
        with suppress(ChildProcessError):
            while os.waitpid(pid, os.WNOHANG)[0] == 0:
                await asyncio.sleep(0.01)

    def _rest_later(self) -> None:
        def rest() -> None:
            if self._link is not None and not self._link.is_idle:
                self._rest_later()
            else:
                self._ending = asyncio.create_task(self.end())

        if self._rest is not None:
            self._rest.cancel()
        self._rest = asyncio.get_running_loop().call_later(_RESTING_SECONDS, rest)
