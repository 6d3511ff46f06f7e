"""Questions to the person. The protocol has no text prompt and no preview, so a client may offer its own."""

from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from reox_lsp._domain.lines import BOM
from reox_lsp._lsp.contracts import Json, Preview
from reox_lsp._lsp.editor import Editor

_GOALS = {
    "Remove unsafe": "Remove the unsafe code.",
    "Return a Result": "Report failure with Result or Option, in place of status codes.",
    "Use an enum": "Use an enum in place of constants that are the cases of one choice.",
    "Simplify": "Simplify the control flow, with iterators and early returns.",
    "Document": "document",
}


async def ask_for_goal(editor: Editor) -> str | None:
    """None when the person backs out."""
    if editor.offers("reoxAskGoal"):
        typed = await editor.ask("reox/askGoal", {"prompt": "What should change?"})
        return typed if isinstance(typed, str) and typed.strip() else None
    return _GOALS.get(await pick(editor, "what should change?", list(_GOALS)) or "")


async def pick(
    editor: Editor, message: str, buttons: list[str], kind: types.MessageType = types.MessageType.Info
) -> str | None:
    question = types.ShowMessageRequestParams(
        kind, f"reox: {message}", list(map(types.MessageActionItem, buttons))
    )
    try:
        chosen = await editor.ask(types.WINDOW_SHOW_MESSAGE_REQUEST, question)
    except JsonRpcException:
        editor.say(f"{message} This editor cannot ask that, so nothing was done.", "error")
        return None
    return str(chosen.title) if chosen else None


def confirms_edits(editor: Editor) -> bool:
    """Whether the editor itself will show or ask about an edit that is marked as needing that."""
    workspace = editor.server.client_capabilities.workspace
    edits = workspace.workspace_edit if workspace else None
    return not editor.is_reox_client and edits is not None and edits.change_annotation_support is not None


async def choose(editor: Editor, preview: Preview) -> list[int] | None:
    everything = [rewrite["id"] for rewrite in preview.rewrites]
    if editor.is_reox_client:
        reply = await editor.ask("reox/preview", _as_sent(editor, preview))
        accepted = reply.get("accepted") if isinstance(reply, dict) else None
        return [number for number in everything if number in accepted] if isinstance(accepted, list) else None
    if confirms_edits(editor):
        if editor.name == "Neovim":  # Its question shows no diff.
            await show_file(editor, preview.diff_file)
        return everything
    window = editor.server.client_capabilities.window
    if not preview.is_required and not (window and window.show_message):
        return everything
    where = "" if await show_file(editor, preview.diff_file) else f" The diff is in {preview.diff_file}."
    kind = types.MessageType.Warning if preview.warning else types.MessageType.Info
    question = " ".join(filter(None, [preview.warning, f"Apply {preview.title}?"])) + where
    return everything if await pick(editor, question, ["Apply", "Discard"], kind) == "Apply" else None


async def show_file(editor: Editor, file: Path) -> bool:
    window = editor.server.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        with suppress(JsonRpcException):
            shown = await editor.ask(types.WINDOW_SHOW_DOCUMENT, types.ShowDocumentParams(file.as_uri()))
            return bool(shown and shown.success)
    return False


def _as_sent(editor: Editor, preview: Preview) -> Json:
    uris = {change.path: editor.documents.get(change.path).uri for change in preview.changes}
    return {
        "title": preview.title,
        "warning": preview.warning,
        "files": [
            {
                "uri": uris[each.path],
                "old": each.old.removeprefix(BOM).decode(),
                "new": each.new.removeprefix(BOM).decode(),
            }
            for each in preview.changes
        ],
        "rewrites": [
            {
                **{key: each[key] for key in each if key != "path"},
                "uri": editor.documents.get(each["path"]).uri,
            }
            for each in preview.rewrites
        ],
    }
