"""Asking a language model, whatever serves it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is JSON text, as the model wrote it."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Turn:
    """One message. `call_id` says which tool call it answers."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""


@dataclass(frozen=True)
class Form:
    """A named JSON schema: a tool's arguments, or a reply. It keeps to OpenAI's strict subset."""

    name: str
    description: str
    schema: Mapping[str, Any]


@dataclass(frozen=True)
class Request:
    """A server may ignore `form` and `tools`, so `turns` have to be enough by themselves."""

    # For the journal: plan, patch, repair, inputs, prefer or document.
    purpose: str
    turns: tuple[Turn, ...]
    form: Form | None = None
    tools: tuple[Form, ...] = ()


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[ToolCall, ...] = ()


class BadReplyError(Exception):
    """A refusal, or a reply that is empty, cut short or unreadable. It costs one attempt, not the run."""


class ContextOverflowError(BadReplyError):
    """The request is too long for the model."""


class ModelStoppedError(Exception):
    """No further request can be made in this run. What is verified by then is still delivered."""


class BudgetSpentError(ModelStoppedError):
    """The next request might cost more than is left."""


class EndpointError(ModelStoppedError):
    """A wrong key, an unknown model or a dead server. The message names the cause and the mend."""


class Model(Protocol):
    name: str

    async def ask(self, request: Request) -> Reply:
        """Raises BadReplyError or ModelStoppedError, and nothing else."""
