"""Replacements that stand or fall together."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span, hull
from reox_lsp._domain.findings import Finding


class Proposer(StrEnum):
    RULE = "rule"
    OWN = "own"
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
    # All of the places that its goal covers: for a model's rewrite, and for one that removes `unsafe`.
    about: tuple[tuple[Path, Span], ...] = ()
    # Places that it does not edit, and that no rewrite beside it may.
    claims: tuple[tuple[Path, Span], ...] = ()

    def extents(self) -> dict[Path, Span]:
        """What it needs to itself. Two sound rewrites that interleave can be wrong together."""
        spans = {
            file.path: [edit.span for edit in file.edits] + [self.span] * (file.path == self.path)
            for file in self.files
        }
        for path, span in self.claims:
            spans.setdefault(path, []).append(span)
        return {path: hull(own) for path, own in spans.items()}


@dataclass(frozen=True, eq=False)
class Goal:
    """One improvement, with the rewrites to try for it, best first."""

    rewrites: tuple[Rewrite, ...]


@dataclass(frozen=True)
class UnsafeWork:
    """What the rules that remove `unsafe` find. A finding has only the edits to its own file."""

    findings: dict[Path, list[Finding]] = field(default_factory=dict)
    # The goals of the second stage settle for less, so they wait until the first is done.
    stages: tuple[list[Goal], list[Goal]] = field(default_factory=lambda: ([], []))
