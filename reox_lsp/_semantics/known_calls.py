"""The calls of which it can be told whether they are unsafe.

Outside `unsafe` the compiler would say so. Inside, another crate's unsafe function looks like any other.
"""

import re
from collections.abc import Iterator

from reox_lsp._semantics.macros import FORMATTING
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.standard_methods import COMPUTING
from reox_lsp._semantics.types import STANDARD
from reox_lsp._semantics.unsafety import unsafe_operations
from reox_lsp._semantics.words import Mention, word_set

_MACROS = FORMATTING | word_set(
    "assert assert_eq assert_ne debug_assert addr_of addr_of_mut vec matches concat stringify line file"
)
_METHODS = COMPUTING | word_set(
    """as_ptr as_mut_ptr as_bytes as_str as_c_str cast cast_const cast_mut len is_empty contains iter
    enumerate rev step_by unwrap unwrap_or unwrap_or_default expect wrapping_offset copy_from_slice"""
)
_OF_ATOMICS = re.compile(r"load|store|fetch_\w+")
_STANDARD_ROOTS = word_set("std core ptr mem CString CStr") | set(STANDARD)
_PRELUDE = word_set("Some Ok Err drop size_of")
# Unsafe functions that are not counted as operations have one of these in their path.
_RISKY_IN_STD = word_set("arch intrinsics alloc_zeroed realloc set_var remove_var NonNull Waker os")


def unknown_calls(package: Package, entry: Entry) -> Iterator[int]:
    """The first word of each call that is no counted operation, and may be unsafe all the same."""
    words = entry.words
    understood = {each.at for each in unsafe_operations(package, entry)}
    understood.update(call.start for call, callee in package.callees(entry) if _is_meant(entry, call, callee))
    for call in words.mentions:
        is_call = call.call is not None and call.start > entry.body
        if is_call and call.start not in understood and not _is_safe(package, entry, call):
            yield call.start
    yield from (at for at in words.places("(") if at > entry.body and words[at - 1] in (")", "]"))


def _is_meant(entry: Entry, call: Mention, callee: Entry) -> bool:
    """A wrapper often has the name of what it wraps, which may be another crate's or come from a macro."""
    if callee.kind != "fn":
        return False
    if call.is_method:
        return entry.words[call.start - 2] == "self" and callee.owner == entry.owner
    module = callee.module.name if callee.module else callee.path.stem
    homes = (callee.owner, module, callee.path.parent.name, "Self", "crate", "self", "super")
    return len(call.path) == 1 or call.path[-2] in homes


def _is_safe(package: Package, entry: Entry, call: Mention) -> bool:
    words = entry.words
    if call.is_macro:
        return call.name in _MACROS and not package.named(call.name, "macro")
    if call.is_method:
        is_on_static = bool(package.named(words[call.start - 2], "static"))
        return call.name in _METHODS or (is_on_static and _OF_ATOMICS.fullmatch(call.name) is not None)
    if call.name in words.declarations or any(call.name in pattern for pattern, _ in entry.parameters):
        return False
    if call.name[0].isupper() and package.named(call.path[0], "struct", "enum"):
        return True
    return all(
        (path[0] in _STANDARD_ROOTS or (len(path) == 1 and path[0] in _PRELUDE))
        and _RISKY_IN_STD.isdisjoint(path)
        and path[-1] != "alloc"
        for path in package.meanings(entry, call.path)
    )
