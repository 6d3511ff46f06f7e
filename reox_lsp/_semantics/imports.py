"""What the `use` declarations in a piece of code bring in."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from reox_lsp._semantics.words import Words

GLOB = "*"
STANDARD_CRATES = ("std", "core", "alloc")


@dataclass(frozen=True, slots=True)
class Import:
    """`name` is `GLOB` when all that is in `path` comes in."""

    name: str
    path: tuple[str, ...]


@lru_cache(maxsize=256)
def imports_in(words: Words) -> tuple[Import, ...]:
    found = [each for index in words.places("use") for each in _tree(words, index + 1)]
    for index in words.places("extern"):
        if words[index + 1] == "crate":
            name = words[index + (4 if words[index + 3] == "as" else 2)]
            found.append(Import(name, ("crate" if words[index + 2] == "self" else words[index + 2],)))
    return tuple(found)


def _tree(words: Words, start: int) -> Iterator[Import]:
    pending: list[tuple[tuple[str, ...], int, int]] = [((), start, words.find((";",), start))]
    while pending:
        prefix, start, end = pending.pop()
        stop = words.find(("{", "as", GLOB, "<"), start, end)
        path = (*prefix, *(word for word in words.all[start:stop] if word not in ("::", "$")))
        path = path[:-1] if len(path) > 1 and path[-1] == "self" else path
        if words[stop] == "{":
            pending += [(path, *argument) for argument in words.arguments(stop)]
        elif words[stop] == GLOB and path:
            yield Import(GLOB, path)
        elif path and words[stop] != GLOB:
            yield Import(words[stop + 1] if words[stop] == "as" else path[-1], path)
