"""One HTTP exchange with a chat server. The one home of openai, which is slow to import."""

import asyncio
from collections.abc import AsyncIterator
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from reox_lsp._domain.chat import BadReplyError, EndpointError
from reox_lsp._proposers.model.dialect import Body, limit_of
from reox_lsp._proposers.model.endpoint import Endpoint
from reox_lsp._proposers.model.responses import Response, UnreachableError

MOST_REPLY_BYTES = 4 * 1024**2
_CONNECT_SECONDS = 10
_PLAIN_HEADERS = frozenset(
    {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
)


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        parts = urlsplit(endpoint.url)
        try:
            http = openai.DefaultAsyncHttpxClient(
                follow_redirects=False,
                # With a transport of its own, a local server is not reached through the user's proxy.
                transport=httpx2.AsyncHTTPTransport() if endpoint.is_loopback else None,
                event_hooks={"request": [self._strip_credentials], "response": [_cap]},
            )
            self._client = openai.AsyncOpenAI(
                # The SDK insists on a key. This one is never sent.
                api_key=endpoint.key.value if endpoint.key else "none",
                base_url=parts._replace(query="", fragment="").geturl(),
                default_query=dict(parse_qsl(parts.query)),
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
                http_client=http,
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
            raise EndpointError(
                f"cannot set up a connection to {endpoint.address} ({type(error).__name__}). "
                "Check the base URL, and the proxy and certificate variables."
            ) from None

    async def post(self, body: Body, seconds: float) -> Response:
        """Raises TimeoutError, UnreachableError, or BadReplyError for a reply that is too large."""
        headers: dict[str, str | openai.Omit] = {"Accept-Encoding": "identity"}
        if self._endpoint.key is None:
            headers["Authorization"] = openai.Omit()
        try:
            # The SDK's own timeout is for each read, which a server that trickles never reaches.
            async with asyncio.timeout(seconds):
                # Its typed route would take any 200 for a completion, so responses.py reads the bytes.
                response = await self._client.post(
                    "/chat/completions", cast_to=httpx2.Response, body=body, options={"headers": headers}
                )
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            is_absent = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)
            raise UnreachableError(str(cause) or type(cause).__name__, was_connected=not is_absent) from None
        return Response(response.status_code, dict(response.headers), response.content, limit_of(body))

    async def close(self) -> None:
        await self._client.close()

    async def _strip_credentials(self, request: httpx2.Request) -> None:
        """The SDK adds an organization, a project and custom headers from the environment."""
        if not self._endpoint.is_trusted:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]


async def _cap(response: httpx2.Response) -> None:
    # No compression was asked for, and a small body could unpack to any size.
    response.headers.pop("content-encoding", None)
    if isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _CappedStream(response.stream)


class _CappedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MOST_REPLY_BYTES:
                raise BadReplyError(f"the reply is larger than {MOST_REPLY_BYTES >> 20} MiB")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
