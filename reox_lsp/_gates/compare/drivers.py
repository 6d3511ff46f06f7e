"""All the parts that comparing one function needs, and whether they may run once they are built."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from reox_lsp._gates.compare.effects import Conduct
from reox_lsp._gates.compare.harness import Harness
from reox_lsp._gates.compare.literals import literals_in
from reox_lsp._gates.compare.outline import Declaration, Kind
from reox_lsp._gates.compare.parts import Part, Role
from reox_lsp._gates.compare.refusals import Why, refusal_to_call
from reox_lsp._gates.compare.search import Plan
from reox_lsp._gates.compare.sides import SIDES, Sides

_MOST_PEERS = 12
_THREAD_LOCAL = re.compile(rb"\bstatic\s+(\w+)\s*:")
_MAY_CHANGE = re.compile(rb"\bstatic\s+mut\b|Atomic|Mutex|Lock|Cell|Once|Lazy")
_SET_ONCE = re.compile(r"(?:\w+::)*(?:LazyLock|OnceLock|Lazy)<(?!.*(?:Mutex|RwLock|Cell|Atomic))")
_Obstacle = tuple[Why, str]


@dataclass(frozen=True)
class _Static:
    name: str
    viewer: str
    peers: tuple[str, ...]


class Driver:
    """`instances` are the keys of the target's parts."""

    def __init__(self, key: str, sides: Sides) -> None:
        self.key = key
        self.parts: tuple[dict[str, Part], dict[str, Part]] = {}, {}
        self._sides = sides
        self._support: dict[str, set[str]] = {}
        self.instances = self._add(key)
        self._reach = sides.reach([key])
        self._statics = [self._static(*found) for found in _statics_among(self._reach, sides)]
        called = {part.subject.key for parts in self.parts for part in parts.values()}
        self.fingerprint = f"{key} {sides.fingerprint(sorted(called))}"

    def plan(
        self, target: str, harnesses: Sequence[Harness], number: Callable[[str], int], effort: int
    ) -> Plan | _Obstacle:
        conduct = _conduct(target, harnesses)
        if conduct is None:
            complaints = [harness.complaints[target] for harness in harnesses if target in harness.complaints]
            return (Why.NO_DRIVER, complaints[0]) if complaints else (Why.NOT_BUILT, "")
        if conduct.effect:
            return Why.EFFECTS, conduct.effect
        statics = [
            static for static in self._statics if any(_is_named(s, static.name) for s in conduct.statics)
        ]
        peers = list(dict.fromkeys(peer for static in statics for peer in static.peers))
        viewers = [static.viewer for static in statics]
        wanted = {key for user in [target, *peers, *viewers] for key in [user, *self._support.get(user, ())]}
        allowed = {
            key: found for key in sorted(wanted) if (found := _conduct(key, harnesses)) and not found.effect
        }
        for symbol in sorted(conduct.statics):
            if not any(_is_named(symbol, static.name) for static in statics) and not self._is_private(symbol):
                return Why.STATE, ""
        if not {*peers, *viewers} <= allowed.keys():
            return Why.STATE, statics[0].name
        if self._hides_state(target, allowed):
            return Why.OPAQUE, self.parts[0][target].owner
        return Plan(
            number(target),
            [number(key) for key in allowed],
            literals_in([*self._reach, *(self.parts[0][key].subject for key in allowed)]),
            effort * 2 // (1 + len(self.instances)),
            vague_types=self._sides.vague_types,
            prints=any(found.prints for found in allowed.values()),
            keeps_state=any(found.statics for found in allowed.values()),
            peers=[number(key) for key in dict.fromkeys([target, *peers])] if conduct.statics else [],
            statics=[number(key) for key in viewers],
        )

    def add_instance(self, key: str, versions: Sequence[Part]) -> None:
        """One more way to call the function, which `plan` then knows by `key`."""
        self._include(key, versions)

    def _add(self, key: str) -> list[str]:
        """The instances of a function, which are paired by their order."""
        versions = [self._sides.parts[is_new].targets(found) for is_new, found in self._sides.versions(key)]
        keys = []
        for old, new in zip(*versions, strict=False):
            if old.role is new.role:
                keys.append(f"target {old.key}")
                self._include(keys[-1], (old, new))
        return keys

    def _include(self, key: str, versions: Sequence[Part]) -> None:
        self._support[key] = set()
        for is_new, part in zip(SIDES, versions, strict=True):
            support = self._sides.parts[is_new].support(part)
            self.parts[is_new].update({found.key: found for found in [*support, replace(part, key=key)]})
            self._support[key] |= {found.key for found in support if found.role is not Role.IMPL}

    def _static(self, key: str, name: str) -> _Static:
        """What else uses a static may set it up for the target, so those functions are called first."""
        viewers = [
            self._sides.parts[is_new].viewer(found, name) for is_new, found in self._sides.versions(key)
        ]
        if len(viewers) == 2:
            self._include(viewers[0].key, viewers)
        users = {
            user.key: user for outline in self._sides.outlines for user in outline.mentioning.get(name, ())
        }
        peers = []
        for index, user in enumerate(found for found in users.values() if found.key != key):
            if user.kind is Kind.FUNCTION and self._may_generate_for(user) and index < _MOST_PEERS:
                peers += self._add(user.key)[:1]
            elif user.kind is not Kind.IMPORT and user not in self._reach:
                peers.append(f"unusable {user.key}")
        return _Static(name, viewers[0].key, tuple(peers))

    def _may_generate_for(self, function: Declaration) -> bool:
        return not (self._sides.refusal(function.key) or refusal_to_call(function))

    def _is_private(self, symbol: str) -> bool:
        """A static inside the target shows when that is called again. One that is set once stays so."""
        for found in self._reach:
            if found.kind is Kind.FUNCTION and _is_named(symbol, found.name):
                local = re.findall(r"\bstatic (?:mut )?\w+ ?: ?([^=]*)", found.text_of(found.node))
                if local and (found.key == self.key or all(map(_SET_ONCE.match, local))):
                    return True
        return False

    def _hides_state(self, target: str, allowed: Collection[str]) -> bool:
        """Where a value's fields cannot be compared, every one of its methods has to be."""
        part = self.parts[0][target]
        if part.role is Role.FUNCTION:
            return False
        own = [
            found
            for parts in self.parts
            for found in parts.values()
            if found.key in self._support[target] and _name(found.owner) == _name(part.owner)
        ]
        if any(found.role is Role.FIELDS and found.key in allowed for found in own):
            return False
        methods = [found for found in own if found.role in (Role.STEP, Role.FINISHER)]
        return not methods or any(found.key not in allowed for found in methods)


def _statics_among(declarations: Sequence[Declaration], sides: Sides) -> Iterator[tuple[str, str]]:
    words = {word for found in declarations for word in found.words}
    seen = set()
    for found in (
        found for outline in sides.outlines for found in outline.named[""] if "thread_local" in found.words
    ):
        seen |= {
            (found.key, name.decode()) for name in _THREAD_LOCAL.findall(found.code) if name.decode() in words
        }
    for found in declarations:
        is_static = found.node.type == "static_item" and found.holder is None
        if is_static and any(_MAY_CHANGE.search(other.code) for other in sides.reach([found.key])):
            seen.add((found.key, found.name))
    yield from sorted(seen)


def _conduct(key: str, harnesses: Sequence[Harness]) -> Conduct | None:
    old, new = (harness.conduct.get(key) for harness in harnesses)
    if old is None or new is None:
        return None
    return Conduct(old.effect or new.effect, old.prints or new.prints, old.statics | new.statics)


def _is_named(symbol: str, name: str) -> bool:
    return f"{len(name)}{name}" in symbol or symbol == name


def _name(owner: str) -> str:
    return owner.partition("<")[0].rpartition("::")[2]
