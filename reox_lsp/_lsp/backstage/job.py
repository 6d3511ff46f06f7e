"""One order, from the verifying to the edit, while the person goes on typing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.events import Attempt, Event, Notice, Progress
from reox_lsp._engine.idiomize import idiomize
from reox_lsp._engine.journal import Journal, journaled
from reox_lsp._engine.moving import Obstacle, move
from reox_lsp._engine.portions import portions_of, verify_part, with_portions
from reox_lsp._engine.result import Result, Wish
from reox_lsp._engine.session import Subject
from reox_lsp._lsp.backstage import previews, wording
from reox_lsp._lsp.backstage.marks import Marker
from reox_lsp._lsp.backstage.ready import ReadyRewrites, bearing_on_verdicts
from reox_lsp._lsp.backstage.subjects import as_promised, followed, subject_of, text_of, work_of
from reox_lsp._lsp.contracts import Delivery, Front, Order, Preview, State, Tone
from reox_lsp._workspace.discovery import Workspace
from reox_lsp._workspace.model_key import adopt_keys

_MOST_TRIES = 2
_MOST_MOVES = 20
# How long a verified rewrite waits for half-typed code to be finished.
_TYPING_SECONDS = 15


@dataclass(eq=False)
class _Part:
    """The job's work in one workspace. `regions` are in the texts of `state`."""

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

    def want(self, result: Result | None, picked: int = 0) -> None:
        self.wanted, self.moved, self.picked = result, None, picked


