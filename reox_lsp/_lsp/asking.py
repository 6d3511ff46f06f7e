"""Questions to the person. The protocol has no text prompt, so a client may offer one of its own."""

from lsprotocol.types import MessageActionItem, MessageType, ShowMessageRequestParams

from reox_lsp._domain.errors import Offer
from reox_lsp._engine.result import Result, Wish
from reox_lsp._lsp.delivery import Delivery, deliver
from reox_lsp._lsp.editor import Editor

ASK_GOAL = "reox/askGoal"
_CHOICES = {
    "Remove unsafe": Wish("Remove the unsafe code."),
    "Return a Result": Wish("Report failure with Result or Option, in place of status codes."),
    "Use an enum": Wish("Use an enum in place of constants that are the cases of one choice."),
    "Simplify": Wish("Simplify the control flow, with iterators and early returns."),
    "Document": Wish("document"),
}


async def ask_for_goal(editor: Editor) -> Wish | None:
    """None when the person backs out."""
    server = editor.server
    offers = server.client_capabilities.experimental
    if isinstance(offers, dict) and offers.get("reoxAskGoal"):
        typed = await server.protocol.send_request_async(ASK_GOAL, {"prompt": "What should change?"})
        return Wish(typed) if isinstance(typed, str) and typed.strip() else None
    choices = [MessageActionItem(title) for title in _CHOICES]
    chosen = await server.window_show_message_request_async(
        ShowMessageRequestParams(MessageType.Info, "reox: what should change?", choices)
    )
    return _CHOICES.get(chosen.title) if chosen else None


async def offer_mend(editor: Editor, message: str, offer: Offer) -> None:
    question = ShowMessageRequestParams(
        MessageType.Error, f"reox: {message}", [MessageActionItem(offer.title)]
    )
    if await editor.server.window_show_message_request_async(question) is None:
        return
    if await deliver(editor, Result(offer.before, offer.before, offer.after)) is Delivery.APPLIED:
        editor.say("made that edit. Choose the action again.")
    else:
        editor.say(
            "the file has changed, or the editor refused the edit. Make it by hand.", MessageType.Warning
        )
