"""What a run is asked for beyond its regions, and what comes of it."""

from dataclasses import dataclass, field

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Finding
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.events import Attempt
from reox_lsp._workspace.builder import Plan
from reox_lsp._workspace.writer import FileChange


@dataclass(frozen=True)
class Wish:
    """Each of these needs a model."""

    # In the user's words. It is then the only thing sought.
    goal: str | None = None
    document: bool = False
    # Also try the goals that an earlier run failed at.
    retry: bool = False


@dataclass(frozen=True)
class Result:
    """`taken` is the snapshot asked about. `before` differs from it where a buffer gave way to its file."""

    taken: Snapshot
    before: Snapshot
    after: Snapshot
    verified: tuple[Attempt, ...] = ()
    # Attempts that were turned down and are still worth showing, each with its place in `after`.
    refused: tuple[tuple[Attempt, Span], ...] = ()
    # Findings whose rule has no safe rewrite for them.
    declined: tuple[Finding, ...] = ()
    plan: Plan = field(default_factory=Plan)
    # Why the model could not be used, or not to the end. What was verified stands all the same.
    fault: str = ""

    @property
    def attempts(self) -> list[Attempt]:
        found = [*self.verified, *(attempt for attempt, _ in self.refused)]
        return sorted(found, key=lambda attempt: (attempt.path, attempt.span))

    @property
    def changes(self) -> list[FileChange]:
        paths = self.before.paths_unlike(self.after)
        return [FileChange(path, self.before.texts[path], self.after.texts[path]) for path in paths]
