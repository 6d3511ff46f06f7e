"""A declaration never runs. It is reached when every place that names it is, before and after."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import Change
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.integrity.comparison import Comparison, comparisons_of
from reox_lsp._gates.reach.sites import UnobservableError
from reox_lsp._semantics.imports import GLOB, Import, imports_in
from reox_lsp._semantics.outline import Entry, fields_of, fields_open
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import is_name

Places = dict[Path, list[Span]]
_TYPES = ("struct", "enum", "union", "type")
_VALUES = ("const", "static")
_INERT = frozenset({"inline", "cold", "must_use", "doc"})
_PLAIN_DERIVES = frozenset({"derive", "(", ")", ",", "Debug", "Clone", "Copy", "Default", "PartialEq", "Eq"})

_NEW_ATOMIC = re.compile(r"(?:(?:::)?(?:std|core)::sync::atomic::)?Atomic(?:Bool|[IU](?:\d+|size))::new")
_ORDERING_DERIVES = frozenset({"PartialOrd", "Ord", "Hash"})


def places_to_reach(trial: Trial, change: Change) -> tuple[Places, Places]:
    """The tokens that have to run, old and new. Raises UnobservableError."""
    own = {change.path: list(change.old)}, {change.path: list(change.new)}
    comparison = next(
        each for each in comparisons_of(trial, allows_additions=False) if change.path in each.paths
    )
    packages = comparison.old, comparison.new
    old, new = (
        next((entry for entry in package.files.get(change.path, ()) if entry.key == change.item), None)
        for package in packages
    )
    entry = old or new
    if entry is None or entry.is_test or (old and new and old.kind != new.kind and old.kind not in _VALUES):
        return own
    if entry.kind == "fn" and not entry.is_foreign:
        if _changed_marks(old, new):
            return own
        return _past_attributes(old, change.old), _past_attributes(new, change.new)
    if entry.kind == "use":
        names = _imported(comparison, change.path)
    elif entry.kind in ("extern", "impl") and _is_only_a_frame(comparison, old, new):
        names = set()
    elif entry.kind in (*_TYPES, *_VALUES, "fn") and not entry.trait:
        names = _declared(old, new)
    else:
        return own
    if old and new and entry.kind in _TYPES and _definition(old) != _definition(new):
        names = {name for package in packages for name in _carriers(package, entry.name)} | names
        return _with_methods(packages[0], names), _with_methods(packages[1], names)
    return _uses(packages[0], names), _uses(packages[1], names)


def _changed_marks(old: Entry | None, new: Entry | None) -> set[tuple[str, ...]]:
    """The attributes that came or went. The integrity gate lets a `no_mangle` go only where it is idle."""
    before, after = (set(entry.attributes if entry else ()) for entry in (old, new))
    changed = {mark for mark in before - after if "no_mangle" not in mark[:3]} | (after - before)
    return {mark for mark in changed if mark and mark[0] not in _INERT}


def _past_attributes(function: Entry | None, spans: Sequence[Span]) -> Places:
    if function is None:
        return {}
    head = function.span_of(function.start, function.start + 1)
    # What is before the head and no word of the item is a doc comment, which a macro may read.
    words = {function.span_of(index, index + 1) for index in range(function.start)}
    moved = (head if span in words or span.start < head.start < span.end else span for span in spans)
    return {function.path: [*moved, head]}


def _is_only_a_frame(comparison: Comparison, old: Entry | None, new: Entry | None) -> bool:
    """Its members are changes of their own. A trait's impl acts unnamed, unless its type is as new as it."""
    block, *others = (entry for entry in (old, new) if entry is not None)
    if others:
        return block.words.all == others[0].words.all
    fresh = [*comparison.added, *comparison.removed]
    has_own_type = any(entry.kind in _TYPES and entry.name == block.owner for entry in fresh)
    return not block.attributes and (not block.trait or has_own_type)


def _imported(comparison: Comparison, path: Path) -> set[str]:
    old, new = (
        {
            (
                each,
                entry.parent and entry.parent.key,
                entry.is_pub,
                tuple(entry.attributes),
                "extern" in entry.header,
            )
            for entry in package.files.get(path, ())
            if entry.kind == "use"
            for each in imports_in(entry.words)
        }
        for package in (comparison.old, comparison.new)
    )
    packages = comparison.old, comparison.new
    for each, *_, marks, is_crate in sorted(old ^ new, key=repr):
        is_named = [bool(_uses(package, {each.name})) for package in packages]
        # A crate that is only linked, or lends its macros.
        is_silent = is_crate and (not all(is_named) or any("macro_use" in mark for mark in marks))
        may_be_trait = each.name[:1].isupper() and (
            not any(is_named) or any(_is_trait(package, each) for package in packages)
        )
        if each.name in (GLOB, "_") or is_silent or may_be_trait:
            raise UnobservableError(f"imports `{each.name}`, which can act without being named")
    return {each.name for each, *_ in old ^ new}


def _is_trait(package: Package, imported: Import) -> bool:
    """Another crate's shows itself by standing where only a trait can."""
    return bool(package.named(imported.path[-1], "trait")) or any(
        entry.words[at - 1] in ("dyn", "+")
        or (entry.words[at - 1] == "impl" and entry.kind != "impl")
        or (entry.words[at - 1] == ":" and entry.words[at - 2][:1].isupper() and entry.kind not in _VALUES)
        for entry in package.entries
        for at in entry.words.places(imported.name)
        if at < entry.body or entry.words[at - 1] == "dyn"
    )


