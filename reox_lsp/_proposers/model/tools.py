"""The read-only tools. They answer from the view alone, and never touch the disk."""

from collections.abc import Callable, Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from reox_lsp._domain.chat import BadReplyError, ToolCall
from reox_lsp._domain.edits import Span
from reox_lsp._proposers.model.items import is_leaf, title_of
from reox_lsp._proposers.model.replies import form_of
from reox_lsp._proposers.model.view import View

_MOST_CHARACTERS = 16_000
_LONGEST_HIT = 200


class _Listing(BaseModel):
    folder: str | None = None


class _Reading(BaseModel):
    path: str
    first_line: int | None = None
    last_line: int | None = None


class _Search(BaseModel):
    text: str


def _list_files(view: View, asked: _Listing) -> Iterator[str]:
    folder = (asked.folder or "").strip("/").removeprefix(".").lstrip("/")
    for path, file in view.files.items():
        if view.name(path).startswith(folder):
            yield f"{view.name(path)} ({len(file.text.splitlines())} lines)"


def _read_file(view: View, asked: _Reading) -> Iterator[str]:
    path = view.find(asked.path)
    if path is None:
        yield "That is none of the source files. list_files names them."
        return
    lines = view.files[path].text.decode().removesuffix("\n").split("\n")
    first = max(1, asked.first_line or 1)
    yield f"{view.name(path)}, from line {first} of {len(lines)}:"
    yield from lines[first - 1 : asked.last_line or None]


def _search(view: View, asked: _Search) -> Iterator[str]:
    """Plain text: a model's regular expression could run for ever."""
    sought = [part.strip().encode() for part in asked.text.split("|") if part.strip()]
    for path, file in view.files.items():
        offset = 0
        for number, line in enumerate(file.text.split(b"\n"), 1):
            if any(part in line for part in sought):
                place = Span(offset, offset + len(line))
                holders = (e for e in view.entries(path) if is_leaf(e) and e.span.overlaps(place))
                inside = next((f" (in {title_of(entry)})" for entry in holders), "")
                yield f"{view.name(path)}:{number}{inside}: {line.decode().strip()[:_LONGEST_HIT]}"
            offset += len(line) + 1


_TOOLS: dict[str, tuple[str, type[BaseModel], Callable[[View, Any], Iterator[str]]]] = {
    "list_files": ("List the Rust source files, all or in one folder.", _Listing, _list_files),
    "read_file": ("Read a source file, or a range of its lines.", _Reading, _read_file),
    "search": ("Find the source lines that hold a plain text. `a|b` finds either.", _Search, _search),
}
TOOL_FORMS = tuple(form_of(name, about, shape) for name, (about, shape, _) in _TOOLS.items())


def answer(view: View, call: ToolCall, room: int) -> str:
    if call.name not in _TOOLS:
        raise BadReplyError(f"it calls {call.name[:60]!r}, which is no tool")
    _, shape, tool = _TOOLS[call.name]
    try:
        asked = shape.model_validate_json(call.arguments or "{}")
    except ValidationError as error:
        fault = error.errors()[0]
        return f"The arguments are wrong: {' '.join(map(str, fault['loc']))} {fault['msg']}"
    lines, left = [], min(room, _MOST_CHARACTERS)
    for line in tool(view, asked):
        lines.append(line[:left])
        if (left := left - len(line) - 1) <= 0:
            lines.append(f"(Cut after {len(lines) - 1} lines. Ask for less, or for the rest.)")
            break
    return "\n".join(lines) or "Nothing was found."
