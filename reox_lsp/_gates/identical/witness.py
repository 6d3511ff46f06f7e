"""`identical`: with these changes and no others, the whole crate compiles to the same thing.

The other changes of the trial then amount to a rewrite of an equivalent crate, and need evidence of their
own. A difference in compiled code is only the absence of a proof, so nothing fails here.
"""

import asyncio
from collections.abc import Awaitable, Callable, Container, Mapping, Sequence
from functools import partial

from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, unknown
from reox_lsp._gates.identical.compiler import BuildError
from reox_lsp._gates.identical.conversions import Declared
from reox_lsp._gates.identical.crate import Crate, blamed
from reox_lsp._gates.identical.grouping import Record
from reox_lsp._gates.identical.hazards import hazard_in, respells_a_step
from reox_lsp._gates.identical.helpers import helper_objection, unsupported, users_of
from reox_lsp._gates.identical.imports import import_objection
from reox_lsp._gates.identical.ir import FIRST_RELEASE_WITH_LOCATIONS, UnreadableError
from reox_lsp._gates.identical.markers import Site, sites_for
from reox_lsp._gates.identical.outline import outline_objection
from reox_lsp._gates.identical.pieces import Kind, Piece, Place, is_separable, pieces_of
from reox_lsp._gates.identical.search import DIFFERS, OTHERS_DIFFER, USERS_DIFFER, Search
from reox_lsp._gates.identical.tables import tabulated
from reox_lsp._gates.identical.units import units_of
from reox_lsp._workspace.project import Project

# For each change that has no proof, why.
Reasons = dict[Change, str]
# Of the base and of the result.
_Declared = tuple[Declared, Declared]
_MARKED_BUILDS = 2
_HIDDEN = "a crate brings the file in by a link, or by a name that reox cannot read"


class IdenticalWitness:
    name = "identical"
    evidence = Evidence.IDENTICAL

    def __init__(self, project: Project, cargo_flags: Sequence[str] = ()) -> None:
        self._project = project
        self._cargo_flags = tuple(cargo_flags)
        self._record = Record()
        self._known: tuple[str, list[Crate]] | None = None

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        pieces = await asyncio.to_thread(pieces_of, trial, changes)
        reasons = dict.fromkeys(changes, "compiled code does not show all that such a change does")
        refused: Reasons = {}
        judged: set[Change] = set()
        for piece in pieces:
            reasons |= dict.fromkeys(piece.changes, "no library or program is known to compile the file")
        # A file that several crates compile has to come out the same in each.
        for crate in await self._crates(trial.base) if pieces else ():
            hidden = self._project.files_beyond(crate.unit.root, crate.texts, trial.base)
            refused |= {change: _HIDDEN for change in changes if change.path in hidden}
            own = [piece for piece in pieces if piece.place.path in crate.texts]
            judged.update(change for piece in own for change in piece.changes)
            refused |= await _reasons_in(crate, trial, own, refused, self._record) if own else {}
        reasons |= refused
        if self._project.release < FIRST_RELEASE_WITH_LOCATIONS:
            note = f" (before Rust 1.{FIRST_RELEASE_WITH_LOCATIONS}, a panic that moves is a difference)"
            reasons |= {
                change: why + note for change, why in refused.items() if why in (DIFFERS, OTHERS_DIFFER)
            }
        proved = judged - refused.keys()
        return Testimony(
            {change: PASSED if change in proved else unknown(reasons[change]) for change in changes}
        )

    async def _crates(self, base: Snapshot) -> list[Crate]:
        if self._known is None or self._known[0] != base.digest:
            units = await units_of(self._project, base)
            crates = (Crate(self._project, unit, base, self._cargo_flags) for unit in units)
            self._known = base.digest, await asyncio.to_thread(list, crates)
        return self._known[1]


