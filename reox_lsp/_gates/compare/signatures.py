"""What it takes to call a function, or to write out a type."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tree_sitter import Node

from reox_lsp._gates.compare import type_text
from reox_lsp._gates.compare.outline import Declaration, Kind
from reox_lsp._gates.compare.type_text import RUNTIME
from reox_lsp._syntax.nodes import code_children

_STD = f"{RUNTIME}std::"
# The trait's path, the receiver, the parameters and the result of each derived method.
_DERIVED = {
    "Debug": ("fmt::Debug", "&self", ("&mut Formatter",), f"{_STD}fmt::Result"),
    "Clone": ("clone::Clone", "&self", (), "Self"),
    "Default": ("default::Default", "", (), "Self"),
    "PartialEq": ("cmp::PartialEq", "&self", ("&Self",), "bool"),
    "PartialOrd": ("cmp::PartialOrd", "&self", ("&Self",), f"Option<{_STD}cmp::Ordering>"),
    "Ord": ("cmp::Ord", "&self", ("&Self",), f"{_STD}cmp::Ordering"),
    "Hash": ("hash::Hash", "&self", (f"&mut {RUNTIME}Writer",), "()"),
}


@dataclass(frozen=True)
class Generic:
    """A constant has its type in `constant`. One that `is_written` goes in a call's turbofish."""

    name: str
    bounds: tuple[str, ...] = ()
    constant: str = ""
    is_written: bool = False


@dataclass(frozen=True)
class Signature:
    """`receiver` is `self`, `&self`, `&mut self` or empty. `Self` is left in the types."""

    owner: str
    trait: str
    generics: tuple[Generic, ...]
    receiver: str
    parameters: tuple[tuple[str, str], ...]
    result: str
    modifiers: frozenset[str] = frozenset()

    @property
    def shape(self) -> tuple[str, ...]:
        """Equal for two spellings of one signature, as far as the text can tell."""
        types = [self.receiver, *(given for _, given in self.parameters), self.result]
        spelt = (type_text.substituted(text, {"Self": self.owner or "Self"}) for text in types)
        return tuple(map(type_text.plain, spelt))


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    visibility: str


@dataclass(frozen=True)
class Variant:
    """A struct has one, with no name."""

    name: str
    fields: tuple[Field, ...]


@lru_cache(maxsize=4096)
def signature_of(function: Declaration) -> Signature:
    if function.derived:
        trait, receiver, types, result = _DERIVED[function.derived]
        generics = tuple(
            replace(generic, bounds=(*generic.bounds, function.derived), is_written=False)
            for generic in generics_of(function)
        )
        parameters = tuple(("other", given) for given in types)
        return Signature(applied(function), _STD + trait, generics, receiver, parameters, result)
    owner, trait, outer = _context(function)
    if function.kind is Kind.VALUE:
        return Signature(owner, trait, outer, "", (), function.field("type"))
    receiver, listed = _parameters(function)
    own = list(generics_of(function, outer))
    parameters = tuple((name, _without_impl(given, own)) for name, given in listed)
    marks = [child for child in function.node.children if child.type == "function_modifiers"]
    modifiers = frozenset(function.text_of(marks[0]).split() if marks else ())
    result = function.field("return_type") or "()"
    return Signature(owner, trait, tuple(own), receiver, parameters, result, modifiers)


def generics_of(declaration: Declaration, outer: tuple[Generic, ...] = ()) -> tuple[Generic, ...]:
    """`outer`, then its own, with the bounds of its `where` clause. A bounded `I::Item` is among them."""
    found = {generic.name: generic for generic in outer}
    for text in type_text.split(declaration.field("type_parameters")[1:-1]):
        name, _, rest = type_text.split(text, "=")[0].partition(":")
        if name.startswith("const "):
            found[name[6:].strip()] = Generic(name[6:].strip(), constant=rest.strip(), is_written=True)
        elif not name.startswith("'"):
            found[name.strip()] = Generic(name.strip(), _bounds(rest), is_written=True)
    for predicate in type_text.split(where_clause(declaration).removeprefix("where")):
        name, rest = [*re.split(r"(?<!:):(?!:)", predicate, maxsplit=1), ""][:2]
        name = re.sub(r"<(\w+) as [^<>]*>", r"\1", type_text.inferred_lifetimes(name).strip())
        if name in found or name.endswith("::Item"):
            known = found.get(name, Generic(name))
            found[name] = replace(known, bounds=known.bounds + _bounds(rest))
    return tuple(found.values())


