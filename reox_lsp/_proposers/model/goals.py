"""The goals that a model could take up in some regions: unsafe code first, and callees before callers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Region
from reox_lsp._proposers.model.items import Address, address_of, entries_at, is_leaf, title_of, used_by
from reox_lsp._proposers.model.patches import may_patch
from reox_lsp._proposers.model.prompting import prompt
from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.measures import measure
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.words import word_set

# What the rules and clippy point at and cannot mend: for each file, places in its real text.
Complaints = Mapping[Path, Sequence[tuple[Span, str]]]

_STATUS_TYPE = re.compile(r"i8|i16|i32|i64|isize|u8|c_int|c_long|c_char")
_STATUS = re.compile(r"-?\(?(?:\d\w*|[A-Z][A-Z_\d]+)(?:as[\w:]+)*\)?(?:as[\w:]+)*")
_JUMP_VARIABLE = re.compile(r"current_block\w*|goto_\w+|next_(?:label|block)")
_LOOPS = word_set("while loop for")
_BRANCHES = word_set("if match return") | _LOOPS
_LEAST_CONSTANTS = 3
_MOST_NOTES = 8


class Kind(StrEnum):
    """Most urgent first. Each is the `rule` of its attempts."""

    STATIC_MUT = "static-mut"
    UNSAFE = "remove-unsafe"
    GOTO = "goto-emulation"
    STATUS = "status-code"
    CONSTANTS = "constants-to-enum"
    LEFTOVERS = "leftover-findings"
    # Nothing is known to be wrong with it.
    PLAIN = "idiomize"
    PLANNED = "planned-goal"
    STATED = "stated-goal"


@dataclass(frozen=True)
class ModelGoal:
    """`notes` are the complaints about its items."""

    kind: Kind
    words: str
    items: tuple[Address, ...]
    notes: tuple[str, ...] = ()


def candidates(view: View, regions: Sequence[Region], complaints: Complaints) -> list[ModelGoal]:
    entries = entries_in(view, regions)
    is_picked = all(region.span for region in regions)
    found = [
        _goal(Kind.CONSTANTS, group)
        for group in _constant_groups(entries)
        if not any(view.is_fixed(entry) for entry in group)
    ]
    for entry in _callees_first(view, entries):
        notes = _notes(view, entry, complaints)
        kind = _kind_of(view, entry) or (Kind.LEFTOVERS if notes else None)
        # A function with no branch is worth asking about only when the user points at it.
        is_worth = entry.kind == "fn" and (is_picked or not _BRANCHES.isdisjoint(entry.words.vocabulary))
        if kind or (is_worth and entry.words[entry.body] == "{"):
            found.append(replace(_goal(kind or Kind.PLAIN, [entry]), notes=notes))
    return sorted(found, key=lambda goal: list(Kind).index(goal.kind))


def stated(view: View, regions: Sequence[Region], words: str) -> ModelGoal | None:
    """It is about the items that the words name, or else about all of the regions."""
    entries = entries_in(view, regions)
    mentioned = set(re.findall(r"\w+", words))
    is_picked = all(region.span for region in regions)
    named = [] if is_picked else [entry for entry in entries if entry.name in mentioned]
    return ModelGoal(Kind.STATED, words, tuple(map(address_of, named or entries))) if entries else None


def entries_in(view: View, regions: Sequence[Region]) -> list[Entry]:
    """A click on one finding asks for its rule's rewrite, and nothing of a model."""
    found: dict[Entry, None] = {}
    for region in regions:
        if region.rule is None and region.path in view.files and may_patch(region.path):
            span = view.files[region.path].shown(region.span) if region.span else None
            found |= dict.fromkeys(
                entry
                for entry in view.entries(region.path)
                if is_leaf(entry) and (span is None or span.overlaps(entry.span))
            )
    return list(found)


def collide(view: View, one: ModelGoal, other: ModelGoal) -> bool:
    """Whether one has to wait for the other's outcome."""
    first, second = entries_at(view, one.items), entries_at(view, other.items)
    return not (
        {*first, *used_by(view, first)}.isdisjoint(second) and set(used_by(view, second)).isdisjoint(first)
    )


def _goal(kind: Kind, entries: Sequence[Entry]) -> ModelGoal:
    names = ", ".join(f"`{title_of(entry)}`" for entry in entries)
    words = " ".join(prompt("goals", kind=str(kind), names=names).split())
    return ModelGoal(kind, words, tuple(map(address_of, entries)))


def _kind_of(view: View, entry: Entry) -> Kind | None:
    if entry.is_foreign or entry.kind not in ("fn", "static"):
        return None
    measures = measure(view.package(entry.path), entry)
    if entry.kind == "static":
        return Kind.STATIC_MUT if measures.mutable_statics and not view.is_fixed(entry) else None
    if measures.unsafe_lines:
        return Kind.UNSAFE
    if any(map(_JUMP_VARIABLE.fullmatch, entry.words.vocabulary)):
        return Kind.GOTO
    return Kind.STATUS if _returns_a_status(entry) and not view.is_fixed(entry) else None


def _returns_a_status(entry: Entry) -> bool:
    """An integer, of which several early returns give fixed values, or one gives a negative."""
    words = entry.words
    if not entry.result or not _STATUS_TYPE.fullmatch(entry.result[-1]):
        return False
    values = [
        "".join(words.all[index + 1 : words.find((";", ",", "}"), index)]) for index in words.places("return")
    ]
    fixed = {value for value in values if _STATUS.fullmatch(value)}
    return len(fixed) > 1 or any(value.startswith("-") for value in fixed)


def _constant_groups(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Runs of integer constants of one type that share a prefix or an alias, and count up by one."""

    def family(entry: Entry) -> tuple[object, ...]:
        is_number = entry.kind == "const" and entry.words[entry.body + 1].isdigit()
        return (entry.path, entry.parent, entry.result) if is_number else (entry,)

    for _, run in groupby(entries, family):
        group = list(run)
        if len(group) >= _LEAST_CONSTANTS:
            values = sorted(int(entry.words[entry.body + 1]) for entry in group)
            has_prefix = len({entry.name.partition("_")[0] for entry in group}) == 1
            is_alias = not re.fullmatch(r"[iu](?:\d+|size)", group[0].result[-1])
            if values == list(range(values[0], values[0] + len(values))) and (has_prefix or is_alias):
                yield group


def _notes(view: View, entry: Entry, complaints: Complaints) -> tuple[str, ...]:
    file = view.files[entry.path]
    own = (
        text
        for span, text in complaints.get(entry.path, ())
        if not file.hides(span) and entry.span.contains(file.shown(span))
    )
    return tuple(dict.fromkeys(own))[:_MOST_NOTES]


def _callees_first(view: View, entries: Sequence[Entry]) -> list[Entry]:
    wanted, seen, ordered = set(entries), set(), []
    pending = [(entry, False) for entry in reversed(entries)]
    while pending:
        entry, is_ready = pending.pop()
        if is_ready:
            ordered += [entry] * (entry in wanted)
        elif entry not in seen:
            seen.add(entry)
            callees = view.package(entry.path).callees(entry)
            pending += [(entry, True), *((callee, False) for _, callee in reversed(callees))]
    return ordered
