"""Finds, names and shows the items of a view."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.outline import Entry
from reox_lsp._syntax.comments import with_comments

_LEADING_KEYWORDS = re.compile(
    r'^(?:(?:pub(?:\([^)]*\))?|extern(?: "\w+")?|unsafe|fn|struct|enum|union|static|mut|const|type|trait) +)+'
)
_HOLDERS = ("mod", "impl", "trait", "extern")
_LEAST_LINES = 8


class Address(NamedTuple):
    """An item, under a name that survives edits."""

    path: Path
    key: str


def address_of(entry: Entry) -> Address:
    return Address(entry.path, entry.key)


def entries_at(view: View, addresses: Iterable[Address]) -> list[Entry]:
    """Those that still exist."""
    return [
        entry
        for path, key in addresses
        if path in view.files
        for entry in view.entries(path)
        if entry.key == key
    ]


def is_leaf(entry: Entry) -> bool:
    return entry.kind not in _HOLDERS


def title_of(entry: Entry) -> str:
    """What a model calls it."""
    return entry.name if entry.is_foreign else entry.key


def called(name: str, entries: Sequence[Entry]) -> list[Entry]:
    """The items that a model may mean by `name`."""
    plain = _LEADING_KEYWORDS.sub("", name.strip().strip("`")).removesuffix("()").removeprefix("crate::")
    owner, _, last = plain.rpartition("::")
    ways: tuple[Callable[[Entry], bool], ...] = (
        lambda entry: title_of(entry) == plain,
        lambda entry: entry.key.partition("#")[0] == plain,
        lambda entry: entry.name == last and owner.rpartition("::")[2] in ("", entry.owner),
        lambda entry: entry.name == last and not entry.is_member,
    )
    for is_meant in ways:
        if found := [entry for entry in entries if is_meant(entry)]:
            return [entry for entry in found if entry.kind != "impl"] or found
    return []


def code_of(view: View, entry: Entry, room: int | None = None) -> str:
    """With its comments and its indentation. Past `room` characters, its middle is left out."""
    text = view.files[entry.path].text
    span = with_comments(text, entry.span)
    margin = text[text.rfind(b"\n", 0, span.start) + 1 : span.start]
    code = (margin * margin.isspace() + span.of(text)).decode()
    if room is None or len(code) <= room:
        return code
    lines = [line if len(line) <= room else line[:room] + " (the line goes on)" for line in code.split("\n")]
    kept = max(_LEAST_LINES, len(lines) * room // len(code))
    if kept >= len(lines) - 1:
        return "\n".join(lines)
    head, tail = kept - kept // 4, kept // 4
    first = text.count(b"\n", 0, span.start) + 1
    gap = f"/* lines {first + head} to {first + len(lines) - tail - 1} are not shown */"
    return "\n".join([*lines[:head], gap, *lines[-tail:]])


def signature_of(entry: Entry) -> str:
    if entry.words[entry.body] != "{":
        return entry.text.decode()
    return entry.text[: entry.words.offsets[entry.body][0]].decode().rstrip() + " { /* not shown */ }"


def users_of(view: View, entries: Sequence[Entry]) -> list[Entry]:
    """The other items that name any of `entries`, in the order of the files."""
    wanted = set(entries)
    names = {entry.name for entry in entries if entry.name}
    types = {entry.name for entry in entries if entry.kind in ("struct", "enum", "union", "type", "trait")}
    patterns = [name.encode() for name in names]
    found = []
    for package in dict.fromkeys(view.package(entry.path) for entry in entries):
        for other in package.entries:
            if other in wanted or not is_leaf(other) or not any(name in other.text for name in patterns):
                continue
            is_user = not (types if other.kind != "use" else names).isdisjoint(other.words.vocabulary)
            if is_user or any(callee in wanted for _, callee in package.callees(other)):
                found.append(other)
    return found


def used_by(view: View, entries: Sequence[Entry]) -> list[Entry]:
    """The functions, values and types that `entries` name, then the types that those name."""
    found = dict.fromkeys(
        callee for entry in entries for _, callee in view.package(entry.path).callees(entry)
    )
    level = [*entries, *found]
    for _ in range(2):
        level = [
            each
            for entry in level
            for word in dict.fromkeys([entry.owner, *_type_words(entry, is_whole=entry in entries)])
            for each in view.package(entry.path).named(word, "struct", "enum", "union", "type", "trait")
            if each not in found and not each.is_member
        ]
        found |= dict.fromkeys(level)
    return [entry for entry in found if entry not in entries]


def _type_words(entry: Entry, *, is_whole: bool) -> Sequence[str]:
    return entry.words.all if is_whole or entry.kind not in ("fn", "static", "const") else entry.header


def changed_entries(view: View, other: View) -> list[Entry]:
    """The items of `view` that `other` lacks, or has in another form."""
    found = []
    for path in (path for path in view.snapshot.paths_unlike(other.snapshot) if path in view.files):
        same = {(entry.name, entry.text) for entry in other.entries(path)} if path in other.files else set()
        found += [e for e in view.entries(path) if is_leaf(e) and (e.name, e.text) not in same]
    return found
