"""Budgets, and replies that are not paid for twice."""

import asyncio
import threading
from contextlib import suppress

import pytest

from reox_lsp._domain.chat import BudgetSpentError, EndpointError, Reply
from tests.connection.asking import ask, failure, request, run, spent, stored
from tests.model_server import ModelServer, held, text, truncated

PRICES = {"input-price": 1000, "output-price": 2000}


def greedy(body):
    return text("yes", usage=(50, body["max_tokens"]))


@pytest.mark.parametrize(
    ("budget", "name"), [({"tokens": 2500}, "tokens"), ({"money": 5, **PRICES}, "money")], ids=str
)
async def test_a_server_that_uses_all_that_it_is_allowed_stays_within_the_budget(bench, budget, name):
    events = []
    with ModelServer(greedy) as server:
        async with run(bench, server.url, events, budget=budget, loop={"reply-tokens": 800}) as model:
            replies = await asyncio.gather(
                *(model.ask(request(str(n))) for n in range(6)), return_exceptions=True
            )
    assert [type(reply) for reply in replies] == [Reply] * 3 + [BudgetSpentError] * 3
    assert f"--budget-{name}" in str(replies[-1])
    assert 0.9 * budget[name] < getattr(spent(events), name) <= budget[name]


async def test_usage_is_counted_as_reported_or_else_estimated(bench):
    reported, estimated = [], []
    with ModelServer([text("yes", usage=(30, 10)), text("yes", usage=None)]) as server:
        await ask(bench, server.url, events=reported, budget=PRICES)
        await ask(bench, server.url, events=estimated)
    assert (spent(reported).tokens, spent(reported).money, spent(reported).is_estimated) == (40, 0.05, False)
    assert (spent(estimated).money, spent(estimated).is_estimated) == (None, True)
    assert spent(estimated).tokens > 5


async def test_a_limit_on_money_needs_prices(bench):
    with ModelServer() as server:
        assert "both prices" in await failure(EndpointError, bench, server.url, budget={"money": 1})
    assert not server.requests


async def test_an_interrupted_run_is_resumed_for_nothing_and_a_finished_one_is_not(bench):
    async def both(events):
        async with run(bench, server.url, events) as model:
            return [(await model.ask(request(asked))).text for asked in ("First?", "Second?")]

    resumed = []
    with ModelServer(["one", held(threading.Event(), "lost"), "two", "three", "four"]) as server:
        task = asyncio.create_task(both([]))
        await server.received(2)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
        assert await both(resumed) == ["one", "two"]
        assert await both([]) == ["three", "four"]
    assert (spent(resumed).requests, spent(resumed).replayed) == (2, 1)
    assert all(word in stored(bench) for word in (b"First?", b"three"))


async def test_a_reply_that_the_budget_cut_short_is_asked_for_again(bench):
    with ModelServer(lambda body: truncated(usage=(9, body["max_tokens"]))) as server:
        await failure(BudgetSpentError, bench, server.url, budget={"tokens": 900})
        server.script = ["whole"]
        assert await ask(bench, server.url) == Reply("whole")
