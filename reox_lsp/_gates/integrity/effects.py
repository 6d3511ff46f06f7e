"""A rewrite gives no function a kind of outside effect that it did not have, and adds no exit."""

from collections.abc import Iterable, Iterator

from reox_lsp._gates.integrity.comparison import Comparison, Group
from reox_lsp._gates.integrity.offence import Offence, in_new
from reox_lsp._semantics.effects import EXIT, direct_effects
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import Mention


def new_effects(comparison: Comparison) -> Iterator[Offence]:
    for group in comparison.groups:
        yield from _more_exits(comparison, group)
        for old, new in group.pairs:
            # A new signature can move work between a function and its callers.
            before = [old] if old.header == new.header else group.old
            yield from _unheard_of(comparison, before, new)
        for entry in group.added:
            yield from _unheard_of(comparison, group.old, entry)


def _unheard_of(comparison: Comparison, before: list[Entry], entry: Entry) -> Iterator[Offence]:
    found = [(kind, mention, "") for kind, mention in _effects(comparison.new, entry)]
    known = {(callee.owner, callee.name) for old in before for _, callee in comparison.old.callees(old)}
    for mention, callee in comparison.new.callees(entry):
        if (callee.owner, callee.name) not in known:
            known.add((callee.owner, callee.name))
            kinds = sorted(_kinds_reached(comparison.new, [callee]))
            found += [(kind, mention, f", through {callee.label}") for kind in kinds]
    had = {kind for old in before for kind, _ in _effects(comparison.old, old)} if found else set()
    if any(kind not in had for kind, _, _ in found):
        had = _kinds_reached(comparison.old, before)
    for kind, mention, way in found:
        if kind not in had:
            reason = f"it adds {kind} in {entry.label}{way or _shown(mention)}"
            yield in_new(reason, entry, entry.span_of(mention.start, mention.end))


def _more_exits(comparison: Comparison, group: Group) -> Iterator[Offence]:
    new = list(_exits(comparison.new, group.new))
    if new and len(new) > len(list(_exits(comparison.old, group.old))):
        for entry, mention in new:
            reason = f"it adds {EXIT} in {entry.label}{_shown(mention)}"
            yield in_new(reason, entry, entry.span_of(mention.start, mention.end))


def _exits(package: Package, entries: Iterable[Entry]) -> Iterator[tuple[Entry, Mention]]:
    return (
        (entry, mention) for entry in entries for kind, mention in _effects(package, entry) if kind == EXIT
    )


def _kinds_reached(package: Package, entries: Iterable[Entry]) -> set[str]:
    return {kind for entry in package.reached(entries) for kind, _ in _effects(package, entry)}


@remembered
def _effects(package: Package, entry: Entry) -> list[tuple[str, Mention]]:
    return list(direct_effects(package, entry))


def _shown(mention: Mention) -> str:
    return f" (`{'::'.join(mention.path)}{'!' * mention.is_macro}`)"
