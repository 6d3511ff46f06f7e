"""A rewrite keeps every promise that the package makes to the outside, and makes no new one."""

import re
from collections.abc import Iterator

from reox_lsp._gates.integrity.comparison import Comparison
from reox_lsp._gates.integrity.offence import Offence, Place
from reox_lsp._semantics.exposure import promises_of
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.public_api import Promise

# Gaining one of these changes nothing that a caller wrote.
_HARMLESS_GAINS = ("is safe", "is automatic")
_PREPOSITIONS = {"changes": "in", "removes": "from", "adds": "to"}


def changed_api(comparison: Comparison) -> Iterator[Offence]:
    differing = [entry for entry in (*comparison.removed, *comparison.added) if not entry.is_test]
    differing += [new for old, new in comparison.changed if _outside_of(old) != _outside_of(new)]
    has_moved = any(
        (old.path, old.key.partition("#")[0]) != (new.path, new.key.partition("#")[0])
        for old, new in comparison.successors.items()
    )
    if not differing and not has_moved:
        return
    old, new = (
        promises_of(side, comparison.library, comparison.idle_symbols)
        for side in (comparison.old, comparison.new)
    )
    # A promise can be broken from afar: by an import, an alias or a module's visibility.
    added = {*comparison.added, *(new for _, new in comparison.changed)}
    elsewhere = [Place(entry.path, entry.span, entry in added) for entry in differing]
    subjects = {promise.subject for promise in new}
    offences = []
    for promise in (each for each in old if each not in new):
        verb = "changes" if promise.subject in subjects else "removes"
        offences.append(_offence(verb, promise, is_new=False))
    subjects = {promise.subject for promise in old}
    for promise in (each for each in new if each not in old and not comparison.allows_additions):
        if promise.terms not in _HARMLESS_GAINS:
            verb = "changes" if promise.subject in subjects else "adds"
            offences.append(_offence(verb, promise, is_new=True))
    yield from (Offence(each.reason, (*each.places, *elsewhere[:16])) for each in offences)


def _offence(verb: str, promise: Promise, *, is_new: bool) -> Offence:
    subject = promise.subject.replace(" < ", "<").replace(" >", ">").replace(" ,", ",")
    subject = re.sub(r"\b[TM]\$\d+|'[if]\d+", "_", subject)
    entry = promise.entry
    places = (Place(entry.path, span, is_new) for span in (entry.span_of(0, entry.body), entry.span))
    return Offence(f"it {verb} {subject} {_PREPOSITIONS[verb]} the public API", tuple(places))


def _outside_of(entry: Entry) -> tuple[str, ...]:
    return entry.words.all[: entry.body + 1] if entry.kind in ("fn", "const", "static") else entry.words.all
