"""Connects the protocol's messages to the parts that answer them."""

import asyncio
import os
import signal
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._lsp import actions
from reox_lsp._lsp.diagnostics import Diagnostics
from reox_lsp._lsp.documents import path_of
from reox_lsp._lsp.editor import Editor
from reox_lsp._lsp.jobs import Jobs
from reox_lsp._workspace.discovery import Workspace, discover, workspace_of


def create_server() -> LanguageServer:
    # Full sync, because pygls corrupts its copy of a text with a form feed under incremental sync.
    server = LanguageServer("reox", version("reox-lsp"), types.TextDocumentSyncKind.Full)
    editor = Editor(server)
    diagnostics = Diagnostics(editor)
    jobs = Jobs(editor, diagnostics)
    _answer_lifecycle(editor, diagnostics, jobs)
    _answer_documents(editor, diagnostics)
    _answer_commands(editor, jobs)
    return server


def _answer_lifecycle(editor: Editor, diagnostics: Diagnostics, jobs: Jobs) -> None:
    server = editor.server

    async def terminate() -> None:
        await jobs.cancel_all()
        os._exit(1)  # An orderly exit would wait for the thread that reads standard input.

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        editor.documents.encoding = str(getattr(encoding, "value", encoding))
        editor.name = params.client_info.name if params.client_info else ""
        editor.configure(params.initialization_options)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, lambda: asyncio.create_task(terminate()))

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configure(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "reox" in params.settings:
            editor.configure(params.settings["reox"])
            diagnostics.rescan_all()

    @server.feature(types.SHUTDOWN)
    async def shut_down(_: None) -> None:
        await jobs.cancel_all()


def _answer_documents(editor: Editor, diagnostics: Diagnostics) -> None:
    server, documents = editor.server, editor.documents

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
        diagnostics.rescan_all()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if document := documents.close(params.text_document.uri):
            diagnostics.close(document)

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[actions.KIND])
    )
    async def offer(params: types.CodeActionParams) -> list[types.CodeAction]:
        path = path_of(params.text_document.uri)
        if path is None or path not in documents.sources():
            return []
        document = documents.get(path)
        return actions.actions_at(
            document, await diagnostics.findings(document), params, editor.model_for(path)
        )


def _answer_commands(editor: Editor, jobs: Jobs) -> None:
    server = editor.server

    @server.command(actions.IDIOMIZE)
    def idiomize(*arguments: Any) -> None:
        def plan() -> dict[Workspace, list[Region]]:
            region = actions.region_of(arguments, editor.documents)
            return {workspace_of(region.path): [region]}

        jobs.start(plan, actions.options_of(arguments))

    @server.command("reox.idiomizeWorkspace")
    def idiomize_workspace(*arguments: Any) -> None:
        def plan() -> dict[Workspace, list[Region]]:
            folders = editor.folders() or [workspace_of(path).identity for path in editor.documents.sources()]
            if not folders:
                raise ReoxError("no folder or Rust file is open. Open one first.")
            return {
                workspace: [Region(file) for file in files] for workspace, files in discover(folders).items()
            }

        jobs.start(plan, actions.options_of(arguments))

    @server.command("reox.cancel")
    async def cancel(*_: Any) -> None:
        if not await jobs.cancel_all():
            editor.say("nothing is running.")
