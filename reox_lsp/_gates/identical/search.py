"""Finds changes that, made together, leave a whole crate as it was.

Every item tries a group of its own changes in the same build, so the number of builds does not grow with
the number of items. Which groups are tried is guesswork; the proof is the comparison of the whole crate.
"""

from collections import deque
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field

from reox_lsp._domain.gate import Change
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.identical.comparison import Comparison
from reox_lsp._gates.identical.compiler import BuildError, Profile
from reox_lsp._gates.identical.crate import Crate, blamed
from reox_lsp._gates.identical.grouping import Record
from reox_lsp._gates.identical.helpers import Mention, unsupported
from reox_lsp._gates.identical.pieces import Kind, Piece, is_separable

USERS_DIFFER = "the code that uses it is not shown to be the same"
DIFFERS = "it compiles to different code"
OTHERS_DIFFER = "other code changes with it"
_NOT_COMPILED = "the changed code is not compiled in this configuration"
_MOST_ROUNDS = 10
_MOST_FRUITLESS_ROUNDS = 3
_MOST_BISECTIONS = 6


@dataclass
class _Progress:
    accepted: list[Change] = field(default_factory=list)
    groups: deque[list[Change]] = field(default_factory=deque)
    is_separable: bool = False
    may_blame_callee: bool = True


class Search:
    """`reasons` says why each change that was left out was."""

    def __init__(
        self,
        crate: Crate,
        trial: Trial,
        users: Mapping[Piece, set[Mention]],
        record: Record,
        steps: Container[Change],
    ) -> None:
        """`users` has the items that name each helper. `steps` only respell a step of a pointer."""
        self._steps = steps
        self._users = users
        self._record = record
        self.reasons: dict[Change, str] = {}
        self._crate = crate
        self._trial = trial

    async def run(self, hopeful: dict[Piece, list[Change]]) -> dict[Piece, list[Change]]:
        self._crate.anchor(piece.place for piece in hopeful)
        # One profile rules out nearly all that both would, in half the builds.
        likely = await self._sifted(hopeful, is_thorough=False)
        return await self._proved(await self._sifted(likely, is_thorough=True))

    async def _sifted(
        self, hopeful: dict[Piece, list[Change]], *, is_thorough: bool
    ) -> dict[Piece, list[Change]]:
        """The changes that leave their own item alike."""
        states = {}
        for piece, changes in hopeful.items():
            separable = is_separable(self._trial, piece)
            if separable or len(changes) == len(piece.changes):
                groups = self._record.first_groups(changes) if separable and not is_thorough else [changes]
                states[piece] = _Progress([], deque(groups), separable)
            self._note(changes, "it could not be told apart from other changes to the same item")
        last_gain = 0
        for number in range(1, _MOST_ROUNDS + 1):
            in_play = [piece for piece, state in states.items() if state.groups or state.accepted]
            for helper in unsupported(self._users, in_play):
                self._note(helper.changes, USERS_DIFFER)
                del states[helper]
            trying = {piece: state for piece, state in states.items() if state.groups}
            if not trying or number - last_gain > _MOST_FRUITLESS_ROUNDS:
                break
            chosen = {
                piece: [*state.accepted, *(state.groups[0] if state.groups else [])]
                for piece, state in states.items()
            }
            try:
                comparison = await self._compare(chosen, trying if is_thorough else None)
            except BuildError as error:
                self._after_failed_build(error, states)
            else:
                if any(piece.place not in comparison.unlike for piece in trying):
                    last_gain = number
                for piece, state in trying.items() if not is_thorough else ():
                    self._record.note(state.groups[0], is_alike=piece.place not in comparison.unlike)
                for piece, state in trying.items():
                    self._advance(piece, state, comparison)
        return {piece: state.accepted for piece, state in states.items() if state.accepted}

    def _advance(self, piece: Piece, state: _Progress, comparison: Comparison) -> None:
        group = state.groups.popleft()
        if piece.place in comparison.absent:
            self._note(group, _NOT_COMPILED)
        elif piece.place not in comparison.unlike:
            state.accepted += group
        elif piece.place in comparison.callers and state.may_blame_callee and len(group) == 1:
            state.may_blame_callee = False
            state.groups.append(group)
            self._note(group, DIFFERS)
        else:
            self._split(state, group, DIFFERS)

    def _split(self, state: _Progress, group: list[Change], reason: str) -> None:
        if len(group) > 1 and state.is_separable and (parts := self._record.parts(group)):
            state.groups = deque(sorted([*state.groups, *parts], key=self._record.promise, reverse=True))
        else:
            self._note(group, reason)

    def _after_failed_build(self, error: BuildError, states: dict[Piece, _Progress]) -> None:
        reason = f"it does not build on its own: {error}"
        culprits = blamed(error, (piece.place for piece in states))
        guilty = [piece for piece in states if piece.place in culprits and states[piece].groups]
        imports = [piece for piece in states if piece.place.kind is Kind.IMPORTS]
        for piece in guilty:
            self._split(states[piece], states[piece].groups.popleft(), reason)
        for piece in [] if guilty else imports or list(states):
            self._note(piece.changes, reason)
            del states[piece]
        # The anchor itself may be what does not build.
        spent = [piece for piece in guilty if not states[piece].groups and not states[piece].accepted]
        self._crate.release(piece.place for piece in spent)

    async def _proved(self, chosen: dict[Piece, list[Change]]) -> dict[Piece, list[Change]]:
        """As many of the pieces as leave the whole crate the same, each part tried on top of the last."""
        proved: dict[Piece, list[Change]] = {}
        pending = deque([list(chosen)] if chosen else [])
        self._note((change for changes in chosen.values() for change in changes), OTHERS_DIFFER)
        for _ in range(_MOST_BISECTIONS):
            if not pending:
                break
            part = pending.popleft()
            candidate = proved | {piece: chosen[piece] for piece in part}
            if await self._is_same(candidate):
                proved = candidate
            elif len(part) > 1:
                functions = [piece for piece in part if piece.place.kind is Kind.FUNCTION]
                first = functions if 0 < len(functions) < len(part) else part[: len(part) // 2]
                pending.extendleft([[piece for piece in part if piece not in first], first])
        return proved

    async def _is_same(self, chosen: dict[Piece, list[Change]]) -> bool:
        try:
            comparison = await self._compare(chosen, chosen)
        except BuildError:
            return False
        return comparison.is_same and comparison.absent.isdisjoint(piece.place for piece in chosen)

    async def _compare(self, chosen: dict[Piece, list[Change]], asked: Iterable[Piece] | None) -> Comparison:
        """Under both profiles, unless the first already rules out every piece that is `asked` about.

        With no `asked`, under the first alone, which proves nothing.
        """
        chosen = {piece: changes for piece, changes in chosen.items() if changes}
        # With debug assertions, `offset` and `add` each test for undefined behaviour in their own words.
        others = {piece: [each for each in own if each not in self._steps] for piece, own in chosen.items()}
        first = await self._crate.compare(self._trial, others, Profile.CHECKED)
        judged = {piece.place for piece in asked or () if piece.place.kind is not Kind.HELPER}
        if asked is None or (judged and judged <= first.unlike | first.absent):
            return Comparison(False, first.absent, first.unlike, first.callers)
        second = await self._crate.compare(self._trial, chosen, Profile.UNCHECKED)
        return Comparison(
            first.is_same and second.is_same,
            first.absent | second.absent,
            first.unlike | second.unlike,
            first.callers | second.callers,
        )

    def _note(self, changes: Iterable[Change], reason: str) -> None:
        self.reasons |= dict.fromkeys(changes, reason)
