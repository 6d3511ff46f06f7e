"""Connects the standard messages to the parts that answer them."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from reox_lsp._lsp import actions
from reox_lsp._lsp.documents import Document, path_of
from reox_lsp._lsp.extensions import answer_extensions
from reox_lsp._lsp.hover import hover_at
from reox_lsp._lsp.messages import Protocol, converter
from reox_lsp._lsp.orders import answer_commands
from reox_lsp._lsp.parts import Parts
from reox_lsp._lsp.spawning import Child

_WATCHED = ("**/*.rs", "**/Cargo.toml", "**/reox.toml")
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**"), "file")]
)


def create_server(scanner: Child, version: str) -> Parts:
    # Full sync, because pygls corrupts its copy of a text with a form feed under incremental sync.
    server = LanguageServer(
        "reox", version, types.TextDocumentSyncKind.Full, protocol_cls=Protocol, converter_factory=converter
    )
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
    return parts


def _answer_lifecycle(parts: Parts) -> None:
    server, editor = parts.server, parts.editor

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        editor.documents.encoding = str(getattr(encoding, "value", encoding))
        editor.name = params.client_info.name if params.client_info else ""
        editor.lone_root = "" if params.workspace_folders else server.workspace.root_uri or ""
        editor.configure(params.initialization_options)
        if not editor.takes_actions:
            del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]

    @server.feature(types.INITIALIZED)
    def watch_files(_: types.InitializedParams) -> None:
        if editor.can("workspace.did_change_watched_files.dynamic_registration"):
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
    async def offer(params: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
        if (document := if_open(params.text_document.uri)) is None:
            return []
        place, marks = document.positions.span(params.range), parts.marks.of(document.path)
        parts.ahead.move_cursor(document.path, place.start)
        here = actions.Actions(document, place, await parts.findings.about(document), parts.ahead.note)
        offered = here.offered(marks, params.context, may_run=parts.editor.is_trusted)
        if parts.editor.takes_actions:
            return offered
        return [action.command for action in offered if action.command]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        if (document := if_open(params.text_document.uri)) is None:
            return None
        offset, marks = document.positions.offset(params.position), parts.marks.of(document.path)
        is_markdown = types.MarkupKind.Markdown in (
            parts.editor.can("text_document.hover.content_format") or ()
        )
        return hover_at(
            document, offset, await parts.findings.about(document), marks, is_markdown=is_markdown
        )