class Job:
    def __init__(self, front: Front, number: int, order: Order, ready: ReadyRewrites) -> None:
        self._front = front
        self._number = number
        self._order = order
        self._ready = ready
        self._wish = Wish(order.goal, order.document, order.retry)
        self._parts: list[_Part] = []
        self._journal: Journal
        self._marker: Marker | None = None
        self._preview: Preview | None = None

    async def run(self, state: State) -> None:
        adopt_keys(*state.keys)
        self._parts = [
            _Part(workspace, regions, state) for workspace, regions in work_of(self._order, state).items()
        ]
        with journaled("idiomize", [part.workspace.root for part in self._parts]) as self._journal:
            self._front.run_changed(self._journal.run)
            applied = False
            try:
                ending, tone, applied = await self._carry_out()
            finally:
                for part in self._parts:
                    if part.asked is not None and part.marker is not None:
                        self._journal.record_result(part.wanted or part.asked)
                        part.marker.show(part.asked, part.regions, part.moved if applied else None)
        # By now the journal has the whole run.
        self._front.run_changed(self._journal.run)
        self._say(ending, tone)

    async def _carry_out(self) -> tuple[str, Tone, bool]:
        """What to say in the end, and whether the edit was made."""
        moves = 0
        while moves < _MOST_MOVES:
            for part in [part for part in self._parts if part.is_due]:
                if part.tries == _MOST_TRIES:
                    part.want(None)
                    part.is_due = False
                    if not self._with_changes():
                        return wording.KEPT_CHANGING, "warning", False
                    self._say(f"in {part.workspace.identity}, {wording.KEPT_CHANGING}", "warning")
                else:
                    moves = 0
                    await self._verify_or_report(part)
            if not self._with_changes():
                whole = wording.summed([part.asked for part in self._parts if part.asked])
                return wording.nothing_applied(whole), "warning" if whole and whole.refused else "info", False
            state, moves = await self._front.state(), moves + 1
            obstacle = await self._move(state)
            if obstacle is Obstacle.DOES_NOT_BUILD:
                self._hear(Progress("waiting for the file to build again"))
                if not await self._front.next_change(state.generation, _TYPING_SECONDS):
                    return wording.NO_LONGER_BUILDS, "warning", False
            elif obstacle is None and self._needs_approval(state):
                if refusal := await self._approve():
                    return *refusal, False
            elif obstacle is None:
                changes = [
                    change for part in self._with_changes() if part.moved for change in part.moved.changes
                ]
                delivery = await self._front.deliver(changes, state.generation, self._preview)
                if delivery is Delivery.APPLIED:
                    return self._what_was_applied(), "info", True
                if delivery is Delivery.PARTIAL:
                    return *await self._judge_what_was_applied(), False
                if delivery is Delivery.DECLINED:
                    return (
                        (wording.DISCARDED, "info", False)
                        if self._preview
                        else (wording.DECLINED, "warning", False)
                    )
        return wording.KEPT_CHANGING, "warning", False

    def _what_was_applied(self) -> str:
        results = [part.wanted or replace(part.asked, verified=()) for part in self._parts if part.asked]
        count = sum(part.picked or len(part.wanted.verified) for part in self._parts if part.wanted)
        return wording.applied(wording.summed(results), count * any(part.picked for part in self._parts))

    async def _verify_or_report(self, part: _Part) -> None:
        """One broken workspace does not stop the others."""
        try:
            await self._verify(part)
        except ReoxError as error:
            if len(self._parts) == 1:
                raise
            self._journal.hear(Notice(f"{part.workspace.identity}: {error.message}"))
            self._say(f"{part.workspace.identity} was left out: {error.message}", "error")

    async def _verify(self, part: _Part) -> None:
        if part.marker is not None:
            part.marker.withdraw()
        state = await self._front.state()
        regions = followed(part.regions, part.state, state)
        part.want(None)
        part.asked, part.is_due, part.is_approved = None, False, False
        if not regions:
            raise ReoxError(
                f"{part.regions[0].path.name} was deleted or renamed, so the rewrite was dropped."
            )
        part.regions, part.state, part.tries = regions, state, part.tries + 1
        subject = as_promised(self._subject(part, state), self._order.model)
        part.settings = bearing_on_verdicts(subject.settings)
        self._marker = part.marker = Marker(self._front, self._journal, self._order, subject)
        is_plain = self._wish == Wish() and len(regions) == 1
        result = await self._ready.take(subject, regions[0], self._hear) if is_plain else None
        part.asked = result = result or await idiomize(subject, regions, self._hear, self._wish)
        if result.fault:
            self._say(result.fault, "error")
        if not self._rewritten_by_others(part).keys().isdisjoint(change.path for change in result.changes):
            raise ReoxError("another workspace rewrites the same file. Run it again afterwards.")
        part.want(result if result.changes else None)

    async def _move(self, state: State) -> Obstacle | None:
        """Moving one workspace's rewrites changes what the others are checked with, so those move again."""
        seen: dict[_Part, dict[Path, bytes]] = {}
        parts = self._with_changes()
        while part := next(
            (each for each in parts if seen.get(each) != self._rewritten_by_others(each)), None
        ):
            assert part.wanted is not None
            seen[part], subject = self._rewritten_by_others(part), self._subject(part, state)
            is_void = part.settings != bearing_on_verdicts(subject.settings)
            moved = Obstacle.REGION_CHANGED if is_void else await move(part.wanted, subject, self._hear)
            if isinstance(moved, Obstacle):
                part.is_due = moved is Obstacle.REGION_CHANGED
                return moved
            part.moved = moved
        return None

    def _needs_approval(self, state: State) -> bool:
        parts = [part for part in self._with_changes() if not part.is_approved]
        return bool(parts) and (self._order.region is None or self._wants_previews(state))

    def _wants_previews(self, state: State) -> bool:
        return any(subject_of(part.workspace, state).settings.editor.preview for part in self._with_changes())

    async def _approve(self) -> tuple[str, Tone] | None:
        """Why nothing is to be applied, if that is so."""
        parts = {part: part.wanted for part in self._with_changes() if part.wanted and not part.is_approved}
        offered = [(result, portion) for result in parts.values() for portion in portions_of(result)]
        state = await self._front.state()
        cache = self._subject(next(iter(parts)), state).cache
        self._preview = previews.of_verified(offered, cache, is_required=self._wants_previews(state))
        self._hear(Progress("waiting for your choice in the preview"))
        accepted = set(await self._front.choose(self._preview) or ())
        taken = [offered[index] for index in range(len(offered)) if index in accepted]
        if not taken:
            return wording.DISCARDED, "info"
        chosen = {part: [portion for of, portion in taken if of is result] for part, result in parts.items()}
        for part in [part for part in parts if not chosen[part]]:
            part.want(None)
        for part, result in parts.items():
            part.is_approved = True
            if chosen[part] and len(chosen[part]) < sum(of is result for of, _ in offered):
                after = with_portions(result.before, chosen[part])
                whole = [attempt for portion in chosen[part] for attempt in portion.attempts]
                attempt = await self._verify_part(part, result, after, whole)
                if attempt.verdict is not Verdict.VERIFIED:
                    self._say(wording.subset_failed(attempt), "warning")
                    for each, untouched in parts.items():
                        each.want(untouched)
                        each.is_approved = False
                    return None
                part.want(result.reduced(after, attempt), len(whole))
        return None

    async def _judge_what_was_applied(self) -> tuple[str, Tone]:
        if self._preview is None:
            return wording.HALF_APPLIED, "error"
        self._say(wording.CHECKING_THE_PART, "warning")
        state, verdicts = await self._front.state(), []
        for part in self._with_changes():
            assert part.moved is not None
            # It was checked with the others' rewrites in place, and those may have been left out.
            others = self._rewritten_by_others(part).keys() & part.moved.before.texts.keys()
            before = part.moved.before.with_texts({path: text_of(path, state.buffers) for path in others})
            after = before.with_texts(
                {each.path: text_of(each.path, state.buffers) for each in part.moved.changes}
            )
            if after.digest not in (before.digest, part.moved.after.digest):
                verdicts.append(await self._verify_part(part, replace(part.moved, before=before), after, []))
        failed = next((attempt for attempt in verdicts if attempt.verdict is not Verdict.VERIFIED), None)
        return (wording.part_failed(failed), "error") if failed else (wording.PART_HOLDS, "info")

    async def _verify_part(
        self, part: _Part, result: Result, after: Snapshot, whole: Sequence[Attempt]
    ) -> Attempt:
        self._hear(Progress("verifying what you picked"))
        subject = self._subject(part, await self._front.state())
        return await verify_part(subject, result, after, whole, self._hear)

    def _with_changes(self) -> list[_Part]:
        return [part for part in self._parts if part.wanted is not None]

    def _subject(self, part: _Part, state: State) -> Subject:
        """One workspace can depend on another, so each is checked with the others' rewrites in place."""
        subject = subject_of(part.workspace, state)
        return subject.with_buffers({**subject.buffers, **self._rewritten_by_others(part)})

    def _rewritten_by_others(self, part: _Part) -> dict[Path, bytes]:
        results = [other.moved or other.wanted for other in self._parts if other is not part and other.wanted]
        return {change.path: change.new for result in results for change in result.changes}

    def _hear(self, event: Event) -> None:
        self._journal.hear(event)
        if isinstance(event, Progress):
            self._front.report(
                self._number, event.doing, 100 * event.done // event.total if event.total else None
            )
        elif isinstance(event, Attempt):
            self._front.run_changed(self._journal.run)
            if self._marker and event.proposer is Proposer.MODEL and event.verdict is not Verdict.VERIFIED:
                self._marker.show_early(event)
        elif isinstance(event, Notice):
            self._front.say(event.text, "warning", not event.is_passing)

    def _say(self, text: str, tone: Tone) -> None:
        self._front.say(text, tone, False)
