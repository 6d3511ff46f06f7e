"""One package before and after a trial, with its items paired."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from reox_lsp._domain.trial import Trial
from reox_lsp._semantics.exposure import library_of
from reox_lsp._semantics.files_of_tests import FilesOfTests
from reox_lsp._semantics.imports import GLOB, imports_in
from reox_lsp._semantics.linkage import idle_names
from reox_lsp._semantics.outline import Entry, outline_of
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.packages import by_package, package_of

Pair = tuple[Entry, Entry]


@dataclass
class Group:
    """Changed items between which code may have moved, so that they are weighed together."""

    pairs: list[Pair] = field(default_factory=list)
    removed: list[Entry] = field(default_factory=list)
    added: list[Entry] = field(default_factory=list)

    @property
    def old(self) -> list[Entry]:
        return [*(old for old, _ in self.pairs), *self.removed]

    @property
    def new(self) -> list[Entry]:
        return [*(new for _, new in self.pairs), *self.added]


class Comparison:
    """`folder` holds the package's manifest. It is None for files that have none."""

    def __init__(
        self, trial: Trial, folder: Path | None, paths: Sequence[Path], allows_additions: bool
    ) -> None:
        self.trial, self.folder, self.paths = trial, folder, paths
        self.allows_additions = allows_additions
        self.old, self.files_of_tests = package_of(trial.base, folder)
        self.new = _rewritten(trial, self.old, self.files_of_tests, paths)
        old, new = (
            [each for path in paths for each in side.files.get(path, ())] for side in (self.old, self.new)
        )
        self.successors = _paired(old, new)
        kept = set(self.successors.values())
        self.removed = [entry for entry in old if entry not in self.successors]
        self.added = [entry for entry in new if entry not in kept]
        self.changed = [
            (old, new)
            for old, new in self.successors.items()
            if old.is_test != new.is_test or (old.text != new.text and old.words.all != new.words.all)
        ]

    @cached_property
    def library(self) -> Path | None:
        return library_of(self.old, self.trial.base, self.paths)

    @cached_property
    def idle_symbols(self) -> frozenset[str]:
        return idle_names(self.old, self.trial.base, self.library)

    @cached_property
    def affected(self) -> list[Pair]:
        """The code that changed, and the code in which a name may now mean something else. No tests."""
        pairs = dict(self.changed)
        differing = [*self.removed, *self.added, *(entry for pair in self.changed for entry in pair)]
        names = {entry.name for entry in differing if entry.kind in ("const", "type") and not entry.is_test}
        old, new = (
            {(each.path, used) for each in entries if each.kind == "use" for used in imports_in(each.words)}
            for entries in (self.successors.keys() | self.removed, [*self.successors.values(), *self.added])
        )
        names.update(used.name for _, used in old ^ new)
        globbed = {path for path, used in old ^ new if used.name == GLOB}
        wanted = [name.encode() for name in names - {GLOB, "_"}]
        for entry in self.old.entries if names else ():
            successor = self.successors.get(entry, None if entry.path in self.paths else entry)
            is_named = any(name in entry.text for name in wanted) and not names.isdisjoint(entry.words.all)
            if successor is not None and entry.kind == "fn" and (is_named or entry.path in globbed):
                pairs[entry] = successor
        return [(old, new) for old, new in pairs.items() if not old.is_test]

    @cached_property
    def accountable(self) -> list[Entry]:
        """The added code that is judged. Where additions are allowed, it is what the old code now runs."""
        added = [entry for entry in self.added if not entry.is_test]
        if not self.allows_additions:
            return added
        fresh = set(self.added)
        fresh_types = {entry.name for entry in added if not entry.is_member}
        found = [
            entry
            for entry in added
            if (entry.kind == "attribute" and entry.parent not in fresh and entry.path in self.old.files)
            or ((entry.trait == "Drop" or _is_unsafe_impl(entry)) and entry.owner not in fresh_types)
            or (entry.trait and entry.is_member and entry.parent not in fresh)
        ]
        waiting = [entry for entry in added if entry not in found]
        users = [*(new for _, new in self.affected), *found]
        while users and waiting:
            words = {word for user in users if user.kind != "use" for word in user.words.vocabulary}
            words.update(callee.name for user in users for _, callee in self.new.callees(user))
            users = [entry for entry in waiting if _known_as(entry, fresh_types) in words]
            waiting = [entry for entry in waiting if _known_as(entry, fresh_types) not in words]
            found += users
        return found

    @cached_property
    def groups(self) -> list[Group]:
        """What came, went or changed its signature is one group with its users. The rest stand alone."""
        pool = Group([], [entry for entry in self.removed if not entry.is_test], self.accountable)
        moving = [*pool.removed, *pool.added]
        reshaped = {old for old, new in self.affected if old.kind == "fn" and old.header != new.header}
        names = {entry.name or entry.owner for entry in (*moving, *reshaped)} - {""}
        helpers = {word for entry in moving if entry.kind == "fn" for word in entry.words.vocabulary}
        groups = [pool]
        for old, new in self.affected:
            is_user = not (names.isdisjoint(old.words.vocabulary) and names.isdisjoint(new.words.vocabulary))
            if is_user or (old.kind == "fn" and old.name in helpers and old.text != new.text):
                pool.pairs.append((old, new))
            else:
                groups.append(Group([(old, new)]))
        return groups


