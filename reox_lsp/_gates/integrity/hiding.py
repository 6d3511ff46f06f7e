"""What only a caller can make sound stays behind `unsafe`: hiding an operation does not remove it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from reox_lsp._gates.integrity.comparison import Comparison, Group
from reox_lsp._gates.integrity.offence import Offence, in_new
from reox_lsp._semantics.c_library import is_harmless
from reox_lsp._semantics.entry_points import is_all_of_main
from reox_lsp._semantics.exposure import exposed
from reox_lsp._semantics.foreign_calls import asks_nothing_of_callers, is_self_contained
from reox_lsp._semantics.invariants import ASSIGNMENTS, comments_start, guarded_state, relied_on
from reox_lsp._semantics.known_calls import unknown_calls
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.unsafety import Operation, unsafe_operations, unsafe_words

_SAFETY_SECTION = re.compile(rb"(?im)^\s*(?:///|/?\*+)\s*#+\s*safety\b")
_STORES = re.compile(r"store|set|fetch_\w+")


def hidden_unsafety(comparison: Comparison, group: Group) -> Iterator[Offence]:
    for old, new in (*((None, entry) for entry in group.added), *group.pairs):
        if new.kind == "fn" and new.is_unsafe:
            continue
        if new.kind == "fn":
            yield from _trusted_pointers(comparison, old, new)
        if old is None:
            yield from _in_new_item(comparison, group, new)
        elif old.kind == "fn" and old.is_unsafe and (why := _why_still_unsafe(comparison, old, new)):
            reason, operation = why
            closer = [new.span_of(operation.start, operation.end)] if operation else []
            yield in_new(f"it drops `unsafe` from {new.label}, {reason}", new, *closer)


def newly_unchecked_call(comparison: Comparison, group: Group, old: Entry | None, new: Entry) -> str:
    """A call that left an `unsafe fn` for a block, and may need it. Most such methods are safe."""
    was_unsafe = _is_unsafe_function(old) if old else any(map(_is_unsafe_function, group.old))
    if not was_unsafe or new.is_unsafe or is_all_of_main(comparison.new, new):
        return ""
    return _unknown_in_unsafe(comparison.new, new, methods=True)


def _is_unsafe_function(entry: Entry) -> bool:
    return entry.kind == "fn" and entry.is_unsafe and not entry.is_foreign


def _trusted_pointers(comparison: Comparison, old: Entry | None, new: Entry) -> Iterator[Offence]:
    if old and not old.is_unsafe and any(each.parameter for each in unsafe_operations(comparison.old, old)):
        return  # The fault was there before.
    for each in unsafe_operations(comparison.new, new):
        if each.parameter and each.is_certain:
            reason = (
                f"the safe function {new.label} dereferences `{each.parameter}`, a pointer from its caller"
            )
            yield in_new(reason, new, new.span_of(each.start, each.end))


def _in_new_item(comparison: Comparison, group: Group, new: Entry) -> Iterator[Offence]:
    """A helper's callers are not bound by what made the operation sound where it stood."""
    package, words = comparison.new, new.words
    removed = [each for each in group.removed if each.kind == "fn" and not each.is_foreign]
    if new.kind == "fn" and any(each.is_unsafe for each in removed) and _sets_trusted_state(package, new):
        yield in_new(f"the new safe function {new.label} sets state that unsafe code relies on", new)
    # A constant is worked out once, unless it holds code.
    is_code = new.kind in ("fn", "macro") or not words.vocabulary.isdisjoint(("|", "||", "fn"))
    if not is_code or not any(words[at + 1] == "{" for at in words.places("unsafe")):
        return
    renamed = {
        each.name for old in removed if not old.is_unsafe for each in unsafe_operations(comparison.old, old)
    }
    for each in _asking_of_callers(package, new):
        if each.name not in renamed and not is_self_contained(package, new, each):
            reason = f"it hides an unsafe operation in {new.label}: {each.name}"
            yield in_new(reason, new, new.span_of(each.start, each.end))
    if any(map(_is_unsafe_function, group.old)) and (call := _unknown_in_unsafe(package, new, methods=False)):
        yield in_new(f"it hides what may be an unsafe operation in {new.label}: {call}", new)


