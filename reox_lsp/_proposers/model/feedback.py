"""Tells a model why its rewrite failed, with no machine path and nothing of the tests but their names."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.verdicts import Outcome
from reox_lsp._proposers.model.view import View
from reox_lsp._workspace.builder import Build
from reox_lsp._workspace.messages import Message

_MOST_ERRORS = 6
_MOST_LINES = 30
_MOST_LOG_LINES = 60
_LONGEST_LINE = 240
_LOCATION = re.compile(r"\s*(?:-->|:::) (.+?):\d+:\d+")
_SOURCE_LINE = re.compile(r"\s*(\d+)\s+[|+~-](?: [ |/]*)?(.*)")
_MARGIN = re.compile(r"\s*(?:\||\.\.\.)")
_NOISE = re.compile(r"\s*(?:\|\s*$|= note: (?:this error originates|`#\[|the full)|For more information|$)")
_ABSOLUTE = re.compile(r"""(?<![\w./*)\]-])/(?:[\w.@+~-]+/)+(?=[\w.@+~-])""")
_OTHER_CRATES = frozenset({"registry", "checkouts", "rustc", "rustlib"})
_TEST_NAMES = re.compile(r"(?:with [^`]*, )?((?:(?:doc)?test `[^`]+`(?:, )?)+)")
# What these gates say comes from the sources alone. Any other gate may quote the project's checks.
_FRANK_GATES = frozenset({"patch", "integrity", "better", "compare", "inputs"})
_CHECKS = {"run": "The program behaves differently", "boot": "The system no longer boots and behaves"}


def on_build(build: Build, view: View) -> str:
    """`view` is of the code that was built."""
    if not build.errors:
        lines = scrubbed(build.log, view).split("\n")
        first = next((n for n, line in enumerate(lines) if line.startswith("error")), len(lines))
        return "It does not build:\n\n" + "\n".join(lines[first:][:_MOST_LOG_LINES])
    own = [error for error in build.errors if not _is_in_tests(error, view)]
    if not own:
        codes = ", ".join(sorted({error.code for error in build.errors} - {""}))
        return (
            f"The project's tests no longer compile{f' ({codes})' * bool(codes)}. They cannot be changed, "
            "so keep the names, signatures and imports that they may use."
        )
    shown = ["\n".join(scrubbed(error.rendered, view).split("\n")[:_MOST_LINES]) for error in own]
    more = [f"({len(own) - _MOST_ERRORS} more errors are not shown.)"] * (len(own) > _MOST_ERRORS)
    return "\n\n".join(["It does not compile:", *shown[:_MOST_ERRORS], *more])


def on_lacks(lacks: Sequence[Outcome], views: Sequence[View]) -> str:
    """Of each item whose evidence is too weak, so that one repair can mend them all."""
    reasons = dict.fromkeys(scrubbed(_with_lines_quoted(each.reason, views), views[-1]) for each in lacks)
    listed = "".join(f"\n- {reason}" for reason in list(reasons)[:_MOST_ERRORS])
    return f"No check failed, but nothing shows that the behaviour is the same:{listed}"


def on_verdict(gate: str, outcome: Outcome, views: Sequence[View]) -> str:
    """`views` are of the code before and after."""
    if gate not in _FRANK_GATES:
        names = _TEST_NAMES.match(outcome.reason)
        if gate == "test" and names:
            return f"It changes behaviour. These no longer end as they did: {names[1].rstrip(', ')}."
        return _CHECKS.get(gate, "The project's own checks no longer go") + " as before."
    reason = scrubbed(_with_lines_quoted(outcome.reason, views), views[-1])
    if gate in ("compare", "inputs"):
        return f"It changes behaviour: {reason}"
    return f"It is not accepted: {reason}"


def scrubbed(text: str, view: View) -> str:
    """A compiler's output, without the lines of tests and the folders of this machine."""
    root = f"{view.snapshot.root}{os.sep}"
    lines = (_ABSOLUTE.sub("", line.replace(root, "")) for line in _visible_lines(text, view))
    return "\n".join(line.replace(str(Path.home()) + os.sep, "")[:_LONGEST_LINE] for line in lines)


def _visible_lines(text: str, view: View) -> Iterator[str]:
    path: Path | None = None
    is_hiding = False
    for line in text.replace("\r\n", "\n").split("\n"):
        if location := _LOCATION.match(line):
            path = _located(location[1], view)
            is_hiding = path is not None and path not in view.files
        elif source := _SOURCE_LINE.match(line):
            is_hiding = _is_hidden(path, int(source[1]), source[2], view)
        elif not _MARGIN.match(line):
            is_hiding = False
        if not is_hiding and not _NOISE.match(line):
            yield line


def _located(name: str, view: View) -> Path | None:
    """The workspace's file that a compiler means, though it may have run in a copy or in a member."""
    root, parts = view.snapshot.root, Path(name).parts
    direct = Path(os.path.normpath(root / name))
    if direct in view.snapshot.hashes:
        return direct
    if not _OTHER_CRATES.isdisjoint(parts[:-1]):
        return None
    endings = (root.joinpath(*parts[start:]) for start in range(1, len(parts)))
    return next((path for path in endings if path in view.snapshot.hashes), direct)


def _is_hidden(path: Path | None, number: int, code: str, view: View) -> bool:
    if path is not None:
        file = view.files.get(path)
        if file is None:
            return True
        lines = Lines(file.real)
        if any(
            span.overlaps(Span(lines.start(number), lines.start(number + 1))) for span in file.hidden.values()
        ):
            return True
    quoted = code.strip().strip(".").encode()
    return quoted in view.hidden_text and not any(quoted in file.text for file in view.files.values())


def _is_in_tests(error: Message, view: View) -> bool:
    path = error.path.resolve() if error.path else None
    if path is None or path not in view.snapshot.hashes:
        return False
    return path not in view.files or view.files[path].hides(error.span)


def _with_lines_quoted(reason: str, views: Sequence[View]) -> str:
    """A model is shown no line numbers, so it gets the line itself."""
    is_old = "the old code" in reason or "the changed code (" in reason or "changed code does not" in reason
    view, age = (views[0], " as it was before") if is_old else (views[-1], "")

    def quoted(place: re.Match[str]) -> str:
        path = view.find(place[1])
        if path is None or _is_hidden(path, int(place[2]), "", view):
            return ""
        text, lines = view.files[path].real, Lines(view.files[path].real)
        line = text[lines.start(int(place[2])) : lines.start(int(place[2]) + 1)]
        return f"({place[1]}{age}, at `{line.decode().strip()[:100]}`)"

    return re.sub(r"\(([^()]+\.rs):(\d+)\)", quoted, reason)
