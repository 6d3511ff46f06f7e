"""The unsafe operations in an item, told from its syntax and from declared types."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.pointers import Value, operand_end, receiver_start, value_of
from reox_lsp._semantics.words import Mention, Words, word_set


class Risk(Enum):
    ACCESS = auto()  # a read, a write or a step through a pointer
    REFERENCE = auto()  # makes a reference, a slice or an owner from a pointer
    UNCHECKED = auto()  # any other promise that the compiler takes on trust
    CALL = auto()  # of the package's own unsafe or foreign function


@dataclass(frozen=True, slots=True)
class Operation:
    """It takes the words from `start` to `end`, and `at` is the one that names it.

    One that is not `is_certain` may be safe, such as a `*` before something of unknown type.
    """

    name: str
    risk: Risk
    at: int
    start: int
    end: int
    is_certain: bool = True
    # The parameter that its pointer comes from.
    parameter: str | None = None


DEREFERENCE = "a dereference of a raw pointer"
_MAKE_REFERENCE = word_set(
    """from_raw_parts from_raw_parts_mut from_raw_parts_in from_raw from_ptr from_ptr_range transmute
    transmute_copy align_to align_to_mut as_uninit_ref as_ref_unchecked as_mut_unchecked"""
)
_UNCHECKED = word_set(
    """assume_init assume_init_ref assume_init_mut assume_init_read assume_init_drop set_len zeroed
    uninitialized as_bytes_mut as_mut_vec drop_in_place dealloc from_raw_fd asm llvm_asm"""
)
_ACCESSES = word_set(
    """offset offset_from byte_add byte_sub byte_offset read_volatile write_volatile read_unaligned
    write_unaligned copy_nonoverlapping swap_nonoverlapping copy_to_nonoverlapping
    copy_from_nonoverlapping"""
)
# Safe types have methods of these names too.
_ON_POINTERS = word_set("add sub read write write_bytes copy copy_to copy_from swap replace")
_BORROWING = word_set(
    """iter iter_mut as_slice as_mut_slice as_str as_bytes fill copy_from_slice get get_mut contains first
    last split_at split_at_mut chunks windows borrow borrow_mut"""
)


@remembered
def unsafe_operations(package: Package, entry: Entry) -> list[Operation]:
    words = entry.words
    if "unsafe" not in words.vocabulary and entry.kind != "macro":
        return []
    # A macro's body may be expanded inside its user's unsafe block.
    inside = bytearray(b"\1") * len(words) if entry.kind == "macro" else unsafe_words(entry)
    callees: dict[int, list[Entry]] = {}
    for mention, callee in package.callees(entry):
        callees.setdefault(mention.start, []).append(callee)
    found = [
        operation
        for mention in words.mentions
        if inside[mention.start]
        and (operation := _named(package, entry, mention, callees.get(mention.start, [])))
    ]
    found += [
        each for star in words.places("*") if inside[star] for each in _dereference(package, entry, star)
    ]
    for dot in words.places("."):
        holders = [holder.kind == "union" for holder, _ in package.field_types.get(words[dot + 1], ())]
        if inside[dot] and any(holders) and words[dot + 2] not in ("(", "="):
            name = f"a read of the union field `{words[dot + 1]}`"
            found.append(Operation(name, Risk.UNCHECKED, dot + 1, dot, dot + 2, all(holders)))
    return sorted(found, key=lambda operation: operation.at)


def unsafe_words(entry: Entry) -> bytearray:
    """For each word, whether it is in an unsafe block or in the body of an `unsafe fn`."""
    words = entry.words
    inside = bytearray(len(words))
    for keyword in words.places("unsafe"):
        opener = words.find(("{", ";", "=", ",", "impl", "trait"), keyword)
        if words[opener] == "{" and (opener == keyword + 1 or "fn" in words.all[keyword : keyword + 4]):
            inside[opener : words.partner[opener]] = b"\1" * (words.partner[opener] - opener)
    return inside


def _dereference(package: Package, entry: Entry, star: int) -> Iterator[Operation]:
    words = entry.words
    if words.ends_value(star - 1) or words[star + 1] in ("const", "mut") or words[star - 1] == "::":
        return
    end = operand_end(words, star + 1)
    value = value_of(package, entry, star + 1, end)
    if value.is_raw is not False:
        borrow = _borrow_of(words, star, end)
        if borrow is None:
            yield Operation(DEREFERENCE, Risk.ACCESS, star, star, end, bool(value.is_raw), value.parameter)
        else:
            start, end = min(borrow, star), max(borrow + 1, end)
            yield Operation(
                DEREFERENCE, Risk.REFERENCE, borrow, start, end, bool(value.is_raw), value.parameter
            )


def _borrow_of(words: Words, start: int, end: int) -> int | None:
    """The word that takes a reference to a place, or to a part of it."""
    while True:
        if words[start - 1] == "(" and words[end] == ")" and not words.ends_value(start - 2):
            if words[start - 2] == "!":
                return None
            start, end = start - 1, end + 1
        elif words[end] == "[":
            end = words.partner[end] + 1
        elif words[end] == "." and words[end + 2] in ("(", "::"):
            if words[end + 1] in _BORROWING:
                return end + 1
            return None
        elif words[end] == ".":
            end += 2
        else:
            break
    sign = start - 1 - (words[start - 1] == "mut")
    if words[sign] in ("&", "&&") and not words.ends_value(sign - 1):
        return sign
    keyword = start - 3 - (words[start - 3] == "mut")
    return keyword if words[start - 1] == "=" and words[keyword] == "ref" else None


def _named(package: Package, entry: Entry, mention: Mention, callees: list[Entry]) -> Operation | None:
    words = entry.words
    if any(each.kind == "static" and each.is_unsafe for each in callees):
        borrow = _borrow_of(words, mention.start, mention.end)
        risk, at = (Risk.ACCESS, mention.start) if borrow is None else (Risk.REFERENCE, borrow)
        name = f"a use of the mutable static `{mention.name}`"
        return Operation(name, risk, at, min(at, mention.start), max(at + 1, mention.end))
    if mention.call is None and len(mention.path) == 1 and mention.name != "transmute":
        return None
    start = receiver_start(words, mention.start - 1) if mention.is_method else mention.start
    end = mention.end if mention.call is None else words.partner[mention.call] + 1
    paths = {mention.path} if mention.is_method else package.meanings(entry, mention.path)
    name = next((path[-1] for path in sorted(paths) if path[-1] != mention.name), mention.name)
    receiver = Value(False)
    if mention.is_method and (name in _ON_POINTERS or name in _ACCESSES or name in ("as_ref", "as_mut")):
        receiver = value_of(package, entry, start, mention.start - 1)
    is_certain = True
    if callees and not receiver.is_raw:
        if not any(each.is_unsafe for each in callees):
            return None
        risk, is_certain = Risk.CALL, all(each.is_unsafe for each in callees)
    elif name in _MAKE_REFERENCE:
        risk = Risk.REFERENCE
    elif name in _UNCHECKED or "unchecked" in name.split("_"):
        risk = Risk.UNCHECKED
    elif name in _ACCESSES or (name in _ON_POINTERS and any("ptr" in path[:-1] for path in paths)):
        risk = Risk.ACCESS
    elif receiver.is_raw is not False or (name in ("as_ref", "as_mut") and "NonNull" in words.vocabulary):
        risk, is_certain = Risk.ACCESS if name in _ON_POINTERS else Risk.REFERENCE, bool(receiver.is_raw)
    elif mention.call is not None and name[:1] == name[:1].lower() and any(map(_is_outside, paths)):
        risk = Risk.CALL
    else:
        return None
    arguments = words.arguments(mention.call) if mention.call is not None else []
    values = [receiver, *(value_of(package, entry, *argument) for argument in arguments)]
    parameter = next((value.parameter for value in values if value.parameter and value.is_raw), None)
    return Operation(f"`{name}`", risk, mention.start, start, end, is_certain, parameter)


def _is_outside(path: tuple[str, ...]) -> bool:
    """Whether it is in a library of which nearly every function is unsafe."""
    return len(path) > 1 and (
        path[0] in ("libc", "winapi", "windows_sys") or path[0].endswith("_sys") or path[-2] == "intrinsics"
    )
