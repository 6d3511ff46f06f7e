"""Reads what a chat server sent back, in the shapes that servers really use."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

from reox_lsp._domain.chat import BadReplyError, Reply, ToolCall

_MOST_COMPLAINT_CHARACTERS = 4000
# About twice what code or prose comes to, so no reply within its limit is refused by its size.
_MOST_CHARACTERS_PER_TOKEN = 8


class UnreachableError(Exception):
    def __init__(self, cause: str, *, was_connected: bool) -> None:
        super().__init__(cause)
        self.was_connected = was_connected


class CutShortError(BadReplyError):
    """The reply reached or passed its limit on tokens."""


@dataclass(frozen=True)
class Usage:
    input: int
    output: int


@dataclass(frozen=True)
class Response:
    """Header names are in lower case. `limit` is the most tokens that the request allowed."""

    http_status: int
    headers: Mapping[str, str]
    content: bytes
    limit: int

    @cached_property
    def _json(self) -> dict[str, Any]:
        try:
            value = json.loads(self.content.decode("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError):
            return {}
        # Gemini wraps an error in a list.
        return _table(value[0] if isinstance(value, list) and value else value)

    @property
    def status(self) -> int:
        """Gateways send some errors as a 200, with the status inside."""
        code = _table(self._json.get("error")).get("code")
        is_hidden = self.http_status == 200 and not self.has_choices and code in range(400, 600)
        return int(code or 0) if is_hidden else self.http_status

    @property
    def has_choices(self) -> bool:
        return bool(_items(self._json.get("choices")))

    @property
    def is_web_page(self) -> bool:
        return self.content.lstrip().startswith(b"<")

    @cached_property
    def complaint(self) -> str:
        """The server's own words, without the request that a validator quotes."""
        error = self._json.get("error") or self._json
        words = error
        if isinstance(error, dict):
            words = error.get("message") or error.get("detail") or ""
        if details := _items(_table(words).get("detail") or words):
            words = "; ".join(f"{_table(part).get('loc')}: {_table(part).get('msg')}" for part in details)
        if not self._json and not self.is_web_page:
            words = self.content.decode(errors="replace")
        return " ".join(str(words).split())[:_MOST_COMPLAINT_CHARACTERS]

    @property
    def labels(self) -> str:
        """An error's `param`, `code` and `type`."""
        error = _table(self._json.get("error")) or self._json
        return " ".join(str(error[name]) for name in ("param", "code", "type") if error.get(name))

    @property
    def retry_after(self) -> float | None:
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if (value := _number_or_delay(self.headers.get(name, ""))) is not None:
                return max(0, value * unit)
        return None

    @property
    def usage(self) -> Usage | None:
        usage = _table(self._json.get("usage"))
        asked, answered, total = (usage.get(f"{part}_tokens") for part in ("prompt", "completion", "total"))
        # Some servers send zeros when they do not count.
        if not (isinstance(asked, int) and isinstance(answered, int) and asked > 0 and answered >= 0):
            return None
        # Some count reasoning in the total alone.
        return Usage(asked, max(answered, total - asked) if isinstance(total, int) else answered)

    @property
    def written(self) -> str:
        """All that the model wrote, usable or not."""
        message = self._message
        parts = [_text(message.get(name)) for name in ("reasoning_content", "content", "refusal")]
        return "".join([*parts, *(call.name + call.arguments for call in self._calls)])

    def reply(self) -> Reply:
        if not self.has_choices:
            said = f": {self.complaint}" if self.complaint else ""
            raise BadReplyError(f"the server's answer holds no reply{said}")
        finish, text = self._choice.get("finish_reason"), _text(self._message.get("content"))
        if why := _text(self._message.get("refusal")):
            raise BadReplyError(f"the model refused: {why}")
        if finish == "content_filter":
            raise BadReplyError("the server's content filter stopped the reply")
        if finish == "length":
            raise CutShortError("the reply was cut short at its limit on tokens")
        if self._is_past_limit:
            raise CutShortError(f"the server sent more than the {self.limit:,} tokens that it was allowed")
        if not text.strip() and not self._calls:
            raise BadReplyError("the reply is empty")
        return Reply(text, self._calls)

    @property
    def _is_past_limit(self) -> bool:
        """By the server's own count, or by size, since one that ignores the limit may not count either."""
        counted = _table(self._json.get("usage")).get("completion_tokens")
        is_too_long = len(self.written) > self.limit * _MOST_CHARACTERS_PER_TOKEN
        return is_too_long or (isinstance(counted, int) and counted > self.limit)

    @property
    def _choice(self) -> dict[str, Any]:
        return _table(next(iter(_items(self._json.get("choices"))), None))

    @property
    def _message(self) -> dict[str, Any]:
        return _table(self._choice.get("message"))

    @cached_property
    def _calls(self) -> tuple[ToolCall, ...]:
        calls = []
        for number, call in enumerate(map(_table, _items(self._message.get("tool_calls")))):
            function = _table(call.get("function"))
            given = function.get("arguments") or "{}"
            arguments = _text(given) if isinstance(given, str) else json.dumps(given)
            calls.append(
                ToolCall(_text(call.get("id")) or f"call_{number}", _text(function.get("name")), arguments)
            )
        return tuple(calls)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: object) -> str:
    """Content is a string, or a list of parts. JSON can hold half a surrogate pair, which UTF-8 cannot."""
    parts = [value, *(_table(part).get("text") for part in _items(value))]
    return "".join(part for part in parts if isinstance(part, str)).encode(errors="replace").decode()


def _number_or_delay(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        try:
            return (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
        except (TypeError, ValueError):
            return None
