"""The unsafe operations that a safe function may hold, since its callers cannot spoil them."""

from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.pointers import binding_of, pointer_depth, value_of
from reox_lsp._semantics.unsafety import Operation, Risk
from reox_lsp._semantics.words import is_name, word_set

_MAKE_POINTER = word_set("& && as_ptr as_mut_ptr into_raw addr_of addr_of_mut from_ref from_mut cast")
_C_STRINGS = word_set("CStr CString")


def asks_nothing_of_callers(package: Package, entry: Entry, operation: Operation) -> bool:
    """A use of a foreign static, or a foreign call whose only pointers are such statics and C strings."""
    mention = next((each for each in entry.words.mentions if each.start == operation.at), None)
    if mention is None or operation.risk not in (Risk.CALL, Risk.ACCESS):
        return False
    callees = [callee for each, callee in package.callees(entry) if each is mention]
    if not all(callee.is_foreign for callee in callees):
        return False
    if operation.risk is Risk.ACCESS or mention.call is None:
        return bool(callees)
    return all(_is_plain(package, entry, *argument) for argument in entry.words.arguments(mention.call))


def _is_plain(package: Package, entry: Entry, start: int, end: int) -> bool:
    words = entry.words
    is_literal = words[start].endswith('"') and (words[start][0] == "c" or words[start].endswith('\\0"'))
    if is_literal or (words.all[start + 1 : start + 3] == (".", "as_ptr") and _is_c_string(entry, start)):
        return not any(word in ("add", "offset", "sub", "[") for word in words.all[start:end])
    if words[start] == "0" or "null" in words.all[start:end] or "null_mut" in words.all[start:end]:
        return all(
            not is_name(word) or not _is_variable(entry, at) for at, word in _numbered(entry, start, end)
        )
    for index, word in _numbered(entry, start, end):
        is_borrow = word in _MAKE_POINTER and not (word[0] == "&" and words.ends_value(index - 1))
        is_cast = word == "as" and pointer_depth(package, words.all[index + 1 : end]) > 0
        is_raw = _is_variable(entry, index) and value_of(package, entry, index, index + 1).is_raw
        if is_borrow or is_cast or is_raw:
            return False
    is_static = end == start + 1 and any(each.is_foreign for each in package.named(words[start], "static"))
    return is_static or not value_of(package, entry, start, end).is_raw


def _numbered(entry: Entry, start: int, end: int) -> list[tuple[int, str]]:
    return list(enumerate(entry.words.all[start:end], start))


def _is_variable(entry: Entry, index: int) -> bool:
    name = entry.words[index]
    return name in entry.words.declarations or any(name in pattern for pattern, _ in entry.parameters)


def _is_c_string(entry: Entry, index: int) -> bool:
    words = entry.words
    if binding := binding_of(words, index):
        spelled, value = binding
        source = words.all[value[0] : value[0] + 1] if value else ()
        return any(word in _C_STRINGS or word.startswith('c"') for word in (*(spelled or ()), *source))
    return any(
        pattern[-1] == words[index] and spelled[-1:] == ["CStr"] for pattern, spelled in entry.parameters
    )
