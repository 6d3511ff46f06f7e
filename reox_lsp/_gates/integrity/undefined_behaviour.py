"""Changes to unsafe code that running it cannot vouch for, since undefined behaviour often looks right."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import Change
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.integrity.comparison import Comparison, Group, comparisons_of
from reox_lsp._gates.integrity.hiding import newly_unchecked_call
from reox_lsp._gates.integrity.unsafety import wrapper_allowance
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.pointers import binding_of
from reox_lsp._semantics.unsafety import DEREFERENCE, Operation, Risk, unsafe_operations
from reox_lsp._semantics.words import Words, is_name

_INTEGER = re.compile(r"[iu](?:\d+|size)|c_u?(?:int|long|short|char|longlong)|size_t")
_SUFFIX = re.compile(r"(?<=[\da-fA-F])_?[iu](?:\d+|size)$")
_MOST_VARIABLES = 8
# These have to keep their operands too.
_STRICT = (Risk.REFERENCE, Risk.UNCHECKED)
_RELEASES = frozenset({"`free`", "`realloc`", "`dealloc`"})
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
        if _is_proved_wrapper(comparison, change, new):
            continue
        written = set(change.new)
        for operation in unsafe_operations(comparison.new, new):
            # Written anew in another place, a reference may live longer or overlap another.
            if operation.risk is Risk.REFERENCE and new.span_of(operation.at, operation.at) in written:
                return _reason(new, operation)
        for operation in _unheard_of(comparison, new):
            spans = [new.span_of(*source) for source in _sources(new, operation)]
            nearby = {each for span in spans for each in trial.rewrites_at(change.path, span, new=True)}
            if nearby <= {change.rewrite} or any(span.touches(each) for span in spans for each in change.new):
                return _reason(new, operation)
        for pointee, span in _new_pointees(comparison, new):
            if any(span.touches(each) for each in change.new):
                return f"running cannot vouch for a pointer that is newly cast to `{pointee}` in {new.label}"
        earlier = sum(_uses_after_release(comparison.old, old) for old in _forerunners(comparison, new))
        if _uses_after_release(comparison.new, new) > earlier:
            return f"running cannot vouch for what may be a use of memory after `free` in {new.label}"
        old = _predecessor(comparison, new)
        if "unsafe" in new.words.vocabulary and (
            call := newly_unchecked_call(comparison, _group_of(comparison, new), old, new)
        ):
            return f"the safe function {new.label} has {call} inside `unsafe`, which may need it"
        if "unsafe" in new.words.vocabulary and _has_opaque_block(comparison, new, change):
            return f"it changes an `unsafe` block in {new.label} whose operation is not known"
    return None


def _is_proved_wrapper(comparison: Comparison, change: Change, new: Entry) -> bool:
    """That rule has shown that the old body used all that each reference covers, and in the same way."""
    rewrite = change.rewrite
    # A user's own idiom may have any name, but has no `about`.
    is_by_rule = (rewrite.proposer, rewrite.rule) == (Proposer.RULE, "c-wrapper") and bool(rewrite.about)
    old = _predecessor(comparison, new) if is_by_rule else None
    return old is not None and wrapper_allowance(comparison, old, new) > 0


def _reason(entry: Entry, operation: Operation) -> str:
    if operation.risk is not Risk.REFERENCE:
        return (
            f"running cannot vouch for a new or altered unsafe operation in {entry.label}: {operation.name}"
        )
    way = operation.name
    if not way.startswith("`"):
        start, end = entry.words.offsets[operation.start][0], entry.words.offsets[operation.end - 1][1]
        way = f"`{' '.join(entry.text[start:end].decode(errors='replace').split())[:40]}`"
    return f"running cannot vouch for a new reference from a raw pointer in {entry.label}: {way}"


@lru_cache(maxsize=4)
def _by_key(comparison: Comparison) -> dict[tuple[Path, str], Entry]:
    files = comparison.new.files
    return {(path, entry.key): entry for path in comparison.paths for entry in files.get(path, ())}


@lru_cache(maxsize=4)
def _unheard_of(comparison: Comparison, new: Entry) -> list[Operation]:
    """The operations of `new` that the item did not have in that form."""
    old = _predecessor(comparison, new)
    before = unsafe_operations(comparison.old, old) if old else []
    after = unsafe_operations(comparison.new, new)
    group = _group_of(comparison, new)
    respelled = _respelled(group)
    had = Counter(
        respelled.get(each.name, each.name)
        for entry in group.old
        for each in unsafe_operations(comparison.old, entry)
    )
    has = Counter(
        each.name
        for entry in group.new
        for each in unsafe_operations(comparison.new, entry)
        if each.is_certain
    )
    forms = Counter(_form(old, each) for each in before if old and each.risk in _STRICT)
    found = []
    for operation in after:
        if operation.risk in _STRICT:
            forms[_form(new, operation)] -= 1
            is_new = forms[_form(new, operation)] < 0
        else:
            family = {operation.name, *_COVERED_BY.get(operation.name, ())}
            has_grown = sum(has[name] for name in family) > sum(had[name] for name in family)
            is_new = has_grown and has[operation.name] > had[operation.name]
        found += [operation] * is_new
    return found


def _respelled(group: Group) -> dict[str, str]:
    """The calls of `quickSort`, which is `quick_sort` now."""
    added = {
        each.name.replace("_", ""): each.name
        for each in group.added
        if each.kind == "fn" and not each.is_foreign
    }
    removed = (each.name for each in group.removed if each.kind == "fn" and not each.is_foreign)
    return {f"`{old}`": f"`{new}`" for old in removed if (new := added.get(old.replace("_", "").lower()))}


def _group_of(comparison: Comparison, new: Entry) -> Group:
    """Code may have moved within it, as into a helper."""
    old = _predecessor(comparison, new)
    alone = Group([], [old] if old else [], [new])
    return next((group for group in comparison.groups if new in group.new), alone)


def _forerunners(comparison: Comparison, new: Entry) -> Sequence[Entry]:
    old = _predecessor(comparison, new)
    return [old] if old else _group_of(comparison, new).old


def _uses_after_release(package: Package, entry: Entry) -> int:
    """Freed memory mostly keeps its content for a while."""
    words, count = entry.words, 0
    for each in (each for each in unsafe_operations(package, entry) if each.name in _RELEASES):
        opener = words.find(("(",), each.at)
        for start, end in words.arguments(opener)[:1] if words[opener] == "(" else ():
            names = [word for word in words.all[start : words.find(("as",), start, end)] if is_name(word)]
            pointer = next((name for name in reversed(names) if not name.startswith("cast")), "")
            count += sum(at >= each.end for at in words.places(pointer))
    return count


def _predecessor(comparison: Comparison, new: Entry) -> Entry | None:
    return next((old for old, successor in comparison.successors.items() if successor is new), None)


def _form(entry: Entry, operation: Operation) -> tuple[str, ...]:
    return (operation.name, operation.risk.name, *_essentials(entry, operation))


def _sources(entry: Entry, operation: Operation) -> list[tuple[int, int]]:
    """The words of an operation, then those of the values of its variables."""
    words, found = entry.words, [(operation.start, operation.end)]
    for start, end in found:
        for index in range(start, end):
            if len(found) <= _MOST_VARIABLES and (value := _value_of(words, index)):
                found.append(value)
    return found


def _value_of(words: Words, index: int) -> tuple[int, int] | None:
    binding = binding_of(words, index) if is_name(words[index]) and words[index - 1] != "." else None
    return binding[1] if binding else None


def _essentials(entry: Entry, operation: Operation) -> Iterator[str]:
    """Without parentheses, paths and casts between integers, whose effects running does show."""
    words = entry.words
    for index, end in _sources(entry, operation):
        while index < end:
            word, last = words[index], index + 1
            while word == "as" and words[last + 1] == "::":
                last += 2
            if word == "as" and _INTEGER.fullmatch(words[last]):
                index = last
            elif _value_of(words, index):
                yield "variable"
            elif word not in ("(", ")", ",", "::") and words[index + 1] != "::":
                yield _SUFFIX.sub("", word) if word[0].isdigit() else "add" if word == "offset" else word
            index += 1


@lru_cache(maxsize=4)
def _new_pointees(comparison: Comparison, new: Entry) -> list[tuple[str, Span]]:
    """A wider type than before may be misaligned, or reach past the end."""
    operations = unsafe_operations(comparison.new, new)
    if all("unaligned" in each.name for each in operations):
        return []
    known = {"u8", "i8", "c_char", "c_void", "_"}
    known.update(pointee for old in _forerunners(comparison, new) for pointee, _ in _pointees(old))
    return [(pointee, span) for pointee, span in _pointees(new) if pointee not in known]


def _pointees(entry: Entry) -> Iterator[tuple[str, Span]]:
    words = entry.words
    starts = [index + 2 for index in words.places("*") if words[index + 1] in ("const", "mut")]
    starts += [index + 3 for index in words.places("cast") if words[index + 2] == "<"]
    for start in starts:
        last = start
        while words[last + 1] == "::":
            last += 2
        if is_name(words[last]):
            yield entry.owner if words[last] == "Self" else words[last], entry.span_of(start - 2, last + 1)


def _has_opaque_block(comparison: Comparison, entry: Entry, change: Change) -> bool:
    """Such as a call of another crate's unsafe function."""
    words, operations = entry.words, unsafe_operations(comparison.new, entry)
    for opener in (index + 1 for index in words.places("unsafe") if words[index + 1] == "{"):
        span = entry.span_of(opener - 1, words.partner[opener] + 1)
        is_known = any(opener < each.at < words.partner[opener] for each in operations)
        if not is_known and any(span.contains(each) for each in change.new):
            return True
    return False
