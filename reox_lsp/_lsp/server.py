"""Connects the standard messages to the parts that answer them."""

import asyncio
import os
import signal
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls import protocol
from pygls.lsp.server import LanguageServer

from reox_lsp._lsp import actions
from reox_lsp._lsp.documents import Document, path_of
from reox_lsp._lsp.extensions import answer_extensions
from reox_lsp._lsp.hover import hover_at
from reox_lsp._lsp.orders import answer_commands
from reox_lsp._lsp.parts import Parts
from reox_lsp._lsp.spawning import Child

_WATCHED = ("**/*.rs", "**/Cargo.toml", "**/reox.toml")
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**"), "file")]
)


def create_server(scanner: Child, version: str) -> LanguageServer:
    # Full sync, because pygls corrupts its copy of a text with a form feed under incremental sync.
    server = LanguageServer("reox", version, types.TextDocumentSyncKind.Full, converter_factory=_converter)
    parts = Parts(server, scanner)
    for answer in (
        _answer_lifecycle,
        _answer_documents,
        _answer_files,
        _answer_questions,
        answer_commands,
        answer_extensions,
    ):
        answer(parts)
    return server


def _converter() -> Converter:
    """pygls would make named tuples of our own messages, which loses keys such as `base-url`."""
    converter: Converter = protocol.default_converter()  # type: ignore[no-untyped-call]
    for kind in (protocol.JsonRPCNotification, protocol.JsonRPCRequestMessage):
        converter.register_structure_hook(kind, lambda fields, made: made(**{"params": None, **fields}))
    converter.register_structure_hook(
        protocol.JsonRPCResponseMessage, lambda fields, made: made(**{"result": None, **fields})
    )
    return converter


def _answer_lifecycle(parts: Parts) -> None:
    server, editor = parts.server, parts.editor

    async def terminate() -> None:
        await parts.end()
        os._exit(1)  # An orderly exit would wait for the thread that reads standard input.

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        editor.documents.encoding = str(getattr(encoding, "value", encoding))
        editor.name = params.client_info.name if params.client_info else ""
        editor.lone_root = "" if params.workspace_folders else server.workspace.root_uri or ""
        editor.configure(params.initialization_options)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, lambda: asyncio.create_task(terminate()))

    @server.feature(types.INITIALIZED)
    def watch_files(_: types.InitializedParams) -> None:
        workspace = server.client_capabilities.workspace
        if (
            workspace
            and workspace.did_change_watched_files
            and workspace.did_change_watched_files.dynamic_registration
        ):
            options = {"watchers": [{"globPattern": pattern} for pattern in _WATCHED]}
            watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([watching]))

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configure(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "reox" in params.settings:
            editor.configure(params.settings["reox"])
            parts.diagnostics.refresh_all()

    @server.feature(types.SHUTDOWN)
    async def shut_down(_: None) -> None:
        await parts.end()


def _answer_documents(parts: Parts) -> None:
    server, documents, diagnostics = parts.server, parts.documents, parts.diagnostics

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if document := documents.put(item.uri, item.version, item.text):
            diagnostics.refresh(document.path, at_once=True)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        item = params.text_document
        if params.content_changes and (
            document := documents.put(item.uri, item.version, params.content_changes[-1].text)
        ):
            diagnostics.refresh(document.path)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(_: types.DidSaveTextDocumentParams) -> None:
        diagnostics.refresh_all()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if document := documents.close(params.text_document.uri):
            parts.findings.forget(document.path)
            diagnostics.refresh(document.path, at_once=True)


def _answer_files(parts: Parts) -> None:
    server = parts.server

    def look_again(_: Any = None) -> None:
        parts.documents.announce()
        parts.diagnostics.refresh_all()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed(params: types.DidChangeWatchedFilesParams) -> None:
        paths = [path for change in params.changes if (path := path_of(change.uri))]
        # rust-analyzer's builds write sources in target/, and an open file's text is already known.
        built = tuple(folder / "target" for folder in parts.editor.folders())
        if any(
            path not in parts.documents.sources() and not any(map(path.is_relative_to, built))
            for path in paths
        ):
            look_again()

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_FILE)
    def renamed(params: types.RenameFilesParams) -> None:
        pairs = ((path_of(file.old_uri), path_of(file.new_uri)) for file in params.files)
        renames = [(old, new) for old, new in pairs if old and new]
        parts.editor.renames += renames
        parts.marks.rename(renames)
        look_again()

    @server.feature(types.WORKSPACE_DID_DELETE_FILES, _ANY_FILE)
    def deleted(_: types.DeleteFilesParams) -> None:
        look_again()


def _answer_questions(parts: Parts) -> None:
    server = parts.server

    def if_open(uri: str) -> Document | None:
        path = path_of(uri)
        return parts.documents.get(path) if path and path in parts.documents.sources() else None

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=actions.KINDS))
    async def offer(params: types.CodeActionParams) -> list[types.CodeAction]:
        if (document := if_open(params.text_document.uri)) is None:
            return []
        place, marks = document.positions.span(params.range), parts.marks.of(document.path)
        parts.ahead.move_cursor(document.path, place.start)
        here = actions.Actions(document, place, await parts.findings.about(document), parts.ahead.note)
        return here.offered(marks, params.context, may_run=parts.editor.is_trusted)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        if (document := if_open(params.text_document.uri)) is None:
            return None
        offset, marks = document.positions.offset(params.position), parts.marks.of(document.path)
        return hover_at(document, offset, await parts.findings.about(document), marks)
