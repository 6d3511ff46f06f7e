"""Hands an edit to the editor. No editor protects its user from a stale edit, so this does."""

import time
from collections.abc import Callable, Sequence

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from reox_lsp._domain.diffs import line_edits, word_edits
from reox_lsp._domain.edits import Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.lines import BOM
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._lsp.asking import confirms_edits
from reox_lsp._lsp.contracts import Delivery, Preview
from reox_lsp._lsp.documents import Document
from reox_lsp._lsp.editor import Editor

# Editors hold a change back for a moment before they report it.
_CONFIRM_SECONDS = 1.0
_ANNOTATION = "reox"


async def deliver(
    editor: Editor, changes: Sequence[FileChange], preview: Preview | None = None, *, save: bool = False
) -> Delivery:
    documents = [editor.documents.get(change.path) for change in changes]
    # Nothing may be awaited between this comparison and the sending.
    if any(document.text != change.old for document, change in zip(documents, changes, strict=True)):
        return Delivery.STALE
    to_confirm = preview if confirms_edits(editor) else None
    edit = _workspace_edit(editor, documents, changes, to_confirm)
    watched = [
        change for document, change in zip(documents, changes, strict=True) if document.version is not None
    ]
    if editor.is_reox_client:
        return await _deliver_guarded(editor, documents, edit, watched, save=save)
    _require_support(editor, documents)
    try:
        reply = await editor.ask(
            types.WORKSPACE_APPLY_EDIT, types.ApplyWorkspaceEditParams(edit, label="Idiomize")
        )
    except JsonRpcException as error:
        raise ReoxError(f"the editor failed to apply the edit: {error.message}") from None
    if to_confirm:
        return await _as_confirmed(editor, changes, is_applied=reply.applied)
    # Neovim answers "applied" for an edit that it skipped, so the text that follows decides.
    await _until(editor, lambda: all(_holds(editor, change) for change in watched))
    held = [_holds(editor, change) for change in watched]
    if any(held):
        return Delivery.APPLIED if all(held) else Delivery.PARTIAL
    if any(editor.documents.get(change.path).text != change.old for change in watched):
        return Delivery.STALE
    return Delivery.APPLIED if reply.applied else Delivery.DECLINED


def _require_support(editor: Editor, documents: Sequence[Document]) -> None:
    if not editor.can("workspace.apply_edit"):
        raise ReoxError("this editor takes no edits from a server. Run `reox fix --write` instead.")
    operations = editor.can("workspace.workspace_edit.resource_operations") or ()
    for document in filter(_is_new, documents):
        if types.ResourceOperationKind.Create not in operations:
            raise ReoxError(
                f"this editor lets no server create a file. Create {document.path}, and try again."
            )


def _is_new(document: Document) -> bool:
    return document.version is None and not document.path.exists()


async def _deliver_guarded(
    editor: Editor,
    documents: Sequence[Document],
    edit: types.WorkspaceEdit,
    watched: Sequence[FileChange],
    *,
    save: bool,
) -> Delivery:
    """The client compares the texts itself, and applies all or nothing."""
    generation = editor.documents.generation
    expected = [{"uri": each.uri, "text": each.text.removeprefix(BOM).decode()} for each in documents]
    sent = {"label": "Idiomize", "edit": editor.server.protocol._converter.unstructure(edit)}
    reply = await editor.ask("reox/applyEdit", {**sent, "expected": expected, "save": save})
    reply = reply if isinstance(reply, dict) else {}
    if reply.get("applied"):
        await _until(editor, lambda: all(_holds(editor, change) for change in watched))
        return Delivery.APPLIED
    # Trying again is of use only once the text that the editor has is known here.
    is_stale = reply.get("stale") and await editor.documents.next_change(generation, _CONFIRM_SECONDS)
    return Delivery.STALE if is_stale else Delivery.DECLINED


async def _as_confirmed(editor: Editor, changes: Sequence[FileChange], *, is_applied: bool) -> Delivery:
    """A person can untick any part of such an edit, and Neovim answers "applied" when they decline it all."""

    def is_as(text: bytes, change: FileChange) -> bool:
        return _bare(editor.documents.get(change.path).text) == _bare(text)

    if not is_applied:
        return Delivery.DECLINED
    await _until(editor, lambda: all(is_as(change.new, change) for change in changes))
    if all(is_as(change.new, change) for change in changes):
        return Delivery.APPLIED
    if not all(is_as(change.old, change) for change in changes):
        return Delivery.PARTIAL
    is_seen = editor.name == "Neovim" or any(change.path in editor.documents.sources() for change in changes)
    return Delivery.DECLINED if is_seen else Delivery.APPLIED


async def _until(editor: Editor, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _CONFIRM_SECONDS
    while not condition() and time.monotonic() < deadline:
        await editor.documents.next_change(editor.documents.generation, deadline - time.monotonic())


def _bare(text: bytes) -> bytes:
    """Without what an editor changes when it loads a file."""
    return text.removeprefix(BOM).replace(b"\r\n", b"\n").removesuffix(b"\n")


def _holds(editor: Editor, change: FileChange) -> bool:
    """Whether the buffer is nearer to the new text than to the old: typing can come with the same report."""
    text = editor.documents.get(change.path).text
    if text in (change.new, change.old):
        return text == change.new
    new, old = (
        sum(edit.end - edit.start + len(edit.text) for edit in word_edits(side, text))
        for side in (change.new, change.old)
    )
    return new < old


def _workspace_edit(
    editor: Editor, documents: Sequence[Document], changes: Sequence[FileChange], to_confirm: Preview | None
) -> types.WorkspaceEdit:
    edits = {
        each.uri: _text_edits(each, change, to_confirm)
        for each, change in zip(documents, changes, strict=True)
    }
    is_neovim = editor.name == "Neovim"  # It checks versions, though it does not say so.
    has_versions = editor.can("workspace.workspace_edit.document_changes")
    created = [types.CreateFile(each.uri) for each in documents if _is_new(each)]
    if not (has_versions or is_neovim or to_confirm or created or editor.is_reox_client):
        return types.WorkspaceEdit(changes=edits)
    # Neovim does not check version 0. It refuses an edit only for a later version, and the next is above 1.
    versions = {each.uri: 1 if is_neovim and each.version == 0 else each.version for each in documents}
    edited = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, versions[uri]), edits[uri])
        for uri in edits
    ]
    annotations = None
    if to_confirm:
        label = f"reox: {to_confirm.warning or to_confirm.title}"
        annotations = {_ANNOTATION: types.ChangeAnnotation(label, needs_confirmation=True)}
    return types.WorkspaceEdit(document_changes=[*created, *edited], change_annotations=annotations)


def _text_edits(document: Document, change: FileChange, to_confirm: Preview | None) -> list[types.TextEdit]:
    """Whole lines where a person reads and ticks them. Otherwise words, which leaves cursors alone."""
    place = document.positions.range
    # An editor does not show the mark of a file that it loads, and would write it a second time.
    mark = BOM * (document.version is None and change.old.startswith(BOM))
    old, new = change.old.removeprefix(mark), change.new.removeprefix(mark)
    edits = [
        (place(Span(each.start + len(mark), each.end + len(mark))), each.text.decode())
        for each in (line_edits if to_confirm else word_edits)(old, new)
    ]
    if to_confirm is None:
        return [types.TextEdit(*each) for each in edits]
    return [types.AnnotatedTextEdit(_ANNOTATION, *each) for each in edits]  # type: ignore[misc]
