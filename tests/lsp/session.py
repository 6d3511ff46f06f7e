"""An editor for tests: it speaks to a real server process, and applies edits to buffers of its own."""

import asyncio
import os
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import make_test_lsp_client

from tests.workbench import REPOSITORY, SCRIPTS

PATIENCE = 240


def offset_of(text, position):
    """Written apart from the server's own mapping, for LF and CRLF texts in UTF-16."""
    lines = text.split("\n")
    units = lines[position.line].encode("utf-16-le")[: 2 * position.character]
    return sum(len(line) + 1 for line in lines[: position.line]) + len(units.decode("utf-16-le"))


def position_of(text, offset):
    before = text[:offset].split("\n")
    return types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)


def as_json(value):
    """pygls makes named tuples of the messages that it does not know."""
    if hasattr(value, "_asdict"):
        return {key: as_json(each) for key, each in value._asdict().items()}
    return [as_json(each) for each in value] if isinstance(value, list) else value


class Session:
    def __init__(self, bench):
        self.bench = bench
        self.client = make_test_lsp_client()
        # lsprotocol takes any action with a command for a bare command.
        converter = self.client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda value, _: converter.structure(value, types.CodeAction)
        )
        self.texts, self.versions = {}, {}
        self.edits = []
        self.accepts_edits = True
        self.ticked = lambda edits: edits
        self.client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self._apply(params.edit))
        # As a client of reox's own: what it was sent, and how it answers a preview.
        self.notices, self.previews = [], []
        self.choose = lambda preview: [rewrite.id for rewrite in preview.rewrites]
        self.client.feature("reox/applyEdit")(lambda params: self._apply_guarded(params))
        self.client.feature("reox/preview")(lambda params: self._preview(params))
        for method in ("reox/status", "reox/runsChanged", "reox/showAttempt"):
            self._collect(method)

    def uri(self, name):
        return (self.bench.root / name).as_uri()

    def text(self, name="src/lib.rs"):
        return self.texts[self.uri(name)]

    def open(self, name="src/lib.rs", text=None):
        uri = self.uri(name)
        self.texts[uri], self.versions[uri] = self.bench.read(name) if text is None else text, 1
        item = types.TextDocumentItem(uri, "rust", 1, self.texts[uri])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, old, new, name="src/lib.rs"):
        assert old in self.text(name)
        self._change(self.uri(name), self.text(name).replace(old, new, 1))

    async def actions(self, at, through=None, name="src/lib.rs", only=None, trigger=None):
        text = self.text(name)
        start = text.index(at)
        end = text.index(through, start) + len(through) if through else start
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(self.uri(name)),
            types.Range(position_of(text, start), position_of(text, end)),
            types.CodeActionContext([], only, trigger),
        )
        return await self.client.text_document_code_action_async(params)

    async def titles(self, at, **options):
        return [action.title for action in await self.actions(at, **options)]

    async def hover(self, at, name="src/lib.rs"):
        place = position_of(self.text(name), self.text(name).index(at))
        params = types.HoverParams(types.TextDocumentIdentifier(self.uri(name)), place)
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def ask(self, method, **params):
        return await self.client.protocol.send_request_async(method, params)

    def tell(self, method, **params):
        self.client.protocol.notify(method, params)

    def configure(self, settings):
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"reox": settings}))

    def close(self, name="src/lib.rs"):
        del self.versions[self.uri(name)]
        document = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def click(self, title, at, through=None, name="src/lib.rs"):
        action = next(each for each in await self.actions(at, through, name) if each.title.startswith(title))
        await self.command(action.command.command, *action.command.arguments)

    async def command(self, name, *arguments):
        await self.client.workspace_execute_command_async(types.ExecuteCommandParams(name, list(arguments)))

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE):
                while not (found := condition()):
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise AssertionError(
                f"still waiting, after {[each.message for each in self.client.messages]}"
            ) from None
        return found

    async def message(self, *parts):
        """Takes the first message that has any of `parts`."""
        messages = self.client.messages
        found = await self.until(
            lambda: [each for each in messages if any(part in each.message for part in parts)]
        )
        messages.remove(found[0])
        return found[0].message

    async def ending(self):
        return await self.message("applied", "nothing", "dropped", "cancelled", "did not apply", "failed")

    def progress(self):
        return [report for reports in self.client.progress_reports.values() for report in reports]

    async def doing(self, activity):
        await self.until(lambda: any(activity in (report.message or "") for report in self.progress()))

    def diagnostics(self, severity, name="src/lib.rs"):
        return [each for each in self.client.diagnostics.get(self.uri(name), []) if each.severity == severity]

    def underlined(self, diagnostic, name="src/lib.rs"):
        text = self.text(name)
        return text[offset_of(text, diagnostic.range.start) : offset_of(text, diagnostic.range.end)]

    def _change(self, uri, text):
        self.texts[uri] = text
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def _collect(self, method):
        self.client.feature(method)(lambda params: self.notices.append((method, params)))

    def _preview(self, preview):
        self.previews.append(preview)
        accepted = self.choose(preview)
        return None if accepted is None else {"accepted": accepted}

    def _apply_guarded(self, params):
        edit = self.client.protocol._converter.structure(as_json(params.edit), types.WorkspaceEdit)
        applied = self._apply(edit).applied
        for each in params.expected if params.save else ():
            Path(to_fs_path(each.uri)).write_text(self.texts[each.uri])
        return {"applied": applied, "stale": False}

    def _apply(self, edit):
        self.edits.append(edit)
        for created in [each for each in edit.document_changes if isinstance(each, types.CreateFile)]:
            Path(to_fs_path(created.uri)).touch()
        changes = [each for each in edit.document_changes if isinstance(each, types.TextDocumentEdit)]
        stale = any(
            each.text_document.version != self.versions.get(each.text_document.uri) for each in changes
        )
        if stale or not self.accepts_edits:
            return types.ApplyWorkspaceEditResult(False)
        for change in changes:
            uri = change.text_document.uri
            name = to_fs_path(uri)
            old = new = (
                self.texts[uri] if uri in self.versions else self.bench.read(name).removeprefix("\ufeff")
            )
            for each in reversed(self.ticked(change.edits)):
                new = (
                    new[: offset_of(old, each.range.start)]
                    + each.new_text
                    + new[offset_of(old, each.range.end) :]
                )
            if uri in self.versions:
                self._change(uri, new)
            self.texts[uri] = new
        return types.ApplyWorkspaceEditResult(True)


