"""Asks the model which of two versions reads better. It is heard only where the measures tie."""

from typing import Literal

from pydantic import BaseModel

from reox_lsp._domain.chat import BadReplyError, Model, ModelStoppedError, Request, Turn
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._proposers.model.context import listing
from reox_lsp._proposers.model.items import changed_entries
from reox_lsp._proposers.model.prompting import prompt
from reox_lsp._proposers.model.replies import form_of, read
from reox_lsp._proposers.model.view import view_of


class _Preference(BaseModel):
    reason: str = ""
    better: Literal["old", "new", "neither"]


_FORM = form_of("preference", "Which version reads better.", _Preference)


class ModelReferee:
    def __init__(self, model: Model, room: int) -> None:
        self._model = model
        self._room = room

    async def prefers(self, trial: Trial, rewrite: Rewrite) -> bool:
        before, after = view_of(trial.base), view_of(trial.result)
        old, new = (
            listing(one, changed_entries(one, other), self._room // 2)
            for one, other in ((before, after), (after, before))
        )
        request = Request("prefer", (Turn("user", prompt("prefer", old=old, new=new)),), _FORM)
        try:
            return read((await self._model.ask(request)).text, _Preference).better == "new"
        except (BadReplyError, ModelStoppedError):
            return False
