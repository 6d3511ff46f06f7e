"""A job's work in each of its workspaces. One can depend on another, so each sees the others' rewrites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.events import Listener
from reox_lsp._engine.moving import Obstacle, move
from reox_lsp._engine.result import Result
from reox_lsp._engine.subject import Subject
from reox_lsp._engine.together import objection_of
from reox_lsp._lsp.backstage.marks import Marker
from reox_lsp._lsp.backstage.ready import bearing_on_verdicts
from reox_lsp._lsp.backstage.subjects import subject_of, text_of
from reox_lsp._lsp.contracts import State
from reox_lsp._workspace.discovery import Workspace


@dataclass(eq=False)
class Part:
    """`regions` are in the texts of `state`."""

    workspace: Workspace
    regions: Sequence[Region]
    state: State
    tries: int = 0
    marker: Marker | None = None
    # As it came from the engine; what of it is to be delivered; and that, moved to the present text.
    asked: Result | None = None
    wanted: Result | None = None
    moved: Result | None = None
    is_due: bool = True
    is_approved: bool = False
    # The settings that it was verified under.
    settings: str = ""
    # How many rewrites the person picked, when that was not all.
    picked: int = 0
    # Its own new texts and those of the other parts, once they have passed its checks together.
    agreed_with: tuple[dict[Path, bytes], dict[Path, bytes]] | None = None

    def want(self, result: Result | None, picked: int = 0) -> None:
        self.wanted, self.moved, self.picked = result, None, picked


class Parts(list[Part]):
    def with_changes(self) -> list[Part]:
        return [part for part in self if part.wanted is not None]

    def subject(self, part: Part, state: State) -> Subject:
        subject = subject_of(part.workspace, state)
        return subject.with_buffers({**subject.buffers, **self.rewritten_by_others(part)})

    def rewritten_by_others(self, part: Part) -> dict[Path, bytes]:
        results = [other.moved or other.wanted for other in self if other is not part and other.wanted]
        return {change.path: change.new for result in results for change in result.changes}

    async def objection(self, listener: Listener) -> str:
        """A part's baseline has the others' rewrites in it, which hides what those break."""
        for part in (each for each in self if each.asked is not None):
            own = {change.path: change.new for change in part.wanted.changes} if part.wanted else {}
            wanted = (other.wanted for other in self if other is not part and other.wanted)
            foreign = {change.path: change.new for result in wanted for change in result.changes}
            if part.agreed_with != (own, foreign):
                subject = subject_of(part.workspace, part.state)
                if why := await objection_of(subject, own, foreign, listener):
                    return why
                part.agreed_with = own, foreign
        return ""

    async def move(self, state: State, listener: Listener) -> Obstacle | None:
        """Moving one workspace's rewrites changes what the others are checked with, so those move again."""
        seen: dict[Part, dict[Path, bytes]] = {}
        parts = self.with_changes()
        while part := next(
            (each for each in parts if seen.get(each) != self.rewritten_by_others(each)), None
        ):
            assert part.wanted is not None
            seen[part], subject = self.rewritten_by_others(part), self.subject(part, state)
            is_void = part.settings != bearing_on_verdicts(subject.settings)
            moved = Obstacle.REGION_CHANGED if is_void else await move(part.wanted, subject, listener)
            if isinstance(moved, Obstacle):
                part.is_due = moved is Obstacle.REGION_CHANGED
                return moved
            part.moved = moved
        return None

    def as_applied(self, state: State) -> Iterator[tuple[Part, Result, Snapshot]]:
        """Each part's result, on what the editor took of the others', and what it took of this one."""
        for part in self.with_changes():
            assert part.moved is not None
            others = self.rewritten_by_others(part).keys() & part.moved.before.texts.keys()
            before = part.moved.before.with_texts({path: text_of(path, state.buffers) for path in others})
            own = {each.path: text_of(each.path, state.buffers) for each in part.moved.changes}
            yield part, replace(part.moved, before=before), before.with_texts(own)
