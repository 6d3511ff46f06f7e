"""A model's tries at one goal: a patch, its repairs, and then fresh starts from the clean code."""

from contextlib import suppress
from dataclasses import dataclass

from reox_lsp._domain.chat import BadReplyError, ContextOverflowError, Model
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._proposers.model.briefing import Briefing
from reox_lsp._proposers.model.context import listing, surroundings, whole_files
from reox_lsp._proposers.model.conversation import Conversation
from reox_lsp._proposers.model.goals import Kind, ModelGoal
from reox_lsp._proposers.model.items import changed_entries, entries_at, users_of
from reox_lsp._proposers.model.patches import PATCH_FORM, Patch, PatchError, patched, read_patch
from reox_lsp._proposers.model.prompting import prompt
from reox_lsp._proposers.model.tally import Tally
from reox_lsp._proposers.model.view import view_of

_LEAST_ROOM = 1500
_LONGEST_LESSON = 700
_MOST_LESSONS = 4


@dataclass(frozen=True)
class Proposal:
    """`draft` is `base` as the model wants it, and `summary` says how in its own words."""

    base: Snapshot
    draft: Snapshot
    summary: str


@dataclass(frozen=True)
class Declined:
    reason: str


@dataclass(frozen=True)
class Unusable:
    """No patch came of the attempt."""

    reason: str


class Pursuit:
    def __init__(self, goal: ModelGoal, model: Model, briefing: Briefing, tally: Tally) -> None:
        self.goal = goal
        self._model = model
        self._briefing = briefing
        self._tally = tally
        self._room = briefing.room
        self._has_tools = briefing.loop.tools
        self._conversation: Conversation | None = None
        self._repairs_left = 0
        # The rewrite that is being repaired, and what was wrong with it.
        self._failure: tuple[Proposal, str] | None = None
        self._lessons: list[tuple[str, str]] = []

    async def propose(self, latest: Snapshot) -> Proposal | Declined | Unusable:
        """One attempt. Raises ModelStoppedError."""
        try:
            if self._conversation is not None and self._failure is not None and self._repairs_left:
                self._repairs_left -= 1
                return await self._repair(self._conversation, *self._failure)
            return await self._start(latest)
        except (BadReplyError, PatchError) as error:
            reason = " ".join(str(error).partition("The code that is most like it")[0].split())
            if isinstance(error, ContextOverflowError):
                # The tools' descriptions and answers take room as well.
                self._has_tools &= self._room == self._briefing.room
                self._room = max(_LEAST_ROOM, self._room // 2)
            else:
                self._lessons.append(("a reply that could not be used", reason[:_LONGEST_LESSON]))
            self.start_over()
            what = "the patch does not apply" if isinstance(error, PatchError) else "the reply is unusable"
            return Unusable(f"{what}: {reason[:300]}")

    def hear(self, failed: Proposal, feedback: str) -> None:
        self._failure = failed, feedback
        self._lessons.append((failed.summary, feedback[:_LONGEST_LESSON]))

    def start_over(self) -> None:
        self._conversation = self._failure = None

    async def _start(self, base: Snapshot) -> Proposal | Declined:
        view, loop = view_of(base), self._briefing.loop
        entries = entries_at(view, self.goal.items)
        if not entries:
            return Declined("its code is gone")
        code = listing(view, entries, self._room * 2 // 3)
        around = whole_files if loop.context == "file" else surroundings
        text = prompt(
            "task",
            goal=self.goal.words,
            notes=self.goal.notes,
            facts=self._briefing.facts(view, [*entries, *users_of(view, entries)]),
            code=code,
            surroundings=around(view, entries, self._room - len(code)),
            lessons=self._lessons[-_MOST_LESSONS:],
        )
        system = prompt(
            "rewriter",
            has_tools=self._has_tools,
            needed=self._briefing.needed,
            is_stated=self.goal.kind is Kind.STATED,
        )
        self._conversation = Conversation(
            self._model, system, PATCH_FORM, loop.turns, self._has_tools, self._room
        )
        self._repairs_left, self._failure = loop.repairs, None
        return await self._patch(self._conversation, text, "patch", base, base)

    async def _repair(
        self, conversation: Conversation, failed: Proposal, feedback: str
    ) -> Proposal | Declined:
        view = view_of(failed.draft)
        code = listing(view, changed_entries(view, view_of(failed.base)), self._room // 2)
        text = prompt("repair", feedback=feedback, code=code)
        return await self._patch(conversation, text, "repair", failed.base, failed.draft)

    async def _patch(
        self, conversation: Conversation, text: str, purpose: str, base: Snapshot, start: Snapshot
    ) -> Proposal | Declined:
        """`start` is the code that the model is asked to patch."""
        retries = self._briefing.loop.patch_retries
        while True:
            patch = read_patch(await conversation.say(text, view_of(start), purpose))
            summary = " ".join(patch.goal.split())[:300]
            if not patch.replacements:
                return Declined(summary or "it gave no reason")
            self._tally.sent += 1
            try:
                draft = self._applied(patch, base, start)
            except PatchError as error:
                if not retries:
                    raise
                retries, text = retries - 1, prompt("retry", problems=str(error))
            else:
                self._tally.applied += 1
                if draft.digest == base.digest:
                    return Declined(summary or "it took its change back")
                return Proposal(base, draft, summary or self.goal.words)

    def _applied(self, patch: Patch, base: Snapshot, start: Snapshot) -> Snapshot:
        home = self.goal.items[0].path
        try:
            return patched(view_of(start), patch, home)
        except PatchError:
            # A repair is often written against the clean code, whatever was asked.
            with suppress(PatchError):
                return patched(view_of(base), patch, home)
            raise
