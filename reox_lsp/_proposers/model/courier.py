"""Gets one request answered: adapts it to the server, and waits out what passes."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reox_lsp._domain.chat import BadReplyError, ContextOverflowError, EndpointError, Request
from reox_lsp._proposers.model.complaints import Trouble, endpoint_error, quoted, summary, trouble_of
from reox_lsp._proposers.model.dialect import LEAST_REPLY_TOKENS, Body, Dialect, Feature, limit_of
from reox_lsp._proposers.model.endpoint import OPENAI_URL, Endpoint
from reox_lsp._proposers.model.responses import Response, UnreachableError

if TYPE_CHECKING:
    from reox_lsp._proposers.model.connection import Connection

MOST_WAIT_SECONDS = 600
MOST_RETRIES = {Trouble.BUSY: 30, Trouble.FAULT: 5}
MOST_TIMEOUTS_IN_A_ROW = 3
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 60
_MOST_LESSONS = 12
# Routers answer 404 when no provider takes a parameter.
_TEACHING_STATUSES = (400, 404, 422, 500, 501)
_TEACHING_TROUBLES = (Trouble.OBJECTION, Trouble.OVERFLOW, Trouble.FAULT, Trouble.NO_SUCH_API)


class DeclinedError(BadReplyError):
    """The server turned this one request down, so it cost nothing."""


class SilenceError(EndpointError):
    """The server takes requests, and may charge for them, but answers none in time."""


@dataclass
class _Patience:
    """How often, and how long, one request has waited."""

    retries: int = 0
    seconds: float = 0


class Courier:
    def __init__(
        self, endpoint: Endpoint, secrets: Collection[str], timeout: float, on_wait: Callable[[str], None]
    ) -> None:
        self._endpoint = endpoint
        self._secrets = secrets
        self._timeout = timeout
        self._on_wait = on_wait
        self._dialect = Dialect(endpoint.model, {Feature.OLD_LIMIT} if endpoint.url == OPENAI_URL else set())
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._has_answered = False
        self._timeouts = 0

    async def connect(self) -> "Connection":
        """Sends nothing. The import takes seconds, so it waits for the first request, off the event loop."""

        def make() -> "Connection":
            from reox_lsp._proposers.model.connection import Connection

            return Connection(self._endpoint)

        async with self._connecting:
            self._connection = self._connection or await asyncio.to_thread(make)
            return self._connection

    async def close(self) -> None:
        if self._connection is not None:
            await self._connection.close()

    async def send(self, request: Request, limit: int, prompt_tokens: int) -> Response:
        """A response with a good status. Raises BadReplyError or EndpointError."""
        patience, lessons = _Patience(), 0
        while True:
            body = self._dialect.body(request, limit, prompt_tokens)
            response = await self._post(body, patience)
            if self._is_answer(response):
                return response
            trouble, said = trouble_of(response), summary(response, self._secrets)
            if lessons < _MOST_LESSONS and self._learns(body, response, trouble):
                lessons += 1
                if self._dialect.body(request, limit, prompt_tokens) == body:
                    # The prompt has more tokens than was reckoned.
                    limit = max(limit_of(body) // 2, LEAST_REPLY_TOKENS)
            elif trouble in MOST_RETRIES:
                await self._wait(patience, trouble, said, response.retry_after)
            elif trouble is Trouble.OVERFLOW:
                raise ContextOverflowError(f"the request is too long for the model ({said})")
            elif trouble is Trouble.SPOILED:
                raise BadReplyError(f"the server gave no usable reply ({said})")
            elif trouble is Trouble.OBJECTION and response.status in (400, 422):
                return await self._try_plainly(request, body, patience, said)
            else:
                raise endpoint_error(trouble, self._endpoint, said)

    def _is_answer(self, response: Response) -> bool:
        if not 200 <= response.status < 300:
            return False
        self._has_answered |= response.has_choices
        # Web servers, and LM Studio, answer 200 on any route.
        is_stray = response.is_web_page or "unexpected endpoint" in response.complaint.lower()
        return self._has_answered or not is_stray

    def _learns(self, body: Body, response: Response, trouble: Trouble) -> bool:
        can_teach = response.status in _TEACHING_STATUSES and trouble in _TEACHING_TROUBLES
        return can_teach and self._dialect.learn(body, f"{response.complaint} {response.labels}")

    async def _try_plainly(self, request: Request, sent: Body, patience: _Patience, said: str) -> Response:
        plainest = self._dialect.plainest()
        body = plainest.body(request, limit_of(sent), 0)
        if body != sent and self._is_answer(response := await self._post(body, patience)):
            self._dialect = plainest
            return response
        if self._has_answered:
            raise DeclinedError(f"the server turned the request down ({said})")
        raise endpoint_error(Trouble.OBJECTION, self._endpoint, said)

    async def _post(self, body: Body, patience: _Patience) -> Response:
        connection, address = await self.connect(), self._endpoint.address
        while True:
            try:
                response = await connection.post(body, self._timeout)
            except TimeoutError:
                self._timeouts += 1
                late = f"no reply came within {self._timeout:g} s"
                if self._timeouts < MOST_TIMEOUTS_IN_A_ROW:
                    raise BadReplyError(late) from None
                raise SilenceError(
                    f"{late} from {address}, {self._timeouts} times in a row. "
                    "Raise `loop.timeout`, or lower `loop.parallel`."
                ) from None
            except UnreachableError as error:
                said = quoted(str(error), self._secrets)
                # A server that has answered may be restarting. Any other is most likely not there.
                retries = MOST_RETRIES[Trouble.FAULT] if self._has_answered else int(error.was_connected)
                if patience.retries >= retries:
                    raise EndpointError(
                        f"cannot reach {address} ({said}). Start the server, or check the base URL."
                    ) from None
                await self._wait(patience, Trouble.FAULT, said, None)
            else:
                self._timeouts = 0
                return response

    async def _wait(self, patience: _Patience, trouble: Trouble, said: str, asked: float | None) -> None:
        pause = min(_FIRST_PAUSE_SECONDS * 2**patience.retries, _LONGEST_PAUSE_SECONDS)
        pause = pause if asked is None else asked
        patience.retries += 1
        patience.seconds += pause
        limit = f"reox waits {MOST_WAIT_SECONDS // 60} minutes at most"
        if patience.seconds > MOST_WAIT_SECONDS:
            raise endpoint_error(trouble, self._endpoint, f"{said}; {limit}")
        if patience.retries > MOST_RETRIES[trouble]:
            raise endpoint_error(trouble, self._endpoint, f"{said}; tried {patience.retries} times")
        state = "is busy" if trouble is Trouble.BUSY else "failed"
        self._on_wait(f"the model's server {state}: trying again in {pause:.0f} s ({limit})")
        await asyncio.sleep(pause)
