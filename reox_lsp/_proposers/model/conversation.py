"""One exchange with a model: it may look around with the tools, and then it submits."""

from dataclasses import dataclass, field

from reox_lsp._domain.chat import BadReplyError, Form, Model, Request, Turn
from reox_lsp._proposers.model.prompting import prompt
from reox_lsp._proposers.model.tools import TOOL_FORMS, answer
from reox_lsp._proposers.model.view import View


@dataclass
class Conversation:
    """`room` limits one tool's answer, in characters. `form` is both the tool that submits and the reply."""

    model: Model
    system: str
    form: Form
    most_turns: int
    has_tools: bool
    room: int
    _turns: list[Turn] = field(default_factory=list)
    # Each call has to be answered before anything else is said.
    _open_calls: list[str] = field(default_factory=list)

    async def say(self, text: str, view: View, purpose: str) -> str:
        """The text of what the model submits next."""
        self._turns = self._turns or [Turn("system", self.system)]
        if self._open_calls:
            *others, last = self._open_calls
            self._turns += [Turn("tool", "Not run, since you submitted.", call_id=each) for each in others]
            self._turns.append(Turn("tool", text, call_id=last))
        else:
            self._turns.append(Turn("user", text))
        self._open_calls = []
        for left in range(self.most_turns, 0, -1):
            if left == 1 and self.most_turns > 1:
                self._turns.append(Turn("user", prompt("last_turn")))
            tools = (*TOOL_FORMS * (left > 1), self.form) if self.has_tools else ()
            reply = await self.model.ask(Request(purpose, tuple(self._turns), self.form, tools))
            self._turns.append(Turn("assistant", reply.text, reply.calls))
            if not reply.calls:
                return reply.text
            for call in (call for call in reply.calls if call.name == self.form.name):
                self._open_calls = [*(each.id for each in reply.calls if each is not call), call.id]
                return call.arguments
            self._turns += [
                Turn("tool", answer(view, each, self.room), call_id=each.id) for each in reply.calls
            ]
        raise BadReplyError(f"it submitted nothing in {self.most_turns} turns")
