"""The interfaces between the engine and the gates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Finding
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, Outcome


@dataclass(frozen=True, eq=False)
class Change:
    """What one rewrite does to one item. The spans are its changed tokens, in the base and the result.

    A side that only lost or gained tokens has the span of the tokens around that place.
    """

    rewrite: Rewrite
    path: Path
    item: str
    old: tuple[Span, ...]
    new: tuple[Span, ...]


@dataclass(frozen=True)
class Weighed:
    """What is known of one change. `outcome` says why it is no more, and `witness` who settled it."""

    evidence: Evidence = Evidence.BUILDS
    outcome: Outcome = PASSED
    witness: str | None = None


class Sureness(Enum):
    """How a gate came by its culprits."""

    # No other rewrite had a part in the failure.
    CERTAIN = auto()
    # The fault is in their code, though another rewrite may have caused it.
    BY_PLACE = auto()
    # They cannot have caused each other's faults, so one check without the other rewrites settles it.
    APART = auto()


@dataclass(frozen=True)
class Report:
    """A gate's word on a set of rewrites.

    A pass certifies that exact set. Anything else belongs to the whole set as well: `suspects` only
    tell the engine where to split it, and a rewrite is turned down once it is the one thing added.
    `culprits` each seem to have a fault of their own, and can be turned down without halving.
    """

    outcome: Outcome
    suspects: frozenset[Rewrite] = frozenset()
    log: str = ""
    # Set by a gate that speaks for another, as the evidence gate does for its witnesses.
    gate: str | None = None
    # From the evidence gate: every change that needs evidence.
    weighed: Mapping[Change, Weighed] = field(default_factory=dict)
    culprits: Mapping[Rewrite, Outcome] = field(default_factory=dict)
    sureness: Sureness = Sureness.BY_PLACE


class Gate(Protocol):
    name: str

    async def check(self, trial: Trial) -> Report: ...


@dataclass(frozen=True)
class Testimony:
    """What a witness found. A change that passed has its evidence; a failed one is a real difference."""

    outcomes: Mapping[Change, Outcome] = field(default_factory=dict)
    # Set when the rewrites misbehave together, in a way that no one change can be blamed for.
    objection: Outcome | None = None
    log: str = ""
    # Of the changes that failed, those whose difference ran no other changed item.
    alone: frozenset[Change] = frozenset()


class Witness(Protocol):
    """A source of evidence for changes, which the last gate asks."""

    name: str
    evidence: Evidence

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony: ...


class Referee(Protocol):
    """Has an opinion where the measures have none. It can never overrule a gate."""

    async def prefers(self, trial: Trial, rewrite: Rewrite) -> bool:
        """Whether the code reads better after `rewrite` than before."""


class FindingSource(Protocol):
    async def findings(
        self, snapshot: Snapshot, paths: Sequence[Path]
    ) -> Mapping[Path, Sequence[Finding]]: ...
