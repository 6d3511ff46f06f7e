"""What a run is asked for beyond its regions, and what comes of it."""

from dataclasses import astuple, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from reox_lsp._domain.diffs import word_edits
from reox_lsp._domain.edits import OffsetMap, Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Finding
from reox_lsp._domain.snapshot import FileChange, Snapshot
from reox_lsp._engine.events import Attempt, Spending
from reox_lsp._engine.gains import Gains, gains_in
from reox_lsp._proposers.model.tally import Tally
from reox_lsp._workspace.builder import Plan


@dataclass(frozen=True)
class Wish:
    """A goal and documenting need a model."""

    # In the user's words. It is then the only thing sought.
    goal: str | None = None
    document: bool = False
    # Also try the goals that an earlier run failed at.
    retry: bool = False

    def __post_init__(self) -> None:
        if self.goal is not None and not self.goal.strip():
            raise ReoxError("the goal is empty. Say what should change.")

    @property
    def is_only_to_document(self) -> bool:
        return self.goal is not None and self.goal.strip().lower() == "document"


@dataclass(frozen=True)
class ModelUse:
    name: str
    spending: Spending = field(default_factory=Spending)
    patches: Tally = field(default_factory=Tally)
    # Why goals came to nothing, where no attempt says so.
    remarks: tuple[str, ...] = ()

    def __add__(self, other: "ModelUse") -> "ModelUse":
        patches = Tally(*map(sum, zip(astuple(self.patches), astuple(other.patches), strict=True)))
        return ModelUse(self.name, self.spending + other.spending, patches, self.remarks + other.remarks)


@dataclass(frozen=True)
class Result:
    """`taken` is the snapshot asked about. `before` differs from it where a buffer gave way to its file."""

    taken: Snapshot
    before: Snapshot
    after: Snapshot
    verified: tuple[Attempt, ...] = ()
    # Attempts that were turned down and are still worth showing, each with its place in `after`.
    refused: tuple[tuple[Attempt, Span], ...] = ()
    plan: Plan = field(default_factory=Plan)
    # Why the model could not be used, or not to the end. What was verified stands all the same.
    fault: str = ""
    model: ModelUse | None = None
    # The files that were asked about, and how many findings they had before and after.
    paths: tuple[Path, ...] = ()
    findings: tuple[int, int] = (0, 0)
    # Findings whose rule has no safe rewrite for them, each with its file. Their spans are in `after`.
    skipped: tuple[tuple[Path, Finding], ...] = ()
    # The text after each round. An attempt's `step` is the index of the one that it led to.
    steps: tuple[Snapshot, ...] = ()
    # Otherwise a limit ended it, and another run would go on.
    is_finished: bool = True

    def knowing(self, gains: Gains) -> "Result":
        vars(self)["gains"] = gains
        return self

    @cached_property
    def gains(self) -> Gains:
        """Of the files that were asked about or changed. It takes about a second for 10,000 lines."""
        paths = {*self.paths, *self.before.paths_unlike(self.after)}
        return gains_in(self.before, self.after, sorted(paths), self.findings)

    @property
    def attempts(self) -> list[Attempt]:
        found = [*self.verified, *(attempt for attempt, _ in self.refused)]
        return sorted(found, key=lambda attempt: (attempt.path, attempt.span))

    @property
    def changes(self) -> list[FileChange]:
        return self.before.changes_to(self.after)

    def reduced(self, after: Snapshot, *verdict: Attempt) -> "Result":
        """With only a part of its changes, which `verdict` is about, or with none."""
        moves = cache(lambda path: OffsetMap(word_edits(self.after.texts[path], after.texts[path])))
        places = ((each, follow(self.before, after, each.path, each.span)) for each, _ in self.refused)
        return replace(
            self,
            after=after,
            verified=verdict,
            steps=(),
            # They were counted with all of the changes made.
            findings=(0, 0),
            refused=tuple((each, span) for each, span in places if span),
            skipped=tuple((path, replace(it, span=moves(path).cover(it.span))) for path, it in self.skipped),
        )


def follow(old: Snapshot, new: Snapshot, path: Path, span: Span) -> Span | None:
    return OffsetMap(word_edits(old.texts.get(path, b""), new.texts.get(path, b""))).follow(span)
