"""Functions that are `unsafe` for what they let a caller break, and not for what they do."""

import re
from collections.abc import Iterable, Iterator

from reox_lsp._semantics.outline import Entry, fields_of, fields_open
from reox_lsp._semantics.package import Package, per_item
from reox_lsp._semantics.pointers import pointer_depth
from reox_lsp._semantics.words import Words, is_name, word_set

ASSIGNMENTS = word_set("= += -= *= /= %= &= |= ^=")
_ONLY_READING = word_set(
    "load len is_empty is_null iter get contains clone wrapping_add wrapping_sub wrapping_mul"
)
_SHARED_STATE = re.compile(r"Atomic\w+|\w*(?:Cell|Lock|Mutex|Lazy|Once)")
_WARNING = re.compile(rb"safe|invariant|undefined|\bUB\b|\bcallers?\b|\bmust\b|precondition", re.IGNORECASE)
_WARNING_NAME = re.compile(r"(?:^|_)(?:unchecked|unsafe|raw|assume|force)(?:_|$)")
_COMMENTS_ABOVE = re.compile(rb"(?ms)(?:^[ \t]*(?://(?!!)[^\n]*|/\*(?:(?!\*/).)*\*/[ \t\r]*)\n)*[ \t]*\Z")
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/|#\[doc\b[^\]]*", re.DOTALL)


def comments_start(package: Package, entry: Entry, text: bytes) -> int:
    """Where the comments right above an item begin. `text` is its file."""
    ends = (each.span.start + len(each.text) for each in package.files[entry.path])
    after = max((end for end in ends if end <= entry.span.start), default=0)
    above = _COMMENTS_ABOVE.search(text, after, entry.span.start)
    return above.end() - len(above[0].lstrip()) if above else entry.span.start


def warns_callers(package: Package, entry: Entry, text: bytes) -> bool:
    """Whether its name or its comments speak of a duty."""
    comments = _COMMENT.findall(text, comments_start(package, entry, text), entry.span.end)
    return bool(_WARNING_NAME.search(entry.name)) or any(map(_WARNING.search, comments))


def guarded_state(package: Package, entry: Entry) -> set[str]:
    """The fields, types and statics that it may set, itself or through a call, and that not everyone can."""
    return {name for each in package.reached([entry]) for name in _set_by(package, each)}


def relied_on(package: Package, unsafe_code: Iterable[Entry]) -> set[str]:
    """Every name whose value may find its way into `unsafe_code`."""
    read = set(package.reached(unsafe_code))
    names = {word for entry in read for word in entry.words.vocabulary}
    waiting = [
        each for each in package.entries if each.kind == "fn" and each not in read and not each.is_test
    ]
    while feeders := [each for each in waiting if not names.isdisjoint(_set_by(package, each))]:
        read.update(package.reached(feeders))
        names.update(word for entry in read for word in entry.words.vocabulary)
        waiting = [each for each in waiting if each not in read]
    return names


@per_item
def _set_by(package: Package, entry: Entry) -> set[str]:
    if entry.kind not in ("fn", "macro"):
        return set()
    words, found = entry.words, set[str]()
    for index in range(entry.body + 1, len(words)):
        word = entry.owner if words[index] == "Self" else words[index]
        if words[index - 1] == "." and words[index + 1] != "(":
            holders = [holder for holder, _ in package.field_types.get(word, ())]
            # With no holder in sight, the type may come from a macro.
            is_open = bool(holders) and all(_is_open(package, each) for each in holders)
            if (holders or is_name(word)) and not is_open and _may_change(words, index):
                found.add(word)
        elif any(map(_is_shared_state, package.named(word, "static"))):
            found.update([word] * _may_change(words, index))
        elif words[index + 1] in ("{", "(", "::"):
            found.update(_closed_parts(package, word))
    # All that is behind a `&mut` can be replaced at once.
    if any(words[at + 2] == "=" or words[at - 1] == "mut" for at in words.places("*") if at > entry.body):
        held = (word for _, spelled in entry.parameters for word in spelled)
        found.update(name for word in held for name in _closed_parts(package, word))
    return found


def _may_change(words: Words, name: int) -> bool:
    after = name + 1
    while words[after] == "[" or (words[after] == "." and words[after + 2] not in ("(", "::")):
        after = words.partner[after] + 1 if words[after] == "[" else after + 2
    if words[after] == ".":
        return words[after + 1] not in _ONLY_READING
    start = name
    while words[start - 1] == "." and start > 1:
        start = words.partner[start - 2]
        start -= words[start] == "[" and is_name(words[start - 1])
    is_shift = words[after] in ("<", ">") and words[after + 1] in ("<=", ">=")
    is_borrowed = words[start - 1] == "mut" or (start == name and words[start - 1] == "&")
    return words[after] in ASSIGNMENTS or is_shift or is_borrowed


def _is_shared_state(static: Entry) -> bool:
    return static.is_unsafe or any(map(_SHARED_STATE.fullmatch, static.words.all[static.start :]))


def _closed_parts(package: Package, name: str) -> Iterator[str]:
    for each in package.named(name, "struct", "union"):
        if not _is_open(package, each):
            yield name
            opener = fields_open(each)
            yield from (field for _, field, _ in fields_of(each.words, opener)) if opener else ()


@per_item
def _is_open(package: Package, holder: Entry) -> bool:
    """A struct of public fields with no pointer among them, as C has: there is nothing to guard."""
    opener = fields_open(holder)
    return (
        holder.kind == "struct"
        and opener is not None
        and all(
            is_pub and "*" not in spelled and "NonNull" not in spelled and not pointer_depth(package, spelled)
            for is_pub, _, spelled in fields_of(holder.words, opener)
        )
    )
