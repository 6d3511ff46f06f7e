"""The replies that unfinished runs paid for, which the next run gets for free."""

from collections import defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.chat import Reply, ToolCall
from reox_lsp._engine.events import Outcome
from reox_lsp._engine.past_runs import PastRun, Record, runs_on

# A bad reply shaped the requests after it, so those come again only if it does.
_REPLAYED: tuple[Outcome, ...] = ("replied", "bad", "overflow")


@dataclass(frozen=True)
class Replay:
    origin: str
    outcome: Outcome
    reply: Reply
    problem: str


class Replays:
    """A reply is on offer until a run that replays it finishes."""

    def __init__(self, root: Path) -> None:
        runs = runs_on(root)
        used = {record["replay_of"] for run in runs if run.is_finished for record in run.of_kind("exchange")}
        self._waiting: dict[str, deque[tuple[PastRun, Record]]] = defaultdict(deque)
        for run in (run for run in reversed(runs) if not run.is_finished):
            for record in run.of_kind("exchange"):
                is_paid_here = record["root"] == str(root) and record["replay_of"] is None
                if is_paid_here and record["outcome"] in _REPLAYED and _origin(run, record) not in used:
                    self._waiting[record["digest"]].append((run, record))

    def take(self, digest: str) -> Replay | None:
        """The oldest reply to that request, once."""
        while self._waiting[digest]:
            run, record = self._waiting[digest].popleft()
            try:
                stored = run.texts_of(record)["reply"]
                reply = Reply(stored["text"], tuple(ToolCall(**call) for call in stored["calls"]))
            except (KeyError, TypeError):
                continue  # Damaged or deleted, so it is asked for again.
            return Replay(_origin(run, record), record["outcome"], reply, record["problem"])
        return None


def _origin(run: PastRun, exchange: Record) -> str:
    return f"{run.name}/{exchange['number']}"
