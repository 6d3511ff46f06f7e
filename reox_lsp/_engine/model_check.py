"""The doctor's check of the named model: one small request that holds no source."""

from dataclasses import replace

from reox_lsp._domain.chat import BadReplyError, ModelStoppedError, Request, Turn
from reox_lsp._engine.doctor import Diagnosis, Health
from reox_lsp._engine.events import Event, Exchange, Listener, Progress, Spending
from reox_lsp._engine.metering import open_model
from reox_lsp._engine.subject import Subject
from reox_lsp._proposers.model.dialect import LEAST_REPLY_TOKENS
from reox_lsp._proposers.model.endpoint import choose_endpoint
from reox_lsp._proposers.model.prompting import prompt


async def check_model(subject: Subject, listener: Listener) -> Diagnosis:
    settings, spent = subject.settings, Spending()

    def hear(event: Event) -> None:
        nonlocal spent
        if isinstance(event, Exchange):
            spent += event.spending
        listener(event)

    loop = settings.loop.model_copy(update={"reply_tokens": LEAST_REPLY_TOKENS})
    brief = replace(subject, settings=settings.model_copy(update={"loop": loop}))
    listener(Progress(f"asking {settings.model}"))
    try:
        endpoint = choose_endpoint(settings, subject.workspace.root)
        async with open_model(brief, hear) as model:
            await model.ask(Request("check", (Turn("user", prompt("check")),)))
    except ModelStoppedError as error:
        return Diagnosis("model", Health.ERROR, str(error))
    except BadReplyError as error:
        return Diagnosis("model", Health.WARNING, f"{endpoint}, gives no usable reply: {error}")
    return Diagnosis("model", Health.OK, f"{endpoint}, answers ({spent})")
