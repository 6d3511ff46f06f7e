"""Lets each message through in its turn, and answers every request. pygls leaves some unanswered."""

import asyncio
import json
import logging
from enum import Enum, EnumType
from typing import Any

from cattrs import Converter
from lsprotocol import types
from lsprotocol.types import ErrorCodes
from pygls import protocol
from pygls.exceptions import JsonRpcException

from reox_lsp._lsp.contracts import Json


class Protocol(protocol.LanguageServerProtocol):
    is_initialized = False
    # The number of the `shutdown` request, once it has come.
    shutdown: int | str | None = None

    def receive(self, body: bytes) -> bool:
        """False for `exit`."""
        try:
            fields = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(None, ErrorCodes.ParseError, "the message is not JSON")
            return True
        if not _is_message(fields):
            self._refuse(None, ErrorCodes.InvalidRequest, "the message is not one of JSON-RPC 2.0")
        elif fields.get("method") == types.EXIT:
            return False
        elif "method" not in fields:
            self._take_reply(fields)
        elif (refusal := self._out_of_turn(fields["method"]) or self._take(fields)) and "id" in fields:
            self._refuse(fields["id"], *refusal)
        return True

    async def wind_up(self) -> None:
        """Answers `shutdown`, which a client may not wait for. Nobody waits for the other answers."""
        while self.shutdown in self._request_futures:
            await asyncio.sleep(0.01)
        logging.getLogger("pygls").setLevel(logging.CRITICAL)

    def _out_of_turn(self, method: str) -> tuple[ErrorCodes, str] | None:
        if self.shutdown is not None:
            return ErrorCodes.InvalidRequest, "the server has been shut down"
        if method == types.INITIALIZE:
            return (ErrorCodes.InvalidRequest, "`initialize` came twice") if self.is_initialized else None
        return None if self.is_initialized else (ErrorCodes.ServerNotInitialized, "`initialize` comes first")

    def _take(self, fields: Json) -> tuple[ErrorCodes, str] | None:
        method = fields["method"]
        try:
            # Clients fill the empty parameters of `shutdown` in several ways.
            message = self.structure_message(
                {**fields, "params": None} if method == types.SHUTDOWN else fields
            )
        except JsonRpcException:
            return ErrorCodes.InvalidParams, f"{method} has a missing or bad parameter"
        self.is_initialized = True
        self.shutdown = fields.get("id") if method == types.SHUTDOWN else None
        self.handle_message(message)
        return None

    def _take_reply(self, fields: Json) -> None:
        """One that cannot be read still ends the wait for it."""
        # Some clients send both members, with one of them null.
        reply = {name: value for name, value in fields.items() if name != "error" or value is not None}
        try:
            self.handle_message(self.structure_message(reply))
        except JsonRpcException:
            error = types.ResponseError(ErrorCodes.InvalidParams.value, "the editor's reply cannot be read")
            self._handle_response(fields["id"], None, error)

    def _refuse(self, number: int | str | None, code: ErrorCodes, why: str) -> None:
        logging.getLogger(__name__).warning("refused: %s", why)
        self._send_data(
            {"jsonrpc": self.VERSION, "id": number, "error": {"code": code.value, "message": why}}
        )


def converter() -> Converter:
    made: Converter = protocol.default_converter()  # type: ignore[no-untyped-call]
    # pygls would make named tuples of our own messages, which loses keys such as `base-url`.
    for kind in (protocol.JsonRPCNotification, protocol.JsonRPCRequestMessage):
        made.register_structure_hook(kind, lambda fields, cls: cls(**{"params": None, **fields}))
    made.register_structure_hook(
        protocol.JsonRPCResponseMessage, lambda fields, cls: cls(**{"result": None, **fields})
    )
    for kind in vars(types).values():
        if isinstance(kind, EnumType):
            made.register_structure_hook(kind, _member)
    return made


def _member(value: object, kind: type[Enum]) -> object:
    """A client may know values of a later version of the protocol."""
    return next((member for member in kind if member.value == value), value)


def _is_message(fields: Any) -> bool:
    return (
        isinstance(fields, dict)
        and fields.get("jsonrpc") == Protocol.VERSION
        and isinstance(fields.get("method", ""), str)
        and isinstance(fields.get("id"), int | str | None)
        and ("method" in fields or "id" in fields)
    )
