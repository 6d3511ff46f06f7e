"""What a server's error means, and how a person mends it."""

import re
from collections.abc import Collection
from enum import Enum, auto

from reox_lsp._domain.chat import EndpointError
from reox_lsp._proposers.model.endpoint import Endpoint
from reox_lsp._proposers.model.responses import Response
from reox_lsp._workspace.model_key import REDACTED, redact

_MOST_QUOTED_CHARACTERS = 300
_QUOTA = re.compile(r"insufficient.(?:quota|balance|credits?|funds)|credit balance|billing.hard.limit", re.I)
_KEY = re.compile(r"(?:invalid|incorrect).api.key|api.key (?:is )?(?:not valid|invalid|expired)", re.I)
_MODEL = re.compile(
    r"model.not.found|(?:unknown|invalid|no such) model|not a (?:valid|chat) model"
    r"|\bmodel\b.{0,120}(?:not found|not exist)",
    re.I,
)
_OVERFLOW = re.compile(
    r"context.(?:length|window|size)|(?:prompt|input|request) (?:is )?too (?:long|large)"
    r"|input token count|maximum model length|string_above_max_length",
    re.I,
)
# The model wrote something that the server could not read, or the server would not show it the prompt.
_SPOILED = re.compile(
    r"content.(?:filter|policy|management)|invalid_prompt|tool_use_failed|json_validate_failed"
    r"|failed to parse (?:input|tool call)|error parsing tool call|model produced output",
    re.I,
)
# OpenAI shows both ends of a wrong key.
_MASKED_KEY = re.compile(r"[\w-]+\*{3,}[\w-]*")


class Trouble(Enum):
    KEY = auto()
    MODEL = auto()
    QUOTA = auto()
    REDIRECT = auto()
    NO_SUCH_API = auto()
    OVERFLOW = auto()
    SPOILED = auto()
    BUSY = auto()
    FAULT = auto()
    OBJECTION = auto()


def trouble_of(response: Response) -> Trouble:
    status, words = response.status, f"{response.labels} {response.complaint}"
    signs = (
        (Trouble.REDIRECT, 300 <= status < 400),
        (Trouble.QUOTA, status == 402 or _QUOTA.search(words)),
        (Trouble.KEY, status == 401 or _KEY.search(words)),
        (Trouble.SPOILED, _SPOILED.search(words)),
        (Trouble.MODEL, status not in (429, 503) and _MODEL.search(words)),
        (Trouble.KEY, status == 403),
        (Trouble.OVERFLOW, status == 413 or _OVERFLOW.search(words)),
        (Trouble.BUSY, status in (429, 529) or (status == 503 and "loading" in words.lower())),
        (Trouble.NO_SUCH_API, status in (404, 405, 501) or status < 300),
        (Trouble.FAULT, status in (408, 409) or status >= 500),
    )
    return next((trouble for trouble, is_shown in signs if is_shown), Trouble.OBJECTION)


def quoted(words: str, secrets: Collection[str]) -> str:
    """A server's words, short and without a key."""
    words = _MASKED_KEY.sub(REDACTED, redact(" ".join(words.split()), secrets))
    return words if len(words) <= _MOST_QUOTED_CHARACTERS else f"{words[:_MOST_QUOTED_CHARACTERS]}…"


def summary(response: Response, secrets: Collection[str]) -> str:
    words = response.headers.get("location", "") if 300 <= response.status < 400 else response.complaint
    return f"HTTP {response.status}: {quoted(words, secrets)}".removesuffix(": ")


def endpoint_error(trouble: Trouble, endpoint: Endpoint, said: str) -> EndpointError:
    causes = {
        Trouble.KEY: _key_trouble(endpoint),
        Trouble.MODEL: (f"does not serve the model {endpoint.model!r}", "Give --model a name that it lists"),
        Trouble.QUOTA: ("says that the quota is spent", "Add credit, or use another key or server"),
        Trouble.REDIRECT: ("redirects, which reox does not follow", "Give --base-url the final address"),
        Trouble.NO_SUCH_API: ("is no OpenAI-compatible API", "Check the base URL, which mostly ends in /v1"),
        Trouble.BUSY: ("is still busy", "Run this again later, or lower `loop.parallel`"),
        Trouble.FAULT: ("keeps failing", "Look at the server's log, or run this again later"),
    }
    cause, mend = causes.get(trouble, ("turns the request down", "Check the base URL and the model's name"))
    return EndpointError(f"{endpoint.address} {cause} ({said}). {mend}.")


def _key_trouble(endpoint: Endpoint) -> tuple[str, str]:
    if endpoint.key is not None:
        return f"turns down the key from {endpoint.key.origin}", "Put a key there that may use this model"
    return "wants a key", endpoint.lack
