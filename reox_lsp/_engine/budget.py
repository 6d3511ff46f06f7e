"""Keeps a run within its tokens and money, also with several requests in flight."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict

from reox_lsp._domain.chat import BudgetSpentError, EndpointError, Request
from reox_lsp._engine.events import Spending
from reox_lsp._proposers.model.dialect import LEAST_REPLY_TOKENS
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.settings import BudgetSettings

_PRICED_TOKENS = 1_000_000
# What a chat template adds to each message, and to explain tools.
_TOKENS_PER_TURN = 16
_TOKENS_FOR_TOOLS = 200
_PIECE = re.compile(rb" ?[A-Z]?[a-z]{1,4}| {1,4}|.", re.DOTALL)


class Budget:
    def __init__(self, settings: BudgetSettings, spent: Spending) -> None:
        prices = (settings.input_price, settings.output_price)
        if None in prices and (prices != (None, None) or "money" in settings.model_fields_set):
            raise EndpointError(
                "money cannot be counted without both prices, so the model was not asked. "
                f"Set `budget.input-price` and `budget.output-price` in {user_settings_file()}."
            )
        self._settings = settings
        self._spent = spent
        self._held: list[Spending] = []
        self._released = asyncio.Event()

    def cost(self, input_tokens: int, output_tokens: int, *, is_estimated: bool = False) -> Spending:
        asking, answering = self._settings.input_price, self._settings.output_price
        money = None
        if asking is not None and answering is not None:
            money = (input_tokens * asking + output_tokens * answering) / _PRICED_TOKENS
        return Spending(1, 0, input_tokens, output_tokens, money, is_estimated)

    def charge(self, cost: Spending) -> None:
        self._spent += cost

    @asynccontextmanager
    async def reserved(self, prompt_tokens: int, wanted: int) -> AsyncIterator[int]:
        """Holds the most that a request can cost, and gives its reply's limit. Charge before leaving."""
        # Requests in flight mostly use far less than they hold.
        while (room := min(self._rooms(prompt_tokens).values())) < wanted and self._held:
            self._released.clear()
            await self._released.wait()
        if room < min(wanted, LEAST_REPLY_TOKENS):
            raise self.exhausted(prompt_tokens)
        held = self.cost(prompt_tokens, min(room, wanted))
        self._held.append(held)
        try:
            yield held.output_tokens
        finally:
            self._held.remove(held)
            self._released.set()

    def exhausted(self, prompt_tokens: int) -> BudgetSpentError:
        rooms, settings = self._rooms(prompt_tokens), self._settings
        name = min(rooms, key=rooms.__getitem__)
        state = f"{settings.tokens:,} tokens, of which {self._spent.tokens:,} are"
        if name == "money":
            state = f"{settings.money:g}, of which {self._spent.money or 0:.4f} is"
        return BudgetSpentError(
            f"the next request does not fit the budget of {state} spent. Run this again to resume, "
            f"or raise --budget-{name} (`budget.{name}` in {user_settings_file()})."
        )

    def _rooms(self, prompt_tokens: int) -> dict[str, int]:
        """How long a reply each setting still allows."""
        taken = sum(self._held, self._spent) + self.cost(prompt_tokens, 0)
        rooms = {"tokens": self._settings.tokens - taken.tokens}
        if taken.money is not None:
            left, price = self._settings.money - taken.money, self._settings.output_price
            if price:
                rooms["money"] = int(min(left * _PRICED_TOKENS / price, self._settings.tokens))
            elif left < 0:
                rooms["money"] = 0
        return rooms


def tokens_in(text: str) -> int:
    """Errs high for any common tokenizer: a digit, a sign or a byte outside ASCII counts as one."""
    return len(_PIECE.findall(text.encode(errors="replace")))


def prompt_tokens_of(request: Request) -> int:
    texts = [turn.text for turn in request.turns]
    texts += [json.dumps(asdict(call)) for turn in request.turns for call in turn.calls]
    texts += [json.dumps(asdict(form)) for form in (request.form, *request.tools) if form]
    # A template may add a system message, and opens the reply.
    added = _TOKENS_PER_TURN * (len(request.turns) + 2) + _TOKENS_FOR_TOOLS * bool(request.tools)
    return sum(map(tokens_in, texts)) + added
