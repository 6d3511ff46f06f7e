"""How much unsafe and C-like code an item has. Less of each is better."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import astuple, dataclass

from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.unsafety import unsafe_operations, unsafe_words
from reox_lsp._semantics.words import Words

_BRANCHING = ("if", "match", "while", "for", "loop")


@dataclass(frozen=True, slots=True)
class Measures:
    """The counts of tokens stay the same however the lines are broken."""

    unsafe_operations: int = 0
    # Lines with code that is in an unsafe block or in the body of an `unsafe fn`.
    unsafe_lines: int = 0
    unsafe_tokens: int = 0
    unsafe_blocks: int = 0
    unsafe_functions: int = 0
    mutable_statics: int = 0
    # Each `*const` and `*mut` that is written out.
    raw_pointers: int = 0
    casts: int = 0
    # For each branch and loop, how many others it is in.
    nesting: int = 0
    lines: int = 0
    tokens: int = 0

    def __add__(self, other: "Measures") -> "Measures":
        return Measures(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


@remembered
def measure(package: Package, entry: Entry) -> Measures:
    """The members of a module, impl or trait are entries of their own, and are not counted with it."""
    words = entry.words
    if entry.kind == "use":
        return Measures(lines=_lines(entry, range(len(words))), tokens=len(words))
    # The brace that opens the outermost block is on the line of its signature or `unsafe`.
    flags = unsafe_words(entry)
    inside = [index for index in range(1, len(words)) if flags[index] and flags[index - 1]]
    return Measures(
        unsafe_operations=len(unsafe_operations(package, entry)),
        unsafe_lines=_lines(entry, inside),
        unsafe_tokens=len(inside),
        unsafe_blocks=sum(words[index + 1] == "{" for index in words.places("unsafe")),
        unsafe_functions=int(entry.kind == "fn" and entry.is_unsafe and not entry.is_foreign),
        mutable_statics=0 if entry.is_foreign else _followed(words, "static", "mut"),
        raw_pointers=_followed(words, "*", "const") + _followed(words, "*", "mut"),
        casts=len(words.places("as")),
        nesting=_nesting(entry),
        lines=_lines(entry, range(len(words))),
        tokens=len(words),
    )


def total(package: Package, entries: Iterable[Entry]) -> Measures:
    """Tests aside."""
    return sum((measure(package, entry) for entry in entries if not entry.is_test), Measures())


def _followed(words: Words, first: str, second: str) -> int:
    return sum(words[index + 1] == second for index in words.places(first))


def _lines(entry: Entry, indexes: Iterable[int]) -> int:
    breaks = [offset for offset, byte in enumerate(entry.text) if byte == ord("\n")]
    return len({bisect_left(breaks, entry.words.offsets[index][0]) for index in indexes})


def _nesting(entry: Entry) -> int:
    words = entry.words
    keywords = [index for word in _BRANCHING for index in words.places(word) if index > entry.body]
    bodies = {words.find(("{", "=>", ";"), index) for index in keywords}
    bodies.update(index + 1 for index in words.places("else"))
    return sum(holder in bodies for index in keywords for holder in words.holders(index))
