"""A rewrite leaves no more unsafe operations than it found, and hides none behind a safe signature."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reox_lsp._gates.integrity.comparison import Comparison, Group
from reox_lsp._gates.integrity.hiding import hidden_unsafety
from reox_lsp._gates.integrity.offence import Offence, in_new
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.pointers import pointer_depth
from reox_lsp._semantics.unsafety import Operation, Risk, unsafe_operations

_DEEPEST_HELPER = 8
_Found = tuple[Entry, Operation]


def added_unsafety(comparison: Comparison) -> Iterator[Offence]:
    for group in comparison.groups:
        if any("unsafe" in entry.words.vocabulary for entry in (*group.old, *group.new)):
            yield from hidden_unsafety(comparison, group)
            yield from _more_operations(comparison, group)


def _more_operations(comparison: Comparison, group: Group) -> Iterator[Offence]:
    """What may be unsafe counts before, and what surely is counts after, so a clearer type costs nothing."""
    before = _expanded(comparison.old, [old for old, _ in group.pairs], group.removed)
    after = _expanded(comparison.new, [new for _, new in group.pairs], group.added)
    doubtful = sum(not operation.is_certain for _, operation in after)
    still_doubtful = min(doubtful, sum(not operation.is_certain for _, operation in before))
    after = [(entry, operation) for entry, operation in after if operation.is_certain]
    excused = sum(wrapper_allowance(comparison, old, new) for old, new in group.pairs)
    if len(after) - excused > len(before) - still_doubtful:
        extra = Counter(each.name for _, each in after) - Counter(
            each.name for _, each in before if each.is_certain
        )
        for entry, operation in after:
            if operation.name in extra:
                reason = f"it adds an unsafe operation in {entry.label}: {operation.name}"
                yield in_new(reason, entry, entry.span_of(operation.start, operation.end))
    elif not before and not any("unsafe" in entry.words.vocabulary for entry in group.old):
        # The operation is one that cannot be told from here, such as another crate's function.
        for entry in group.new:
            if any(entry.words[index + 1] == "{" for index in entry.words.places("unsafe")):
                yield in_new(f"it adds an `unsafe` block in {entry.label}", entry)


def _expanded(package: Package, lasting: Sequence[Entry], helpers: Sequence[Entry]) -> list[_Found]:
    """A helper that only this side has counts at each use, as if it were written out there."""
    found: list[_Found] = []
    inlined = {entry for entry in helpers if entry.kind in ("fn", "macro") and not entry.is_foreign}
    unused = dict.fromkeys(helpers)
    called = {callee for entry in helpers for _, callee in package.callees(entry) if callee is not entry}
    for root in (*lasting, *sorted(helpers, key=lambda entry: entry in called)):
        if root not in lasting and root not in unused:
            continue
        level, seen = Counter([root]), {root}
        for _ in range(_DEEPEST_HELPER):
            below: Counter[Entry] = Counter()
            for entry, times in level.items():
                unused.pop(entry, None)
                calls = {
                    mention.start: callee for mention, callee in package.callees(entry) if callee in inlined
                }
                own = [each for each in unsafe_operations(package, entry) if each.at not in calls]
                found += [(entry, each) for each in own] * min(times, 64)
                for callee in calls.values():
                    if callee not in seen or entry not in package.reached([callee]):
                        below[callee] += times
            level = below
            seen.update(below)
    return found


def wrapper_allowance(comparison: Comparison, old: Entry, new: Entry) -> int:
    """A function that keeps its C signature may convert each pointer once, and hand it to safe code."""
    package = comparison.new
    is_c = "extern" in new.modifiers and "extern" in old.modifiers
    if not is_c or not any(c.kind == "fn" and not c.is_unsafe for _, c in package.callees(new)):
        return 0
    operations = unsafe_operations(package, new)
    pointers = [spelled for _, spelled in new.parameters if pointer_depth(package, spelled)]
    is_thin = len(operations) <= len(pointers) and all(
        each.parameter and each.risk in (Risk.REFERENCE, Risk.ACCESS) for each in operations
    )
    return len(operations) if is_thin else 0
