"""How a run over many files goes about it. A click in an editor has none of this."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Protocol

from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._engine.events import Listener, Notice

_MOST_ROUNDS = 60
_FIRST_SIZE = 16
_GROWTH = 4


class PoolError(Exception):
    """A share came to nothing, which costs time and no verdict. The message says why."""


class Pool(Protocol):
    """Workers that each take a request of `shares/worker.py`, and give its reply."""

    async def size(self) -> int:
        """How many can work at once."""

    async def ask(self, request: bytes) -> bytes: ...


@dataclass(frozen=True)
class Batch:
    # By `time.monotonic`.
    deadline: float | None = None
    uses_cache: bool = True
    # Each round has one rule and is tested in full, so that the steps make a series of patches.
    is_rule_by_rule: bool = False
    # Other files belong to other shards, so no rewrite may edit one.
    is_confined: bool = False
    pool: Pool | None = None

    @property
    def is_late(self) -> bool:
        return self.deadline is not None and time.monotonic() >= self.deadline

    @property
    def delivers_any_step(self) -> bool:
        return self.is_rule_by_rule or self.deadline is not None

    @asynccontextmanager
    async def in_time(self, listener: Listener) -> AsyncIterator[None]:
        """Cancels its body at the deadline, and goes on after it."""
        limit = asyncio.timeout(None if self.deadline is None else self.deadline - time.monotonic())
        try:
            async with limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            mend = ". What is verified is kept for the next run" * self.uses_cache
            listener(Notice(f"the time limit was reached{mend}", is_passing=True))


class Pace:
    """Chooses the rewrites of each round."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._size = 0
        self._began = 0.0
        self._rules: list[str] = []
        self.most_rounds = _MOST_ROUNDS * (10 if batch.delivers_any_step else 1)

    def of_one_rule(self, rewrites: Sequence[Rewrite]) -> Sequence[Rewrite]:
        """A rule goes on until it is done, and has a second turn only when no other waits for its first."""
        if not self._batch.is_rule_by_rule:
            return rewrites
        counts = Counter(rewrite.rule for rewrite in rewrites)
        if not self._rules or self._rules[-1] not in counts:
            self._rules.append(min(counts, key=lambda rule: (self._rules.count(rule), -counts[rule], rule)))
        return [rewrite for rewrite in rewrites if rewrite.rule == self._rules[-1]]

    def few_enough(self, rewrites: Sequence[Rewrite]) -> Sequence[Rewrite]:
        """The deadline takes a whole round with it, so rounds start small and grow while there is time."""
        deadline, now = self._batch.deadline, time.monotonic()
        if deadline is None:
            return rewrites
        if not self._size:
            self._size = _FIRST_SIZE
        elif deadline - now > _GROWTH * (now - self._began):
            self._size *= _GROWTH
        self._began = now
        return rewrites[: self._size]
