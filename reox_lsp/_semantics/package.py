"""The items of one package, and what the names in them may mean.

Names are looked up without types, so an answer is every item that might be meant.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from reox_lsp._semantics.imports import GLOB, STANDARD_CRATES, imports_in
from reox_lsp._semantics.memory import Memory, remembered
from reox_lsp._semantics.outline import Entry, bare_name, fields_of, fields_open
from reox_lsp._semantics.words import Mention, is_name, word_set

FullPath = tuple[str, ...]
_Scope = dict[str, list[FullPath]]
_INSIDE = ("crate", "self", "super")
_MOST_ALIASES = 16
# On a receiver of unknown type, such a name is far more likely to be the standard library's.
_COMMON_METHODS = word_set(
    """abs add all and_then any as_bytes as_mut as_ptr as_ref as_slice as_str borrow bytes chain chars clear
    clone cmp collect contains count default drain entry enumerate eq expect extend fill filter find first
    flush fmt fold for_each from get get_mut hash insert into into_iter is_empty iter iter_mut join keys last
    len load lock map max min next offset ok parse peek pop position push push_str read remove replace rev set
    skip sort split store sub sum swap take then to_owned to_string trim unwrap values write zip"""
)


class Package:
    def __init__(self, files: Mapping[Path, Sequence[Entry]]) -> None:
        self.files = files
        self.entries = [entry for outline in files.values() for entry in outline]
        self._named: dict[str, list[Entry]] = defaultdict(list)
        self._scopes: dict[tuple[Path, Entry | None], _Scope] = defaultdict(lambda: defaultdict(list))
        self._anywhere: _Scope = defaultdict(list)
        self._callees: dict[Entry, list[tuple[Mention, Entry]]] = {}
        self.memory: Memory = {}
        for entry in self.entries:
            if entry.name and not entry.is_test:
                self._named[entry.name].append(entry)
            for name, path in _aliases(entry):
                self._scopes[entry.path, entry.module][name].append(path)
                if not entry.is_test:
                    self._anywhere[name].append(path)

    def named(self, name: str, *kinds: str) -> list[Entry]:
        """Tests aside."""
        return [entry for entry in self._named.get(name, ()) if entry.kind in kinds]

    def meanings(self, entry: Entry, path: FullPath) -> set[FullPath]:
        """What a path in `entry` may be short for, with imports and type aliases seen through."""
        scope = self._scopes.get((entry.path, entry.module), {})
        local = imports_in(entry.words)
        targets = [each.path for each in local if each.name == path[0]] or scope.get(path[0], [])
        found = {(*target, *path[1:]) for target in targets} or {path}
        if not targets and not self.named(path[0], "fn", "mod", "struct", "enum"):
            globs = [*(each.path for each in local if each.name == GLOB), *scope.get(GLOB, [])]
            found |= {(*glob, *path) for glob in globs}
        pending, seen = list(found), 0
        while pending and (seen := seen + 1) <= _MOST_ALIASES:
            current = pending.pop()
            further = self._reexported(current, scope)
            further.update(
                (*each.path, *current[current.index(each.name) + 1 :])
                for each in local
                if each.name in current and each.name != each.path[-1]
            )
            further -= found
            found |= further
            pending += further
        return found

    def _reexported(self, path: FullPath, scope: _Scope) -> set[FullPath]:
        is_inside = path[0] in _INSIDE or bool(self.named(path[0], "mod"))
        if not is_inside:
            return {(*target, *path[1:]) for target in scope.get(path[0], ()) if target[0] != path[0]}
        return {
            (*target, *path[index + 1 :])
            for index in range(1, len(path))
            for target in self._anywhere.get(path[index], ())
        }

    def callees(self, entry: Entry) -> list[tuple[Mention, Entry]]:
        """The package's functions, macros and constants that `entry` uses, in the order of the text."""
        if entry not in self._callees:
            mentions = entry.words.mentions if entry.kind != "use" else []
            self._callees[entry] = [
                (mention, callee)
                for mention in mentions
                if mention.start >= (entry.body if entry.kind in ("fn", "const", "static") else 0)
                for callee in self._meant(entry, mention)
            ]
        return self._callees[entry]

    def reached(self, starts: Iterable[Entry]) -> Iterator[Entry]:
        """`starts`, and all that they use, directly or not."""
        pending = list(dict.fromkeys(starts))
        seen = set(pending)
        for entry in pending:
            yield entry
            for _, callee in self.callees(entry):
                if callee not in seen:
                    seen.add(callee)
                    pending.append(callee)

    @cached_property
    def crates(self) -> frozenset[str]:
        """The first name of each import."""
        imports = (entry.words for entry in self.entries if entry.kind == "use" and not entry.is_test)
        return frozenset(each.path[0] for words in imports for each in imports_in(words) if each.path)

    @cached_property
    def field_types(self) -> Mapping[str, list[tuple[Entry, list[str]]]]:
        """Each field of that name, with the type that has it."""
        found = defaultdict(list)
        for entry in self.entries:
            if entry.kind in ("struct", "union") and (opener := fields_open(entry)) is not None:
                for _, name, spelled in fields_of(entry.words, opener):
                    found[name].append((entry, spelled))
        return dict(found)

    def _meant(self, entry: Entry, mention: Mention) -> list[Entry]:
        words = entry.words
        if mention.is_method:
            methods = [each for each in self.named(mention.name, "fn") if each.is_member]
            if words[mention.start - 2] == "self" and (own := [m for m in methods if m.owner == entry.owner]):
                return own
            if mention.name in _COMMON_METHODS:
                return [each for each in methods if _has_type(self, entry, mention, each.owner)]
            return [
                each
                for each in methods
                if each.owner in _types_in_sight(self, entry)
                or not self.named(each.owner, "struct", "enum", "union")
            ]
        if mention.name not in self._named and mention.name not in self._anywhere and not imports_in(words):
            return []
        is_variable = mention.call is None and len(mention.path) == 1 and mention.name.islower()
        if is_variable and not _is_passed_function(entry, mention):
            return [each for each in self.named(mention.name, "static") if each.path == entry.path]
        return self._at_paths(entry, mention)

    def _at_paths(self, entry: Entry, mention: Mention) -> list[Entry]:
        found: list[Entry] = []
        for path in sorted(self.meanings(entry, mention.path)):
            if path[0] in STANDARD_CRATES:
                continue
            named = self.named(path[-1], *(("macro",) if mention.is_macro else ("fn", "const", "static")))
            qualifier = path[-2] if len(path) > 1 else ""
            owner = entry.owner if qualifier == "Self" else qualifier
            members = [each for each in named if each.is_member and owner in (each.owner, each.trait or None)]
            found += members or [each for each in named if not each.is_member and not owner[:1].isupper()]
        near = [each for each in found if each.path == entry.path and each.module is entry.module]
        return list(dict.fromkeys(near if near and len(mention.path) == 1 else found))


