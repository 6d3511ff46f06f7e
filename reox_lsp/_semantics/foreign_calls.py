"""The unsafe operations that a safe function may hold, since its callers cannot spoil them."""

import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from reox_lsp._semantics.c_library import is_harmless
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.pointers import binding_of, operand_end, pointer_depth, value_of
from reox_lsp._semantics.unsafety import Operation, Risk
from reox_lsp._semantics.words import is_name, word_set

_MAKE_POINTER = word_set("& && as_ptr as_mut_ptr into_raw addr_of addr_of_mut from_ref from_mut cast")
_C_STRINGS = word_set("CStr CString")
_KEEP_C_STRING = word_set("new default unwrap expect unwrap_or_default to_owned as_c_str")
_POINTERS = word_set("* & && NonNull Box")
_ARITHMETIC = word_set("+ - * / % & | ^")
# These are matched against words with spaces between them, and with only the opener of each group.
_CAST = re.compile(r" ?\. cast(?:_mut|_const)? (?::: < [^(]*> )?\(")
_NULL = re.compile(r"0|(?::: )?(?:\w+ :: )*null(?:_mut)? (?::: < [^(]*> )?\(")
_C_LITERAL = re.compile(r'''c".*"|b?"(?:[^\\]|\\.)*\\(?:0|x00)"''', re.DOTALL)


def asks_nothing_of_callers(package: Package, entry: Entry, operation: Operation) -> bool:
    """A use of a foreign static, or a foreign call whose only pointers are such statics and C strings."""
    mention = next((each for each in entry.words.mentions if each.start == operation.at), None)
    if mention is None or operation.risk not in (Risk.CALL, Risk.ACCESS):
        return False
    # It may reach an operation that cannot be told from here, such as another crate's function.
    if any("*" in spelled or pointer_depth(package, spelled) for _, spelled in entry.parameters):
        return False
    if is_harmless(package, entry, mention):
        return True
    callees = [callee for each, callee in package.callees(entry) if each is mention]
    if not all(callee.is_foreign for callee in callees):
        return False
    if operation.risk is Risk.ACCESS or mention.call is None:
        is_pointer = any("*" in each.result or pointer_depth(package, each.result) for each in callees)
        return bool(callees) and not (
            is_pointer and entry.words[operand_end(entry.words, mention.start)] == "="
        )
    types = [spelled for _, spelled in callees[0].parameters] if callees else []
    declared = [spelled for spelled in types if "".join(spelled) not in ("", "...")]
    return all(
        _is_own_pointer(package, entry, *argument) or _is_number(package, entry, argument, spelled)
        for argument, spelled in zip_longest(entry.words.arguments(mention.call), declared)
        if argument
    )


def is_self_contained(package: Package, entry: Entry, operation: Operation) -> bool:
    """An access or a foreign call with no operand that a caller or the package's own state has a say in."""
    words = entry.words
    if entry.kind != "fn" or operation.risk not in (Risk.ACCESS, Risk.CALL):
        return False
    parts = [(operation.start, operation.end)]
    for start, end in parts:
        for at in (at for at in range(start, end) if is_name(words[at]) and words[at - 1] != "."):
            binding = binding_of(words, at)
            value = binding[1] if binding else None
            is_mutable = any(words[name - 1] == "mut" for _, name in words.declarations.get(words[at], ()))
            if value and (not is_mutable or words.all[at - 2 : at] == ("&", "mut")):
                parts.append(value)
            elif _is_variable(entry, at) or not _is_fixed(package, entry, at):
                return False
    return True


def _is_fixed(package: Package, entry: Entry, index: int) -> bool:
    """A foreign item, a constant or a type. Any other name may be bound by a closure or a pattern."""
    words = entry.words
    if items := package.named(words[index], "fn", "static", "const"):
        return all(each.is_foreign or each.kind == "const" for each in items)
    is_type = words[index - 1] == "as" or words.all[index - 2 : index] in (("*", "mut"), ("*", "const"))
    return "::" in (words[index - 1], words[index + 1]) or is_type


def _is_own_pointer(package: Package, entry: Entry, start: int, end: int) -> bool:
    """Null, a C string or a foreign static, with nothing done to it but casts."""
    words = entry.words
    core = [words[at] for at in words.level(start, words.find(("as",), start, end))]
    form = _CAST.sub("", " ".join(core[1:]))
    if _NULL.fullmatch(" ".join(core)) or _C_LITERAL.fullmatch(words[start]):
        return form in ("", ". as_ptr (") or is_name(words[start])
    if form == ". as_ptr (":
        return _is_c_string(entry, start)
    statics = [] if form or _is_variable(entry, start) else package.named(words[start], "static")
    return any(each.is_foreign for each in statics)


def _is_number(package: Package, entry: Entry, argument: tuple[int, int], declared: list[str] | None) -> bool:
    """Where no declaration gives its type, the argument itself has to show it."""
    words, (start, end) = entry.words, argument
    if declared is not None:
        return not _holds_pointer(package, declared)
    for index, word in _numbered(entry, start, end):
        is_borrow = word in _MAKE_POINTER and not (word[0] == "&" and words.ends_value(index - 1))
        if is_borrow or (word == "as" and _holds_pointer(package, words.all[index + 1 : index + 3])):
            return False
    level = [words[at] for at in words.level(start, end)]
    if level[-2:] == ["as", "_"] or any(
        level == pattern[-1:] and _holds_pointer(package, spelled) for pattern, spelled in entry.parameters
    ):
        return False
    is_raw = value_of(package, entry, start, end).is_raw
    is_counter = len(level) == 1 and binding_of(words, start) is not None
    is_computed = not _ARITHMETIC.isdisjoint(level[1:]) or not any(map(is_name, level))
    return is_raw is False or (is_raw is None and (is_computed or is_counter))


def _holds_pointer(package: Package, spelled: Sequence[str]) -> bool:
    """Also in a field, or behind an alias. The parameters of a function's type are not held."""
    pending, seen = [spelled], set[str]()
    for each in pending:
        held = list(takewhile(lambda word: word != "fn", each))
        if not _POINTERS.isdisjoint(held):
            return True
        for name in set(held) - seen:
            seen.add(name)
            pending += [own.words.all[own.start :] for own in package.named(name, "type", "struct", "union")]
    return False


def _numbered(entry: Entry, start: int, end: int) -> list[tuple[int, str]]:
    return list(enumerate(entry.words.all[start:end], start))


def _is_variable(entry: Entry, index: int) -> bool:
    name = entry.words[index]
    return name in entry.words.declarations or any(name in pattern for pattern, _ in entry.parameters)


def _is_c_string(entry: Entry, index: int) -> bool:
    words = entry.words
    if binding := binding_of(words, index):
        spelled, value = binding
        if spelled:
            return spelled[-1] in _C_STRINGS
        first, *rest = [words[at] for at in words.level(*value)] if value else [""]
        is_kept = all(word in _KEEP_C_STRING or word.startswith("from") for word in filter(is_name, rest))
        return is_kept and (first in _C_STRINGS or first.startswith('c"'))
    return any(
        pattern[-1] == words[index] and spelled[-1:] == ["CStr"] for pattern, spelled in entry.parameters
    )
