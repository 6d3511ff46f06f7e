"""Which expressions of an item are raw pointers, as far as declared types tell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import OPENERS, Words, angle_end, is_name, word_set

_MOST_STEPS = 32
_MAKE_POINTER = word_set(
    """as_ptr as_mut_ptr into_raw null null_mut addr_of addr_of_mut from_ref from_mut slice_from_raw_parts
    slice_from_raw_parts_mut malloc calloc realloc"""
)
_MAKE_REFERENCE = word_set("get_unchecked get_unchecked_mut from_raw_parts from_raw_parts_mut")
_CASTS = frozenset({"cast", "cast_mut", "cast_const"})
_STEPS = frozenset({"offset", "byte_add", "byte_sub", "byte_offset", "wrapping_offset"})
_ARITHMETIC = frozenset({"add", "sub", "wrapping_add", "wrapping_sub"})
_INTEGERS = frozenset({"usize", "u64", "u32", "isize"})


@dataclass(frozen=True, slots=True)
class Value:
    """`is_raw` is None when there is no telling. `parameter` is the one whose address it holds."""

    is_raw: bool | None
    parameter: str | None = None


def value_of(package: Package, entry: Entry, start: int, end: int) -> Value:
    """Follows the expression back, through casts, steps and variables, to something with a type."""
    words = entry.words
    known: bool | None = None
    derefs, is_derived = 0, True
    for _ in range(_MOST_STEPS):
        if start >= end:
            break
        last = end - 1
        casts = [index for index in words.level(start, end) if words[index] == "as"]
        depth: int | None = None
        if casts:
            known = _decided(known, pointer_depth(package, words.all[casts[-1] + 1 : end]), derefs)
            end = casts[0]
            continue
        if words[start] == "*":
            start, derefs = start + 1, derefs + 1
            continue
        if words[start] in ("&", "&&"):
            is_raw = words[start + 1] == "raw" and words[start + 2] in ("const", "mut")
            depth = None if derefs else int(is_raw)
        elif words[start] == "unsafe" or (words[start] in ("(", "{") and words.partner[start] == last):
            start, end = start + 1, end - (words[start] != "unsafe")
            continue
        elif words[last] == ")":
            name = callee_index(words, words.partner[last])
            if words[name - 1] == "." and words[name] in _CASTS | _STEPS | _ARITHMETIC:
                if words[name] not in _ARITHMETIC and not derefs and known is None:
                    known = True
                end = name - 1
                continue
            results = (each.result for each in package.named(words[name], "fn"))
            if words[name] in _MAKE_POINTER:
                depth = None if derefs else 1
            elif words[name] in _MAKE_REFERENCE:
                depth = 0
            elif words[name - 1] != "." or words[name - 2] == "self":
                depth = _agreed(package, results)
        elif words[last - 1] == "." and last > start:
            depth = _agreed(package, (spelled for _, spelled in package.field_types.get(words[last], ())))
        elif is_name(words[last]) and (binding := binding_of(words, last)) is not None:
            spelled, value = binding
            if spelled and spelled != ("_",):
                known = _decided(known, pointer_depth(package, spelled), derefs)
            if value is not None:
                start, end = value
                continue
        elif declared := [spelled for pattern, spelled in entry.parameters if pattern[-1] == words[last]]:
            depth = pointer_depth(package, declared[0])
            is_derived = depth > 0 or (known is True and "".join(declared[0]) in _INTEGERS)
            return Value(_decided(known, depth, derefs), words[last] if is_derived else None)
        else:
            depth = _agreed(package, (each.result for each in package.named(words[last], "static", "const")))
        return Value(_decided(known, depth, derefs))
    return Value(known)


def pointer_depth(package: Package, spelled: Sequence[str]) -> int:
    """2 for `*mut *const T`."""
    depth = 0
    for _ in range(_MOST_STEPS):
        if spelled[:1] and spelled[0] == "*":
            spelled, depth = spelled[2:], depth + 1
            continue
        is_path = bool(spelled) and all(is_name(word) or word == "::" for word in spelled)
        aliases = package.named(spelled[-1], "type") if is_path else []
        if not aliases:
            break
        words = aliases[0].words
        spelled = words.all[words.find(("=",), aliases[0].start) + 1 : -1]
    return depth


def binding_of(words: Words, use: int) -> tuple[tuple[str, ...], tuple[int, int] | None] | None:
    """The declared type and the value of the `let` that a name means. Both are empty for a loop's."""
    for keyword, index in reversed(words.declarations.get(words[use], ())):
        holder = words.holder[index]
        if index >= use or (holder >= 0 and words.partner[holder] < use):
            continue
        if words[keyword] != "for" and (end := words.find((";",), index)) < use:
            if "ref" in words.all[keyword:index]:
                return ("&",), None
            equals = words.find(("=",), index, end)
            return words.all[index + 2 : equals], (equals + 1, end) if equals < end else None
        if words[keyword] == "for" and use < words.partner[min(words.find(("{",), index), len(words) - 1)]:
            return (), None
    return None


def operand_end(words: Words, start: int) -> int:
    """Where the operand of a prefix operator ends."""
    index = start
    while words[index] in ("*", "&", "&&", "mut", "$", "::", "unsafe"):
        index += 1
    index = words.partner[index] + 1 if index < len(words) else index
    while True:
        if words[index] == "::" and words[index + 1] == "<":
            index = angle_end(words.all, index + 1)
        elif words[index] in (".", "::"):
            index += 2
        elif words[index] in ("(", "[", "?"):
            index = words.partner[index] + 1
        elif words[index] == "!" and words[index + 1] in OPENERS:
            index = words.partner[index + 1] + 1
        else:
            return min(index, len(words))


def receiver_start(words: Words, dot: int) -> int:
    """Where the expression before a `.` starts."""
    index = dot - 1
    while index > 0:
        if words[index] in (")", "]"):
            opener = words.partner[index]
            name = callee_index(words, opener)
            if opener == index or not words.ends_value(name):
                return opener
            index = name
        elif words[index] == "?":
            index -= 1
        elif words[index - 1] in (".", "::"):
            index -= 2
        else:
            break
    return max(index, 0)


def callee_index(words: Words, opener: int) -> int:
    """The name before a call's arguments, over a turbofish or a `!`."""
    if words[opener - 1] == "!" and is_name(words[opener - 2]):
        return opener - 2
    depth = 0
    for index in range(opener - 1, max(opener - _MOST_STEPS, -1), -1):
        depth += (words[index] == ">") - (words[index] == "<")
        if depth <= 0:
            return index - 2 if words[index] == "<" and words[index - 1] == "::" else opener - 1
    return opener - 1


def _decided(known: bool | None, depth: int | None, derefs: int) -> bool | None:
    if known is not None or depth is None:
        return known
    return depth > derefs if depth >= derefs else None


def _agreed(package: Package, types: Iterable[Sequence[str]]) -> int | None:
    depths = {pointer_depth(package, spelled) for spelled in types}
    return depths.pop() if len(depths) == 1 else None
