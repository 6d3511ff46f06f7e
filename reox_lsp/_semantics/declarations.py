"""What one file declares, under the bare names by which other code may refer to it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.types import UNKNOWN, VARIADIC, Type, imported_paths, written_self_type, written_type
from reox_lsp._syntax.expressions import has_token, parent_of, part
from reox_lsp._syntax.nodes import attribute_text, attributes, code_children, modifier, spelled_name
from reox_lsp._syntax.source import RUST, Source


class Kind(Enum):
    """What a declaration declares, and so what its `type` says."""

    NO_STD = auto()
    MODULE = auto()
    MACRO = auto()
    VARIANT = auto()  # its enum
    IMPORT = auto()  # the imported path
    GLOB = auto()  # the path of a module's glob import; named `pub` if it is exported
    NOMINAL = auto()  # `struct`, `enum` or `union`
    DISCRIMINANT = auto()  # the highest of an enum, if all are plain numbers and no variant has fields
    EQUALITY = auto()  # of an enum: `derived`, or unknown
    ALIAS = auto()
    FIELD = auto()  # named `Owner.field`
    CONSTANT = auto()
    STATIC = auto()
    FUNCTION = auto()  # `fn`, with the result and then the parameters; a method is named `Owner.method`
    RECEIVER = auto()  # of any method of this name: `&`, `&mut`, `self` or unknown
    TRAIT_METHOD = auto()
    DESTRUCTOR = auto()  # named `*` where a macro may give one to any type


class Declaration(NamedTuple):
    kind: Kind
    name: str
    type: Type = UNKNOWN


_NAMED = {
    "mod_item": Kind.MODULE,
    "macro_definition": Kind.MACRO,
    "type_item": Kind.ALIAS,
    "const_item": Kind.CONSTANT,
    "static_item": Kind.STATIC,
}
_NOMINAL = ("struct_item", "enum_item", "union_item")
_FUNCTIONS = ("function_item", "function_signature_item")
_DERIVES_EQUALITY = re.compile(r"derive\((?:.*,)?PartialEq[,)]")


def declarations(source: Source) -> frozenset[Declaration]:
    nodes = QueryCursor(_query()).captures(source.root).get("item", [])
    return frozenset(declaration for node in nodes for declaration in _declared_by(source, node))


@cache
def _query() -> Query:
    kinds = [*_NAMED, *_NOMINAL, *_FUNCTIONS, "enum_variant", "use_declaration", "impl_item"]
    items = " ".join(f"({kind})" for kind in [*kinds, "inner_attribute_item"])
    return Query(
        RUST,
        f'[{items}] @item (token_tree (identifier) @item (#match? @item "Drop$"))'
        ' (token_repetition (identifier) @item (#match? @item "Drop$"))',
    )


def _declared_by(source: Source, node: Node) -> Iterator[Declaration]:
    name = spelled_name(source, node) or ""
    if node.type in _NAMED:
        if node.type in ("mod_item", "macro_definition") or not _owner(node):
            spelled = written_type(source, node.child_by_field_name("type"))
            yield Declaration(_NAMED[node.type], name.removeprefix("r#"), spelled)
    elif node.type == "enum_variant":
        yield Declaration(Kind.VARIANT, name, Type(spelled_name(source, parent_of(parent_of(node))) or ""))
    elif node.type == "identifier":
        yield Declaration(Kind.DESTRUCTOR, "*")
    elif node.type in _NOMINAL:
        yield Declaration(Kind.NOMINAL, name, Type(node.type.removesuffix("_item")))
        yield from _fields(source, name, node.child_by_field_name("body"))
        if node.type == "enum_item":
            is_derived = any(map(_DERIVES_EQUALITY.match, attributes(source, node)))
            yield Declaration(Kind.EQUALITY, name, Type("derived") if is_derived else UNKNOWN)
            yield Declaration(Kind.DISCRIMINANT, name, _highest_discriminant(source, node))
    elif node.type in _FUNCTIONS:
        yield from _function(source, name, node)
    elif node.type == "use_declaration":
        yield from _imports(source, node)
    elif node.type == "impl_item":
        trait = node.child_by_field_name("trait")
        if trait and source.of(trait).endswith("Drop"):
            yield Declaration(Kind.DESTRUCTOR, _bare(written_type(source, part(node, "type"))))
    elif "no_std" in attribute_text(source, node):
        yield Declaration(Kind.NO_STD, "")


def _highest_discriminant(source: Source, enum: Node) -> Type:
    values = [-1]
    for variant in (each for body in enum.children_by_field_name("body") for each in body.named_children):
        if variant.type == "enum_variant":
            written = variant.child_by_field_name("value")
            literal = integer_literal(source, written) if written else None
            if variant.child_by_field_name("body") or (written and not literal):
                return UNKNOWN
            # A `cfg` may take away the variant before this one.
            values.append(literal.value if literal else max(values) + 1)
    return Type(str(max(values)))


def _fields(source: Source, owner: str, body: Node | None) -> Iterator[Declaration]:
    if body and body.type == "ordered_field_declaration_list":
        for position, spelled in enumerate(body.children_by_field_name("type")):
            yield Declaration(Kind.FIELD, f"{owner}.{position}", written_type(source, spelled))
    for field in body.named_children if body else []:
        if field.type == "field_declaration":
            declared = written_type(source, part(field, "type"))
            yield Declaration(Kind.FIELD, f"{owner}.{spelled_name(source, field)}", declared)


def _function(source: Source, name: str, node: Node) -> Iterator[Declaration]:
    parameters = code_children(part(node, "parameters"))
    receiver = next((each for each in parameters if each.type == "self_parameter"), None)
    if receiver:
        yield Declaration(Kind.RECEIVER, name, Type(receiver_kind(receiver)))
    elif parameters and parameters[0].children and parameters[0].children[0].type == "self":
        yield Declaration(Kind.RECEIVER, name)
    owner = _owner(node)
    if owner and owner.type == "trait_item":
        yield Declaration(Kind.TRAIT_METHOD, name)
    elif not owner or not owner.child_by_field_name("trait") or part(owner, "type").type == "pointer_type":
        is_async = modifier(node, "async") is not None
        result = UNKNOWN if is_async else written_type(source, node.child_by_field_name("return_type"))
        types = [
            VARIADIC
            if source.of(each).endswith("...")
            else written_type(source, each.child_by_field_name("type"))
            for each in parameters
        ]
        if any(each.type == "attribute_item" for each in parameters):
            types = []
        prefix = f"{_bare(written_self_type(source, node))}." if owner else ""
        yield Declaration(Kind.FUNCTION, prefix + name, Type("fn", (result, *types)))


def receiver_kind(self_parameter: Node) -> str:
    if not has_token(self_parameter, "&"):
        return "self"
    return "&mut" if has_token(self_parameter, "mutable_specifier") else "&"


def _imports(source: Source, use: Node) -> Iterator[Declaration]:
    for name, path in imported_paths(source, use):
        if name != "*":
            yield Declaration(Kind.IMPORT, name, Type(path))
        elif parent_of(use).type != "block":
            yield Declaration(Kind.GLOB, "pub" if has_token(use, "visibility_modifier") else "", Type(path))


def _owner(item: Node) -> Node | None:
    holder = parent_of(parent_of(item))
    return holder if holder.type in ("impl_item", "trait_item") else None


def _bare(spelled: Type) -> str:
    return spelled.name.rpartition("::")[2]
