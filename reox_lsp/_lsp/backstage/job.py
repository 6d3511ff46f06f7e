"""One order, from the verifying to the edit, while the person goes on typing."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._engine.batch import Batch
from reox_lsp._engine.events import Attempt, Event, Notice, Progress
from reox_lsp._engine.gains import Gains
from reox_lsp._engine.idiomize import idiomize
from reox_lsp._engine.journal import Journal, journaled
from reox_lsp._engine.moving import Obstacle
from reox_lsp._engine.portions import portions_of, verify_part, with_portions
from reox_lsp._engine.result import Result, Wish
from reox_lsp._lsp.backstage import previews, wording
from reox_lsp._lsp.backstage.marks import Marker
from reox_lsp._lsp.backstage.parts import Part, Parts
from reox_lsp._lsp.backstage.ready import ReadyRewrites, bearing_on_verdicts
from reox_lsp._lsp.backstage.subjects import as_promised, followed, subject_of, work_of
from reox_lsp._lsp.contracts import Delivery, Front, Order, Preview, State, Tone
from reox_lsp._workspace.model_key import adopt_keys

_MOST_TRIES = 2
_MOST_MOVES = 20
# How long a verified rewrite waits for half-typed code to be finished.
_TYPING_SECONDS = 15


class Job:
    def __init__(self, front: Front, number: int, order: Order, ready: ReadyRewrites) -> None:
        self._front = front
        self._number = number
        self._order = order
        self._ready = ready
        self._wish = Wish(order.goal, order.document, order.retry)
        self._parts = Parts()
        self._journal: Journal
        self._marker: Marker | None = None
        self._preview: Preview | None = None

    async def run(self, state: State) -> None:
        adopt_keys(*state.keys)
        self._parts += [
            Part(workspace, regions, state) for workspace, regions in work_of(self._order, state).items()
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
                    if not self._parts.with_changes():
                        return wording.KEPT_CHANGING, "warning", False
                    self._say(f"in {part.workspace.identity}, {wording.KEPT_CHANGING}", "warning")
                else:
                    moves = 0
                    await self._verify_or_report(part)
            if not self._parts.with_changes():
                whole = wording.summed([part.asked for part in self._parts if part.asked])
                return wording.nothing_applied(whole), "warning" if whole and whole.refused else "info", False
            state, moves = await self._front.state(), moves + 1
            if why := await self._parts.objection(self._hear):
                for part in self._parts.with_changes():
                    part.want(part.wanted and part.wanted.reduced(part.wanted.before))
                return f"nothing changed. With the other workspaces' rewrites, {why}", "warning", False
            obstacle = await self._parts.move(state, self._hear)
            if obstacle is Obstacle.DOES_NOT_BUILD:
                self._hear(Progress("waiting for the file to build again"))
                if not await self._front.next_change(state.generation, _TYPING_SECONDS):
                    return wording.NO_LONGER_BUILDS, "warning", False
            elif obstacle is None and self._needs_approval(state):
                if refusal := await self._approve():
                    return *refusal, False
            elif obstacle is None:
                changes = [
                    change
                    for part in self._parts.with_changes()
                    if part.moved
                    for change in part.moved.changes
                ]
                delivery = await self._front.deliver(changes, state.generation, self._preview)
                if delivery is Delivery.APPLIED:
                    return await self._what_was_applied(), "info", True
                if delivery is Delivery.PARTIAL:
                    return *await self._judge_what_was_applied(), False
                if delivery is Delivery.DECLINED:
                    return (
                        (wording.DISCARDED, "info", False)
                        if self._preview
                        else (wording.DECLINED, "warning", False)
                    )
        return wording.KEPT_CHANGING, "warning", False

    async def _what_was_applied(self) -> str:
        parts = self._parts.with_changes()
        results = [part.wanted or replace(part.asked, verified=()) for part in self._parts if part.asked]
        count = sum(part.picked or len(part.wanted.verified) for part in parts if part.wanted)
        gains = await asyncio.to_thread(sum, (part.wanted.gains for part in parts if part.wanted), Gains())
        return wording.applied(wording.summed(results), count * any(part.picked for part in parts), gains)

    async def _verify_or_report(self, part: Part) -> None:
        """One broken workspace does not stop the others."""
        try:
            await self._verify(part)
        except ReoxError as error:
            if len(self._parts) == 1:
                raise
            self._journal.hear(Notice(f"{part.workspace.identity}: {error.message}"))
            self._say(f"{part.workspace.identity} was left out: {error.message}", "error")

    async def _verify(self, part: Part) -> None:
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
        subject = as_promised(self._parts.subject(part, state), self._order.model)
        part.settings = bearing_on_verdicts(subject.settings)
        self._marker = part.marker = Marker(self._front, self._journal, self._order, subject)
        is_plain = self._wish == Wish() and len(regions) == 1
        result = await self._ready.take(subject, regions[0], self._hear) if is_plain else None
        batch = Batch() if self._order.region is None else None
        part.asked = result = result or await idiomize(subject, regions, self._hear, self._wish, batch)
        if result.fault:
            self._say(result.fault, "error")
        if (
            not self._parts.rewritten_by_others(part)
            .keys()
            .isdisjoint(change.path for change in result.changes)
        ):
            raise ReoxError("another workspace rewrites the same file. Run it again afterwards.")
        part.want(result if result.changes else None)

    def _needs_approval(self, state: State) -> bool:
        parts = [part for part in self._parts.with_changes() if not part.is_approved]
        return bool(parts) and (self._order.region is None or self._wants_previews(state))

    def _wants_previews(self, state: State) -> bool:
        return any(
            subject_of(part.workspace, state).settings.editor.preview for part in self._parts.with_changes()
        )

    async def _approve(self) -> tuple[str, Tone] | None:
        """Why nothing is to be applied, if that is so."""
        parts = {
            part: part.wanted for part in self._parts.with_changes() if part.wanted and not part.is_approved
        }
        offered = [(result, portion) for result in parts.values() for portion in portions_of(result)]
        state = await self._front.state()
        cache = self._parts.subject(next(iter(parts)), state).cache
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
        failures = []
        for part, result, after in list(self._parts.as_applied(await self._front.state())):
            # The journal gets what the editor took, if that passes.
            if after.digest == result.before.digest:
                part.want(replace(result, after=after, verified=()))
            elif after.digest != result.after.digest:
                attempt = await self._verify_part(part, result, after, [])
                if attempt.verdict is Verdict.VERIFIED:
                    part.want(result.reduced(after, attempt))
                else:
                    failures.append(attempt)
                    refused = (*result.refused, (attempt, attempt.span))
                    part.want(replace(result, after=result.before, verified=(), refused=refused))
        return (wording.part_failed(failures[0]), "error") if failures else (wording.PART_HOLDS, "info")

    async def _verify_part(
        self, part: Part, result: Result, after: Snapshot, whole: Sequence[Attempt]
    ) -> Attempt:
        self._hear(Progress("verifying what you picked"))
        subject = self._parts.subject(part, await self._front.state())
        return await verify_part(subject, result, after, whole, self._hear)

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
