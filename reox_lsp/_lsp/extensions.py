"""Answers the messages of reox's own, which docs/protocol.md describes."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol.types import LSPErrorCodes
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from reox_lsp._domain.errors import ReoxError
from reox_lsp._lsp.commands import position_of
from reox_lsp._lsp.contracts import Json
from reox_lsp._lsp.documents import path_of
from reox_lsp._lsp.parts import Parts

_USUAL_RUNS = 30


def answer_extensions(parts: Parts) -> None:
    server, editor, scanner = parts.server, parts.editor, parts.editor.scanner

    def folders() -> list[Path]:
        return editor.folders() or [path.parent for path in parts.documents.sources()]

    def request(method: str, answer: Callable[[Json], Awaitable[object]]) -> None:
        @server.feature(method)
        async def handle(params: Any) -> object:
            try:
                pending = answer(_table(params))
            except (KeyError, TypeError, ValueError) as error:
                raise JsonRpcInvalidParams(f"{method} has a missing or bad parameter: {error}") from None
            try:
                return await pending
            except ReoxError as error:
                raise JsonRpcException(error.message, LSPErrorCodes.RequestFailed.value) from None

    request("reox/runs", lambda given: scanner.runs(folders(), int(given.get("limit") or _USUAL_RUNS)))
    request("reox/run", lambda given: scanner.run(folders(), str(given["run"])))
    request("reox/attempt", lambda given: scanner.attempt(str(given["run"]), int(given["number"])))

    def doctor(given: Json) -> Awaitable[Json]:
        path = path_of(str(given.get("uri")))
        source = path if path and path.suffix == ".rs" else None
        return parts.jobs.examine(lambda state: parts.engine.doctor(source, state))

    async def model(_: Json) -> str | None:
        return await scanner.model(await editor.state())

    request("reox/doctor", doctor)
    request("reox/model", model)

    @server.feature("reox/userSettings")
    def configure(params: Any) -> None:
        editor.key = str(_table(params).get("apiKey") or "")
        editor.configure(_table(params).get("settings"), is_own=True)
        parts.diagnostics.refresh_all()

    @server.feature("reox/cursor")
    def move_cursor(params: Any) -> None:
        with suppress(KeyError, TypeError, ValueError):
            if path := path_of(params["uri"]):
                parts.ahead.move_cursor(
                    path, parts.documents.get(path).positions.offset(position_of(params["position"]))
                )


def _table(params: object) -> Json:
    """Lua sends an empty table as a list."""
    return params if isinstance(params, dict) else {}
