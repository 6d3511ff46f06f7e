"""Servers that turn a request down: for good, for a while, or for one of its fields."""

import socket

import pytest

from reox_lsp._domain.chat import EndpointError, Reply
from reox_lsp._engine.events import ModelStopped, Progress
from tests.connection.asking import FORM, KEY, TOOL, ask, failure, request, run, stored
from tests.model_server import ModelServer, hang_up, http_error, raw

AT_ONCE = {"Retry-After": "0"}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (
            http_error(401, f"Incorrect API key provided: {KEY}"),
            "turns down the key from the variable OPENAI_API_KEY",
        ),
        (http_error(404, "The model `scripted` does not exist"), "does not serve the model 'scripted'"),
        (http_error(429, "You exceeded your quota", code="insufficient_quota"), "the quota is spent"),
        (raw("<html>Not here</html>", status=404), "is no OpenAI-compatible API"),
        (raw("", status=307, headers={"Location": "/elsewhere"}), "redirects, which reox does not follow"),
        (http_error(429, "Slow down", headers={"Retry-After": "9000"}), "reox waits 10 minutes at most"),
    ],
)
async def test_a_lasting_fault_is_one_error_and_ends_the_asking(bench, monkeypatch, answer, words):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    events = []
    with ModelServer([answer]) as server:
        async with run(bench, server.url, events) as model:
            for _ in range(2):
                with pytest.raises(EndpointError):
                    await model.ask(request())
    [stop] = [event for event in events if isinstance(event, ModelStopped)]
    assert words in stop.message
    assert len(server.requests) == 1
    assert KEY not in stop.message
    assert KEY.encode() not in stored(bench)


async def test_a_dead_endpoint(bench):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{taken.getsockname()[1]}/v1"
        assert f"cannot reach {url}" in await failure(EndpointError, bench, url)


async def test_rate_limits_and_passing_faults_are_waited_out(bench):
    events = []
    script = [http_error(429, headers=AT_ONCE)] * 7 + [
        "one",
        http_error(503, headers=AT_ONCE),
        hang_up(),
        "two",
    ]
    with ModelServer(script) as server:
        async with run(bench, server.url, events) as model:
            assert [await model.ask(request(text)) for text in "ab"] == [Reply("one"), Reply("two")]
    assert sum("is busy" in event.doing for event in events if isinstance(event, Progress)) == 7


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("tools", "this model does not support tools"),
        ("response_format", "response_format is not supported"),
        ("store", "Unknown parameter: 'store'"),
        ("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        ("tools", "bad request"),
    ],
)
async def test_a_field_that_a_server_objects_to_is_left_out_from_then_on(bench, field, complaint):
    with ModelServer(lambda body: http_error(400, complaint) if field in body else "yes") as server:
        async with run(bench, server.url) as model:
            for text in "ab":
                assert await model.ask(request(text, form=FORM, tools=(TOOL,))) == Reply("yes")
    assert [field in each.body for each in server.requests] == [True, False, False]


async def test_a_pasted_route_is_forgiven_and_a_malformed_url_is_named(bench):
    with ModelServer(["yes"]) as server:
        assert await ask(bench, f" {server.url}/chat/completions/") == Reply("yes")
    assert "is not a URL" in await failure(EndpointError, bench, server.url.removeprefix("http://"))


@pytest.mark.needs("cargo")
def test_the_doctor_tries_the_model_without_sending_source(bench):
    bench.crate("pub fn private_idea() {}")
    with ModelServer(["ready"]) as server:
        checks = bench.reox("doctor", "--model", "m", "--base-url", server.url, "--format", "json").json[
            "checks"
        ]
    assert (checks[-1]["check"], checks[-1]["health"]) == ("model", "ok")
    assert "private_idea" not in server.requests[0].text
