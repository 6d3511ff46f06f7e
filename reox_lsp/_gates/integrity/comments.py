"""A rewrite keeps every comment. One may move or be wrapped anew, and a SAFETY note may go with its block."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.integrity.comparison import Comparison
from reox_lsp._gates.integrity.offence import Offence, Place
from reox_lsp._semantics.invariants import comments_start
from reox_lsp._semantics.outline import Entry
from reox_lsp._syntax.comments import comment_lines
from reox_lsp._syntax.source import parse

_MARKERS = re.compile(r"^(?://+!?|/\*+!?|\*+(?!/))|\*+/$|`|<(?=http)")
_AFTER_LINK = re.compile(r"(https?://[^\s>]+)>")
_SAFETY = re.compile(r"(?:#+ ?)?safety\b", re.IGNORECASE)
_NOTE = re.compile(rb"(?://|/\*)[ \t]*safety\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Line:
    """`said` is its words alone. `is_safety` holds in a SAFETY note or a "Safety" section."""

    span: Span
    shown: str
    said: str
    is_safety: bool


def dropped_comments(trial: Trial, comparisons: Sequence[Comparison]) -> Iterator[Offence]:
    paths = [path for path in trial.paths if path.suffix == ".rs"]
    old = [(path, line) for path in paths for line in _lines(trial.old_text(path))]
    new = [line.said for path in paths for line in _lines(trial.new_text(path))]
    before, after = Counter(line.said for _, line in old), Counter(new)
    lost, gained = before - after, after - before
    if not lost:
        return
    rewrapped = f" {' '.join(said for said in new if said in gained)} "
    for said, times in lost.items():
        lost[said] -= rewrapped.count(f" {said} ")
        rewrapped = rewrapped.replace(f" {said} ", " ", times)
    successors = {old: new for each in comparisons for old, new in each.successors.items()}
    files = {path: each.old.files.get(path, ()) for each in comparisons for path in each.paths}
    deleted = list(_deleted_by_rules(trial, comparisons))
    unexcused = []
    for path, line in (each for each in old if lost[each[1].said] > 0):
        entry = _owner(files[path], line.span) if line.is_safety else None
        is_of_deleted = any(path == home and span.contains(line.span) for home, span in deleted)
        if is_of_deleted or (entry is not None and _may_go(line, entry, successors.get(entry))):
            lost[line.said] -= 1
        else:
            unexcused.append((path, line))
    for path, line in unexcused:
        if lost[line.said] > 0:
            yield Offence(f"it drops a comment: `{line.shown[:80]}`", (Place(path, line.span, False),))


def invented_notes(trial: Trial) -> Iterator[Offence]:
    """A SAFETY note says that someone has checked, and nothing here can check a note."""
    paths = [path for path in trial.paths if path.suffix == ".rs"]
    known = Counter(line.said for path in paths for line in _notes(trial.old_text(path)))
    total = sum(len(_notes(trial.new_text(path))) for path in paths)
    for path in paths if total > known.total() else ():
        for line in (each for each in _notes(trial.new_text(path)) if each.said not in known):
            for rewrite in trial.rewrites_at(path, line.span, new=True):
                if rewrite.proposer is not Proposer.PATCH:
                    yield Offence(f"it invents a SAFETY comment: `{line.shown[:80]}`", rewrite=rewrite)


def _notes(text: bytes) -> list[_Line]:
    """The first line of each."""
    lines = _lines(text) if _NOTE.search(text) else ()
    return [line for line in lines if _NOTE.match(line.span.of(text).lstrip())]


def _deleted_by_rules(trial: Trial, comparisons: Sequence[Comparison]) -> Iterator[tuple[Path, Span]]:
    """The functions that a built-in rule deletes whole, each with the comments right above it."""
    for comparison in comparisons:
        for entry in (each for each in comparison.removed if each.kind == "fn"):
            rewrites = (each for each in trial.rewrites if each.proposer is Proposer.RULE)
            if any((entry.path, entry.span) in each.about for each in rewrites):
                start = comments_start(comparison.old, entry, trial.old_text(entry.path))
                yield entry.path, Span(start, entry.span.end)


def _owner(entries: Sequence[Entry], span: Span) -> Entry | None:
    """The item that a comment is in, or else the one that follows it."""
    return next((entry for entry in entries if span.end <= entry.span.start + len(entry.text)), None)


def _may_go(line: _Line, old: Entry, new: Entry | None) -> bool:
    if new is None:
        return "unsafe" in old.words.vocabulary
    if line.span.end <= old.span_of(old.start, old.start).start:
        return "unsafe" in old.header and "unsafe" not in new.header
    blocks = [entry.words.all[entry.body :].count("unsafe") for entry in (old, new)]
    notes = [len(_NOTE.findall(entry.text)) for entry in (old, new)]
    has_none_left = "unsafe" in old.words.vocabulary and "unsafe" not in new.words.vocabulary
    block = _block_after(old, line.span)
    is_gone = " ".join(new.words.all).count(block) < " ".join(old.words.all).count(block)
    return has_none_left or (is_gone and 0 < notes[0] - notes[1] <= blocks[0] - blocks[1])


def _block_after(entry: Entry, span: Span) -> str:
    words = entry.words
    for start in words.places("unsafe"):
        if words[start + 1] == "{" and span.end <= entry.span_of(start, words.partner[start + 1]).end:
            return " ".join(words.all[start : words.partner[start + 1] + 1])
    return "unsafe"


@lru_cache(maxsize=64)
def _lines(text: bytes) -> list[_Line]:
    """A line with no letter or digit, such as a rule of dashes, says nothing."""
    found: list[_Line] = []
    is_safety, previous_end = False, 0
    for span, shown in comment_lines(parse(text)):
        said = " ".join(_AFTER_LINK.sub(r"\1", _MARKERS.sub("", shown)).split())
        between = text[previous_end : span.start]
        if _SAFETY.match(said):
            is_safety = True
        elif between.strip() or between.count(b"\n") > 1 or said.startswith("#"):
            is_safety = False
        previous_end = span.end
        if any(character.isalnum() for character in said):
            found.append(_Line(span, shown, said, is_safety))
    return found