def _aliases(entry: Entry) -> Iterator[tuple[str, FullPath]]:
    if entry.kind == "use":
        yield from ((each.name, each.path) for each in imports_in(entry.words) if each.path)
    elif entry.kind == "type" and not entry.is_member:
        value = entry.words.find(("=",), entry.start) + 1
        yield from ((entry.name, each.path) for each in entry.words.mentions if each.start == value)


@remembered
def _types_in_sight(package: Package, entry: Entry) -> set[str]:
    """The words of an item, and those of the types of the fields, functions and aliases that it names."""
    found = {entry.owner, *entry.words.vocabulary}
    for word in entry.words.vocabulary:
        found.update(part for _, spelled in package.field_types.get(word, ()) for part in spelled)
        for each in package.named(word, "fn", "static", "const"):
            found.update(each.owner if part == "Self" else part for part in each.result)
    for holder in [each for word in found for each in package.named(word, "type", "enum")]:
        found.update(holder.words.vocabulary)
    found.update(
        path[-1]
        for word in entry.words.vocabulary
        if word[:1].isupper()
        for path in package.meanings(entry, (word,))
    )
    return found


def _has_type(package: Package, entry: Entry, method: Mention, owner: str) -> bool:
    """Whether a method's receiver is declared as an `owner`, or is made by one on the spot."""
    words = entry.words
    last = method.start - 2
    receiver = words[last]
    if not package.named(owner, "struct", "enum", "union"):
        return False
    if words[last - 1] == ".":
        return any(bare_name(spelled) == owner for _, spelled in package.field_types.get(receiver, ()))
    if not is_name(receiver) or receiver == owner:
        return owner in words.all[max(0, words.partner[last] - 3) : method.start]
    return any(
        bare_name(list(each.result)) == owner for each in package.named(receiver, "static", "const")
    ) or any(
        words[index + 1] in (":", "=")
        and next((word for word in words.all[index + 2 : index + 7] if is_name(word)), "") == owner
        for index in words.places(receiver)
    )


def _is_passed_function(entry: Entry, mention: Mention) -> bool:
    """Whether a bare name stands alone as a value, and no variable of that name is in sight."""
    words = entry.words
    if mention.name in words.declarations or words[mention.end] not in (")", ",", ";"):
        return False
    return not any(
        words[index - 1] in ("mut", "|", "ref")
        or words[index + 1] in (":", "|", ".", "=")
        or words[index + 2] in ("=>", "=", "in")
        for index in words.places(mention.name)
    )
