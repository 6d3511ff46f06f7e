"""Where a patch's new code goes in a file, and at what indentation."""

import re
from collections.abc import Sequence
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.lines import Lines
from reox_lsp._proposers.model.view import View
from reox_lsp._semantics.outline import Entry, outline_of
from reox_lsp._semantics.words import words_of
from reox_lsp._syntax.comments import with_comments


def fitted(text: bytes, place: Span, old: bytes, new: bytes) -> Edit:
    if place.of(text) == old and new.strip():
        return Edit(place.start, place.end, new)
    return _laid_out(text, place, new)


def _laid_out(text: bytes, place: Span, new: bytes) -> Edit:
    """`new` at the indentation of `place`. Where a line's code is deleted, no blank line is left."""
    line = Lines(text).whole(place)
    before, after = text[line.start : place.start], text[place.end : line.end]
    if not new.strip() and not before.strip() and not after.strip():
        return Edit(line.start, line.end, b"")
    first, *rest = new.strip(b"\n").rstrip().split(b"\n")
    # Indenting the lines of a string would change it.
    if any(len(re.findall(rb'(?<!\\)"', each)) % 2 for each in (first, *rest)):
        return Edit(place.start, place.end, new.strip())
    indents = [_indent(each) for each in rest if each.strip()]
    margin = min([*indents, *[_indent(first)] * bool(_indent(first))], key=len, default=b"")
    is_level = bool(_indent(first)) or not rest or rest[-1].lstrip()[:1] in b"})]" or not margin
    wanted = _indent(before) if is_level else margin
    lines = [wanted + each.removeprefix(margin) if each.strip() else b"" for each in rest]
    return Edit(place.start, place.end, b"\n".join([first.lstrip(), *lines]))


def in_place_of(text: bytes, entry: Entry, new: bytes) -> Edit:
    """The comments above an item stay, unless the new one brings its own."""
    keeps_comments = bool(new.strip()) and not new.lstrip().startswith(b"//")
    span = entry.span if keeps_comments else with_comments(text, entry.span)
    edit = _laid_out(text, span, new)
    is_between_gaps = not edit.text and text[edit.start - 2 : edit.start] == b"\n\n"
    return Edit(edit.start - 1, edit.end, b"") if is_between_gaps and text[edit.end :][:1] in b"\n" else edit


def addition(text: bytes, entries: Sequence[Entry], new: bytes) -> Edit:
    """An import goes with the imports, and anything else after the last item."""
    top = [entry for entry in entries if entry.parent is None]
    is_import = new.lstrip().startswith((b"use ", b"pub use "))
    earlier = [entry for entry in top if not is_import or entry.kind in ("use", "attribute")]
    if not earlier:
        start = with_comments(text, top[0].span).start if top else len(text)
        return Edit(start, start, new.strip() + b"\n\n")
    end = Lines(text).whole(earlier[-1].span).end
    lead = b"\n" * (text[end - 1 : end] != b"\n") + b"\n" * (not is_import or earlier[-1].kind != "use")
    return Edit(end, end, lead + new.strip() + b"\n")


def moved_to_its_user(view: View, path: Path, text: bytes, added: bytes) -> bytes:
    """A new item reads best before the first that names it, which is known only once all are in place."""
    known = {entry.key for entry in view.entries(path)}
    own = [entry for entry in outline_of(path, added, False) if entry.parent is None]
    names = {entry.name for entry in own if entry.name}
    if not names or not names.isdisjoint(known) or text.count(b"\n\n" + added + b"\n") != 1:
        return text
    start = text.index(b"\n\n" + added + b"\n") + 1
    rest = text[:start] + text[start + len(added) + 2 :]
    for user in (
        each for each in outline_of(path, rest, False) if each.parent is None and each.kind != "use"
    ):
        if user.span.start < start and not names.isdisjoint(words_of(user.span.of(rest)).vocabulary):
            at = with_comments(rest, user.span).start
            return rest[:at] + added + b"\n\n" + rest[at:]
    return text


def _indent(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip(b" \t"))]
