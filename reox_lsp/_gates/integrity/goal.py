"""A rewrite stays with the code that it is about.

One from a rule or a lint stays in its items, but for imports and callers. A model's may spread along uses.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.rewrite import Proposer, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.integrity.comparison import Comparison
from reox_lsp._gates.integrity.offence import Offence
from reox_lsp._semantics.outline import TYPES, Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import words_of

_WORD = re.compile(r"\w+")
_IMPORT_STARTS = (("use",), ("pub", "use"), ("extern", "crate"))


class _Index:
    """Finds the items of a file by place. A module or an impl is only its header here."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._ends = list(accumulate((entry.span.start + len(entry.text) for entry in entries), max))

    def at(self, span: Span) -> list[Entry]:
        found = []
        for index in range(bisect_left(self._ends, span.start + 1), len(self._entries)):
            if self._entries[index].span.start >= span.end:
                break
            found.append(self._entries[index])
        return found

    def around(self, span: Span) -> list[Entry]:
        """A span between items, such as a doc comment's, belongs to the next."""
        index = bisect_left(self._ends, span.start + 1)
        return self.at(span) or list(self._entries[index : index + 1])


def edits_outside_goals(trial: Trial, comparisons: Sequence[Comparison]) -> Iterator[Offence]:
    indexes = {path: _Index(each.old.files.get(path, ())) for each in comparisons for path in each.paths}
    packages = {path: each.old for each in comparisons for path in each.paths}
    for rewrite in (each for each in trial.rewrites if each.proposer is not Proposer.PATCH):
        places = rewrite.about or ((rewrite.path, rewrite.span),)
        goals = [goal for path, span in places if path in indexes for goal in indexes[path].around(span)]
        for file in rewrite.files:
            name = trial.base.name(file.path)
            if file.deletes or file.path.suffix != ".rs" or file.path not in trial.base.hashes:
                yield Offence(f"it changes {name}, which is outside its goal", rewrite=rewrite)
                continue
            for edit in () if rewrite.proposer is Proposer.MODEL else file.edits:
                if any(file.path == goal.path and _is_inside(edit, goal) for goal in goals):
                    continue
                edit = _trimmed(edit, trial.old_text(file.path))
                if _is_in_comment(edit, trial.old_text(file.path)):
                    continue
                touched = indexes[file.path].at(edit.span)
                strays = [
                    entry.label
                    for entry in touched
                    if not _belongs(entry, goals, rewrite, packages[file.path])
                ]
                if strays or (not touched and not _may_insert(edit, indexes[file.path], goals)):
                    place = strays[0] if strays else name
                    yield Offence(f"it edits {place}, which is outside its goal", rewrite=rewrite)
        if rewrite.proposer is Proposer.MODEL:
            for entry in _unconnected(rewrite, comparisons):
                place = f"the attributes of {entry.label}" if entry.kind == "attribute" else entry.label
                yield Offence(f"it edits {place}, which is outside its goal", rewrite=rewrite)


def _unconnected(rewrite: Rewrite, comparisons: Sequence[Comparison]) -> list[Entry]:
    """The edited items that no chain of edited items, each naming the next, ties to the goal."""
    places = rewrite.about or ((rewrite.path, rewrite.span),)
    goals = [
        entry
        for each in comparisons
        for path, span in places
        for entry in _Index(each.old.files.get(path, ())).around(span)
    ]
    versions: list[tuple[Entry, ...]] = [pair for each in comparisons for pair in each.changed]
    versions += [(entry,) for each in comparisons for entry in (*each.removed, *each.added)]
    waiting = [each for each in versions if each[0].kind not in ("use", "extern", "impl") or each[0].trait]
    tied = [*((goal,) for goal in goals), *(each for each in waiting if each[0] in goals)]
    waiting = [each for each in waiting if each[0] not in goals]
    for one in tied:
        tied += [other for other in waiting if _names(one, other) or _names(other, one)]
        waiting = [other for other in waiting if other not in tied]
    return [each[0] for each in waiting]


def _names(user: Sequence[Entry], used: Sequence[Entry]) -> bool:
    names = {name for entry in used for name in (entry.name, entry.owner) if name}
    # A format string can name a constant.
    words = {word for entry in user for token in entry.words.vocabulary for word in _WORD.findall(token)}
    return not names.isdisjoint({*words, *(entry.owner for entry in user)})


def _is_inside(edit: Edit, goal: Entry) -> bool:
    return goal.span.contains(edit.span) and (
        edit.start < edit.end or goal.span.start < edit.start < goal.span.end
    )


def _is_in_comment(edit: Edit, text: bytes) -> bool:
    before = text[text.rfind(b"\n", 0, edit.start) + 1 : edit.start].lstrip()
    return before.startswith((b"//", b"/*", b"* ")) and b"\n" not in edit.text + edit.span.of(text)


def _belongs(entry: Entry, goals: Sequence[Entry], rewrite: Rewrite, package: Package) -> bool:
    if entry.kind == "use" or any(
        entry.path == goal.path and goal.span.contains(entry.span) for goal in goals
    ):
        return True
    # A lint about an expansion points at the use of the macro, and mends the macro.
    if entry.kind == "macro" and entry in package.reached(goals):
        return True
    # A derive on the type can take the place of an impl.
    if entry.kind in TYPES and any(goal.kind == "impl" and goal.owner == entry.name for goal in goals):
        return True
    edits = {file.path: file.edits for file in rewrite.files}
    return any(
        (goal.name or goal.owner) in entry.words.vocabulary
        and any(edit.span.touches(_signature(goal)) for edit in edits.get(goal.path, ()))
        for goal in goals
    )


def _signature(goal: Entry) -> Span:
    return goal.span_of(0, goal.body) if goal.kind in ("fn", "const", "static") else goal.span


def _may_insert(edit: Edit, index: _Index, goals: Sequence[Entry]) -> bool:
    """Between items there may be new imports, layout, and attributes or modifiers for the goal."""
    words = words_of(edit.text)
    start = 0
    while any(words.all[start : start + len(lead)] == lead for lead in _IMPORT_STARTS):
        start = words.find((";",), start) + 1
    if start >= len(words):
        return True
    is_attribute = all(words[each] in ("#", "[", "const", "unsafe", "async") for each in words.level(start))
    return is_attribute and any(
        entry in goals or any(goal.kind == "impl" and goal.owner == entry.name for goal in goals)
        for entry in index.around(edit.span)
    )


def _trimmed(edit: Edit, text: bytes) -> Edit:
    """Without the whole lines at its ends that it leaves as they are."""
    old, new = edit.span.of(text).splitlines(keepends=True), edit.text.splitlines(keepends=True)
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    start = edit.start + sum(map(len, old[:head]))
    end = start + sum(map(len, old[head : len(old) - tail]))
    return Edit(start, end, b"".join(new[head : len(new) - tail]))


def _shared(old: Sequence[bytes], new: Sequence[bytes]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
