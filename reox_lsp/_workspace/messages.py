"""Reads the JSON messages of cargo, rustc and clippy."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from reox_lsp._domain.edits import Edit, Span

Json = dict[str, Any]
_Value = TypeVar("_Value")
_NOWHERE = Span(0, 0)


@dataclass(frozen=True)
class Suggestion:
    """All the parts of one piece of advice."""

    message: str
    parts: tuple[tuple[Path, Edit], ...]
    has_placeholders: bool


@dataclass(frozen=True)
class Message:
    """`code` is a lint's name or an error's number. Without a place, `path` is None."""

    is_error: bool
    code: str
    text: str
    rendered: str
    path: Path | None = None
    span: Span = _NOWHERE
    line: int = 0
    suggestions: tuple[Suggestion, ...] = ()
    # The file and offset at which the code is written, which may be in the body of a macro.
    origin: tuple[Path, int] | None = None

    @property
    def headline(self) -> str:
        return f"error[{self.code}]: {self.text}" if self.code.startswith("E") else f"error: {self.text}"


@dataclass(frozen=True)
class Artifact:
    """One unit that cargo built, or found `fresh` and did not build."""

    manifest: Path
    # As `-p` takes it.
    package: str
    kind: str
    name: str
    root: Path
    is_test: bool
    fresh: bool
    files: tuple[str, ...]


@dataclass(frozen=True)
class CompilerOutput:
    messages: tuple[Message, ...]
    artifacts: tuple[Artifact, ...]
    # Cargo's own word. An exit code can be lost, or forged by a wrapper.
    finished_well: bool


def read_output(text: str, locate: Callable[[str], Path]) -> CompilerOutput:
    """`locate` turns a printed path into the user's file. Lines that are not JSON are passed over."""
    messages: dict[tuple[object, ...], Message] = {}
    artifacts = []
    locate = cache(locate)
    finished_well = False
    for record in _records(text):
        reason = record.get("reason")
        try:
            if reason == "build-finished":
                finished_well = record["success"] is True
            elif reason == "compiler-artifact":
                artifacts.append(_artifact(record, locate))
            elif reason == "compiler-message" or "spans" in record:
                message = _message(record["message"] if reason else record, locate)
                if message is not None:
                    key = message.code, message.text, message.path, message.span, message.origin
                    messages.setdefault(key, message)
        except (KeyError, TypeError, AttributeError, IndexError, ValueError):
            continue  # Build scripts and macros can print anything.
    return CompilerOutput(tuple(messages.values()), tuple(artifacts), finished_well)


def _records(text: str) -> Iterator[Json]:
    for line in text.split("\n"):
        if line.startswith("{"):
            try:
                yield json.loads(line)
            except (ValueError, RecursionError):
                continue


def _artifact(record: Json, locate: Callable[[str], Path]) -> Artifact:
    kind = record["target"]["kind"][0]
    return Artifact(
        locate(record["manifest_path"]),
        # Before Rust 1.77 the id is `name version (source)`, which is no such form.
        record["package_id"].partition(" ")[0],
        kind if kind in ("bin", "test", "bench", "example", "custom-build") else "lib",
        record["target"]["name"],
        locate(record["target"]["src_path"]),
        record["profile"]["test"],
        record["fresh"],
        tuple(record["filenames"]),
    )


def _message(record: Json, locate: Callable[[str], Path]) -> Message | None:
    is_error = record["level"].startswith("error")
    primary = next((span for span in record["spans"] if span["is_primary"]), None)
    if not is_error and (record["level"] != "warning" or primary is None):
        return None
    if record["message"].startswith("aborting due to"):
        return None
    code = _of_type(str, (record.get("code") or {}).get("code", ""))
    rendered = _of_type(str, record.get("rendered") or record["message"])
    if primary is None:
        return Message(is_error, code, record["message"], rendered)
    origin = locate(primary["file_name"]), primary["byte_start"]
    # The place to show is where the outermost macro was invoked.
    while primary.get("expansion"):
        primary = primary["expansion"]["span"]
    suggestions = (_suggestion(child, locate) for child in record["children"])
    return Message(
        is_error,
        code,
        record["message"],
        rendered,
        locate(primary["file_name"]),
        _span(primary),
        _of_type(int, primary["line_start"]),
        tuple(suggestion for suggestion in suggestions if suggestion.parts),
        origin,
    )


def _suggestion(child: Json, locate: Callable[[str], Path]) -> Suggestion:
    parts: list[tuple[Path, Edit]] = []
    has_placeholders = False
    for span in child["spans"]:
        if span.get("suggested_replacement") is None:
            continue
        path = locate(span["file_name"])
        edit = Edit(_span(span).start, _span(span).end, span["suggested_replacement"].encode())
        # Alternatives for one place are listed just like parts. The first is the likeliest.
        if not any(
            path == other and (edit.span == old.span or edit.span.overlaps(old.span)) for other, old in parts
        ):
            parts.append((path, edit))
            has_placeholders |= span.get("suggestion_applicability") == "HasPlaceholders"
    return Suggestion(_of_type(str, child["message"]), tuple(parts), has_placeholders)


def _span(record: Json) -> Span:
    return Span(_of_type(int, record["byte_start"]), _of_type(int, record["byte_end"]))


def _of_type(kind: type[_Value], value: object) -> _Value:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value
