"""What differs between two builds of a crate that have the same anchors."""

from collections.abc import Callable, Mapping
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
    absent = {place for place in symbols if not all(_has(side, place, symbols[place]) for side in (old, new))}
    present = {place: symbol for place, symbol in symbols.items() if place not in absent}
    anchors = set(present.values())
    unlike = {place for place, symbol in present.items() if not _is_alike(old, new, place, symbol, anchors)}
    in_ir = {present[place] for place in unlike if place.kind is not Kind.GENERIC}
    callers = {
        place
        for place in unlike
        if present[place] in in_ir
        and any(ir.mentions(new.module, present[place], other) for other in in_ir - {present[place]})
    }
    is_same = (
        not unlike and _same_mir(old.bodies, new.bodies, present) and ir.same_module(old.module, new.module)
    )
    return Comparison(is_same, frozenset(absent), frozenset(unlike), frozenset(callers))


def _has(side: Compiled, place: Place, symbol: str) -> bool:
    is_tagged = place.kind not in (Kind.FUNCTION, Kind.GENERIC) or place.tag in side.bodies.tagged
    return is_tagged and (place.kind is Kind.GENERIC or side.module.exports(symbol))


def _is_alike(old: Compiled, new: Compiled, place: Place, symbol: str, anchors: set[str]) -> bool:
    if place.kind in (Kind.FUNCTION, Kind.GENERIC):
        before, after = (side.bodies.families[side.bodies.tagged[place.tag]] for side in (old, new))
        if place.kind is Kind.GENERIC or before.signature != after.signature:
            return before == after
    return ir.same_code(old.module, new.module, [symbol], anchors)


def _same_mir(old: Bodies, new: Bodies, anchored: Mapping[Place, str]) -> bool:
    if old.families.keys() != new.families.keys() or old.tagged != new.tagged:
        return False
    functions = {old.tagged[place.tag] for place in anchored if place.kind is Kind.FUNCTION}
    # MIR leaves out as much of a path as it can, so these are known by their last name.
    names = {_last_name(place.key) for place in anchored if place.kind is Kind.VALUE}
    types = {_last_name(place.key) for place in anchored if place.kind is Kind.TYPE}
    probes = {place.tag for place in anchored}
    for name, before in old.families.items():
        after = new.families[name]
        if before.signature != after.signature:
            return False
        is_value = not before.signature.startswith("fn ") and _last_name(name) in names
        # A discriminant or the length of an array field, which belongs to no body of its own.
        is_in_type = not before.signature and not types.isdisjoint(name.split("::"))
        if before != after and not (
            name in functions or is_value or is_in_type or _last_name(name) in probes
        ):
            return False
    return True


def _last_name(path: str) -> str:
    return path.rpartition("::")[2].partition("#")[0]
