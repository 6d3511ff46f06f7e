"""A model's patch: a list of string replacements, read and applied forgivingly, but never by guessing."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from reox_lsp._domain.edits import Span, apply_edits
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.wording import fenced
from reox_lsp._proposers.model.items import called, is_leaf, title_of
from reox_lsp._proposers.model.matching import nearest, places_of
from reox_lsp._proposers.model.placing import addition, fitted, in_place_of, moved_to_its_user
from reox_lsp._proposers.model.replies import form_of, read
from reox_lsp._proposers.model.view import LostMarkerError, View
from reox_lsp._semantics.outline import Entry, outline_of
from reox_lsp._syntax.comments import with_comments
from reox_lsp._workspace import manifests

_MOST_PROBLEMS = 6
_FENCED = re.compile(r"\A\s*(`{3,})[\w,]*[ \t]*\n(.*?)\n?[ \t]*\1\s*\Z", re.DOTALL)
# The compiler would read another file, and could quote it in an error that goes to the model.
_READS_A_FILE = re.compile(rb"\binclude(?:_str|_bytes)?\b|\bpath\s*=\s*r?#*\"|\bmod\s+[\w#]+\s*;")


def _as_code(value: object) -> object:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if not isinstance(value, str):
        return "" if value is None else value
    text = value.replace("\r\n", "\n")
    return fence[2] if (fence := _FENCED.match(text)) else text


Code = Annotated[str, BeforeValidator(_as_code)]


class Replacement(BaseModel):
    file: Code = Field("", validation_alias=AliasChoices("file", "path", "filename"))
    item: Code = ""
    old: Code = Field("", validation_alias=AliasChoices("old", "search", "find", "original", "old_string"))
    new: Code = Field(validation_alias=AliasChoices("new", "replace", "replacement", "new_string"))
    all: Annotated[bool, BeforeValidator(lambda value: value or False)] = False


class Patch(BaseModel):
    """With no replacements, `goal` says why the code is best left alone."""

    goal: Code = Field("", validation_alias=AliasChoices("goal", "summary"))
    replacements: list[Replacement] = Field(validation_alias=AliasChoices("replacements", "edits", "changes"))


PATCH_FORM = form_of("submit", "Submit the patch. This ends your turn.", Patch)


class PatchError(Exception):
    """Why a patch does not apply, in words for the model."""


def read_patch(text: str) -> Patch:
    return read(text, Patch, _as_patch)


def patched(view: View, patch: Patch, home: Path) -> Snapshot:
    """All of the patch or none. `home` is the file of a replacement that names none."""
    texts: dict[Path, bytes] = {}
    problems = []
    additions: list[tuple[Path, bytes]] = []
    for number, replacement in enumerate(patch.replacements, 1):
        try:
            path = _file_of(view, replacement, home)
            texts[path] = _replaced(path, texts.get(path, view.files[path].text), replacement)
            additions += [(path, replacement.new.encode().strip())] * (not replacement.old.strip())
        except PatchError as error:
            problems.append(f"Replacement {number}: {error}")
    if problems:
        raise PatchError("\n\n".join(problems[:_MOST_PROBLEMS]))
    for path, added in additions:
        texts[path] = moved_to_its_user(view, path, texts[path], added)
    results: dict[Path, bytes | None] = {}
    for path, text in texts.items():
        file = view.files[path]
        if len(_READS_A_FILE.findall(text)) > len(_READS_A_FILE.findall(file.text)):
            raise PatchError("A patch cannot bring in another file, by `include!`, `#[path]` or `mod name;`.")
        try:
            results[path] = apply_edits(file.real, file.edits_to(text))
        except LostMarkerError as error:
            raise PatchError(f"In {view.name(path)}, {error}.") from None
    result = view.snapshot.with_texts(results)
    if result.digest == view.snapshot.digest:
        raise PatchError("The patch changes nothing.")
    return result


def may_patch(path: Path) -> bool:
    """A build script runs while the code is built, so no gate can vouch for a change to it."""
    return not manifests.is_build_script(path)


def _as_patch(value: Any) -> Any:
    if isinstance(value, dict) and value.get("name") == PATCH_FORM.name:
        # A tool call that the server left in the text.
        value = value.get("arguments") or value.get("parameters")
    if isinstance(value, dict) and "new" in value:
        value = [value]
    return {"replacements": value} if isinstance(value, list) else value


def _file_of(view: View, replacement: Replacement, home: Path) -> Path:
    path = view.find(replacement.file) if replacement.file else home
    if path is None or not may_patch(path):
        raise PatchError(
            f"{replacement.file[:100]!r} is no source file that may be changed, such as {view.name(home)}."
        )
    return path


def _replaced(path: Path, text: bytes, replacement: Replacement) -> bytes:
    old, new = replacement.old.encode(), replacement.new.encode()
    entries = outline_of(path, text, False)
    named = called(replacement.item, entries) if replacement.item else []
    if old.strip():
        places = _places(text, old, named, entries, every=replacement.all)
        return apply_edits(text, [fitted(text, place, old, new) for place in places])
    if len(named) > 1:
        names = ", ".join(f"`{title_of(entry)}`" for entry in named)
        raise PatchError(f"`{replacement.item}` could be any of {names}. Name one.")
    if named:
        return apply_edits(text, [in_place_of(text, named[0], new)])
    if not new.strip():
        raise PatchError(f"there is no item `{replacement.item}` to delete, and `old` is empty.")
    return apply_edits(text, [addition(text, entries, new)])


def _places(
    text: bytes, old: bytes, named: Sequence[Entry], entries: Sequence[Entry], *, every: bool
) -> list[Span]:
    scopes = [with_comments(text, entry.span) for entry in named]
    whole = [Span(0, len(text))]
    for spans in [scopes or whole] if every else [scopes, whole]:
        places = [place for span in spans for place in places_of(old, text, span, exact_first=not every)]
        if len(places) > 1 and not every:
            raise PatchError(
                f"`old` matches {len(places)} places: {_whereabouts(text, places, entries)}. "
                "Quote more of the code around the one that you mean, or set `all`."
            )
        if places:
            return places
    like = nearest(old, text, (scopes or whole)[0])
    raise PatchError(
        f"`old` was not found (it starts `{old.strip().splitlines()[0].decode()[:80]}`)."
        + (f" The code that is most like it:\n{fenced(like)}" if like else "")
    )


def _whereabouts(text: bytes, places: Sequence[Span], entries: Sequence[Entry]) -> str:
    lines, told = Lines(text), []
    for place in places[:_MOST_PROBLEMS]:
        holders = [entry for entry in entries if is_leaf(entry) and entry.span.contains(place)]
        told.append(f"line {lines.number(place.start)}" + "".join(f" in `{title_of(h)}`" for h in holders))
    return ", ".join(told)
