"""Runs the language server on the standard streams."""

import gc
import logging
import os
from pathlib import Path

from reox_lsp._lsp.spawning import spawn


def serve() -> None:
    # The protocol gets descriptors of its own, so that no child can steal a request or garble a reply.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    logging.basicConfig(level=logging.ERROR)
    scanner = spawn("scanner")
    # Importing makes only objects that stay, so collecting meanwhile is wasted time.
    gc.disable()
    import asyncio
    from importlib.metadata import version

    from reox_lsp._lsp.connection import attend
    from reox_lsp._lsp.server import create_server

    parts = create_server(scanner, version("reox-lsp"))
    gc.freeze()
    gc.enable()
    asyncio.run(attend(parts, requests, replies))
