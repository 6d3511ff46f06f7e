"""Calls of code that cannot be seen from the package. In a kernel, any of them may touch a device."""

from collections.abc import Iterator

from reox_lsp._semantics.imports import STANDARD_CRATES
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.standard_methods import (
    CHANGING,
    CLOSURE_BORROWS_ITEM,
    CLOSURE_TAKES_ITEM,
    COMPUTING,
    POINTER_STEPS,
    READING,
)
from reox_lsp._semantics.words import Mention, word_set

_STANDARD_METHODS = (
    READING
    | CHANGING
    | COMPUTING
    | CLOSURE_TAKES_ITEM
    | CLOSURE_BORROWS_ITEM
    | frozenset(POINTER_STEPS)
    | word_set(
        """and and_then as_deref as_deref_mut as_mut as_mut_ptr as_ptr as_ref by_ref cast cast_const cast_mut
        chain chunks_exact_mut chunks_mut cloned collect copied count deref deref_mut enumerate eq err expect
        flatten fold inspect inspect_err into_iter is_none_or is_ok_and is_some_and is_multiple_of map_err
        map_or map_or_else max_by_key min_by_key ne next nth ok ok_or ok_or_else or or_else peekable product
        rev skip split_at_mut split_first split_last step_by sum take then then_some transpose try_fold
        try_for_each unwrap unwrap_or unwrap_or_default unwrap_or_else unzip zip"""
    )
)
_STANDARD_OWNERS = word_set(
    """u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char str
    Box Default From Option Result String Vec"""
)
_STANDARD_MACROS = word_set(
    """addr_of addr_of_mut assert assert_eq assert_ne concat debug_assert debug_assert_eq debug_assert_ne
    format format_args matches panic stringify try unreachable vec"""
)
# A log line is no device access, and the boot's script reads what matters of it.
_LOGGING_MACROS = word_set("trace debug info warn error print println")


def outside_calls(package: Package, entry: Entry) -> Iterator[Mention]:
    own = {mention for mention, _ in package.callees(entry)}
    for mention in entry.words.mentions:
        is_call = mention.call is not None and mention.start > entry.body and not mention.name[:1].isupper()
        if is_call and not _is_harmless(package, entry, mention):
            is_declared_only = any(each.is_foreign for each in package.named(mention.name, "fn"))
            if mention not in own or is_declared_only:
                yield mention


def _is_harmless(package: Package, entry: Entry, mention: Mention) -> bool:
    words = entry.words
    if mention.is_macro:
        return mention.name in _STANDARD_MACROS | _LOGGING_MACROS
    if mention.is_method:
        # With no index, `get` reads a cell.
        is_cell = mention.name == "get" and words[mention.end + 1] == ")"
        return mention.name in _STANDARD_METHODS and not is_cell
    is_in_attribute = any(words[opener - 1] == "#" for opener in words.holders(mention.start))
    # A closure's own calls count where it is written.
    is_closure = len(mention.path) == 1 and mention.name in words.declarations
    paths = package.meanings(entry, mention.path)
    is_standard = all(
        (path[0] in STANDARD_CRATES and "arch" not in path) or path[0] in _STANDARD_OWNERS for path in paths
    )
    return is_in_attribute or is_closure or is_standard or mention.path[0] in _STANDARD_OWNERS
