"""Does all that builds or runs a workspace's code."""

from contextlib import aclosing
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._engine.doctor import Health, diagnose
from reox_lsp._lsp.backstage.job import Job
from reox_lsp._lsp.backstage.previews import of_unverified
from reox_lsp._lsp.backstage.ready import ReadyRewrites
from reox_lsp._lsp.backstage.subjects import in_folders, subject_of
from reox_lsp._lsp.contracts import Delivery, Engine, Front, Json, Mark, Order, State
from reox_lsp._workspace.discovery import workspace_of


class EngineService(Engine):
    def __init__(self, front: Front) -> None:
        self._front = front
        self._ready = ReadyRewrites()

    async def carry_out(self, job: int, order: Order, state: State) -> None:
        try:
            await Job(self._front, job, order, self._ready).run(state)
        except ReoxError as error:
            if error.offer is None:
                raise
            if not await self._front.agrees(error.message, error.offer.title):
                return
            changes = error.offer.before.changes_to(error.offer.after)
            if (
                await self._front.deliver(changes, (await self._front.state()).generation, None)
                is not Delivery.APPLIED
            ):
                raise ReoxError(
                    "the file has changed, or the editor refused the edit. Make it by hand."
                ) from None
            self._front.say("made that edit. Choose the action again.", "info", False)

    async def offer_unverified(self, path: Path, mark: Mark, state: State) -> None:
        preview = await of_unverified(subject_of(workspace_of(path), state), path, mark)
        if not await self._front.choose(preview):
            return
        delivery = await self._front.deliver(preview.changes, (await self._front.state()).generation, preview)
        if delivery is Delivery.STALE:
            raise ReoxError("the file changed during the preview, so nothing was applied. Preview it again.")
        if delivery is Delivery.PARTIAL:
            raise ReoxError("the editor applied only a part of the unverified rewrite. Undo it.")
        if delivery is Delivery.APPLIED:
            self._front.clear_marks(b"", [], [mark.id])
            self._front.say("applied a rewrite that is not verified. Check it yourself.", "warning", False)

    async def verify_ahead(self, region: Region, state: State) -> str:
        return await self._ready.prepare(subject_of(workspace_of(region.path), state), region)

    async def doctor(self, path: Path | None, state: State) -> Json:
        lines, is_well = [], True
        for workspace in [workspace_of(path)] if path else in_folders(state):
            lines.append(f"{workspace.identity}, built by {workspace.kind}")
            async with aclosing(diagnose(subject_of(workspace, state), lambda _: None)) as diagnoses:
                async for each in diagnoses:
                    lines += filter(None, [f"{each.health:8}{each.check:11}{each.message}", each.detail])
                    is_well &= each.health is not Health.ERROR
            lines.append("")
        return {"ok": is_well, "text": "\n".join(lines)}
