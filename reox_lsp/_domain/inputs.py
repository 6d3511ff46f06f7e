"""Inputs for one function that a model writes. It never says what should come of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from reox_lsp._domain.edits import Span
from reox_lsp._domain.snapshot import Snapshot

# As an argument, it stands for a value that is generated as usual.
GENERATED = "_"


@dataclass(frozen=True)
class Case:
    """Rust expressions. `values` are named, made in order, and looked at again after the call."""

    values: tuple[tuple[str, str], ...]
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class InputsWanted:
    """The function is at `span` of `base`. `tried` has the cases so far, each with its fault, if any."""

    base: Snapshot
    result: Snapshot
    path: Path
    span: Span
    # The name and the type of each, `self` among them.
    parameters: tuple[tuple[str, str], ...]
    tried: tuple[tuple[Case, str], ...] = ()
    # What the sound cases still fail to show.
    gaps: tuple[str, ...] = ()


class InputAuthor(Protocol):
    async def cases(self, wanted: InputsWanted) -> Sequence[Case] | None:
        """More of them. None when asking again would be no use."""
