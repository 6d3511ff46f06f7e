"""What differs between two builds of a crate that have the same anchors."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from reox_lsp._gates.identical import ir
from reox_lsp._gates.identical.compiler import Emitted
from reox_lsp._gates.identical.mir import Bodies
from reox_lsp._gates.identical.pieces import Kind, Place


@dataclass(frozen=True)
class Compiled:
    module: ir.Module
    bodies: Bodies


@dataclass(frozen=True)
class Comparison:
    """Only `is_same` is a proof. The rest says which edits to leave out of the next try."""

    is_same: bool
    # Not emitted on one side or both.
    absent: frozenset[Place]
    unlike: frozenset[Place]
    # Those of `unlike` that call another of them, and may differ for that reason alone.
    callers: frozenset[Place]


def read(emitted: Emitted, is_source_file: Callable[[str], bool]) -> Compiled:
    return Compiled(ir.Module(emitted.ir, is_source_file), Bodies(emitted.mir))


def compare(old: Compiled, new: Compiled, symbols: Mapping[Place, str]) -> Comparison:
    """The crate is the same if all of its LLVM IR is, and the MIR of all that has no anchor there."""
    # MIR leaves out as much of a path as it can, so an item without a tag is known by its last name.
    one_sided = set(map(_last_name, old.bodies.families.keys() ^ new.bodies.families.keys()))
    helpers = {place for place in symbols if place.kind is Kind.HELPER}
    symbols = {place: symbol for place, symbol in symbols.items() if place not in helpers}
    absent = {place for place in symbols if not all(_has(side, place, symbols[place]) for side in (old, new))}
    present = {place: symbol for place, symbol in symbols.items() if place not in absent}
    absent |= {helper for helper in helpers if helper.name not in one_sided}
    anchors = set(present.values())
    retyped = _retyped(old.bodies, new.bodies)
    unlike = {
        place
        for place, symbol in present.items()
        if (place.kind is Kind.VALUE and place.name in retyped)
        or not _is_alike(old, new, place, symbol, anchors)
    }
    in_ir = {present[place] for place in unlike if place.kind is not Kind.GENERIC}
    callers = {
        place
        for place in unlike
        if present[place] in in_ir and ir.references(new.module, present[place]) & in_ir - {present[place]}
    }
    is_same = (
        not unlike
        and not retyped
        and one_sided <= {helper.name for helper in helpers}
        and _same_mir(old.bodies, new.bodies, present)
        and ir.same_module(old.module, new.module)
    )
    return Comparison(is_same, frozenset(absent), frozenset(unlike), frozenset(callers))


def _has(side: Compiled, place: Place, symbol: str) -> bool:
    is_tagged = place.kind not in (Kind.FUNCTION, Kind.GENERIC) or place.tag in side.bodies.tagged
    return is_tagged and (place.kind is Kind.GENERIC or side.module.exports(symbol))


def _is_alike(old: Compiled, new: Compiled, place: Place, symbol: str, anchors: set[str]) -> bool:
    if place.kind in (Kind.FUNCTION, Kind.GENERIC):
        before, after = (side.bodies.families[side.bodies.tagged[place.tag]] for side in (old, new))
        if place.kind is Kind.GENERIC or before.signature != after.signature:
            return before.is_alike(after)
    return ir.same_code(old.module, new.module, [symbol], anchors)


def _retyped(old: Bodies, new: Bodies) -> set[str]:
    shared = old.families.keys() & new.families.keys()
    return {
        _last_name(name) for name in shared if old.families[name].signature != new.families[name].signature
    }


def _same_mir(old: Bodies, new: Bodies, anchored: Collection[Place]) -> bool:
    if old.tagged != new.tagged:
        return False
    functions = {old.tagged[place.tag] for place in anchored if place.kind is Kind.FUNCTION}
    values = {place.name for place in anchored if place.kind is Kind.VALUE}
    types = {place.name for place in anchored if place.kind is Kind.TYPE}
    probes = {place.tag for place in anchored}

    def is_in_ir(name: str, signature: str) -> bool:
        if not signature:  # A discriminant or the length of an array, which belongs to no body.
            return not types.isdisjoint(name.split("::"))
        return name in functions or _last_name(name) in (probes if signature.startswith("fn ") else values)

    return all(
        is_in_ir(name, family.signature) or new.families.get(name, family).is_alike(family)
        for name, family in old.families.items()
    )


def _last_name(path: str) -> str:
    return path.rpartition("::")[2]
