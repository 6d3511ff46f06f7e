"""Writes a request as one server takes it, and learns that from the server's complaints."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from reox_lsp._domain.chat import Form, Request, Turn

Body = dict[str, Any]
LEAST_REPLY_TOKENS = 500


class Feature(Enum):
    """What a server may not take. The value finds it in a complaint."""

    STORE = r"\bstore\b"
    NEW_LIMIT = r"max_completion_tokens"
    OLD_LIMIT = r"max_tokens"
    FORM = r"response.?format|json.?schema|json mode|structured.output|grammar|response.mime"
    TOOLS = r"\btools?\b|tool.(?:choice|call|use)|function.call"
    FORM_WITH_TOOLS = r"(?!)"
    SYSTEM = (
        r"\bsystem['\"`]?[ _](?:role|message|prompt|instruction)|role\b.*\bsystem\b|developer instruction"
    )


_LIMIT_NAMES = {Feature.NEW_LIMIT: "max_completion_tokens", Feature.OLD_LIMIT: "max_tokens"}
_ABOUT_LIMIT = re.compile(r"max_\w*tokens|(?:completion|output) tokens|in the (?:completion|output)", re.I)
_TOO_LARGE = re.compile(r"too (?:large|high|big)|at most|less than|range|exceed|maximum|<=|\d > \d", re.I)
_WINDOW = re.compile(r"context (?:length|window|size)\D{1,12}(\d{3,9})", re.I)
_TOGETHER = re.compile(r"\b(?:both|together|combined?|same time|simultaneous\w*|with|when|alongside)\b", re.I)


@dataclass
class Dialect:
    """Both names of the limit are sent at first, since Ollama ignores the new one in silence."""

    model: str
    lacks: set[Feature] = field(default_factory=set)
    most_reply_tokens: int | None = None
    # For servers that want the prompt and the reply's limit to fit in it together.
    window: int | None = None

    def body(self, request: Request, limit: int, prompt_tokens: int) -> Body:
        if self.window is not None:
            limit = min(limit, max(self.window - prompt_tokens, LEAST_REPLY_TOKENS))
        limit = min(limit, self.most_reply_tokens or limit)
        body: Body = {"model": self.model, "messages": [_message(turn) for turn in self._turns(request)]}
        body |= {name: limit for feature, name in _LIMIT_NAMES.items() if feature not in self.lacks}
        if Feature.STORE not in self.lacks:
            body["store"] = False
        if request.tools and Feature.TOOLS not in self.lacks:
            body["tools"] = [
                {"type": "function", "function": _described(tool, "parameters")} for tool in request.tools
            ]
        is_crowded_out = "tools" in body and Feature.FORM_WITH_TOOLS in self.lacks
        if request.form and Feature.FORM not in self.lacks and not is_crowded_out:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": _described(request.form, "schema"),
            }
        return body

    def learn(self, sent: Body, complaint: str) -> bool:
        """False when the complaint names nothing that `sent` could do without."""
        if _ABOUT_LIMIT.search(complaint) and _TOO_LARGE.search(complaint):
            return self._lower_limit(sent, complaint)
        matches = {feature: re.search(feature.value, complaint, re.I) for feature in _features_of(sent)}
        named = {feature: match.start() for feature, match in matches.items() if match}
        if not named:
            return False
        is_about_both = {Feature.FORM, Feature.TOOLS} <= named.keys() and _TOGETHER.search(complaint)
        # "X is not supported. Use Y instead."
        feature = Feature.FORM_WITH_TOOLS if is_about_both else min(named, key=named.__getitem__)
        self.lacks.add(feature)
        if feature in _LIMIT_NAMES:
            # No request goes without a limit.
            self.lacks -= _LIMIT_NAMES.keys() - {feature}
        return True

    def plainest(self) -> "Dialect":
        """For a server that objects, and does not say to what."""
        limit = Feature.OLD_LIMIT if Feature.OLD_LIMIT in self.lacks else Feature.NEW_LIMIT
        return replace(self, lacks={Feature.STORE, Feature.FORM, Feature.TOOLS, Feature.SYSTEM, limit})

    def _lower_limit(self, sent: Body, complaint: str) -> bool:
        limit = limit_of(sent)
        if window := _WINDOW.search(complaint):
            self.window = int(window[1])
        else:
            numbers = map(int, re.findall(r"\b\d{3,9}\b", re.sub(r"(?<=\d),(?=\d{3}\b)", "", complaint)))
            allowed = max((number for number in numbers if LEAST_REPLY_TOKENS <= number < limit), default=0)
            self.most_reply_tokens = allowed or max(limit // 2, LEAST_REPLY_TOKENS)
        return limit > LEAST_REPLY_TOKENS

    def _turns(self, request: Request) -> list[Turn]:
        turns = list(request.turns)
        if Feature.TOOLS in self.lacks:
            turns = [_without_tools(turn) for turn in turns]
        if Feature.SYSTEM in self.lacks:
            turns = [replace(turn, role="user") if turn.role == "system" else turn for turn in turns]
        if not self.lacks & {Feature.TOOLS, Feature.SYSTEM}:
            return turns
        # The templates of such models also want the roles to alternate.
        joined: list[Turn] = []
        for turn in turns:
            if joined and joined[-1].role == turn.role == "user":
                turn = Turn("user", f"{joined.pop().text}\n\n{turn.text}")
            joined.append(turn)
        return joined


def limit_of(body: Body) -> int:
    return min(int(body[name]) for name in _LIMIT_NAMES.values() if name in body)


def _features_of(body: Body) -> list[Feature]:
    roles = {message["role"] for message in body["messages"]}
    used = {
        Feature.STORE: "store" in body,
        Feature.FORM: "response_format" in body,
        Feature.TOOLS: "tools" in body or "tool" in roles,
        Feature.SYSTEM: "system" in roles,
        **{feature: name in body for feature, name in _LIMIT_NAMES.items()},
    }
    return [feature for feature, is_used in used.items() if is_used]


def _described(form: Form, schema_field: str) -> Body:
    return {
        "name": form.name,
        "description": form.description,
        schema_field: dict(form.schema),
        "strict": True,
    }


def _message(turn: Turn) -> Body:
    message: Body = {"role": turn.role, "content": turn.text}
    if turn.calls:
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in turn.calls
        ]
    if turn.role == "tool":
        message["tool_call_id"] = turn.call_id
    return message


def _without_tools(turn: Turn) -> Turn:
    lines = [turn.text, *(f"{call.name}({call.arguments})" for call in turn.calls)]
    return Turn("user" if turn.role == "tool" else turn.role, "\n".join(filter(None, lines)))
