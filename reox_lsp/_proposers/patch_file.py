"""A rewrite from a unified diff, as git or `diff -u` writes one."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reox_lsp._domain.diffs import line_edits
from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.lines import BOM, line_end_at, split_lines
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot

_HUNK = re.compile(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_ESCAPE = re.compile(rb"\\(?:([0-3][0-7]{2})|(.))")
_CONTROLS = bytes.maketrans(b"abtnvfr", b"\a\b\t\n\v\f\r")
_UNSUPPORTED = (b"GIT binary patch", b"Binary files ", b"rename from ", b"copy from ", b"old mode ")
_MEND = "Make it again with `git diff`, against the files as they are now."


@dataclass
class _Hunk:
    """Each line is its mark and its text. The text has no line end if the file has none there."""

    line: int
    lines: list[tuple[bytes, bytes]] = field(default_factory=list)

    @property
    def old(self) -> list[bytes]:
        return [_bare(text) for mark, text in self.lines if mark != b"+"]


@dataclass
class _FilePatch:
    """A name is None on the side where the file does not exist."""

    old_name: str | None
    new_name: str | None
    hunks: list[_Hunk] = field(default_factory=list)


def patched_texts(patch: bytes, snapshot: Snapshot) -> dict[Path, bytes | None]:
    """The new text of each file that the patch names; None deletes one. `snapshot.texts` need not have it."""
    texts: dict[Path, bytes | None] = {}
    for file in _read(patch):
        path = _locate(file, snapshot)
        old = texts[path] if path in texts else text_of(path, snapshot)
        if (old is None) != (file.old_name is None) and (old is None or old):
            state = "does not exist" if old is None else "exists already"
            raise ReoxError(f"the patch does not apply: {snapshot.name(path)} {state}. {_MEND}")
        new = _applied(old or b"", file.hunks, snapshot.name(path))
        texts[path] = None if file.new_name is None and not new else new
    if not texts:
        raise ReoxError(
            "the patch is not a unified diff: it has no `---` and `+++` lines. Make it with `git diff`."
        )
    return texts


def text_of(path: Path, snapshot: Snapshot) -> bytes | None:
    if path not in snapshot.hashes:
        return None
    return snapshot.texts[path] if path in snapshot.texts else path.read_bytes()


def rewrite_between(base: Snapshot, texts: Mapping[Path, bytes | None]) -> Rewrite | None:
    """None when nothing differs. Each file is replaced whole, as an edit can open a comment or a string."""
    olds = {path: base.texts.get(path) for path in sorted(texts) if base.texts.get(path) != texts[path]}
    files = tuple(
        FileEdits(path, (Edit(0, len(old or b""), texts[path] or b""),), deletes=texts[path] is None)
        for path, old in olds.items()
    )
    if not files:
        return None
    path = files[0].path
    first = next(iter(line_edits(olds[path] or b"", texts[path] or b"")), None)
    return Rewrite(
        Proposer.PATCH,
        "patch",
        "a change from outside reox",
        path,
        first.span if first else Span(0, 0),
        files,
    )


def _read(patch: bytes) -> Iterator[_FilePatch]:
    lines = split_lines(patch if patch.endswith(b"\n") else patch + b"\n")
    file: _FilePatch | None = None
    index = 0
    while index < len(lines):
        line = lines[index]
        if line.startswith(b"--- ") and lines[index + 1 : index + 2] and lines[index + 1].startswith(b"+++ "):
            yield from [file] if file else []
            file, index = _FilePatch(_name(line), _name(lines[index + 1])), index + 2
        elif line.startswith(b"@@") and file is not None:
            index = _read_hunk(lines, index, file)
        elif line.startswith(_UNSUPPORTED):
            raise ReoxError(
                f"line {index + 1} of the patch is a binary change, a rename or a change of mode, which "
                "reox cannot judge. Leave it out, or make the patch with `git diff --no-renames`."
            )
        elif (
            file is not None
            and line[:1] in b"+-"
            and line.strip() not in (b"--", b"---")
            and _follows(lines, index)
        ):
            raise ReoxError(
                f"the patch is damaged: line {index + 1} lies beyond the end of its hunk. {_MEND}"
            )
        else:
            index += 1
    yield from [file] if file else []


def _follows(lines: list[bytes], index: int) -> bool:
    """Whether a line goes on from a hunk, rather than being prose between two patches."""
    earlier = (line for line in reversed(lines[:index]) if line[:1] not in b" +-\\")
    return next(earlier, b"").startswith(b"@@")


def _read_hunk(lines: list[bytes], index: int, file: _FilePatch) -> int:
    header = _HUNK.match(lines[index])
    if header is None:
        raise ReoxError(
            f"the patch is damaged: line {index + 1} is no hunk header with line numbers. {_MEND}"
        )
    old, new = int(header[2] or 1), int(header[3] or 1)
    hunk = _Hunk(int(header[1]) - (old > 0))
    index += 1
    while old > 0 or new > 0 or (lines[index : index + 1] and lines[index].startswith(b"\\")):
        # Editors strip the space from an empty context line, and empty lines from a file's end.
        line = lines[index] if index < len(lines) else b"\n"
        mark, text = (b" ", line) if not line.strip(b"\r\n") else (line[:1], line[1:])
        if mark == b"\\" and hunk.lines:
            hunk.lines[-1] = hunk.lines[-1][0], hunk.lines[-1][1].removesuffix(b"\n").removesuffix(b"\r")
        else:
            hunk.lines.append((mark, text))
            old, new = old - (mark != b"+"), new - (mark != b"-")
        if mark not in b" +-\\" or min(old, new) < 0 or index > len(lines) + 3:
            raise ReoxError(f"the patch is damaged: the hunk before line {index + 1} is cut short. {_MEND}")
        index += 1
    file.hunks.append(hunk)
    return index


def _name(line: bytes) -> str | None:
    name, _, stamp = line[4:].rstrip(b"\r\n").partition(b"\t")
    if name.startswith(b'"') and name.endswith(b'"'):
        name = _ESCAPE.sub(_unescaped, name[1:-1])
    # `diff -N` dates a missing file to the start of time.
    is_missing = name.strip() == b"/dev/null" or stamp.startswith((b"1970-01-01 00:00:00", b"1969-12-31"))
    return None if is_missing else os.fsdecode(name.strip().replace(b"\0", b""))


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 8)]) if escape[1] else escape[2].translate(_CONTROLS)


def _locate(file: _FilePatch, snapshot: Snapshot) -> Path:
    names = [Path(name) for name in (file.new_name, file.old_name) if name]
    if not names:
        raise ReoxError(f"the patch names no file. {_MEND}")
    stripped = [Path(*name.parts[1:]) for name in names if len(name.parts) > 1]
    has_prefix = all(name.parts[:1] in (("a",), ("b",)) for name in names) and len(set(names)) == len(names)
    ordered = [*stripped, *names] if has_prefix else [*names, *stripped]
    # git names files from the top of the repository, which may be above the workspace.
    folders = [snapshot.root, *snapshot.root.parents[:-1]]
    candidates = [(folder / name).resolve() for folder in folders for name in ordered]
    found = next((path for path in candidates if path in snapshot.hashes), candidates[0])
    if found not in snapshot.hashes and snapshot.folders.isdisjoint(found.parents):
        raise ReoxError(
            f"the patch names {names[0]}, which is outside {snapshot.root}. Give paths from there."
        )
    if found not in snapshot.hashes and {".git", "target"} & set(Path(snapshot.name(found)).parts[:1]):
        raise ReoxError(f"the patch names {names[0]}, which is no source file. Leave it out.")
    return found


def _applied(text: bytes, hunks: list[_Hunk], name: str) -> bytes:
    """The file keeps its own line ends and byte order mark, whatever the patch has."""
    lines = split_lines(text.removeprefix(BOM))
    bare = [_bare(line) for line in lines]
    out: list[bytes] = []
    position = drift = 0
    for number, hunk in enumerate(hunks, 1):
        start = _find(bare, hunk.old, hunk.line + drift, position)
        if start is None:
            raise ReoxError(
                f"the patch does not apply: hunk {number} does not match {name}:{hunk.line + 1}. {_MEND}"
            )
        out += lines[position:start]
        position, drift = start, start - hunk.line
        for mark, line in hunk.lines:
            if mark == b"+":
                near = lines[min(position, len(lines) - 1)] if lines else line
                end = line_end_at(near if near.endswith(b"\n") else text or line, 0)
                out.append(line.removeprefix(BOM).rstrip(b"\r\n") + end * line.endswith(b"\n"))
            else:
                out += [lines[position]] * (mark == b" ")
                position += 1
    out += lines[position:]
    joined = b"".join(line if line.endswith(b"\n") else line + line_end_at(text, 0) for line in out[:-1])
    return BOM * text.startswith(BOM) + joined + b"".join(out[-1:])


def _find(lines: list[bytes], wanted: list[bytes], hint: int, earliest: int) -> int | None:
    """The match nearest to where the hunk says that it is."""
    starts = range(earliest, len(lines) - len(wanted) + 1)
    if hint in starts and lines[hint : hint + len(wanted)] == wanted:
        return hint
    matches = (
        at for at in starts if wanted and lines[at] == wanted[0] and lines[at : at + len(wanted)] == wanted
    )
    return min(matches, key=lambda at: abs(at - hint), default=None)


def _bare(line: bytes) -> bytes:
    return line.removeprefix(BOM).rstrip()