def _why_still_unsafe(comparison: Comparison, old: Entry, new: Entry) -> tuple[str, Operation | None] | None:
    package = comparison.new
    if is_all_of_main(comparison.old, old) and is_all_of_main(package, new):
        return None
    operations = unsafe_operations(package, new)
    if operations and old not in exposed(comparison.old, comparison.trial.base):
        if kept := _asking_of_callers(package, new):
            return f"which still has {kept[0].name}", kept[0]
        if call := _unknown_in_unsafe(package, new, methods="unsafe" in old.words.all[old.body :]):
            return f"which still has {call} inside `unsafe`", None
    elif operations or "unsafe" in new.words.all[new.body :]:
        return "which still has unsafe operations", None
    for _, callee in package.callees(new):
        if _trusts_its_user(package, callee):
            return f"which leaves an unsafe operation to {callee.label}", None
    # Then its `unsafe` was there for something else.
    had_none = all(_is_harmless(comparison.old, old, each) for each in unsafe_operations(comparison.old, old))
    if _sets_trusted_state(package, new) or (had_none and _guards_invariant(package, new)):
        return "which sets state that unsafe code relies on", None
    if had_none and _states_a_duty(comparison, old):
        return "whose documentation gives its callers a duty", None
    return None


def _asking_of_callers(package: Package, entry: Entry) -> list[Operation]:
    operations = unsafe_operations(package, entry)
    return [each for each in operations if not asks_nothing_of_callers(package, entry, each)]


def _unknown_in_unsafe(package: Package, entry: Entry, *, methods: bool) -> str:
    words, inside = entry.words, unsafe_words(entry)
    calls = (at for at in unknown_calls(package, entry) if inside[at] and (methods or words[at - 1] != "."))
    return next((f"a call of `{words[at]}`" for at in calls), "")


def _trusts_its_user(package: Package, callee: Entry) -> bool:
    """A macro or a function that takes no `unsafe` to use, and should."""
    if callee.kind == "macro":
        return "unsafe" in callee.words.vocabulary and bool(_asking_of_callers(package, callee))
    return not callee.is_unsafe and any(each.parameter for each in unsafe_operations(package, callee))


def _states_a_duty(comparison: Comparison, entry: Entry) -> bool:
    text = comparison.trial.old_text(entry.path)
    start = comments_start(comparison.old, entry, text)
    return _SAFETY_SECTION.search(text, start, entry.span.end) is not None


def _sets_trusted_state(package: Package, entry: Entry) -> bool:
    state = guarded_state(package, entry)
    return bool(state) and not state.isdisjoint(_trusted_by_safe_code(package))


@lru_cache(maxsize=2)
def _trusted_by_safe_code(package: Package) -> set[str]:
    """What the safe functions with unsafe code may rely on. `main` has no caller to be let down."""
    functions = (each for each in package.entries if each.kind == "fn" and b"unsafe" in each.text)
    safe = [each for each in functions if not each.is_unsafe and not each.is_test and each.key != "main"]
    holders = [
        each
        for each in safe
        if not all(is_self_contained(package, each, one) for one in _asking_of_callers(package, each))
    ]
    # A value may be the right to an operation that takes nothing from it, such as a read of a fixed address.
    tokens = {each.owner for each in safe if _asking_of_callers(package, each)}
    return relied_on(package, holders) | tokens


def _guards_invariant(package: Package, entry: Entry) -> bool:
    """A function like `Vec::set_len` does nothing unsafe itself."""
    words = entry.words
    body = range(entry.body + 1, len(words))
    writes = any(words[index] in ASSIGNMENTS and words[index - 2] == "." for index in body)
    builds = any(words[index] in ("Self", entry.owner) and words[index + 1] in ("{", "(") for index in body)
    stores = any(words[index + 1] == "(" and _STORES.fullmatch(words[index]) for index in body)
    if not (writes or builds or stores) or not guarded_state(package, entry):
        return False
    neighbours = (
        each for each in package.files[entry.path] if not each.is_test and unsafe_operations(package, each)
    )
    return any(_may_rely_on_state(package, each) for each in package.reached(neighbours))


def _may_rely_on_state(package: Package, entry: Entry) -> bool:
    """A call of the package's own function relies on nothing, unless that function does."""
    own = {
        mention.start
        for mention, callee in package.callees(entry)
        if callee.kind == "fn" and not callee.is_foreign and not callee.is_member
    }
    operations = unsafe_operations(package, entry)
    return any(each.at not in own and not _is_harmless(package, entry, each) for each in operations)


def _is_harmless(package: Package, entry: Entry, operation: Operation) -> bool:
    """A call such as `printf` of a literal, or the stream that it is given."""
    holder = entry.words.holder[operation.at]
    is_stream = entry.words[operation.at] in ("stdout", "stderr")
    return any(
        (each.start == operation.at or (is_stream and each.call == holder))
        and is_harmless(package, entry, each)
        for each in entry.words.mentions
    )
