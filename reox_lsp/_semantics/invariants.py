"""Functions that are `unsafe` for what they let a caller break, and not for what they do."""

import re
from collections.abc import Iterable, Iterator

from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry, fields_of, fields_open
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.pointers import pointer_depth
from reox_lsp._semantics.words import CLOSERS, Words, is_name, word_set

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
    names = _names_in(read)
    waiting = [
        each for each in package.entries if each.kind == "fn" and each not in read and not each.is_test
    ]
    while feeders := [each for each in waiting if not names.isdisjoint(_set_by(package, each))]:
        read.update(package.reached(feeders))
        names = _names_in(read)
        waiting = [each for each in waiting if each not in read]
    return names


def _names_in(entries: Iterable[Entry]) -> set[str]:
    """A method may rely on no more than that a value of its type exists."""
    return {word for entry in entries for word in (entry.owner, *entry.words.vocabulary)}


@remembered
def _set_by(package: Package, entry: Entry) -> set[str]:
    if entry.kind not in ("fn", "macro"):
        return set()
    words, found = entry.words, set[str]()
    for index in range(entry.body + 1, len(words)):
        word = entry.owner if words[index] == "Self" else words[index]
        if words[index - 1] == "." and words[index + 1] != "(":
            fields = package.field_types.get(word, ())
            holders = [holder for holder, _ in fields]
            is_cell = any(_SHARED_STATE.fullmatch(each) for _, spelled in fields for each in spelled)
            # With no holder in sight, the type may come from a macro.
            is_open = bool(holders) and all(_is_open(package, each) for each in holders)
            if (
                (holders or is_name(word))
                and not is_open
                and _may_change(package, words, index, is_cell=is_cell)
            ):
                found.add(word)
        elif any(map(_is_shared_state, package.named(word, "static"))):
            found.update([word] * _may_change(package, words, index, is_cell=True))
        elif words[index + 1] in ("{", "(", "::") or _is_unit_struct(package, entry, word):
            found.update(_closed_parts(package, entry, word))
    # All that is behind a `&mut` can be replaced at once.
    if any(words[at + 2] == "=" or words[at - 1] == "mut" for at in words.places("*") if at > entry.body):
        held = (word for _, spelled in entry.parameters for word in spelled)
        found.update(name for word in held for name in _closed_parts(package, entry, word))
    return found


def _may_change(package: Package, words: Words, name: int, *, is_cell: bool) -> bool:
    start, after = _place_around(words, name)
    if words[after] == ".":
        return words[after + 1] not in _ONLY_READING
    is_shift = words[after] in ("<", ">") and words[after + 1] in ("<=", ">=")
    is_borrowed = words[start - 1] == "mut" or (is_cell and words[start - 1] == "&")
    holder = words.holder[start]
    is_for_macro = words[holder - 1] == "!" and bool(package.named(words[holder - 2], "macro"))
    return (
        words[after] in ASSIGNMENTS
        or is_shift
        or is_borrowed
        or is_for_macro
        or _is_destructured_into(words, start, after)
        or _is_bound_by_reference(words, start)
    )


def _place_around(words: Words, name: int) -> tuple[int, int]:
    """Its first word and the one after its last, with any brackets around it."""
    start, after = name, name + 1
    while words[start - 1] == "." and start > 1:
        start = words.partner[start - 2]
        start -= words[start] == "[" and is_name(words[start - 1])
    while True:
        if words[after] == "[":
            after = words.partner[after] + 1
        elif words[after] == "." and words[after + 2] not in ("(", "::"):
            after += 2
        elif (words[start - 1], words[after]) == ("(", ")") and not _takes_brackets(words, start - 2):
            start, after = start - 1, after + 1
        else:
            return start, after


def _takes_brackets(words: Words, before: int) -> bool:
    """Whether those after this word hold arguments or an index."""
    return words.ends_value(before) or words[before] == "!"


def _is_destructured_into(words: Words, start: int, after: int) -> bool:
    """As in `(a.x, a.y) = pair`."""
    for holder in words.holders(start):
        is_operand = _takes_brackets(words, holder - 1) and not words[holder - 1][:1].isupper()
        if is_operand or (words[after] != "," and words[after] not in CLOSERS):
            break
        after = words.partner[holder] + 1
    return words[after] == "="


def _is_bound_by_reference(words: Words, start: int) -> bool:
    if words[start - 1] == "match":
        return "ref" in words.vocabulary
    keyword = max((at for at in words.places("let") if at < start), default=start)
    return words.find(("=", ";"), keyword) == start - 1 and "ref" in words.all[keyword:start]


def _is_shared_state(static: Entry) -> bool:
    return static.is_unsafe or any(map(_SHARED_STATE.fullmatch, static.words.all[static.start :]))


def _structs_meant(package: Package, user: Entry, name: str) -> list[Entry]:
    """Also under an alias, or under the name that an import gives."""
    names = {name, *(path[-1] for path in package.meanings(user, (name,)))} if is_name(name) else ()
    return [each for one in names for each in package.named(one, "struct", "union")]


def _is_unit_struct(package: Package, user: Entry, name: str) -> bool:
    return name[:1].isupper() and any(
        fields_open(each) is None for each in _structs_meant(package, user, name)
    )


def _closed_parts(package: Package, user: Entry, name: str) -> Iterator[str]:
    for each in _structs_meant(package, user, name):
        if not _is_open(package, each):
            yield from (name, each.name)
            opener = fields_open(each)
            yield from (field for _, field, _ in fields_of(each.words, opener)) if opener else ()


@remembered
def _is_open(package: Package, holder: Entry) -> bool:
    """A struct of public fields with no pointer among them, as C has: there is nothing to guard."""
    opener = fields_open(holder)
    return (
        holder.kind == "struct"
        and opener is not None
        and ("non_exhaustive",) not in holder.attributes
        and all(
            is_pub and "*" not in spelled and "NonNull" not in spelled and not pointer_depth(package, spelled)
            for is_pub, _, spelled in fields_of(holder.words, opener)
        )
    )