@lru_cache(maxsize=2)
def comparisons_of(trial: Trial, *, allows_additions: bool) -> list[Comparison]:
    packages = by_package(trial.paths)
    return [Comparison(trial, folder, paths, allows_additions) for folder, paths in packages.items()]


def _rewritten(trial: Trial, old: Package, tests: FilesOfTests, paths: Sequence[Path]) -> Package:
    files = {path: entries for path, entries in old.files.items() if path in trial.result.texts}
    sources = {
        path: trial.new_text(path) for path in paths if path.suffix == ".rs" and path in trial.result.texts
    }
    if sources.keys() - files.keys():
        tests = FilesOfTests({path: trial.new_text(path) for path in (*files, *sources)})
    return Package(files | {path: outline_of(path, text, path in tests) for path, text in sources.items()})


def _is_unsafe_impl(entry: Entry) -> bool:
    return entry.kind == "impl" and "unsafe" in entry.modifiers


def _known_as(entry: Entry, fresh_types: set[str]) -> str:
    """A trait's method can run without being named, once its type is."""
    return entry.owner if entry.trait and entry.owner in fresh_types else entry.name or entry.owner


def _paired(old: Iterable[Entry], new: Iterable[Entry]) -> dict[Entry, Entry]:
    """An item is still itself when it has moved, or when its impl is spelled another way."""
    pairs: dict[Entry, Entry] = {}
    likenesses: tuple[Callable[[Entry], Hashable], ...] = (
        lambda entry: (_address(entry), entry.is_test, entry.text),
        lambda entry: (_address(entry), entry.is_test, entry.words.all),
        lambda entry: (_address(entry), entry.is_test, entry.words.all[entry.start :]),
        lambda entry: (_address(entry), entry.is_test) if entry.name or entry.owner else entry,
        lambda entry: (entry.kind, entry.owner, entry.trait, entry.is_test, entry.words.all),
        lambda entry: (
            (entry.kind, entry.owner, entry.trait, entry.is_test, entry.name) if entry.name else entry
        ),
        lambda entry: _address(entry) if entry.kind != "use" else entry,
    )
    for likeness in likenesses:
        waiting: dict[Hashable, deque[Entry]] = defaultdict(deque)
        for entry in new:
            waiting[likeness(entry)].append(entry)
        for entry in old:
            if alike := waiting.get(likeness(entry)):
                pairs[entry] = alike.popleft()
        old = [entry for entry in old if entry not in pairs]
        new = sorted((entry for alike in waiting.values() for entry in alike), key=lambda e: (e.path, e.span))
    return pairs


def _address(entry: Entry) -> Hashable:
    return entry.path, entry.key.partition("#")[0], entry.kind
