"""What has to be compared to judge a change: which functions, and which of their code has to run."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import Change
from reox_lsp._gates.compare import type_text
from reox_lsp._gates.compare.imports import affected_words, bindings, bindings_in
from reox_lsp._gates.compare.outline import DERIVED_METHODS, Declaration, Kind, Module
from reox_lsp._gates.compare.probes import Probe, body_tokens, is_harmless_attribute, probes_for
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._gates.compare.sides import SIDES, Sides
from reox_lsp._gates.compare.signatures import Field, signature_of, variants_of
from reox_lsp._gates.reach.sites import Form, Site, UnobservableError
from reox_lsp._syntax.nodes import COMMENTS, enclosing

_MOST_FUNCTIONS = 48
_OVERFLOW = re.compile(
    rb"\b(?:checked|wrapping|saturating|overflowing|unchecked|strict)_\w+|\bWrapping\b|\bassert"
)
_UNSEEN_BY_RUNNING = re.compile(
    rb"\b(?:SeqCst|Acquire|Release|AcqRel|Relaxed|(?:compiler_)?fence|\w+_volatile|(?:from|to)_ne_bytes)\b"
)
_OWN = Probe(False, "", Site(Span(0, 0), Form.ENTRY, 0))
Lack = tuple[Why, str]


@dataclass
class Duties:
    """`functions` are to be compared, each with the probes that it might fire. `lacks` rule out a pass."""

    functions: dict[str, set[Probe]] = field(default_factory=dict)
    probes: set[Probe] = field(default_factory=set)
    lacks: list[Lack] = field(default_factory=list)
    # Whether the code asks if checks are on, and whether it changed in how it treats overflow.
    depends_on_checks: bool = False
    handles_overflow: bool = False


@dataclass
class _Shared:
    """What the walks of many changes have in common."""

    # By a function's key, the walk out from it, with `_OWN` in place of the probes of the change.
    onward: dict[str, "_Walk"] = field(default_factory=dict)
    # By a user's key, its side and the names that it mentions: the probes there, and what they lack.
    mentions: dict[tuple[str, bool, tuple[str, ...]], Duties] = field(default_factory=dict)


def duties_of(
    changes: Iterable[Change], sides: Sides, obstacle: Callable[[str], Lack | None]
) -> dict[Change, Duties]:
    """`obstacle` tells what an attempt has shown to be wrong with calling a function directly."""
    found, shared = {}, _Shared()
    for change in changes:
        walk = _Walk(sides, obstacle, shared)
        walk.start(change)
        found[change] = duties = walk.duties
        if len(duties.functions) > _MOST_FUNCTIONS:
            duties.functions = dict(list(duties.functions.items())[:_MOST_FUNCTIONS])
            duties.lacks.append((Why.TOO_WIDE, ""))
    return found


class _Walk:
    """Goes from the changed declaration out to the nearest functions that can be called on both sides."""

    def __init__(self, sides: Sides, obstacle: Callable[[str], Lack | None], shared: _Shared) -> None:
        self.duties = Duties()
        self._shared = shared
        self._sides = sides
        self._obstacle = obstacle
        self._visited: set[str] = set()

    def start(self, change: Change) -> None:
        touched: dict[str, tuple[list[Span], list[Span]]] = {}
        for is_new, spans in zip(SIDES, (change.old, change.new), strict=True):
            text = self._sides.snapshots[is_new].texts.get(change.path, b"")
            for span in spans:
                self.duties.handles_overflow |= _OVERFLOW.search(span.of(text)) is not None
                if self._sides.outlines[is_new].is_test(change.path, span):
                    self._lack(Why.IN_TEST)
                found = self._sides.outlines[is_new].at(change.path, span)
                for declaration in found:
                    if declaration.kind is Kind.IMPORT:
                        self._imports(declaration, is_new)
                    else:
                        touched.setdefault(declaration.key, ([], []))[is_new].append(span)
                # Around a place where an item came or went, the span reaches from one neighbour to the other.
                if not found and len(span.of(text).split()) == 1 and not span.of(text).startswith(b"//"):
                    self._lack(Why.NOT_UNDERSTOOD)
        for key, sides_spans in touched.items():
            self._changed(key, sides_spans)
        if not touched and not self._visited:
            self._lack(Why.NOT_UNDERSTOOD)

    def _changed(self, key: str, spans: Sequence[Sequence[Span]]) -> None:
        versions = list(self._sides.versions(key))
        first = versions[0][1]
        marks = [
            [] if found.derived else [mark for mark in self._sides.marks(found) if not _is_plain(mark, found)]
            for _, found in versions
        ]
        if marks[0] != marks[-1] or first.conditions != versions[-1][1].conditions:
            self._lack(Why.NOT_UNDERSTOOD, first.name)
        is_untouched = len(versions) == 2 and first.tokens == versions[1][1].tokens
        if first.kind is Kind.FUNCTION:
            self._function(key, spans)
        elif first.kind is Kind.VALUE:
            self._use(key, set())
            if not self._is_direct(key) and any(b"|" in found.code for _, found in versions):
                self._lack(Why.UNOBSERVABLE, first.name)
        elif first.kind is Kind.TYPE:
            self._type(key)
        elif first.kind is Kind.IMPL:
            self._impl(versions, is_untouched=is_untouched)
        elif first.kind is Kind.ALIAS and first.holder is not None:
            if not is_untouched and self._sides.is_exported(key):
                self._lack(Why.PUBLIC, first.name)
            self._members(first.holder.key)
        elif not is_untouched or first.kind is Kind.OTHER:
            if first.kind is not Kind.ALIAS:
                self._lack(Why.IN_MACRO if first.kind is Kind.MACRO else Why.NOT_UNDERSTOOD, first.name)
            elif self._sides.is_exported(key):
                self._lack(Why.PUBLIC, first.name)
            self._users(key, set())
        else:
            self._visited.add(key)
        if not self.duties.functions and not is_untouched and first.kind is not Kind.IMPL:
            self._lack(Why.UNUSED, first.name)

    def _function(self, key: str, spans: Sequence[Sequence[Span]]) -> None:
        versions = list(self._sides.versions(key))
        # With other types, the same tokens are other code.
        is_whole = len({signature_of(found).shape for _, found in versions}) > 1 or len(versions) == 1
        onward = None if self._visited or self.duties.functions else self._onward(key)
        probes = set()
        # Where nothing can be called, no probe could fire.
        for is_new, found in versions if not onward or onward.duties.functions else ():
            probes |= self._probes(found, body_tokens(found) if is_whole else spans[is_new], is_new)
        counts = [_unseen_by_running(found.code) for _, found in versions]
        if counts[0] != (counts[1] if len(counts) == 2 else Counter()):
            self._lack(Why.UNSEEN, versions[0][1].name)
        if onward:
            self._follow(onward, probes)
        else:
            self._use(key, probes)

    def _onward(self, key: str) -> "_Walk":
        """With nothing visited yet, the way out is the same for every change of the function."""
        if key not in self._shared.onward:
            self._shared.onward[key] = _Walk(self._sides, self._obstacle, self._shared)
            self._shared.onward[key]._use(key, {_OWN})
        return self._shared.onward[key]

    def _follow(self, onward: "_Walk", probes: set[Probe]) -> None:
        self._visited |= onward._visited
        self._take(onward.duties)
        for name, sought in onward.duties.functions.items():
            self.duties.functions[name] = (sought - {_OWN}) | (probes if _OWN in sought else set())

    def _take(self, other: Duties) -> None:
        self.duties.probes |= other.probes
        self.duties.lacks += other.lacks
        self.duties.depends_on_checks |= other.depends_on_checks

    def _type(self, key: str) -> None:
        versions = [found for _, found in self._sides.versions(key)]
        old, new = versions[0], versions[-1]
        if {*old.derives, *new.derives} - DERIVED_METHODS.keys():
            self._lack(Why.IN_MACRO, old.name)
        if len(versions) == 2 and old.tokens == new.tokens and set(old.derives) == set(new.derives):
            self._visited.add(key)
            return
        # Layout and discriminants can be read without the type being named.
        is_laid_out = any(mark.startswith("repr") for mark in old.attributes) and old.tokens != new.tokens
        if is_laid_out or (self._sides.is_exported(key) and (len(versions) < 2 or _face(old) != _face(new))):
            self._lack(Why.PUBLIC, old.name)
        self._users(key, set())

    def _impl(self, versions: Sequence[tuple[bool, Declaration]], *, is_untouched: bool) -> None:
        """Blocks come and go, so their keys say little. It is the members that are the same on both sides."""
        for is_new, block in versions:
            members = [
                found for found in self._sides.outlines[is_new].members[block.name] if found.holder is block
            ]
            if (block.field("trait") and not members and not is_untouched) or "unsafe" in block.words:
                self._lack(Why.NOT_UNDERSTOOD, block.name)
            self._visited.add(block.key)
        if not is_untouched:
            self._members(versions[0][1].key)

    def _members(self, holder: str) -> None:
        for is_new, block in self._sides.versions(holder):
            for member in self._sides.outlines[is_new].members[block.name]:
                if member.holder is block and member.kind in (Kind.FUNCTION, Kind.VALUE):
                    self._use(member.key, self._probes(member, (), is_new))

    def _imports(self, use: Declaration, is_new: bool) -> None:
        self._visited.add(use.key)
        old, new = (bindings_in(outline, use.module) for outline in self._sides.outlines)
        own = {name for name, _ in bindings(use)}
        for name, path, marks in sorted(old ^ new):
            if name not in own or f"use {use.module.names} {name} {path}" in self._visited:
                continue
            self._visited.add(f"use {use.module.names} {name} {path}")
            if marks:
                self._lack(Why.PUBLIC if marks.startswith("pub") else Why.NOT_UNDERSTOOD, name)
            words = affected_words(name, path, self._sides.outlines[is_new])
            for side in SIDES:
                everything = self._sides.outlines[side].by_key.values()
                for user in (found for found in everything if _can_see(found, use.module)):
                    if words is None and user.kind is Kind.FUNCTION:
                        self._use(user.key, self._probes_throughout(user, side))
                    elif words is None or words & user.words:
                        self._user(user, side, sorted(words or ()), set())

    def _use(self, key: str, probes: set[Probe]) -> None:
        """The function or value `key` has to be compared: directly, or else through all that use it."""
        versions = list(self._sides.versions(key))
        self.duties.depends_on_checks |= any(b"debug_assert" in found.code for _, found in versions)
        if self._is_direct(key):
            self.duties.functions.setdefault(key, set()).update(probes)
            return
        first = versions[0][1]
        # A derive that is new has nothing to differ from, and the users of its type are compared.
        if key in self._visited or (first.derived and versions[0][0]):
            return
        why, detail = self._obstacle(key) or (self._sides.refusal(key) or Why.NO_DRIVER, "")
        lack = why, f"{first.name}: {detail}" if detail else first.name
        before = len(self.duties.lacks)
        if self._sides.is_exported(key) or why in (Why.EFFECTS, Why.NO_BUILD):
            self.duties.lacks.append(lack)
        if why not in (Why.EFFECTS, Why.NO_BUILD) and not self._users(key, probes):
            self.duties.lacks.insert(before, lack)
        self._visited.add(key)

    def _is_direct(self, key: str) -> bool:
        return self._sides.refusal(key) is None and self._obstacle(key) is None

    def _users(self, key: str, probes: set[Probe]) -> bool:
        """False when there are none."""
        if key in self._visited:
            return True
        self._visited.add(key)
        has_users = False
        for is_new, used in self._sides.versions(key):
            outline = self._sides.outlines[is_new]
            # The methods of std's traits are called by operators, loops and macros, wherever the type is.
            is_implicit = bool(used.trait) and not outline.of_kind(type_text.head(used.trait), Kind.TRAIT)
            if is_implicit:
                owners = outline.of_kind(used.owner, Kind.TYPE)
                has_users |= sum(self._users(owner.key, probes) for owner in owners) > 0
                continue
            is_enum = used.node.type == "enum_item"
            names = [used.name, *self._changed_fields(key)]
            names += [variant.name for variant in variants_of(used)] if is_enum else []
            names = [name.removeprefix("r#") for name in names]
            if used.word in outline.unseen_words:
                self._lack(Why.IN_MACRO, used.name)
            # Values of such a type are cast, compared and computed with where it is not named.
            is_pervasive = (is_enum or used.kind is Kind.ALIAS) and len(list(self._sides.versions(key))) == 2
            users = [user for name in names for user in outline.mentioning.get(name, ())]
            users += outline.members[used.name] if used.kind in (Kind.TYPE, Kind.ALIAS) else ()
            is_private = not used.visibility and not used.trait and used.kind is not Kind.MACRO
            is_private &= used.holder is None or used.holder.kind is not Kind.TRAIT
            for user in dict.fromkeys(users):
                if user is not used and (not is_private or _can_see(user, used.module)):
                    has_users |= self._user(user, is_new, names, probes)
                    if is_pervasive and not user.derived:
                        self._probes_throughout(user, is_new)
        return has_users

    def _user(self, user: Declaration, is_new: bool, names: Sequence[str], probes: set[Probe]) -> bool:
        if len(self.duties.functions) > _MOST_FUNCTIONS:
            return True
        if user.kind in (Kind.FUNCTION, Kind.VALUE):
            self._use(user.key, probes | self._probes_at_mentions(user, is_new, names))
        elif user.kind is Kind.IMPL:
            self._members(user.key)
        elif user.kind is Kind.IMPORT:
            bound = [(new.removeprefix("r#"), path.replace("r#", "")) for new, path in bindings(user)]
            renamed = [new for new, path in bound if path.rpartition("::")[2] in names and new not in names]
            if renamed:
                self._lack(Why.NOT_UNDERSTOOD, renamed[0])
            return False
        elif user.kind in (Kind.TYPE, Kind.ALIAS):
            self._holding_type(user)
            self._users(user.key, probes)
        elif user.kind in (Kind.MACRO, Kind.OTHER):
            self._lack(Why.IN_MACRO, user.name)
            if user.name:
                self._users(user.key, probes)
        else:
            # A type in a trait's declaration, which no function here need use.
            is_about_type = any(name[:1].isupper() for name in names) and user.word not in names
            if is_about_type and self._sides.is_exported(user.key):
                self._lack(Why.PUBLIC, user.name)
            return False
        return True

    def _probes_at_mentions(self, user: Declaration, is_new: bool, names: Sequence[str]) -> set[Probe]:
        key = user.key, is_new, tuple(names)
        if key not in self._shared.mentions:
            walk = _Walk(self._sides, self._obstacle, self._shared)
            spans = [] if user.derived else [span for name in names for span in user.mentions(name)]
            walk._probes(user, spans, is_new)
            self._shared.mentions[key] = walk.duties
        self._take(self._shared.mentions[key])
        return self._shared.mentions[key].probes

    def _probes_throughout(self, user: Declaration, is_new: bool) -> set[Probe]:
        """None once a pass is ruled out: in a large crate, a probe for every token takes many minutes."""
        return set() if self.duties.lacks else self._probes(user, body_tokens(user), is_new)

    def _holding_type(self, user: Declaration) -> None:
        if set(user.derives) - DERIVED_METHODS.keys():
            self._lack(Why.IN_MACRO, user.name)
        elif self._sides.is_exported(user.key) and (user.kind is Kind.ALIAS or _shows_fields(user)):
            self._lack(Why.PUBLIC, user.name)

    def _changed_fields(self, key: str) -> list[str]:
        versions = [found for _, found in self._sides.versions(key) if found.kind is Kind.TYPE]
        fields = [{field for variant in variants_of(found) for field in variant.fields} for found in versions]
        changed: set[Field] = fields[0] ^ fields[1] if len(fields) == 2 else set()
        return sorted({field.name for field in changed if not field.name.isdigit()})

    def _probes(self, function: Declaration, spans: Iterable[Span], is_new: bool) -> set[Probe]:
        code = [span for span in spans if not enclosing(function.source.node_at(span), COMMENTS)]
        try:
            probes = probes_for(function, code, self._sides.outlines[is_new], is_new=is_new)
        except UnobservableError as error:
            self._lack(Why.UNOBSERVABLE, f"{function.name}: it {error}")
            return set()
        self.duties.probes |= probes
        return probes

    def _lack(self, why: Why, detail: str = "") -> None:
        self.duties.lacks.append((why, detail))


@lru_cache(maxsize=2)
def _unseen_by_running(code: bytes) -> Counter[bytes]:
    """The changes of one function come one after another."""
    return Counter(_UNSEEN_BY_RUNNING.findall(code))


def _can_see(user: Declaration, module: Module) -> bool:
    """Whether it can name a private item there. A macro's names are resolved where it is invoked."""
    return module.holds(user.module) or user.kind is Kind.MACRO


def _is_plain(attribute: str, declaration: Declaration) -> bool:
    return is_harmless_attribute(attribute) or (
        declaration.kind is Kind.TYPE and attribute.startswith("derive(")
    )


def _shows_fields(declared: Declaration) -> bool:
    fields = [field for variant in variants_of(declared) for field in variant.fields]
    return declared.node.type == "enum_item" or any(field.visibility == "pub" for field in fields)


def _face(declared: Declaration) -> object:
    """What other crates can see of a type."""
    if declared.node.type == "enum_item":
        return declared.tokens
    fields = variants_of(declared)[0].fields
    public = [field for field in fields if field.visibility == "pub"]
    return declared.field("type_parameters"), public, len(public) == len(fields)
