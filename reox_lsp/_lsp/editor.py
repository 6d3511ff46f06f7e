"""The editor at the other end: its texts, its settings, what it can do, and how to tell it something."""

import asyncio
import uuid
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from reox_lsp._domain.errors import ReoxError
from reox_lsp._lsp.contracts import Json, Scanner, State, Tone
from reox_lsp._lsp.documents import Documents, path_of
from reox_lsp._workspace.model_key import withdrawn_key

_KINDS = {
    "info": types.MessageType.Info,
    "warning": types.MessageType.Warning,
    "error": types.MessageType.Error,
}


class Editor:
    def __init__(self, server: LanguageServer, scanner: Scanner) -> None:
        self.server = server
        self.scanner = scanner
        self.documents = Documents()
        self.name = ""
        # The URI of the root, for an editor that names no folders.
        self.lone_root = ""
        self.is_trusted = True
        self.key = ""
        self.renames: list[tuple[Path, Path]] = []
        # The editor's settings, and those that it knows to be the person's own.
        self._settings: dict[bool, asyncio.Task[Json]] = {}
        self._said: set[str] = set()

    @property
    def is_reox_client(self) -> bool:
        return self.offers("reoxClient")

    @property
    def takes_actions(self) -> bool:
        """Otherwise it takes only their commands."""
        return self.is_reox_client or bool(self.can("text_document.code_action.code_action_literal_support"))

    def can(self, capability: str) -> Any:
        """The value at a dotted path in the client's capabilities, or None."""
        found: object = self.server.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def offers(self, extension: str) -> bool:
        offered = self.server.client_capabilities.experimental
        return isinstance(offered, dict) and bool(offered.get(extension))

    def configure(self, table: object, *, is_own: bool = False) -> None:
        """A bad setting is reported and left out, and the others hold."""
        given = _without_blanks(table) if isinstance(table, dict) else {}
        if not is_own:
            # Kept apart, so that neither a bad setting beside it nor a `true` can lift a restriction.
            self.is_trusted = (
                not isinstance(given.get("editor"), dict) or given["editor"].pop("trusted", True) is True
            )
        self._settings[is_own] = asyncio.create_task(self._checked(given, is_own))
        self.documents.announce()

    async def state(self) -> State:
        """As it is when this returns."""
        while unchecked := [task for task in self._settings.values() if not task.done()]:
            await asyncio.wait(unchecked)
        settings, own = (
            self._settings[key].result() if key in self._settings else {} for key in (False, True)
        )
        if not self.is_trusted:
            settings = {**settings, "editor": {**settings.get("editor", {}), "trusted": False}}
        documents, keys = self.documents, (withdrawn_key(), self.key)
        return State(
            documents.generation, documents.buffers(), self.folders(), settings, own, keys, (*self.renames,)
        )

    def folders(self) -> list[Path]:
        workspace = self.server.workspace
        # pygls has unquoted the keys, which cuts a name at a `#`.
        uris = [folder.uri for folder in workspace.folders.values()]
        return [path for path in map(path_of, uris or [self.lone_root]) if path]

    def say(self, text: str, tone: Tone = "info", once: bool = False) -> None:
        if once and text in self._said:
            return
        self._said |= {text} if once else set()
        self.server.window_show_message(types.ShowMessageParams(_KINDS[tone], f"reox: {text}"))

    def notify(self, method: str, params: Json) -> None:
        """Only a client of reox's own knows these."""
        if self.is_reox_client:
            self.server.protocol.notify(method, params)

    async def ask(self, method: str, params: object) -> Any:
        """Shielded, because pygls reports an error when the reply to a cancelled request arrives."""
        number = str(uuid.uuid4())
        reply = self.server.protocol.send_request_async(method, params, number)
        reply.add_done_callback(lambda _: reply.cancelled() or reply.exception())
        try:
            return await asyncio.shield(reply)
        except asyncio.CancelledError:
            self.server.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(number))
            raise

    async def _checked(self, table: Json, is_own: bool) -> Json:
        try:
            good, faults = await self.scanner.sifted(table, is_own) if table else ({}, [])
        except ReoxError:
            return table  # They are checked again wherever they are used.
        for message in faults:
            self.say(message, "error")
        return good


def _without_blanks(table: Json) -> Json:
    """Editors send an unset option as null or an empty string, and Lua sends an empty table as a list."""
    cleaned = {
        key: _without_blanks(value) if isinstance(value, dict) else value for key, value in table.items()
    }
    return {key: value for key, value in cleaned.items() if value not in (None, "", [], {})}
