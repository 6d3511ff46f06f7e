"""What the checks of the integrity gate find."""

from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._semantics.outline import Entry


@dataclass(frozen=True)
class Place:
    """A span of the result (`is_new`) or of the base."""

    path: Path
    span: Span
    is_new: bool


@dataclass(frozen=True)
class Offence:
    """The suspects are `rewrite`, or else the rewrites at the first of `places` that has any."""

    reason: str
    places: tuple[Place, ...] = ()
    rewrite: Rewrite | None = None


def in_new(reason: str, entry: Entry, *closer: Span) -> Offence:
    return Offence(reason, tuple(Place(entry.path, span, True) for span in (*closer, entry.span)))


def in_old(reason: str, entry: Entry) -> Offence:
    return Offence(reason, (Place(entry.path, entry.span, False),))
