"""What the engine tells the fronts and the journal."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.verdicts import Evidence, Status, Verdict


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


@dataclass(frozen=True)
class GoalFailed:
    """A model did not meet a goal. `fingerprint` stands for the model, the code and the checks."""

    fingerprint: str
    goal: str


Event = Attempt | Progress | Notice | GoalFailed
Listener = Callable[[Event], None]
