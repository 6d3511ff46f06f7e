"""Asks a model for the inputs of a function."""

import json
from collections.abc import Sequence

from pydantic import BaseModel

from reox_lsp._domain.chat import BadReplyError, Model, ModelStoppedError
from reox_lsp._domain.inputs import Case, InputsWanted
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.context import listing, surroundings
from reox_lsp._proposers.model.conversation import Conversation
from reox_lsp._proposers.model.feedback import scrubbed
from reox_lsp._proposers.model.items import changed_entries, is_leaf, signature_of
from reox_lsp._proposers.model.prompting import prompt
from reox_lsp._proposers.model.replies import form_of, read
from reox_lsp._proposers.model.view import View, view_of
from reox_lsp._semantics.outline import Entry

_MOST_MAKERS = 12


class _Value(BaseModel):
    name: str
    code: str


class _Case(BaseModel):
    values: list[_Value] = []
    arguments: list[str]


class _Cases(BaseModel):
    cases: list[_Case]


_FORM = form_of("submit", "Submit the cases. This ends your turn.", _Cases)


class ModelAuthor:
    """With `for_examples`, the cases are few and plain, fit for a doc comment."""

    def __init__(self, model: Model, briefing: Briefing, *, for_examples: bool = False) -> None:
        self._model = model
        self._briefing = briefing
        self._for_examples = for_examples

    async def cases(self, wanted: InputsWanted) -> Sequence[Case] | None:
        old, new = view_of(wanted.base), view_of(wanted.result)
        if wanted.path not in old.files:
            return None
        span = old.files[wanted.path].shown(wanted.span)
        own = [entry for entry in old.entries(wanted.path) if is_leaf(entry) and entry.span.overlaps(span)][
            :1
        ]
        if not own:
            return None
        loop, room = self._briefing.loop, self._briefing.room
        entries = list(dict.fromkeys([*own, *changed_entries(old, new)]))
        text = prompt(
            "inputs",
            name=own[0].key,
            parameters=wanted.parameters,
            facts=self._briefing.facts(old, own)[:3],
            code=listing(old, entries, room // 3),
            rewritten=listing(new, changed_entries(new, old), room // 3),
            surroundings=surroundings(old, own, room // 3),
            makers=_makers(old, own[0]),
            tried=[(_written(case), scrubbed(fault, old)) for case, fault in wanted.tried],
            gaps=wanted.gaps,
        )
        system = prompt("tester", has_tools=loop.tools, for_examples=self._for_examples)
        conversation = Conversation(self._model, system, _FORM, loop.turns, loop.tools, room)
        try:
            reply = await conversation.say(text, old, "inputs")
            cases = read(
                reply, _Cases, lambda value: {"cases": value} if isinstance(value, list) else value
            ).cases
        except BadReplyError:
            return []
        except ModelStoppedError:
            return None
        given = [Case(tuple((v.name, v.code) for v in case.values), tuple(case.arguments)) for case in cases]
        return given or None


def _makers(view: View, function: Entry) -> list[str]:
    """The signatures of the functions that return one of the crate's types that it takes."""
    package = view.package(function.path)
    taken = {function.owner, *(word for _, spelled in function.parameters for word in spelled)}
    types = {word for word in taken if package.named(word, "struct", "enum", "union", "type")}
    return [
        f"{entry.owner}: " * bool(entry.owner) + " ".join(signature_of(entry).partition("{")[0].split())
        for entry in package.entries
        if entry.kind == "fn"
        and not types.isdisjoint(entry.owner if w == "Self" else w for w in entry.result)
    ][:_MOST_MAKERS]


def _written(case: Case) -> str:
    values = [{"name": name, "code": code} for name, code in case.values]
    return json.dumps({"values": values, "arguments": case.arguments}, ensure_ascii=False)[:1000]
