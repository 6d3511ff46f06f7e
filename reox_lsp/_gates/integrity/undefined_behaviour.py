"""Changes to unsafe code that running it cannot vouch for, since undefined behaviour often looks right."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from reox_lsp._domain.gate import Change
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.integrity.comparison import Comparison, comparisons_of
from reox_lsp._gates.integrity.unsafety import operations_of
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.unsafety import DEREFERENCE, Operation, Risk

_INTEGER = re.compile(r"[iu](?:\d+|size)|c_u?(?:int|long|short|char|longlong)|size_t")
_SUFFIX = re.compile(r"(?<=[\da-fA-F])_?[iu](?:\d+|size)$")
_STEPS = frozenset({"`offset`", "`add`", "`sub`"})
# Each asks no more of its pointer than one of those that it maps to.
_COVERED_BY = {
    DEREFERENCE: ("`read`", "`write`"),
    "`read`": (DEREFERENCE,),
    "`write`": (DEREFERENCE,),
    "`read_unaligned`": ("`read`", DEREFERENCE),
    "`write_unaligned`": ("`write`", DEREFERENCE),
    "`copy`": ("`copy_nonoverlapping`",),
    **dict.fromkeys(_STEPS, tuple(_STEPS)),
}


def new_reference_from_pointer(trial: Trial, change: Change) -> str | None:
    """Why agreeing runs would not show that `change` is sound, or None when they would."""
    for comparison in comparisons_of(trial, allows_additions=False):
        if change.path not in comparison.paths or not (
            new := _by_key(comparison).get((change.path, change.item))
        ):
            continue
        written = set(change.new)
        for operation in operations_of(comparison.new, new):
            # Written anew in another place, a reference may live longer or overlap another.
            if operation.risk is Risk.REFERENCE and new.span_of(operation.at, operation.at) in written:
                return _reason(new, operation)
        for operation in _unheard_of(comparison, new):
            span = new.span_of(operation.start, operation.end)
            others = set(trial.rewrites_at(change.path, span, new=True)) - {change.rewrite}
            if not others or any(span.touches(each) for each in change.new):
                return _reason(new, operation)
        if "unsafe" in new.words.vocabulary and _has_opaque_block(comparison, new, change):
            return f"it changes an `unsafe` block in {new.label} whose operation is not known"
    return None


def _reason(entry: Entry, operation: Operation) -> str:
    if operation.risk is not Risk.REFERENCE:
        return (
            f"running cannot vouch for a new or altered unsafe operation in {entry.label}: {operation.name}"
        )
    way = operation.name
    if not way.startswith("`"):
        way = f"`{''.join(entry.words.all[operation.start : operation.end]).replace('&mut', '&mut ')[:40]}`"
    return f"running cannot vouch for a new reference from a raw pointer in {entry.label}: {way}"


@lru_cache(maxsize=8)
def _by_key(comparison: Comparison) -> dict[tuple[object, str], Entry]:
    files = comparison.new.files
    return {(path, entry.key): entry for path in comparison.paths for entry in files.get(path, ())}


@lru_cache(maxsize=1024)
def _unheard_of(comparison: Comparison, new: Entry) -> list[Operation]:
    """The operations of `new` that the item did not have in that form."""
    old = next((old for old, successor in comparison.successors.items() if successor is new), None)
    before = [(old, each) for each in operations_of(comparison.old, old)] if old else []
    names = {each.name for _, each in before}
    forms = Counter(_form(entry, each) for entry, each in before)
    found = []
    for operation in operations_of(comparison.new, new):
        if operation.risk in (Risk.REFERENCE, Risk.UNCHECKED):
            forms[_form(new, operation)] -= 1
            is_new = forms[_form(new, operation)] < 0
        else:
            is_new = operation.is_certain and names.isdisjoint(
                (operation.name, *_COVERED_BY.get(operation.name, ()))
            )
        found += [operation] * is_new
    return found


def _form(entry: Entry, operation: Operation) -> tuple[str, ...]:
    return (operation.name, operation.risk.name, *_essentials(entry, operation))


def _essentials(entry: Entry, operation: Operation) -> Iterator[str]:
    """Its words, without parentheses, paths and casts between integers, whose effects running does show."""
    words, index = entry.words, operation.start
    while index < operation.end:
        last = index + 1
        while words[index] == "as" and words[last + 1] == "::":
            last += 2
        if words[index] == "as" and _INTEGER.fullmatch(words[last]):
            index = last
        elif words[index] not in ("(", ")", ",", "::") and words[index + 1] != "::":
            word = "add" if words[index] == "offset" else words[index]
            yield _SUFFIX.sub("", word) if word[0].isdigit() else word
        index += 1


def _has_opaque_block(comparison: Comparison, entry: Entry, change: Change) -> bool:
    """Such as a call of another crate's unsafe function."""
    words, operations = entry.words, operations_of(comparison.new, entry)
    for opener in (index + 1 for index in words.places("unsafe") if words[index + 1] == "{"):
        span = entry.span_of(opener - 1, words.partner[opener] + 1)
        is_known = any(opener < each.at < words.partner[opener] for each in operations)
        if not is_known and any(span.contains(each) for each in change.new):
            return True
    return False
