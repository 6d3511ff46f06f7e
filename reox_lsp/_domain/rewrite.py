"""Replacements that stand or fall together."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span, hull


class Proposer(StrEnum):
    RULE = "rule"
    CLIPPY = "clippy"
    MODEL = "model"
    PATCH = "patch"


@dataclass(frozen=True, slots=True)
class FileEdits:
    """A file that the snapshot lacks starts out empty."""

    path: Path
    edits: tuple[Edit, ...]
    deletes: bool = False


@dataclass(frozen=True, eq=False)
class Rewrite:
    """`path` and `span` are the place that it is about, where a diagnostic goes."""

    proposer: Proposer
    rule: str
    message: str
    path: Path
    span: Span
    files: tuple[FileEdits, ...]
    # For a model's rewrite, all of the places that its goal covers.
    about: tuple[tuple[Path, Span], ...] = ()

    def extents(self) -> dict[Path, Span]:
        """What it needs to itself. Two sound rewrites that interleave can be wrong together."""
        return {
            file.path: hull([edit.span for edit in file.edits] + [self.span] * (file.path == self.path))
            for file in self.files
        }


@dataclass(frozen=True, eq=False)
class Goal:
    """One improvement, with the rewrites to try for it, best first."""

    rewrites: tuple[Rewrite, ...]
