"""How far the rules and clippy have come on a snapshot, kept so that no run judges the same thing twice."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from reox_lsp._domain.edits import OffsetMap, Span, apply_edits
from reox_lsp._domain.findings import Finding, Region
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.rewrite import FileEdits
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._engine.events import Attempt
from reox_lsp._engine.gains import Gains
from reox_lsp._engine.release import release_fingerprint
from reox_lsp._idioms.own import OwnIdiom
from reox_lsp._workspace.baseline import checks_fingerprint
from reox_lsp._workspace.builder import Plan
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.store import keep_newest, read_sealed, write_sealed

_MOST_KEPT = 20
_ABOUT_PROPOSALS = {"min_evidence", "select", "ignore", "exclude"}
Step = tuple[FileEdits, ...]


@dataclass(frozen=True)
class Unmet:
    """A goal after `tries` attempts. It is not tried again while the code in `extent` stays the same."""

    attempt: Attempt
    tries: int
    span: Span
    extent: Span
    # Another rewrite for the same goal would lack evidence just as this one did.
    is_final: bool

    def moved(self, offsets: OffsetMap | None) -> "Unmet | None":
        span, extent = (offsets.follow(each) if offsets else each for each in (self.span, self.extent))
        return replace(self, span=span, extent=extent) if span and extent else None


@dataclass(frozen=True)
class Summary:
    """All else that the result of a finished run has."""

    plan: Plan
    findings: tuple[int, int]
    skipped: tuple[tuple[Path, Finding], ...]
    gains: Gains
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Checkpoint:
    steps: tuple[Step, ...] = ()
    verified: tuple[Attempt, ...] = ()
    unmet: tuple[Unmet, ...] = ()
    # Otherwise only the affected packages were tested after the last step.
    is_tested_in_full: bool = True
    summary: Summary | None = None

    @property
    def attempts(self) -> list[Attempt]:
        return [*self.verified, *(each.attempt for each in self.unmet)]

    def snapshots(self, first: Snapshot) -> list[Snapshot]:
        """`first`, and then the one after each step."""
        found = [first]
        for step in self.steps:
            texts = {file.path: apply_edits(found[-1].texts[file.path], file.edits) for file in step}
            found.append(found[-1].with_texts(texts))
        return found

    def with_attempts(self, changed: Callable[[Attempt], Attempt]) -> "Checkpoint":
        unmet = tuple(replace(each, attempt=changed(each.attempt)) for each in self.unmet)
        return replace(self, verified=tuple(map(changed, self.verified)), unmet=unmet)

    def once_written(self, last: Snapshot) -> "Checkpoint":
        """What a run would find that starts where this finished one ended."""
        lines = cache(lambda path: Lines(last.texts[path]))
        placed = (
            (
                each,
                replace(each.attempt, span=each.span, line=lines(each.attempt.path).number(each.span.start)),
            )
            for each in self.unmet
        )
        summary = self.summary
        if summary is not None:
            left, after = (summary.findings[1], summary.findings[1]), summary.gains.after
            summary = replace(summary, findings=left, gains=Gains(after, after, left))
        return Checkpoint(
            unmet=tuple(replace(each, attempt=moved) for each, moved in placed), summary=summary
        )

    def as_bytes(self) -> bytes:
        """A batch's attempts share their logs, so each is stored once."""
        numbers: dict[str, str] = {}
        lean = self._with_logs(lambda log: numbers.setdefault(log, str(len(numbers))))
        return _adapter().dump_json(_Stored(lean, tuple(numbers)))

    @staticmethod
    def from_bytes(content: bytes) -> "Checkpoint":
        stored = _adapter().validate_json(content)
        return stored.checkpoint._with_logs(lambda number: stored.logs[int(number)])

    def _with_logs(self, changed: Callable[[str], str]) -> "Checkpoint":
        gates = cache(lambda runs: tuple(replace(run, log=changed(run.log)) for run in runs))
        return self.with_attempts(lambda attempt: replace(attempt, gates=gates(attempt.gates)))


@dataclass(frozen=True)
class _Stored:
    __pydantic_config__ = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    checkpoint: Checkpoint
    logs: tuple[str, ...]


class Checkpoints:
    """A verdict holds for one tree, one toolchain, one set of settings and one release of reox."""

    def __init__(self, project: Project, cache: Path, own: Iterable[OwnIdiom], manner: object) -> None:
        """`manner` stands for all else that decides what a run proposes."""
        self._folder = cache / "checkpoints"
        self._key = [
            release_fingerprint(),
            checks_fingerprint(project),
            project.settings.model_dump_json(include=_ABOUT_PROPOSALS),
            [(idiom.name, idiom.text) for idiom in own],
            repr(manner),
        ]

    def load(self, snapshot: Snapshot, regions: Sequence[Region]) -> Checkpoint | None:
        content = read_sealed(self._file(snapshot, regions))
        return Checkpoint.from_bytes(content) if content else None

    def keep(self, snapshot: Snapshot, regions: Sequence[Region], checkpoint: Checkpoint) -> None:
        # A full disk, or a file name that is no Unicode, costs the cache and not the run.
        with suppress(OSError, ValueError):
            write_sealed(self._file(snapshot, regions), checkpoint.as_bytes())
            keep_newest(self._folder, _MOST_KEPT)

    def _file(self, snapshot: Snapshot, regions: Sequence[Region]) -> Path:
        key = json.dumps([self._key, snapshot.digest, sorted(map(repr, regions))])
        return self._folder / content_hash(key.encode())


@cache
def _adapter() -> TypeAdapter[_Stored]:
    return TypeAdapter(_Stored)