def where_clause(declaration: Declaration) -> str:
    clauses = [child for child in declaration.node.children if child.type == "where_clause"]
    return declaration.text_of(clauses[0]) if clauses else ""


def applied(declaration: Declaration) -> str:
    """A type or a trait with its own parameters as arguments: `Ring<'a, T, N>`."""
    listed = type_text.split(declaration.field("type_parameters")[1:-1])
    names = [re.split(r"[:=]", text)[0].removeprefix("const ").strip() for text in listed]
    return declaration.field("name") + (f"<{', '.join(names)}>" if names else "")


@lru_cache(maxsize=1024)
def variants_of(declared: Declaration) -> tuple[Variant, ...]:
    body = declared.node.child_by_field_name("body")
    if declared.node.type == "struct_item":
        return (_variant(declared, "", declared.node),)
    listed = [node for node in code_children(body) if node.type == "enum_variant"] if body else []
    return tuple(
        _variant(declared, declared.text_of(node.child_by_field_name("name")), node) for node in listed
    )


def _variant(declared: Declaration, name: str, node: Node) -> Variant:
    body = node.child_by_field_name("body")
    fields: list[Field] = []
    visibility = ""
    for child in code_children(body) if body else ():
        if child.type == "field_declaration":
            marks = [mark for mark in child.children if mark.type == "visibility_modifier"]
            named, given = (declared.text_of(child.child_by_field_name(part)) for part in ("name", "type"))
            fields.append(Field(named, given, declared.text_of(marks[0]) if marks else ""))
        elif child.type == "visibility_modifier":
            visibility = declared.text_of(child)
        elif child.type != "attribute_item":
            fields.append(Field(str(len(fields)), declared.text_of(child), visibility))
            visibility = ""
    return Variant(name, tuple(fields))


def _context(member: Declaration) -> tuple[str, str, tuple[Generic, ...]]:
    holder = member.holder
    if holder is None:
        return "", "", ()
    outer = tuple(replace(generic, is_written=False) for generic in generics_of(holder))
    if holder.kind is Kind.TRAIT:
        return "Self", applied(holder), (*outer, Generic("Self", (applied(holder),)))
    return holder.field("type"), holder.field("trait"), outer


def _parameters(function: Declaration) -> tuple[str, list[tuple[str, str]]]:
    receiver = ""
    found: list[tuple[str, str]] = []
    listed = function.node.child_by_field_name("parameters")
    for node in code_children(listed) if listed else ():
        text = function.text_of(node)
        if node.type == "self_parameter":
            receiver = ("&mut self" if "mut " in text else "&self") if text.startswith("&") else "self"
        elif node.type == "parameter":
            name = function.text_of(node.child_by_field_name("pattern")).removeprefix("mut ")
            given = function.text_of(node.child_by_field_name("type"))
            found.append((name if name.isidentifier() else f"argument {len(found) + 1}", given))
        elif node.type != "attribute_item":
            found.append((f"argument {len(found) + 1}", text))
    return receiver, found


def _without_impl(text: str, generics: list[Generic]) -> str:
    """Each `impl Trait` becomes one more of `generics`, innermost first."""
    for match in reversed(list(re.finditer(r"\bimpl ", text))):
        bounds = type_text.split(text[match.end() : type_text.end_of(text, match.end())])[0]
        generics.append(Generic(f"Impl{len(generics)}", _bounds(bounds)))
        text = text[: match.start()] + generics[-1].name + text[match.end() + len(bounds) :]
    return text


def _bounds(text: str) -> tuple[str, ...]:
    listed = (type_text.inferred_lifetimes(bound) for bound in type_text.split(text, "+"))
    return tuple(bound for bound in listed if not bound.startswith(("'", "?")))
