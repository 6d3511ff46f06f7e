"""A job's progress in the editor, with a way to cancel it."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from lsprotocol.types import WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

# What the job is doing, and how many hundredths of it are done.
Report = Callable[[str, int | None], None]


@asynccontextmanager
async def shown_progress(server: LanguageServer, title: str) -> AsyncIterator[Report]:
    """Cancelling it in the editor cancels the current task."""
    bars, token, task = server.work_done_progress, str(uuid.uuid4()), asyncio.current_task()
    if task is None or not await _created(server, token):
        yield lambda doing, share: None
        return
    bars.begin(token, WorkDoneProgressBegin(title=title, cancellable=True, percentage=0))
    bars.tokens[token].add_done_callback(lambda _: task.cancel())
    try:
        yield lambda doing, share: bars.report(token, WorkDoneProgressReport(message=doing, percentage=share))
    finally:
        bars.end(token, WorkDoneProgressEnd())
        bars.tokens.pop(token, None)


async def _created(server: LanguageServer, token: str) -> bool:
    window = server.client_capabilities.window
    if window is None or not window.work_done_progress:
        return False
    try:
        # Shielded, because pygls reports an error when the reply to a cancelled request arrives.
        await asyncio.shield(server.work_done_progress.create_async(token))
    except JsonRpcException:
        return False
    return True