async def _reasons_in(
    crate: Crate, trial: Trial, pieces: Sequence[Piece], refused: Reasons, record: Record
) -> Reasons:
    declared = crate.declared, crate.declared_in(trial.result)
    reasons = await asyncio.to_thread(_objections, crate, trial, pieces, declared) | refused
    hopeful = {piece: left for piece in pieces if (left := _without(piece.changes, reasons))}
    settled = await tabulated(crate, trial, hopeful, declared[0])
    hopeful = {piece: left for piece, changes in hopeful.items() if (left := _without(changes, settled))}
    users = {piece: users_of(trial, piece.place) for piece in hopeful if piece.place.kind is Kind.HELPER}
    steps = await asyncio.to_thread(_steps, trial, hopeful, declared)
    search = Search(crate, trial, users, record, steps)
    try:
        proved = await search.run(hopeful)
    except UnreadableError as error:
        reason = f"reox cannot read what this compiler wrote: {error}"
        return {change: reason for changes in hopeful.values() for change in changes} | reasons
    alike = {change for changes in proved.values() for change in changes}
    reasons |= {change: why for change, why in search.reasons.items() if change not in alike}
    marked = [piece for piece in proved if users.get(piece) != set()]
    for side, live_in in (
        (trial.base, crate.live_in_base),
        (trial.result, partial(crate.live_in, trial.result)),
    ):
        sites = {
            change: _sites(trial, side, piece.place, change)
            for piece in marked
            for change in _without(proved[piece], reasons)
        }
        reasons |= await _not_compiled(sites, live_in)
    whole = [piece for piece in proved if reasons.keys().isdisjoint(piece.changes)]
    return reasons | {change: USERS_DIFFER for piece in unsupported(users, whole) for change in piece.changes}


def _without(changes: Sequence[Change], others: Container[Change]) -> list[Change]:
    return [change for change in changes if change not in others]


def _steps(trial: Trial, hopeful: Mapping[Piece, Sequence[Change]], declared: _Declared) -> set[Change]:
    separable = (changes for piece, changes in hopeful.items() if is_separable(trial, piece))
    return {change for changes in separable for change in changes if respells_a_step(trial, change, declared)}


def _objections(crate: Crate, trial: Trial, pieces: Sequence[Piece], declared: _Declared) -> Reasons:
    """What the source alone rules out."""
    reasons: Reasons = {}
    for piece in pieces:
        objection = _objection(crate, trial, piece)
        for change in piece.changes:
            if reason := objection or hazard_in(trial, change, crate.conditions, declared):
                reasons[change] = reason
    return reasons


def _objection(crate: Crate, trial: Trial, piece: Piece) -> str | None:
    if crate.unit.is_build_script:
        return "the changed code is in a build script"
    if piece.place.kind is Kind.IMPORTS:
        return import_objection(trial, piece.place, crate.texts)
    dependence = crate.conditions.dependence_of
    if piece.place.kind is Kind.HELPER:
        return helper_objection(trial, piece.place) or dependence(
            *piece.place.item_in(piece.place.only_side(trial))
        )
    old, new = piece.place.item_in(trial.base), piece.place.item_in(trial.result)
    return outline_objection(old, new) or dependence(*old) or dependence(*new)


def _sites(trial: Trial, side: Snapshot, place: Place, change: Change) -> set[Site]:
    """Outside functions nothing branches, and the anchor has shown that the item is compiled."""
    if place.kind is Kind.IMPORTS or (place.kind is Kind.HELPER and place.only_side(trial) is not side):
        return set()
    source, item = place.item_in(side)
    spans = change.old if side is trial.base else change.new
    return sites_for(source, place, item.node, spans) if item.is_function else set()


async def _not_compiled(
    sites: Mapping[Change, set[Site]], live_in: Callable[[set[Site]], Awaitable[set[Site]]]
) -> Reasons:
    wanted = {site for own in sites.values() for site in own}
    live: set[Site] = set()
    reason = "the changed code is never compiled, or is optimised away as unreachable"
    for _ in range(_MARKED_BUILDS):
        try:
            live = await live_in(wanted) if wanted else set()
            break
        except BuildError as error:
            reason = f"nothing shows that the changed code is compiled: {error}"
            culprits = blamed(error, {site.place for site in wanted})
            wanted = {site for site in wanted if culprits and site.place not in culprits}
    return {change: reason for change, own in sites.items() if not own <= live}
