"""The editor at the other end: its texts, its settings, and how to tell it something."""

from pathlib import Path
from typing import Any

from lsprotocol.types import MessageType, ShowMessageParams
from pygls.lsp.server import LanguageServer

from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.session import Subject
from reox_lsp._lsp.documents import Documents, path_of
from reox_lsp._workspace.discovery import Workspace, workspace_of
from reox_lsp._workspace.settings import Overrides, check_settings, load_settings

_ORIGIN = "the editor's reox settings"


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.documents = Documents()
        self.name = ""
        self._settings: dict[str, Any] = {}
        self._said: set[str] = set()

    def configure(self, table: object) -> None:
        """A bad setting is reported and left out, and the others hold."""
        self._settings = {}
        for key, value in _without_blanks(table).items() if isinstance(table, dict) else ():
            try:
                check_settings(_ORIGIN, {key: value}, trusted=False)
                self._settings[key] = value
            except ReoxError as error:
                self.say(error.message, MessageType.Error)

    def subject(self, workspace: Workspace) -> Subject:
        settings = load_settings(workspace.root, Overrides(editor=self._settings))
        return Subject(workspace, settings, self.documents.buffers())

    def model_for(self, path: Path) -> str | None:
        """Bad settings are reported where they are scanned."""
        try:
            return self.subject(workspace_of(path)).settings.model
        except ReoxError:
            return None

    def folders(self) -> list[Path]:
        workspace = self.server.workspace
        uris = list(workspace.folders) or [workspace.root_uri or ""]
        return [path for path in map(path_of, uris) if path]

    def say(self, text: str, kind: MessageType = MessageType.Info) -> None:
        self.server.window_show_message(ShowMessageParams(kind, f"reox: {text}"))

    def say_once(self, text: str, kind: MessageType) -> None:
        if text not in self._said:
            self._said.add(text)
            self.say(text, kind)


def _without_blanks(table: dict[str, Any]) -> dict[str, Any]:
    """Editors send an unset option as null or an empty string, and Lua sends an empty table as a list."""
    cleaned = {
        key: _without_blanks(value) if isinstance(value, dict) else value for key, value in table.items()
    }
    return {key: value for key, value in cleaned.items() if value not in (None, "", [], {})}
