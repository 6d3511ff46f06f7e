"""Calls in both directions between two of the server's processes, with cancelling."""

import asyncio
import inspect
import itertools
import logging
import pickle
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

from reox_lsp._domain.errors import ReoxError

Interface = TypeVar("Interface")
_SIZE_BYTES = 8
_ENDED = "a process of the server ended unexpectedly, so there is no verdict. Try again."


class Link:
    """`served` answers the other end. Messages keep their order."""

    def __init__(self, connection: socket.socket, served: object) -> None:
        self.served = served
        self._connection = connection
        self._outbox = asyncio.Queue[bytes]()
        self._numbers = itertools.count()
        self._replies: dict[int, asyncio.Future[tuple[str, Any]]] = {}
        self._answering: dict[int, asyncio.Task[Any]] = {}

    @property
    def is_idle(self) -> bool:
        return not self._replies

    async def run(self) -> None:
        """Until the other end is gone. What it asked for is then cancelled, and has ended."""
        reader, writer = await asyncio.open_connection(sock=self._connection)
        sending = asyncio.create_task(self._send_all(writer))
        try:
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                while True:
                    size = int.from_bytes(await reader.readexactly(_SIZE_BYTES))
                    self._receive(*pickle.loads(await reader.readexactly(size)))
        finally:
            sending.cancel()
            writer.close()
            tasks = list(self._answering.values())
            for task in tasks:
                task.cancel()
            while self._replies or not all(task.done() for task in tasks):
                for number in list(self._replies):
                    self._receive("error", number, _ENDED)
                await asyncio.sleep(0.01)

    def tell(self, name: str, *arguments: object) -> None:
        self._send("tell", 0, (name, arguments))

    async def call(self, name: str, *arguments: object) -> Any:
        """When cancelled, it still waits for the other end to clean up."""
        number = next(self._numbers)
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        self._send("call", number, (name, arguments))
        try:
            kind, value = await asyncio.shield(reply)
        except asyncio.CancelledError:
            self._send("cancel", number, None)
            while not reply.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.shield(reply)
            raise
        if kind == "cancelled":
            raise asyncio.CancelledError
        if kind == "error":
            raise ReoxError(value)
        return value

    def _receive(self, kind: str, number: int, value: Any) -> None:
        if kind == "tell":
            try:
                getattr(self.served, value[0])(*value[1])
            except Exception:
                logging.getLogger(__name__).exception("%s failed", value[0])
        elif kind == "call":
            task = self._answering[number] = asyncio.create_task(getattr(self.served, value[0])(*value[1]))
            task.add_done_callback(partial(self._reply, number))
        elif kind == "cancel":
            if number in self._answering:
                self._answering[number].cancel()
        elif number in self._replies:
            self._replies.pop(number).set_result((kind, value))

    def _reply(self, number: int, task: asyncio.Task[Any]) -> None:
        del self._answering[number]
        if task.cancelled():
            self._send("cancelled", number, None)
        elif (error := task.exception()) is None:
            self._send("result", number, task.result())
        elif isinstance(error, ReoxError):
            self._send("error", number, error.message)
        else:
            logging.getLogger(__name__).error("a request failed", exc_info=error)
            self._send("error", number, f"it failed, with no verdict: {error!r}. The server's log says more.")

    def _send(self, kind: str, number: int, value: object) -> None:
        message = pickle.dumps((kind, number, value))
        self._outbox.put_nowait(len(message).to_bytes(_SIZE_BYTES) + message)

    async def _send_all(self, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while True:
                writer.write(await self._outbox.get())
                await writer.drain()


def proxy(interface: Callable[[], Interface], link: Callable[[], Link]) -> Interface:
    """Its coroutines are calls. Its other methods get no reply."""

    class Proxy:
        def __getattr__(self, name: str) -> Callable[..., Any]:
            is_call = inspect.iscoroutinefunction(getattr(interface, name))
            return partial(link().call if is_call else link().tell, name)

    return cast("Interface", Proxy())
