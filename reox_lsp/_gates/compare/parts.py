"""The generated code of one side, in parts that can each be left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from reox_lsp._gates.compare import type_text
from reox_lsp._gates.compare.calls import RECEIVER, Call, call_of, call_text, making, quoted
from reox_lsp._gates.compare.fakes import fake_text, object_text
from reox_lsp._gates.compare.instances import FAKE, INSTANCES, instance, meets
from reox_lsp._gates.compare.outline import Declaration, Kind, Outline
from reox_lsp._gates.compare.refusals import refusal_to_call
from reox_lsp._gates.compare.signatures import (
    Variant,
    applied,
    generics_of,
    signature_of,
    variants_of,
    where_clause,
)
from reox_lsp._gates.compare.type_text import RUNTIME

# Types further than this from a target's own are shown and written out, but no function is called for them.
_FURTHEST_CALLS = 3
_LONGEST_TYPE = 160
_MOST_CONSTRUCTORS = 10
_MOST_STEPS = 32
_CELLS = re.compile(r"Cell|Mutex|RwLock|Atomic\w+")
_Application = tuple[Declaration, tuple[str, ...]]


class Role(StrEnum):
    """As the runtime names them. An `IMPL` is never run by itself."""

    FUNCTION = "Function"
    CONSTRUCTOR = "Constructor"
    LEAF_CONSTRUCTOR = "LeafConstructor"
    LITERAL = "Literal"
    LEAF_LITERAL = "LeafLiteral"
    STEP = "Step"
    FINISHER = "Finisher"
    FIELDS = "Fields"
    DESTRUCTOR = "Destructor"
    IMPL = "Impl"


@dataclass(frozen=True)
class Part:
    """Two parts with one `key` do the same on both sides. `types` are those that it makes or shows."""

    key: str
    role: Role
    subject: Declaration
    body: str
    owner: str = "()"
    is_open: bool = False
    types: tuple[str, ...] = ()

    def text(self, number: int) -> str:
        if self.role is Role.IMPL:
            return f"{self.subject.conditions} {self.body}"
        heading = f"{symbol(number)}, {number}, {self.role}, {str(self.is_open).lower()}, {self.owner}"
        return f"{self.subject.conditions} {RUNTIME}part!({heading}, |{RECEIVER}| {self.body});"


def symbol(number: int) -> str:
    return f"__reox_part_{number}"


class Parts:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._supplies: dict[tuple[_Application, bool], list[Part]] = {}
        self._named: dict[str, list[_Application]] = {}
        self._constructors: dict[Declaration, list[Declaration]] = {}

    def targets(self, function: Declaration) -> list[Part]:
        """One for each instance."""
        generics = signature_of(function).generics
        instances = (instance(generics, number, self._outline) for number in range(INSTANCES))
        found = (self._target(call_of(function, types, self._outline)) for types in instances)
        return list({part.key: part for part in found}.values())

    def support(self, target: Part) -> list[Part]:
        """All that make and show the types that `target` needs, and those that they need in turn."""
        found: dict[str, Part] = {}
        seen: set[_Application] = set()
        level, distance = [target], 0
        while level:
            wanted = [pair for part in level for text in part.types for pair in self._applications(text)]
            level = []
            for application in wanted:
                if application not in seen:
                    seen.add(application)
                    level += self._supply(application, with_calls=distance < _FURTHEST_CALLS)
            found |= {part.key: part for part in level}
            distance += 1
        return list(found.values())

    def viewer(self, static: Declaration, name: str) -> Part:
        """Shows a static, or one of those in a `thread_local!`."""
        form = "static" if static.kind is Kind.VALUE else "thread_local"
        body = f"{RUNTIME}show_static!({form} {name})"
        return Part(f"view {static.key} {name}", Role.FUNCTION, static, body, types=(static.code.decode(),))

    def _target(self, call: Call) -> Part:
        function = call.function
        has_state = self._is_sealed(call.owner, function) and bool(call.receiver)
        if type_text.head(function.trait) == "Drop":
            key = f"drop {function.key} {call.owner}"
            return Part(key, Role.DESTRUCTOR, function, f"{RUNTIME}NOTHING", call.owner, types=(call.owner,))
        constructs = function.kind is Kind.FUNCTION and self._is_sealed(call.made_type[0], function)
        if constructs and not call.is_async and not (has_state and call.receiver == "&mut self"):
            return self._constructor(call)
        if has_state:
            return self._step(call)
        body = call_text(call, on_receiver=False, constructs=False)
        return Part(_key("call", call), Role.FUNCTION, function, body, types=tuple(call.types))

    def _constructor(self, call: Call) -> Part:
        given = [call.owner] * bool(call.receiver) + [text for _, text in call.parameters]
        role = Role.LEAF_CONSTRUCTOR if self._is_leaf(given) else Role.CONSTRUCTOR
        body = call_text(call, on_receiver=False, constructs=True)
        return Part(_key("make", call), role, call.function, body, call.made_type[0], types=tuple(call.types))

    def _step(self, call: Call) -> Part:
        role = Role.FINISHER if call.receiver == "self" else Role.STEP
        body = call_text(call, on_receiver=True, constructs=False)
        return Part(_key("step", call), role, call.function, body, call.owner, types=tuple(call.types))

    def _applications(self, text: str) -> list[_Application]:
        if text not in self._named:
            self._named[text] = list(self._find_applications(text))
        return self._named[text]

    def _find_applications(self, text: str) -> Iterator[_Application]:
        for name, arguments in type_text.paths_in(text) if len(text) < 4 * _LONGEST_TYPE else ():
            for declared in self._outline.of_kind(name, Kind.TYPE, Kind.ALIAS, Kind.TRAIT):
                if declared.holder is None and len("".join(arguments)) < _LONGEST_TYPE:
                    yield declared, () if declared.kind is Kind.TRAIT else arguments
        if FAKE in text:
            yield from ((trait, ()) for trait in self._traits)

    @cached_property
    def _traits(self) -> list[Declaration]:
        return [found for found in self._outline.by_key.values() if found.kind is Kind.TRAIT]

    def _supply(self, application: _Application, *, with_calls: bool) -> list[Part]:
        if (application, with_calls) not in self._supplies:
            self._supplies[application, with_calls] = list(
                self._parts_for(*application, with_calls=with_calls)
            )
        return self._supplies[application, with_calls]

    def _parts_for(
        self, declared: Declaration, arguments: Sequence[str], *, with_calls: bool
    ) -> Iterator[Part]:
        generics = generics_of(declared)
        types = dict(zip((generic.name for generic in generics), arguments, strict=False))
        types = instance(generics, 0, self._outline, types)
        if declared.kind is Kind.ALIAS:
            aliased = type_text.substituted(declared.field("type"), types)
            yield Part(f"alias {declared.key} {arguments}", Role.IMPL, declared, "", types=(aliased,))
        elif declared.kind is Kind.TRAIT:
            members = [found for found in self._outline.members[declared.name] if found.holder is declared]
            named = tuple(found.code.decode().partition("{")[0] for found in [declared, *members])
            yield Part(f"fake {declared.key}", Role.IMPL, declared, fake_text(declared, members), types=named)
            if self._is_object(declared):
                yield Part(f"object {declared.key}", Role.IMPL, declared, object_text(declared, members))
        else:
            owner = type_text.inferred_lifetimes(type_text.substituted(applied(declared), types))
            yield self._own_type(declared)
            yield from self._structure(declared, {**types, "Self": owner})
            if with_calls and self._has_invariants(declared):
                yield from self._behaviour(declared, owner)
                yield from _setters(declared, {**types, "Self": owner})

    def _own_type(self, declared: Declaration) -> Part:
        listed = type_text.split(declared.field("type_parameters")[1:-1])
        parameters = ", ".join(type_text.split(text, "=")[0] for text in listed)
        has_cells = str(self._has_cells).lower()
        heading = f"[{parameters}] {applied(declared)}, [{where_clause(declared)}]"
        body = f"{RUNTIME}own_type!({heading}, {has_cells});"
        return Part(f"type {declared.key}", Role.IMPL, declared, body)

    def _structure(self, declared: Declaration, types: dict[str, str]) -> Iterator[Part]:
        """The keys hold the fields, so a type that changed is neither written out nor looked into."""
        owner, variants = types["Self"], variants_of(declared)
        layout = [
            (variant.name, [(field.name, type_text.plain(field.type)) for field in variant.fields])
            for variant in variants
        ]
        key = f"{declared.key} {owner} {layout}"
        arms, everything = [], []
        is_written_out = not self._has_invariants(declared) and _may_be_written_out(declared)
        for variant in variants:
            spelt = [
                type_text.inferred_lifetimes(type_text.substituted(field.type, types))
                for field in variant.fields
            ]
            path, opening, closing, labels = _spelling(declared, variant)
            fields = list(zip(variant.fields, labels, spelt, strict=True))
            bound = (f"{field.name} __reox_{n} {label}" for n, (field, label, _) in enumerate(fields))
            arms.append(f"[{path}] {opening} {closing} [{' '.join(bound)}]")
            everything += spelt
            if is_written_out:
                made = " ".join(
                    f"{field.name} {label} {making(text, field.name)};" for field, label, text in fields
                )
                body = f"{RUNTIME}literal!({owner}, [{path}], {opening}, {closing}, [{made}])"
                role = Role.LEAF_LITERAL if self._is_leaf(spelt) else Role.LITERAL
                yield Part(f"literal {variant.name} {key}", role, declared, body, owner, is_open=True)
        body = f"{RUNTIME}fields!({owner}, {RECEIVER}, {' '.join(arms)})"
        is_seen = not self._has_invariants(declared) or bool({"Debug", "PartialEq"} & set(declared.derives))
        yield Part(f"fields {key}", Role.FIELDS, declared, body, owner, is_seen, tuple(everything))

    def _behaviour(self, declared: Declaration, owner: str) -> Iterator[Part]:
        for function in self._constructors_of(declared)[:_MOST_CONSTRUCTORS]:
            generic = call_of(function, {}, self._outline)
            for call in self._fitted(function, generic.made_type[0], owner):
                yield replace(self._constructor(call), is_open=True)
        methods = [
            method
            for method in self._outline.members[declared.name]
            if method.kind is Kind.FUNCTION and not method.derived and signature_of(method).receiver
            if type_text.head(method.trait) != "Drop" and not refusal_to_call(method)
            if self._outline.nearest(declared.name, Kind.TYPE, method.module) is declared
        ]
        inherent = [_rank(method) for method in methods if not method.trait]
        least = 2 if declared.visibility == "pub" and self._outline.is_library else max(inherent, default=0)
        for method in [method for method in methods if _rank(method) >= least][:_MOST_STEPS]:
            for call in self._fitted(method, signature_of(method).owner, owner):
                yield replace(self._step(call), is_open=True)

    def _fitted(self, function: Declaration, pattern: str, owner: str) -> Iterator[Call]:
        """The instance of `function` in which `pattern` is `owner`, if there may be one."""
        generics = {generic.name: generic for generic in signature_of(function).generics}
        fixed = {}
        for formal, actual in zip(type_text.arguments(pattern), type_text.arguments(owner), strict=False):
            if formal in generics and meets(actual, generics[formal]):
                fixed[formal] = actual
            elif type_text.plain(formal) != type_text.plain(actual):
                return
        if type_text.head(pattern) == type_text.head(owner):
            yield call_of(function, instance(list(generics.values()), 0, self._outline, fixed), self._outline)

    def _constructors_of(self, declared: Declaration) -> list[Declaration]:
        """The most public ones, since a private one may trust its caller."""
        if declared not in self._constructors:
            related = [
                *self._outline.members[declared.name],
                *self._outline.mentioning.get(declared.name, ()),
            ]
            found = [
                function
                for function in dict.fromkeys(related)
                if function.kind is Kind.FUNCTION
                and function.derived != "Clone"
                and not refusal_to_call(function)
                if type_text.head(call_of(function, {}, self._outline).made_type[0]) == declared.name
                if self._outline.nearest(declared.name, Kind.TYPE, function.module) is declared
                if "async" not in signature_of(function).modifiers
            ]
            first = [function for function in found if not self._needs(function, declared)]
            least = max((_rank(function) for function in first if not function.derived), default=0)
            chosen = [function for function in [*first, *found] if _rank(function) >= least]
            self._constructors[declared] = list(dict.fromkeys(chosen)) if first else []
        return self._constructors[declared]

    def _needs(self, function: Declaration, declared: Declaration) -> bool:
        call = call_of(function, {}, self._outline)
        given = [call.owner] * bool(call.receiver) + [text for _, text in call.parameters]
        return any(name == declared.name for text in given for name, _ in type_text.paths_in(text))

    def _has_invariants(self, declared: Declaration) -> bool:
        """Made-up fields could break them, so such a value comes from a constructor."""
        constructors = self._constructors_of(declared) if _has_private_fields(declared) else []
        return any(not function.derived or declared.visibility == "pub" for function in constructors)

    def _is_sealed(self, text: str, user: Declaration) -> bool:
        declared = self._outline.nearest(type_text.head(text), Kind.TYPE, user.module)
        return declared is not None and self._has_invariants(declared)

    def _is_leaf(self, types: Sequence[str]) -> bool:
        return not any(map(self._applications, types))

    def _is_object(self, trait: Declaration) -> bool:
        use = re.compile(rf"(?:\bdyn |Box<|&(?:'\w+ )?(?:mut )?)(?:\w+::)*{re.escape(trait.name)}\b".encode())
        return any(use.search(user.code) for user in self._outline.mentioning.get(trait.name, ()))

    @cached_property
    def _has_cells(self) -> bool:
        return any(_CELLS.search(word) for word in self._outline.mentioning)


def _setters(declared: Declaration, types: dict[str, str]) -> Iterator[Part]:
    """Anyone can assign to a public field, between any two calls."""
    for field in (field for field in variants_of(declared)[0].fields if field.visibility == "pub"):
        given = type_text.inferred_lifetimes(type_text.substituted(field.type, types))
        body = f"{RUNTIME}set_field!({types['Self']}, {RECEIVER}, {field.name}, {making(given, field.name)})"
        key = f"set {declared.key} {types['Self']} {field.name} {type_text.plain(given)}"
        yield Part(key, Role.STEP, declared, body, types["Self"], is_open=True)


def _key(prefix: str, call: Call) -> str:
    types = [call.owner, call.result, *(given for _, given in call.parameters)]
    return f"{prefix} {call.function.key} {list(map(type_text.plain, types))} {call.instance}"


def _rank(function: Declaration) -> int:
    return 2 if function.trait or function.visibility == "pub" else int(bool(function.visibility))


def _has_private_fields(declared: Declaration) -> bool:
    fields = variants_of(declared)[0].fields if declared.node.type == "struct_item" else ()
    return any(field.visibility not in ("pub", declared.visibility or "pub") for field in fields)


def _may_be_written_out(declared: Declaration) -> bool:
    """A struct with no constructor is filled in by its own module, which unsafe code may rely on."""
    return not _has_private_fields(declared) or (
        declared.visibility != "pub" and b"unsafe" not in declared.source.text
    )


def _spelling(declared: Declaration, variant: Variant) -> tuple[str, str, str, list[str]]:
    """Its path, then as string literals: how it opens, how it closes, and what goes before each field."""
    path = declared.name + f"::{variant.name}" * bool(variant.name)
    is_tuple = all(field.name.isdigit() for field in variant.fields)
    opening, closing = ("", "") if not variant.fields else ("(", ")") if is_tuple else (" { ", " }")
    labels = [", " * bool(n) + f"{field.name}: " * (not is_tuple) for n, field in enumerate(variant.fields)]
    return path, quoted(path + opening), quoted(closing), list(map(quoted, labels))
