"""What the C standard promises of its functions."""

import re

from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import Mention, word_set

# Defined for every number, on any thread. `abs`, `toupper` and `rand` are not.
_ON_NUMBERS = word_set(
    """acos asin atan atan2 cbrt ceil cos cosh exp exp2 fabs floor fmax fmin fmod hypot log log10 log2 pow
    round sin sinh sqrt tan tanh trunc cosf expf fabsf floorf logf powf sinf sqrtf
    abort clock getchar putchar sleep usleep"""
)
_NUMBER = re.compile(r"[iuf](?:32|64)|c_(?:u?int|double|float)|_*useconds_t")
# A letter for each parameter: a `number`, a `text`, a `stream`, or a `format` with its arguments.
_OUTPUT = {
    "printf": "f",
    "fprintf": "sf",
    "puts": "t",
    "fputs": "ts",
    "perror": "t",
    "fflush": "s",
    "putc": "ns",
    "fputc": "ns",
}
# These are done with their pointers when they return, and call nothing of the program's.
BORROWERS = word_set(
    """printf fprintf sprintf snprintf scanf fscanf sscanf puts fputs fread fwrite memcmp strcmp strncmp
    strcasecmp strlen strnlen strspn strcspn strdup atoi atol atof time"""
)
# So are these, but for the result.
RETURNING_BORROWERS = word_set("memcpy memmove memset strcpy strncpy strcat strncat fgets")
_C_LITERAL = re.compile(r'''c"(.*)"|b"((?:[^\\]|\\.)*)\\(?:0|x00)"''', re.DOTALL)
_TO_POINTER = re.compile(r"(?: \. as_ptr \( \))?(?: \. cast (?::: < [\w :]+ > )?\( \)| as \* \w+ [\w :]+?)*")
_CONVERSION = re.compile(r"%%|%[-+ #0]*(\d+|\*)?(?:\.(\d*|\*))?(?:hh?|ll?|[zjt])?([diuxXocfFeEgGs])|%")


def c_name(package: Package, entry: Entry, mention: Mention) -> str:
    """The function of the C library that is called, or nothing."""
    if mention.is_method or mention.is_macro or mention.call is None:
        return ""
    if mention.name in entry.words.declarations or any(mention.name in each for each, _ in entry.parameters):
        return ""
    paths = package.meanings(entry, mention.path)
    declared = package.named(mention.name, "fn")
    if any(path[-1] != mention.name for path in paths) or not all(map(_is_plain_import, declared)):
        return ""
    is_of_libc = any(path == ("libc", mention.name) for path in paths) and not package.named("libc", "mod")
    is_declared = len(mention.path) == 1 and any(each.path == entry.path for each in declared)
    return mention.name if is_of_libc or is_declared else ""


def is_harmless(package: Package, entry: Entry, mention: Mention) -> bool:
    """Whether no caller can spoil a call: it gets only numbers, literals and a standard stream."""
    name = c_name(package, entry, mention)
    if name in _ON_NUMBERS:
        # A program's own C code may have a `log` or a `round` too.
        types = (spelled for each in package.named(name, "fn") for _, spelled in each.parameters)
        return all(spelled and "*" not in spelled and _NUMBER.fullmatch(spelled[-1]) for spelled in types)
    if name not in _OUTPUT or mention.call is None:
        return False
    arguments, wanted = entry.words.arguments(mention.call), _OUTPUT[name]
    if wanted.endswith("f") and len(arguments) >= len(wanted):
        wanted = wanted[:-1] + "t" + _asked_for(_c_literal(entry, *arguments[len(wanted) - 1]))
    return len(wanted) == len(arguments) and all(
        kind == "n"
        or (kind == "t" and _c_literal(entry, start, end) is not None)
        or (kind == "s" and end == start + 1 and _is_stream(package, entry.words[start]))
        for kind, (start, end) in zip(wanted, arguments, strict=True)
    )


def _is_plain_import(function: Entry) -> bool:
    """One that is linked from a library of the project's choosing may be any function."""
    marks = function.parent.attributes if function.parent else []
    is_of_c = all(mark[0] != "link" or '"m"' in mark or '"c"' in mark for mark in marks)
    return function.is_foreign and is_of_c and "link_name" not in function.words.vocabulary


def _is_stream(package: Package, name: str) -> bool:
    declared = package.named(name, "static")
    return name in ("stdout", "stderr") and bool(declared) and all(map(_is_plain_import, declared))


def _c_literal(entry: Entry, start: int, end: int) -> str | None:
    words = entry.words
    literal = _C_LITERAL.fullmatch(words[start])
    is_whole = _TO_POINTER.fullmatch("".join(f" {word}" for word in words.all[start + 1 : end]))
    return (literal[1] or literal[2] or "") if literal and is_whole else None


def _asked_for(format_string: str | None) -> str:
    """A letter for each argument, and `?` for what is not understood."""
    # An escape could spell a `%`.
    if format_string is None or re.search(r"\\x25|\\u|\\0|\\x00", format_string):
        return "?"
    return "".join(
        "n" * (found[1], found[2]).count("*") + {None: "?", "s": "t"}.get(found[3], "n")
        for found in _CONVERSION.finditer(format_string)
        if found[0] != "%%"
    )
