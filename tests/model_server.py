"""A scripted OpenAI-compatible server on loopback.

    with ModelServer([tool_calls(("read_file", {"path": "src/lib.rs"})), {"replacements": []}]) as server:
        bench.reox("fix", "--model", "scripted", "--base-url", server.url)
    assert "fn main" in server.requests[0].text

The script is a list of replies, or a function from a request's body to a reply. A reply is an `Answer`, a
string (its text) or a dict (its text, as JSON). Past the end of a list the server answers 410, which reox
takes for an unusable endpoint. An exception in a function is raised again when the server closes.
"""

import asyncio
import itertools
import json
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

PATIENCE_SECONDS = 120
BYTES_PER_TOKEN = 4
_POLL_SECONDS = 0.01
_call_numbers = itertools.count(1)


@dataclass(frozen=True)
class Answer:
    """A completion around `message`, or else `body` as it is. `usage` None sends no usage."""

    message: Mapping[str, Any] | None = None
    finish: str = "stop"
    usage: tuple[int, int] | str | None = "by size"
    status: int = 200
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    until: threading.Event | None = None
    is_endless: bool = False


Scripted = Answer | str | dict[str, Any]


def text(content, **options):
    return Answer({"content": content}, **options)


def as_json(value, **options):
    return text(json.dumps(value), **options)


def tool_calls(*calls, content=None, **options):
    """Each call is (name, arguments). Arguments that are a string are sent as they are."""
    listed = [
        {
            "id": f"call_{next(_call_numbers)}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for name, given in calls
    ]
    return Answer({"content": content, "tool_calls": listed}, finish="tool_calls", **options)


def refusal(why="I cannot help with that."):
    return Answer({"content": None, "refusal": why})


def truncated(content='{"replacements": [{"fi', **options):
    return text(content, finish="length", **options)


def http_error(status, message="it went wrong", *, headers=None, **fields):
    """In OpenAI's shape. `fields` are such as `code` and `param`."""
    return raw(json.dumps({"error": {"message": message, **fields}}), status=status, headers=headers)


def overflow():
    return http_error(400, "This model's maximum context length is exceeded.", code="context_length_exceeded")


def raw(body, *, status=200, headers=None):
    return Answer(status=status, body=body.encode() if isinstance(body, str) else body, headers=headers or {})


def endless(status=200):
    """Sends until the client hangs up."""
    return Answer(status=status, body=b"x" * 65536, is_endless=True)


def hang_up():
    """Closes the connection without a word."""
    return Answer(status=0)


def held(event, reply):
    """Sent once the `threading.Event` is set, and never if the server closes first."""
    return replace(_as_answer(reply), until=event)


@dataclass(frozen=True)
class Received:
    """Header names are in lower case."""

    path: str
    headers: Mapping[str, str]
    body: dict[str, Any]

    @property
    def text(self):
        return text_of(self.body)


def text_of(body):
    """All that a request's messages say."""
    return "\n".join(message.get("content") or "" for message in body.get("messages", []))


class ModelServer:
    def __init__(self, script: Sequence[Scripted] | Callable[[dict[str, Any]], Scripted] = ()):
        self.requests: list[Received] = []
        self.script = script if callable(script) else list(script)
        self._arrival = threading.Condition()
        self._closed = threading.Event()
        self._faults: list[BaseException] = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._http.shutdown()
        self._http.server_close()
        if self._faults:
            raise self._faults[0]

    def wait_for(self, count):
        """Until that many requests have come in all."""
        with self._arrival:
            has_come = self._arrival.wait_for(lambda: len(self.requests) >= count, PATIENCE_SECONDS)
        assert has_come, f"{len(self.requests)} of {count} requests came"

    async def received(self, count):
        await asyncio.to_thread(self.wait_for, count)

    def answer(self, request: Received) -> Answer:
        with self._arrival:
            self.requests.append(request)
            if not callable(self.script):
                scripted = self.script.pop(0) if self.script else http_error(410, "the script has run out")
            self._arrival.notify_all()
        try:
            answer = _as_answer(self.script(request.body) if callable(self.script) else scripted)
        except BaseException as fault:
            self._faults.append(fault)
            return http_error(410, f"the script failed: {fault!r}")
        while answer.until is not None and not answer.until.wait(_POLL_SECONDS):
            if self._closed.is_set():
                return hang_up()
        return answer if answer.message is None else replace(answer, body=_completion(request.body, answer))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.owner.answer(Received(self.path, headers, json.loads(content or "{}")))
        if not answer.status:
            return
        sent = {"Content-Type": "application/json", "Content-Length": str(len(answer.body)), **answer.headers}
        if answer.is_endless:
            del sent["Content-Length"]
        # A client that was cancelled has gone.
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in sent.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body)
            while answer.is_endless:
                self.wfile.write(answer.body)

    do_GET = do_POST

    def log_message(self, *_):
        """Silent, where the base class writes to standard error."""


def _as_answer(reply: Scripted) -> Answer:
    if isinstance(reply, Answer):
        return reply
    return text(reply) if isinstance(reply, str) else as_json(reply)


def _completion(request, answer: Answer) -> bytes:
    message = {"role": "assistant", **answer.message}
    completion = {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request.get("model"),
        "choices": [{"index": 0, "message": message, "finish_reason": answer.finish}],
    }
    if answer.usage is not None:
        sizes = (len(json.dumps(part)) // BYTES_PER_TOKEN for part in (request, message))
        asked, answered = sizes if answer.usage == "by size" else answer.usage
        completion["usage"] = {
            "prompt_tokens": asked,
            "completion_tokens": answered,
            "total_tokens": asked + answered,
        }
    return json.dumps(completion).encode()
