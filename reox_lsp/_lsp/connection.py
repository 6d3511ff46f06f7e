"""Carries messages until the client leaves, in whatever way, and then ends the server's processes."""

import asyncio
import logging
import os
import re
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, NoReturn, cast

from reox_lsp._lsp.messages import Protocol
from reox_lsp._lsp.parts import Parts

_LENGTH = re.compile(rb"content-length:\s*(\d{1,10})\s*", re.IGNORECASE)
_WATCH_SECONDS = 1


async def attend(parts: Parts, requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    protocol, is_over = cast("Protocol", parts.server.protocol), asyncio.Event()
    protocol.set_writer(_Writer(replies, is_over.set))
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, is_over.set)
    endings = _receive_all(protocol, requests), _outlive_editor(parts), is_over.wait()
    tasks = [asyncio.create_task(ending) for ending in endings]
    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
    await protocol.wind_up()
    await parts.end()
    # An orderly exit would wait for the thread that reads the requests.
    os._exit(1 if protocol.shutdown is None else 0)


class _Writer:
    def __init__(self, stream: BinaryIO, on_loss: Callable[[], None]) -> None:
        self._stream = stream
        self._on_loss = on_loss

    def write(self, data: bytes) -> None:
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError:
            self._on_loss()

    def close(self) -> None:
        """The end of the process does."""


async def _receive_all(protocol: Protocol, requests: BinaryIO) -> None:
    while (body := await asyncio.to_thread(_next_body, requests)) is not None:
        try:
            if not protocol.receive(body):
                return
        except Exception:
            logging.getLogger(__name__).exception("a message could not be handled")


def _next_body(stream: BinaryIO) -> bytes | None:
    """None at the end of the stream, which may come in the middle of a message."""
    length = None
    with suppress(OSError):
        while line := stream.readline():
            if found := _LENGTH.fullmatch(line):
                length = int(found[1])
            elif length is not None and not line.strip():
                body = stream.read(length)
                return body if len(body) == length else None
    return None


async def _outlive_editor(parts: Parts) -> None:
    """Its children can keep the streams open. From a container it is never seen, and so not missed."""
    was_seen = False
    while (is_seen := _is_running(parts.server.process_id)) or not was_seen:
        was_seen = is_seen
        await asyncio.sleep(_WATCH_SECONDS)


def _is_running(pid: int | None) -> bool:
    if pid is None or pid <= 0:
        return False
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
