"""Statics of which only copies are taken, so that nothing can write them or see where they lie."""

from reox_lsp._semantics.invariants import ASSIGNMENTS
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.standard_methods import ARITHMETIC
from reox_lsp._semantics.words import word_set

_BY_VALUE = ARITHMETIC | word_set("len rotate_left rotate_right wrapping_neg wrapping_shl wrapping_shr")
_PRINTING = word_set("print println eprint eprintln format assert assert_eq assert_ne")


def is_only_copied(package: Package, name: str) -> bool:
    """Of everything by that name in the package, tests and macros included."""
    if any(package.named(each, "fn", "macro") for each in (*_BY_VALUE - {"len", "min", "max"}, *_PRINTING)):
        return False
    entries = (each for each in package.entries if name.encode() in each.text)
    return all(_is_copy(entry, at) for entry in entries for at in entry.words.places(name))


def _is_copy(entry: Entry, name: int) -> bool:
    words = entry.words
    if words.all[name - 2 : name] == ("static", "mut"):
        return not entry.is_foreign
    if entry.kind == "use":
        return words[name + 1] != "as"
    start, end = name, name + 1
    while words[start - 1] == "::":
        start -= 2
    while True:
        if words[end] == "[":
            end = words.partner[end] + 1
        elif words[end] == "." and words[end + 2] not in ("(", "::"):
            end += 2
        elif (words[start - 1], words[end]) == ("(", ")") and not words.ends_value(start - 2):
            start, end = start - 1, end + 1
        else:
            break
    macros = {
        words[at - 2] for at in words.holders(name) if words[at - 1] == "!" and words.ends_value(at - 2)
    }
    is_borrowed = words[start - 1] in ("mut", "const") or (
        words[start - 1] in ("&", "&&") and not words.ends_value(start - 2)
    )
    return (
        entry.kind != "macro"
        and macros <= _PRINTING
        and not is_borrowed
        and words[end] not in ASSIGNMENTS
        and (words[end] != "." or words[end + 1] in _BY_VALUE)
        and not _may_be_bound_by_reference(entry, start)
    )


def _may_be_bound_by_reference(entry: Entry, start: int) -> bool:
    return "ref" in entry.words.vocabulary and entry.words[start - 1] in ("=", "match")
