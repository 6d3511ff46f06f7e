"""A backstage process: `python -m THIS ROLE DESCRIPTOR`. It ends when the server does."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
from contextlib import suppress

from reox_lsp._engine.workers import end_workers
from reox_lsp._lsp.contracts import Front
from reox_lsp._lsp.link import Link, proxy


async def _serve(role: str, connection: socket.socket) -> None:
    link = Link(connection, None)
    if role == "scanner":
        from reox_lsp._lsp.backstage.scanner import ScannerService

        link.served = ScannerService()
    else:
        from reox_lsp._lsp.backstage.engine import EngineService

        link.served = EngineService(proxy(Front, lambda: link))
    gc.freeze()
    running = asyncio.create_task(link.run())
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(
            number, lambda: running.cancelling() or running.cancel()
        )
    with suppress(asyncio.CancelledError):
        await running


def _main(role: str, descriptor: str) -> None:
    logging.basicConfig(level=logging.ERROR)
    connection = socket.socket(fileno=int(descriptor))
    connection.set_inheritable(False)
    asyncio.new_event_loop().run_until_complete(_serve(role, connection))
    end_workers()
    os._exit(0)  # Freeing large trees would only hold the editor up.


if __name__ == "__main__":
    _main(*sys.argv[1:])
