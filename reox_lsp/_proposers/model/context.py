"""Shows a model little, and exactly the right code: a goal's items, what they use, and their callers."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from reox_lsp._domain.wording import fenced
from reox_lsp._proposers.model.items import code_of, signature_of, title_of, used_by, users_of
from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.outline import Entry

# A helper this short is quicker to read than to ask for.
_SHORT_BODY = 500
_DECLARATION_ROOM = 900
# The first rows of a table show its form.
_TABLE_ROOM = 1500
_LINES_AROUND_A_USE = 2


def listing(view: View, entries: Sequence[Entry], room: int) -> str:
    """`entries` in full. Where they do not fit, the longest lose their middles."""
    share = room
    most = {entry: _TABLE_ROOM if entry.kind in ("const", "static") else room for entry in entries}
    sizes = sorted(len(code_of(view, entry, most[entry])) for entry in entries)
    for index, size in enumerate(sizes):
        share = (room - sum(sizes[:index])) // (len(sizes) - index)
        if size > share:
            break
    pieces = ((entry, code_of(view, entry, min(most[entry], max(share, 200)))) for entry in entries)
    return _by_file(view, _fitting(pieces, room * 5 // 4))


def surroundings(view: View, entries: Sequence[Entry], room: int) -> str:
    """The imports, types, signatures and callers around `entries`, in about `room` characters."""
    paths = dict.fromkeys(entry.path for entry in entries)
    preamble = [
        entry
        for path in paths
        for entry in view.entries(path)
        if entry.kind in ("use", "attribute") and entry not in entries
    ]
    users = [entry for entry in users_of(view, entries) if entry not in preamble]
    used = [entry for entry in used_by(view, entries) if entry not in users]
    declarations = _fitting(((entry, _declaration(view, entry)) for entry in [*preamble, *used]), room // 2)
    left = room - sum(len(code) for _, code in declarations)
    names = {entry.name for entry in entries if entry.name}
    callers = {user: _uses_in(user, names) for user in users}
    spare = left - sum(map(len, callers.values()))
    for user in sorted(users, key=lambda user: len(user.text)):
        if (growth := len(code_of(view, user)) - len(callers[user])) <= spare:
            callers[user], spare = code_of(view, user), spare - growth
    shown = _fitting(callers.items(), left)
    sections = []
    if declarations:
        sections.append(f"## Imports, and what it uses\n\n{_by_file(view, declarations)}")
    if shown:
        sections.append(f"## What uses it\n\n{_by_file(view, shown)}")
    if len(shown) < len(users):
        rest = [f"`{title_of(user)}`" for user in users if user not in dict(shown)]
        sections.append(f"It has {len(rest)} more users, such as {', '.join(rest[:20])}.")
    return "\n\n".join(sections)


def whole_files(view: View, entries: Sequence[Entry], room: int) -> str:
    """The files of `entries` that fit in `room` characters. If they are not all, the surroundings too."""
    paths = dict.fromkeys(entry.path for entry in entries)
    sections = []
    for path in paths:
        if len(text := view.files[path].text.decode()) <= room:
            sections.append(f"## All of {view.name(path)}\n\n{fenced(text)}")
            room -= len(text)
    related = (*used_by(view, entries), *users_of(view, entries))
    if len(sections) < len(paths) or any(entry.path not in paths for entry in related):
        sections.append(surroundings(view, entries, room))
    return "\n\n".join(sections)


def _declaration(view: View, entry: Entry) -> str:
    if entry.kind == "fn" and len(entry.text) > _SHORT_BODY:
        return signature_of(entry)
    return code_of(view, entry, _DECLARATION_ROOM)


def _uses_in(user: Entry, names: set[str]) -> str:
    """The first line, and those around each use."""
    words, lines = user.words, user.text.decode().split("\n")
    places = [user.start, *(index for name in names for index in words.places(name))]
    numbers = {user.text.count(b"\n", 0, words.offsets[index][0]) for index in places}
    near = range(-_LINES_AROUND_A_USE, _LINES_AROUND_A_USE + 1)
    kept = {number + step for number in numbers for step in near}
    runs = groupby(enumerate(lines), lambda pair: pair[0] in kept)
    return "\n".join(
        "\n".join(line for _, line in run) if is_kept else "/* not shown */" for is_kept, run in runs
    )


def _fitting(pieces: Iterable[tuple[Entry, str]], room: int) -> list[tuple[Entry, str]]:
    kept = []
    for entry, code in pieces:
        if len(code) <= room:
            kept.append((entry, code))
            room -= len(code)
    return kept


def _by_file(view: View, pieces: Sequence[tuple[Entry, str]]) -> str:
    files: dict[Path, list[tuple[Entry, str]]] = {}
    for entry, code in pieces:
        files.setdefault(entry.path, []).append((entry, code))
    return "\n\n".join(
        f"{view.name(path)}:\n{fenced(_in_their_holders(sorted(own, key=lambda piece: piece[0].span)))}"
        for path, own in files.items()
    )


def _in_their_holders(pieces: Sequence[tuple[Entry, str]]) -> str:
    blocks = []
    for holder, members in groupby(pieces, lambda piece: piece[0].parent):
        codes = [code for _, code in members]
        body = ("\n\n" if any("\n" in code for code in codes) else "\n").join(codes)
        blocks.append(f"{holder.text.decode().rstrip()} {{\n{body}\n}}" if holder else body)
    return "\n\n".join(blocks)