def _declared(old: Entry | None, new: Entry | None) -> set[str]:
    versions = [entry for entry in (old, new) if entry is not None]
    marks = {mark[0] for mark in _changed_marks(old, new) if not _PLAIN_DERIVES.issuperset(mark)}
    if marks - ({"repr"} if len(versions) == 1 else set()):
        raise UnobservableError("is an attribute or a doc comment, which never runs")
    if versions[0].kind in _VALUES:
        values = [_value_of(entry) for entry in versions]
        if values[0] != values[-1]:
            raise UnobservableError("is the value of a constant, which never runs")
        if len(versions) == 1 and _has_table(versions[0]):
            raise UnobservableError("is a table, of which a run may read only a part")
        if versions[0].name == "_" or _has_code(versions[0]):
            raise UnobservableError("is a constant with code of its own, where no probe can go")
    elif len(versions) == 2 and versions[0].kind in _TYPES:
        if _definition(versions[0]) != _definition(versions[1]):
            _check_redefinable(versions)
        # A value of the type is used where only its fields and variants are named.
        inside = (
            word
            for entry in versions
            for index, word in enumerate(entry.words.all)
            if index > entry.body and entry.words[index - 1] in ("{", ",", "]", "pub", ")") and is_name(word)
        )
        return {versions[0].name, *inside}
    return {versions[0].name}


def _value_of(constant: Entry) -> tuple[str, ...]:
    """An atomic starts with the number that it is given. In a `const`, it would start anew at each use."""
    words, start = constant.words, constant.body + 1
    opener = words.find(("(",), start)
    made = "".join(words.all[start:opener])
    is_atomic = (
        constant.kind == "static" and _NEW_ATOMIC.fullmatch(made) and words.partner[opener] == len(words) - 2
    )
    return words.all[opener + 1 : -2] if is_atomic else words.all[start:-1]


def _definition(entry: Entry) -> tuple[str, ...]:
    return entry.words.all[entry.words.find((entry.kind,), entry.start) :]


def _check_redefinable(versions: Sequence[Entry]) -> None:
    for entry in versions:
        derived = {word for mark in entry.attributes if mark[:1] == ("derive",) for word in mark}
        if "#" in _definition(entry) or not derived <= _PLAIN_DERIVES | _ORDERING_DERIVES:
            raise UnobservableError("is a type that a macro reads, whose code has no probes")
        if entry.kind == "enum" and "=" in entry.words.all[entry.body :]:
            raise UnobservableError("is the value of a constant, which never runs")


def _has_code(value: Entry) -> bool:
    words = value.words
    closures = [at for bar in ("|", "||") for at in words.places(bar) if not words.ends_value(at - 1)]
    items = [at for keyword in ("fn", "impl") for at in words.places(keyword) if words[at + 1] != "("]
    return any(at > value.body for at in (*closures, *items))


def _carriers(package: Package, name: str) -> set[str]:
    """A type, and the aliases, fields and functions that give a value of it without naming it."""
    found, pending = {name}, [name]
    for each in pending:
        for entry in (entry for entry in package.entries if each in entry.words.vocabulary):
            if entry.kind == "type" and entry.name not in found:
                found.add(entry.name)
                pending.append(entry.name)
            elif entry.kind == "fn" and each in entry.result:
                found.add(entry.name)
            elif entry.kind in ("struct", "union") and (opener := fields_open(entry)) is not None:
                fields = (field for _, field, spelled in fields_of(entry.words, opener) if each in spelled)
                found.update(field if is_name(field) else entry.name for field in fields)
    return found


def _with_methods(package: Package, names: set[str]) -> Places:
    """`self` names its type too."""
    found = _uses(package, names)
    for entry in package.entries:
        if entry.kind == "fn" and entry.owner in names and not entry.is_test:
            places = (at for word in ("self", "Self") for at in entry.words.places(word) if at > entry.body)
            found[entry.path] += [entry.span_of(at, at + 1) for at in places]
    return found


def _has_table(value: Entry) -> bool:
    words = value.words
    return any(index > value.body and len(words.arguments(index)) > 1 for index in words.places("["))


def _uses(package: Package, names: set[str]) -> Places:
    """In functions. A declaration that names one of them passes the duty on to its own users."""
    found: Places = defaultdict(list)
    pending, seen = sorted(names), set(names)
    for name in pending:
        for entry in (each for each in package.entries if not each.is_test and name.encode() in each.text):
            places = list(_mentions(entry, name))
            if not places or (entry.name == name and entry.kind != "fn" and entry.kind != "macro"):
                continue
            if entry.kind == "fn" and entry.words[entry.body] == "{":
                found[entry.path] += [entry.span_of(at, at + 1) for at in places if at >= entry.start]
                continue
            further = set(_passed_on(entry, name)) - seen
            seen |= further
            pending += sorted(further)
    return found


def _mentions(entry: Entry, name: str) -> Iterator[int]:
    yield from entry.words.places(name)
    captured = re.compile(rf"\{{{re.escape(name)}[:}}]|[:.]{re.escape(name)}\$")
    yield from (at for at, word in enumerate(entry.words.all) if '"' in word and captured.search(word))


def _passed_on(user: Entry, name: str) -> Iterator[str]:
    if user.kind == "use":
        yield from (each.name for each in imports_in(user.words) if name in each.path and each.name != GLOB)
    elif user.kind in (*_TYPES, *_VALUES, "fn"):
        yield user.name
    elif user.kind != "impl":
        raise UnobservableError(f"is named in {user.label}, where no probe can go")
