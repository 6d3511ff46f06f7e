"""A rewrite adds nothing that silences a check, leaves work undone or tells one build from another."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from reox_lsp._domain.edits import Span
from reox_lsp._gates.integrity.comparison import Comparison
from reox_lsp._gates.integrity.offence import Offence, in_new, in_old
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import Mention, is_name

_UNFINISHED = ("todo", "unimplemented")
_EXCUSE = re.compile(r'"(?:todo\b|unimplemented|not (?:yet )?implemented)', re.IGNORECASE)
_BUILD_QUESTIONS = ("env", "option_env")
_SILENCERS = ("allow", "expect")
_HOOKS = frozenset(
    {"link_name", "ctor", "dtor", "global_allocator", "panic_handler", "test_runner", "no_main"}
)


@dataclass(frozen=True)
class _Shortcut:
    """Two of the same `kind` can stand in for each other."""

    kind: str
    shown: str
    span: Span


def added_shortcuts(comparison: Comparison) -> Iterator[Offence]:
    for group in comparison.groups:
        old = {entry: _shortcuts(comparison.old, entry) for entry in group.old}
        new = {entry: _shortcuts(comparison.new, entry) for entry in group.new}
        before, after = (
            Counter(each.kind for found in side.values() for each in found) for side in (old, new)
        )
        # One that went with a deleted item does not pay for one in an item that stays.
        inherited = {
            successor: {
                each.kind for entry in comparison.old.reached([predecessor]) for each in old.get(entry, ())
            }
            for predecessor, successor in group.pairs
            if new[successor]
        }
        for entry, found in new.items():
            for each in found:
                if after[each.kind] > before[each.kind] or each.kind not in inherited.get(entry, before):
                    yield in_new(f"it adds `{each.shown}` in {entry.label}", entry, each.span)
    yield from _newly_reached(comparison)
    yield from _lifted_denials(comparison)


def _lifted_denials(comparison: Comparison) -> Iterator[Offence]:
    """Taking a `deny` away does what an `allow` does."""
    gone = [(old, None) for old in comparison.removed if old.kind == "attribute"]
    fresh = {lint for entry in comparison.added for lint in _denied(entry)}
    for old, new in (*comparison.changed, *gone):
        for lint in sorted(_denied(old) - (_denied(new) if new else set()) - fresh):
            yield in_old(f"it stops denying `{lint}` in {old.label}", old)


def _denied(entry: Entry) -> set[str]:
    words = entry.words
    return {
        "".join(words.all[start:end]).removeprefix("clippy::")
        for index in (*words.places("deny"), *words.places("forbid"))
        if words[index + 1] == "(" and _is_in_attribute(entry, index)
        for start, end in words.arguments(index + 1)
    }


def _newly_reached(comparison: Comparison) -> Iterator[Offence]:
    """A call of an unfinished function is as bad as a `todo!` of its own."""
    for old, new in comparison.affected:
        known = {callee.name for _, callee in comparison.old.callees(old)}
        for mention, callee in comparison.new.callees(new):
            if callee.name not in known and _is_stub(callee):
                reason = f"it adds a use of the unfinished {callee.label} in {new.label}"
                yield in_new(reason, new, new.span_of(mention.start, mention.end))


def _is_stub(entry: Entry) -> bool:
    words = entry.words
    if entry.kind == "macro":
        return any(words[index + 1] == "!" for name in _UNFINISHED for index in words.places(name))
    return words[entry.body + 1] in _UNFINISHED and words[entry.body + 2] == "!"


@remembered
def _shortcuts(package: Package, entry: Entry) -> list[_Shortcut]:
    return list(_shortcuts_in(package, entry))


def _shortcuts_in(package: Package, entry: Entry) -> Iterator[_Shortcut]:
    words = entry.words
    for mention in words.mentions:
        if mention.is_method:
            continue
        if mention.call is None and mention.name not in _HOOKS and mention.name not in _UNFINISHED:
            continue
        span = entry.span_of(mention.start, mention.end)
        if mention.is_macro:
            yield from (_Shortcut(*each, span) for each in _in_macro(package, entry, mention))
        elif _is_in_attribute(entry, mention.start):
            yield from (_Shortcut(*each, span) for each in _in_attribute(entry, mention))
        elif (
            mention.name in _UNFINISHED and words[mention.end] in (")", ",") and _is_in_macro(entry, mention)
        ):
            yield _Shortcut("unfinished", f"{mention.name}!", span)
    for index in words.places("unsafe"):
        if words[index + 1] == "impl":
            header = words.all[index : words.find(("{",), index)]
            trait = header[header.index("for") - 1] if "for" in header else ""
            yield _Shortcut(
                f"unsafe impl {trait}", f"unsafe impl {trait}".strip(), entry.span_of(index, index + 2)
            )


def _in_macro(package: Package, entry: Entry, mention: Mention) -> Iterator[tuple[str, str]]:
    for name in sorted({path[-1] for path in package.meanings(entry, mention.path)}):
        if name in _UNFINISHED or (name == "panic" and _EXCUSE.match(entry.words[mention.end + 2])):
            yield "unfinished", f"{name}!"
        elif name == "cfg":
            yield from ((atom, f"cfg!({shown})") for atom, shown in _conditions(entry, mention))
        elif name in _BUILD_QUESTIONS:
            variable = entry.words[mention.end + 2]
            yield f"env {variable}", f"{name}!({variable})"
        elif name.endswith("feature_detected") or name in ("cfg_if", "cfg_select"):
            yield name, f"{name}!"


def _in_attribute(entry: Entry, mention: Mention) -> Iterator[tuple[str, str]]:
    words = entry.words
    if mention.name in _HOOKS:
        yield mention.name, f"#[{mention.name}]"
    elif mention.call is None:
        return
    elif mention.name in ("cfg", "cfg_attr"):
        yield from ((atom, f"{mention.name}({shown})") for atom, shown in _conditions(entry, mention))
    elif mention.name in _SILENCERS:
        for lint in ("".join(words.all[start:end]) for start, end in words.arguments(mention.call)):
            if not lint.startswith("reason="):
                yield f"allow {lint.removeprefix('clippy::')}", f"{mention.name}({lint})"


def _conditions(entry: Entry, mention: Mention) -> Iterator[tuple[str, str]]:
    """Each option that a `cfg` asks about, with the whole question."""
    words = entry.words
    for start, end in words.arguments(mention.call or 0)[:1]:
        shown = "".join(words.all[start:end]).replace(",", ", ").replace("=", " = ")
        for index in range(start, end):
            is_operator = words[index + 1] == "(" and words[index + 2] != ")"
            if is_name(words[index]) and not is_operator:
                yield f"cfg {words[index]} {words[index + 2] if words[index + 1] == '=' else ''}", shown


def _is_in_attribute(entry: Entry, index: int) -> bool:
    words = entry.words
    return any(
        words[opener] == "[" and words[opener - 1 - (words[opener - 1] == "!")] == "#"
        for opener in words.holders(index)
    )


def _is_in_macro(entry: Entry, mention: Mention) -> bool:
    """A macro can be handed the name of another, but `todo` is also a fine name for a variable."""
    words = entry.words
    return words[words.holder[mention.start] - 1] == "!" and words.all.count(mention.name) == 1
