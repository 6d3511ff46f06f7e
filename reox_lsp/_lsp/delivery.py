"""Hands a verified rewrite to the editor. No editor protects its user from a stale edit, so this does."""

import time
from collections.abc import Sequence
from enum import Enum, auto

from lsprotocol import types

from reox_lsp._domain.diffs import word_edits
from reox_lsp._engine.result import Result
from reox_lsp._lsp.documents import Document
from reox_lsp._lsp.editor import Editor
from reox_lsp._workspace.writer import FileChange

# Editors hold a change back for a moment before they report it.
_CONFIRM_SECONDS = 1.0


class Delivery(Enum):
    APPLIED = auto()
    # The text moved on, and the rewrite was not applied.
    STALE = auto()
    DECLINED = auto()
    PARTIAL = auto()


async def deliver(editor: Editor, result: Result) -> Delivery:
    changes = result.changes
    documents = [editor.documents.get(change.path) for change in changes]
    # Nothing may be awaited between this comparison and the sending.
    if any(document.text != change.old for document, change in zip(documents, changes, strict=True)):
        return Delivery.STALE
    request = types.ApplyWorkspaceEditParams(_workspace_edit(editor, documents, changes), label="Idiomize")
    reply = await editor.server.workspace_apply_edit_async(request)
    # Neovim answers "applied" for an edit that it skipped, so the text that follows decides.
    watched = [
        change for document, change in zip(documents, changes, strict=True) if document.version is not None
    ]
    deadline = time.monotonic() + _CONFIRM_SECONDS
    while not all(_holds(editor, change) for change in watched) and time.monotonic() < deadline:
        await editor.documents.next_change(deadline - time.monotonic())
    held = [_holds(editor, change) for change in watched]
    if any(held):
        return Delivery.APPLIED if all(held) else Delivery.PARTIAL
    if any(editor.documents.get(change.path).text != change.old for change in watched):
        return Delivery.STALE
    return Delivery.APPLIED if reply.applied else Delivery.DECLINED


def _holds(editor: Editor, change: FileChange) -> bool:
    """Whether the buffer is nearer to the new text than to the old: typing can come with the same report."""
    text = editor.documents.get(change.path).text
    new, old = (
        sum(edit.end - edit.start + len(edit.text) for edit in word_edits(side, text))
        for side in (change.new, change.old)
    )
    return new < old


def _workspace_edit(
    editor: Editor, documents: Sequence[Document], changes: Sequence[FileChange]
) -> types.WorkspaceEdit:
    edits = {}
    for document, change in zip(documents, changes, strict=True):
        positions = document.positions
        edits[document.uri] = [
            types.TextEdit(positions.range(edit.span), edit.text.decode())
            for edit in word_edits(change.old, change.new)
        ]
    workspace = editor.server.client_capabilities.workspace
    is_neovim = editor.name == "Neovim"  # It checks versions, though it does not say so.
    if not is_neovim and not (
        workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes
    ):
        return types.WorkspaceEdit(changes=edits)
    # Neovim does not check version 0. It refuses an edit only for a later version, and the next is above 1.
    versions = {each.uri: 1 if is_neovim and each.version == 0 else each.version for each in documents}
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(uri, versions[uri]), edits[uri]
            )
            for uri in edits
        ]
    )
