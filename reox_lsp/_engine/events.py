"""What the engine tells the fronts and the journal."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reox_lsp._domain.chat import Reply, Request
from reox_lsp._domain.edits import Span
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.verdicts import Evidence, Status, Verdict
from reox_lsp._domain.wording import counted


@dataclass(frozen=True)
class GateRun:
    """`seconds` and `log` belong to the whole batch that the rewrite was checked in."""

    gate: str
    status: Status
    reason: str
    seconds: float
    log: str


@dataclass(frozen=True)
class Attempt:
    """One rewrite, judged. `span` and `line` are its place in the text that the run began with."""

    goal: int
    proposer: Proposer
    rule: str
    message: str
    path: Path
    span: Span
    line: int
    verdict: Verdict
    evidence: Evidence | None
    gate: str | None
    reason: str
    detail: str
    diff: str
    gates: tuple[GateRun, ...]
    # All that a verified one replaced, in that same text, and how often the text had advanced before it.
    footprint: tuple[tuple[Path, Span], ...] = ()
    step: int = 0


@dataclass(frozen=True)
class Progress:
    """`done` of the `total` goals known so far have a verdict."""

    doing: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Notice:
    """Something that a person should know, and that is no error."""

    text: str
    # True of this run alone. What stays true of a machine or a workspace need only be said once.
    is_passing: bool = False
    # Advice that is of use on the command line alone.
    flag_advice: str = ""


@dataclass(frozen=True)
class GoalFailed:
    """A model did not meet a goal. `fingerprint` stands for the model, the code and the checks."""

    fingerprint: str
    goal: str


@dataclass(frozen=True)
class Spending:
    """Add them up with `+`. Replayed requests cost nothing, and `money` is None without prices."""

    requests: int = 0
    replayed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    money: float | None = None
    # The server did not count some of the tokens.
    is_estimated: bool = False

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Spending") -> "Spending":
        amounts = [amount for amount in (self.money, other.money) if amount is not None]
        return Spending(
            self.requests + other.requests,
            self.replayed + other.replayed,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            sum(amounts) if amounts else None,
            self.is_estimated or other.is_estimated,
        )

    def __str__(self) -> str:
        requests = counted(self.requests, "request")
        replayed = f" ({self.replayed} replayed for free)" if self.replayed else ""
        tokens = (
            f"{'about ' * self.is_estimated}{self.input_tokens:,} tokens in and {self.output_tokens:,} out"
        )
        money = "" if self.money is None else f", costing {self.money:.{2 if self.money >= 1 else 4}f}"
        return f"{requests}{replayed}, {tokens}{money}"


Outcome = Literal["replied", "bad", "overflow", "stopped", "cancelled"]


@dataclass(frozen=True)
class Exchange:
    """One request to a model, once it is over. `digest` stands for its model, endpoint and content."""

    root: Path
    model: str
    endpoint: str
    digest: str
    request: Request
    outcome: Outcome
    # Of a bad reply, whatever the model wrote.
    reply: Reply
    problem: str
    spending: Spending
    seconds: float = 0
    # The run and the number of the exchange that paid for this reply, when that is an earlier one.
    replay_of: str | None = None


@dataclass(frozen=True)
class ModelStopped:
    """For the journal, which resumes such a run. The error itself is raised to whoever asked."""

    cause: Literal["budget", "endpoint"]
    message: str


Event = Attempt | Progress | Notice | GoalFailed | Exchange | ModelStopped
Listener = Callable[[Event], None]
