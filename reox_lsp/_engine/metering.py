"""A model whose every request is budgeted, journaled, free of keys, and not paid for twice."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, replace

from reox_lsp._domain.chat import (
    BadReplyError,
    BudgetSpentError,
    ContextOverflowError,
    EndpointError,
    Model,
    ModelStoppedError,
    Reply,
    Request,
    ToolCall,
)
from reox_lsp._domain.snapshot import content_hash
from reox_lsp._engine.budget import Budget, prompt_tokens_of, tokens_in
from reox_lsp._engine.events import Exchange, Listener, ModelStopped, Outcome, Progress, Spending
from reox_lsp._engine.journal import spent_in_this_run
from reox_lsp._engine.replays import Replays
from reox_lsp._engine.subject import Subject
from reox_lsp._proposers.model.complaints import quoted
from reox_lsp._proposers.model.courier import Courier, DeclinedError, SilenceError
from reox_lsp._proposers.model.endpoint import choose_endpoint
from reox_lsp._proposers.model.responses import CutShortError, Response
from reox_lsp._workspace.model_key import redact, secrets_near

_SHORTEST_HIDDEN_KEY = 5


@asynccontextmanager
async def open_model(subject: Subject, listener: Listener) -> AsyncIterator[Model]:
    """Raises EndpointError for what the settings show. Nothing is sent before the first `ask`."""
    replays = await asyncio.to_thread(Replays, subject.workspace.root)
    try:
        model = _MeteredModel(subject, replays, listener)
    except EndpointError as error:
        listener(ModelStopped("endpoint", str(error)))
        raise
    try:
        yield model
    finally:
        await model.close()


class _MeteredModel:
    def __init__(self, subject: Subject, replays: Replays, listener: Listener) -> None:
        settings = subject.settings
        self._root = subject.workspace.root
        self._endpoint = choose_endpoint(settings, self._root)
        self.name = self._endpoint.model
        self._secrets = secrets_near([self._root])
        # A key that is a plain word stays in source code, but not in what a server says.
        key = self._endpoint.key.value if self._endpoint.key else ""
        self._unquotable = self._secrets | ({key} if len(key) >= _SHORTEST_HIDDEN_KEY else set())
        self._courier = Courier(
            self._endpoint, self._unquotable, settings.loop.timeout, lambda doing: listener(Progress(doing))
        )
        self._budget = Budget(settings.budget, spent_in_this_run())
        self._reply_tokens = settings.loop.reply_tokens
        self._replays = replays
        self._listener = listener
        self._stop: ModelStoppedError | None = None

    async def ask(self, request: Request) -> Reply:
        self._check_not_stopped()
        exchange = self._begun(request)
        try:
            exchange = self._replayed(exchange) or await self._paid_for(exchange)
        except ModelStoppedError as error:
            if self._stop is None:
                self._stop = error
                is_spent = isinstance(error, BudgetSpentError)
                self._listener(ModelStopped("budget" if is_spent else "endpoint", str(error)))
            raise self._stop from None
        if exchange.outcome != "replied":
            raise (ContextOverflowError if exchange.outcome == "overflow" else BadReplyError)(
                exchange.problem
            )
        return exchange.reply

    async def close(self) -> None:
        await self._courier.close()

    def _check_not_stopped(self) -> None:
        if self._stop is not None:
            raise self._stop

    def _begun(self, request: Request) -> Exchange:
        """It counts as cancelled until something else is known."""
        turns = tuple(
            replace(turn, text=self._clean(turn.text), calls=self._clean_calls(turn.calls))
            for turn in request.turns
        )
        request, address = replace(request, turns=turns), self._endpoint.address
        digest = content_hash(json.dumps([self.name, address, asdict(request)], sort_keys=True).encode())
        return Exchange(
            self._root, self.name, address, digest, request, "cancelled", Reply(""), "", Spending()
        )

    def _replayed(self, exchange: Exchange) -> Exchange | None:
        if (found := self._replays.take(exchange.digest)) is None:
            return None
        exchange = replace(
            exchange,
            outcome=found.outcome,
            reply=found.reply,
            problem=found.problem,
            spending=replace(self._budget.cost(0, 0), replayed=1),
            replay_of=found.origin,
        )
        self._listener(exchange)
        return exchange

    async def _paid_for(self, exchange: Exchange) -> Exchange:
        prompt_tokens = prompt_tokens_of(exchange.request)
        await self._courier.connect()
        async with self._budget.reserved(prompt_tokens, self._reply_tokens) as limit:
            self._check_not_stopped()
            # A request whose end is never heard of may have cost all that it could.
            spending = self._budget.cost(prompt_tokens, limit, is_estimated=True)
            started = time.monotonic()
            try:
                response = await self._courier.send(exchange.request, limit, prompt_tokens)
                spending = self._cost_of(response, prompt_tokens, limit)
                exchange = replace(exchange, reply=Reply(self._clean(response.written)))
                reply = response.reply()
                exchange = replace(
                    exchange,
                    outcome="replied",
                    reply=Reply(self._clean(reply.text), self._clean_calls(reply.calls)),
                )
            except (BadReplyError, EndpointError) as error:
                exchange = replace(exchange, outcome=_outcome_of(error), problem=self._wording(error))
                if _is_free(error):
                    spending = self._budget.cost(0, 0)
                if isinstance(error, CutShortError) and spending.output_tokens >= limit < self._reply_tokens:
                    # The budget cut it short, so a run with more to spend should ask again.
                    exchange = replace(exchange, outcome="stopped")
                if isinstance(error, EndpointError):
                    raise
            finally:
                self._budget.charge(spending)
                self._listener(replace(exchange, spending=spending, seconds=time.monotonic() - started))
        if exchange.outcome == "stopped":
            raise self._budget.exhausted(prompt_tokens)
        return exchange

    def _cost_of(self, response: Response, prompt_tokens: int, limit: int) -> Spending:
        if usage := response.usage:
            return self._budget.cost(usage.input, usage.output)
        return self._budget.cost(prompt_tokens, min(tokens_in(response.written), limit), is_estimated=True)

    def _wording(self, error: Exception) -> str:
        return str(error) if isinstance(error, EndpointError) else quoted(str(error), self._unquotable)

    def _clean(self, text: str) -> str:
        """A source that is not UTF-8 reads as halves of surrogate pairs, which cannot be sent."""
        return redact(text, self._secrets).encode(errors="replace").decode()

    def _clean_calls(self, calls: tuple[ToolCall, ...]) -> tuple[ToolCall, ...]:
        return tuple(ToolCall(*map(self._clean, (call.id, call.name, call.arguments))) for call in calls)


def _outcome_of(error: Exception) -> Outcome:
    if isinstance(error, EndpointError):
        return "stopped"
    return "overflow" if isinstance(error, ContextOverflowError) else "bad"


def _is_free(error: Exception) -> bool:
    is_turned_down = isinstance(error, ContextOverflowError | DeclinedError | EndpointError)
    return is_turned_down and not isinstance(error, SilenceError)