@asynccontextmanager
async def editing(bench, options=None, env=None, *, own_client=False, confirms=False, folders=None):
    session = Session(bench)
    client = session.client
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY), **(env or {})}
    await client.start_io(str(SCRIPTS / "reox-lsp"), "--stdio", cwd=bench.root, env=environment)
    capabilities = types.ClientCapabilities(
        workspace=types.WorkspaceClientCapabilities(
            apply_edit=True,
            workspace_edit=types.WorkspaceEditClientCapabilities(
                document_changes=True,
                resource_operations=[types.ResourceOperationKind.Create],
                change_annotation_support=types.ChangeAnnotationsSupportOptions(True) if confirms else None,
            ),
        ),
        text_document=types.TextDocumentClientCapabilities(
            hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown]),
            code_action=types.CodeActionClientCapabilities(
                code_action_literal_support=types.ClientCodeActionLiteralOptions(
                    types.ClientCodeActionKindOptions(["quickfix", "refactor.rewrite"])
                )
            ),
        ),
        window=types.WindowClientCapabilities(work_done_progress=True),
        experimental={"reoxClient": own_client},
    )
    folders = [types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders or [bench.root]]
    await client.initialize_session(
        types.InitializeParams(
            capabilities, root_uri=folders[0].uri, workspace_folders=folders, initialization_options=options
        )
    )
    try:
        yield session
    finally:
        await client.shutdown_session()
        await client.stop()
