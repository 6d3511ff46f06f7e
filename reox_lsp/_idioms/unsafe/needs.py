"""What in a function needs `unsafe`, or may."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._idioms.unsafe.program import ADDRESS_MACROS, READING_MACROS, Code, Point, Program
from reox_lsp._semantics.c_library import is_harmless
from reox_lsp._semantics.known_calls import unknown_calls
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.standard_methods import CHANGING, COMPUTING, READING
from reox_lsp._semantics.types import STANDARD
from reox_lsp._semantics.unsafety import unsafe_operations, unsafe_words
from reox_lsp._semantics.words import Mention, word_set

_SAFE_MACROS = READING_MACROS | ADDRESS_MACROS | word_set("vec matches concat stringify line file")
_SAFE_METHODS = (
    READING
    | CHANGING
    | COMPUTING
    | word_set(
        """all any as_mut_ptr as_ptr cast cast_const cast_mut cloned collect copied copy_within count
        enumerate expect filter find fold into_iter load map ok ok_or position product rev skip step_by store
        sum take unwrap unwrap_or zip"""
    )
)
_SAFE_FAMILIES = re.compile(r"(?:wrapping|checked|saturating|overflowing|fetch)_\w+")


@dataclass(frozen=True, slots=True)
class Need:
    point: Point
    # The package's own unsafe function that is called there.
    callee: Entry | None = None
    # The call of the C library that it is or belongs to, where no caller can spoil that call.
    harmless: Mention | None = None


@remembered
def needs_of(program: Program, code: Code) -> list[Need]:
    """Those in its unsafe code. A call of something unknown counts, and the compiler has the last word."""
    entry, package = code.entry, program.package
    words, inside = entry.words, unsafe_words(entry)
    mentions = {each.start: each for each in words.mentions}
    harmless = [each for each in words.mentions if inside[each.start] and is_harmless(package, entry, each)]
    places = {each.at for each in unsafe_operations(package, entry)}
    places.update(_unknown_calls(program, entry, inside))
    # A static of another file is told only by its name.
    places.update(
        at
        for at, each in mentions.items()
        if inside[at]
        and each.call is None
        and any(meant.kind == "static" and meant.is_unsafe for meant in program.meant(entry, each.path))
        and code.node_at(each.end - 1).type == "identifier"
        and not code.analysis.binding(code.node_at(each.end - 1))
    )
    found = []
    for at in sorted(places):
        mention = mentions.get(at)
        meant = program.meant(entry, mention.path) if mention and not mention.is_method else []
        is_own_call = len(meant) == 1 and meant[0].kind == "fn" and not meant[0].is_foreign
        is_stream = words[at] in ("stdout", "stderr")
        call = next(
            (each for each in harmless if each is mention or (is_stream and each.call == words.holder[at])),
            None,
        )
        offset = code.offset(at + 2 * (len(mention.path) - 1) if mention and meant else at)
        found.append(Need((entry.path, offset), meant[0] if is_own_call else None, call))
    return found


def doubts_in(program: Program, code: Code, block: Node) -> list[int]:
    """Where a block may need its `unsafe`. Its author had a reason, so every doubtful call counts."""
    points = [need.point[1] for need in needs_of(program, code)]
    points += map(code.offset, unknown_calls(program.package, code.entry))
    return sorted({at for at in points if block.start_byte <= at < block.end_byte})


def _unknown_calls(program: Program, entry: Entry, inside: bytearray) -> Iterator[int]:
    words = entry.words
    own = {mention.start for mention, callee in program.package.callees(entry) if callee.kind == "fn"}
    for mention in words.mentions:
        if inside[mention.start] and mention.call is not None and not _is_known(program, entry, mention, own):
            yield mention.start
    yield from (at for at in words.places("(") if inside[at] and words[at - 1] in (")", "]"))


def _is_known(program: Program, entry: Entry, call: Mention, own: set[int]) -> bool:
    """If it is unsafe, it is among the function's unsafe operations."""
    if call.is_macro:
        return call.name in _SAFE_MACROS and not program.facts.redefines_macro(call.name)
    if call.is_method:
        return call.start in own or call.name in _SAFE_METHODS or bool(_SAFE_FAMILIES.fullmatch(call.name))
    if call.name in entry.words.declarations or any(call.name in each for each, _ in entry.parameters):
        return False
    is_standard = call.path[0] in (*STANDARD, "drop", "size_of") or program.is_standard(entry, call.path)
    # Windows spells its functions as Rust does its variants.
    is_variant = call.name in ("Some", "Ok", "Err") or program.package.named(call.path[0], "struct", "enum")
    return call.start in own or (call.name[0].isupper() and bool(is_variant)) or is_standard
