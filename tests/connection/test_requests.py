"""What is sent, and how replies are read."""

import asyncio
import gzip
import json
import threading

import pytest

from reox_lsp._domain.chat import (
    BadReplyError,
    ContextOverflowError,
    EndpointError,
    Reply,
    Request,
    ToolCall,
    Turn,
)
from reox_lsp._engine.events import Exchange
from tests.connection.asking import FORM, SCHEMA, TOOL, ask, failure, request, run
from tests.model_server import (
    Answer,
    ModelServer,
    endless,
    held,
    http_error,
    overflow,
    raw,
    refusal,
    text,
    tool_calls,
    truncated,
)


async def test_a_conversation_with_a_form_and_tools(bench):
    with ModelServer([tool_calls(("read_file", {"path": "a.rs"})), "done"]) as server:
        async with run(bench, server.url) as model:
            first = request(form=FORM, tools=(TOOL,))
            (call,) = (await model.ask(first)).calls
            turns = (*first.turns, Turn("assistant", "", (call,)), Turn("tool", "fn a() {}", call_id=call.id))
            assert await model.ask(Request("patch", turns, FORM, (TOOL,))) == Reply("done")
    assert (call.name, json.loads(call.arguments)) == ("read_file", {"path": "a.rs"})
    sent = server.requests[1]
    assert sent.path == "/v1/chat/completions"
    assert "authorization" not in sent.headers
    assert (sent.body["model"], sent.body["store"]) == ("scripted", False)
    assert sent.body["max_completion_tokens"] == sent.body["max_tokens"] == 16_000
    assert sent.body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert sent.body["tools"][0]["function"]["parameters"] == SCHEMA
    assert sent.body["messages"][2]["tool_calls"][0]["id"] == call.id
    assert sent.body["messages"][3] == {"role": "tool", "content": "fn a() {}", "tool_call_id": call.id}


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ({"content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]}, Reply("ab")),
        ({"content": "a\ud800", "tool_calls": None, "refusal": None}, Reply("a?")),
        (
            {"tool_calls": [{"function": {"name": "search", "arguments": {"for": "x"}}}]},
            Reply("", (ToolCall("call_0", "search", '{"for": "x"}'),)),
        ),
    ],
)
async def test_the_shapes_that_other_servers_use(bench, message, reply):
    with ModelServer([Answer(message)]) as server:
        assert await ask(bench, server.url) == reply


async def test_a_source_that_is_not_utf8_can_be_sent(bench):
    with ModelServer(["yes"]) as server:
        await ask(bench, server.url, request(b"caf\xe9".decode(errors="surrogateescape")))
    assert "caf?" in server.requests[0].text


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (refusal("Not this."), "refused: Not this."),
        (truncated(), "cut short"),
        (text("x", finish="content_filter"), "content filter"),
        (text(" \n"), "empty"),
        (text(None), "empty"),
        (raw('{"choices": []}'), "no reply"),
        (raw('{"choices": [7], "usage": "none"}'), "empty"),
        (raw("null"), "no reply"),
        (raw("[" * 100_000), "no reply"),
        (raw(b"\xff not JSON"), "no reply"),
        (raw(b""), "no reply"),
        (text("x" * 200_000, usage=None), "more than the 16,000 tokens"),
        (text("x" * 200_000, usage=(9, 9)), "more than the 16,000 tokens"),
        (tool_calls(("read_file", {"path": "x" * 200_000}), usage=None), "more than the 16,000 tokens"),
        (text("x", usage=(9, 16_001)), "more than the 16,000 tokens"),
        (endless(), "larger than 4 MiB"),
        (endless(500), "larger than 4 MiB"),
        (text("x" * 5_000_000), "larger than 4 MiB"),
        (raw(b"x" * 5_000_000, status=500), "larger than 4 MiB"),
        (raw(gzip.compress(b" " * 5_000_000), headers={"Content-Encoding": "gzip"}), "no reply"),
        (http_error(400, "Flagged.", code="content_filter"), "Flagged."),
        (http_error(400, "Failed to call a tool.", code="tool_use_failed"), "no usable reply"),
    ],
)
async def test_a_bad_reply_costs_one_request(bench, answer, words):
    with ModelServer([answer, "good"]) as server:
        async with run(bench, server.url) as model:
            with pytest.raises(BadReplyError, match=words) as caught:
                await model.ask(request(tools=(TOOL,)))
            assert len(str(caught.value)) < 400
            assert await model.ask(request()) == Reply("good")


@pytest.mark.parametrize(
    "answer",
    [
        overflow(),
        http_error(400, "request (9000 tokens) exceeds the available context size (2048 tokens)"),
        http_error(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        http_error(429, "Request too large for gpt on tokens per min (TPM): Limit 30000, Requested 40000"),
        raw("<html>413</html>", status=413),
    ],
)
async def test_overflow(bench, answer):
    with ModelServer([answer]) as server:
        assert "too long" in await failure(ContextOverflowError, bench, server.url)
    assert len(server.requests) == 1


async def test_a_timeout_costs_one_request_until_there_are_three_in_a_row(bench):
    with ModelServer(lambda _: held(threading.Event(), "late")) as server:
        async with run(bench, server.url, loop={"timeout": 0.05}) as model:
            for _ in range(2):
                with pytest.raises(BadReplyError, match=r"no reply came within 0\.05 s"):
                    await model.ask(request())
            with pytest.raises(EndpointError, match=r"Raise `loop\.timeout`"):
                await model.ask(request())


async def test_cancelling_does_not_wait_for_the_server(bench):
    events = []
    with ModelServer([held(threading.Event(), "never")]) as server:
        task = asyncio.create_task(ask(bench, server.url, events=events))
        await server.received(1)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
    assert [event.outcome for event in events if isinstance(event, Exchange)] == ["cancelled"]
