"""The public signatures that a file declares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import attributes, code_children, code_tokens, name_of, span_of
from reox_lsp._syntax.source import Source

# Attributes that other code can tell the presence of.
_VISIBLE_ATTRIBUTE = re.compile(
    r"(?:unsafe\()?(?:cfg|derive|repr|no_mangle|export_name|link_section|non_exhaustive|macro_export|proc_macro)"
)
_EXPORTED = re.compile(r"(?:unsafe\()?(?:no_mangle|export_name|macro_export)")
_FUNCTIONS = ("function_item", "function_signature_item")


@dataclass(frozen=True)
class Signature:
    item: str
    text: str
    span: Span


def public_signatures(source: Source) -> Iterator[Signature]:
    """Spellings that mean the same, such as a parameter's name or a `dyn`, are left out of `text`."""
    for item in items_of(source).all:
        marks = sorted(mark for mark in attributes(source, item.node) if _VISIBLE_ATTRIBUTE.match(mark))
        if _is_public(source, item) or any(map(_EXPORTED.match, marks)):
            key = item.key.partition("#")[0]
            yield Signature(key, f"{marks} {_signature(source, item)}", item.span)


def _is_public(source: Source, item: Item) -> bool:
    holder = item.parent
    if holder is not None and holder.node.type == "trait_item":
        return _is_pub(source, holder.node)
    if holder is not None and holder.node.child_by_field_name("trait") is not None:
        return item.node.type == "type_item"  # The trait fixes the rest.
    return _is_pub(source, item.node) or item.node.child_by_field_name("trait") is not None


def _is_pub(source: Source, node: Node) -> bool:
    return any(child.type == "visibility_modifier" and source.of(child) == "pub" for child in node.children)


def _signature(source: Source, item: Item) -> str:
    node = item.node
    body, value = node.child_by_field_name("body"), node.child_by_field_name("value")
    hidden = [span_of(part) for part in (value, body) if part is not None and node.type != "enum_item"]
    shown = ""
    if node.type in _FUNCTIONS:
        hidden += _parameter_names(source, node)
    elif node.type in ("struct_item", "union_item") and body is not None:
        shown = _fields(source, body)
    elif node.type == "macro_definition":
        return f"macro {name_of(source, node)}"
    first_body = (
        Span(node.start_byte, body.start_byte) if body and node.type == "function_item" else span_of(node)
    )
    words = [
        source.of(token)
        for token in code_tokens(source, first_body if not item.is_container else _header(node))
        if not any(span.contains(span_of(token)) for span in hidden)
    ]
    text = _normal(" ".join(word for word in words if word != "dyn") + shown)
    if node.type in ("const_item", "static_item"):
        text = text.replace("& ' static ", "& ")
    owner = item.parent.node.child_by_field_name("type") if item.parent else None
    return re.sub(r"\bSelf\b(?! ::)", _words(source, owner).replace("\\", ""), text) if owner else text


def _header(container: Node) -> Span:
    body = container.child_by_field_name("body")
    return Span(container.start_byte, body.start_byte if body else container.end_byte)


def _parameter_names(source: Source, function: Node) -> Iterator[Span]:
    parameters = function.child_by_field_name("parameters")
    for parameter in code_children(parameters) if parameters else ():
        pattern = parameter.child_by_field_name("pattern")
        if pattern is not None and source.of(pattern) != "self":
            yield Span(parameter.start_byte, pattern.end_byte)
        elif parameter.children and parameter.children[0].type == "mutable_specifier":
            yield span_of(parameter.children[0])


def _fields(source: Source, body: Node) -> str:
    """A private field shows only in that it exists: nobody outside can build the struct."""
    if body.type != "field_declaration_list":
        return _words(source, body) if b"pub" in span_of(body).of(source.text) else " ( .. )"
    fields = [field for field in code_children(body) if field.type == "field_declaration"]
    return " , ".join(sorted({_words(source, field) if _is_pub(source, field) else ".." for field in fields}))


def _words(source: Source, node: Node) -> str:
    return " ".join(
        word for token in code_tokens(source, span_of(node)) if (word := source.of(token)) != "dyn"
    )


def _normal(text: str) -> str:
    text = re.sub(r" , (?=[)}>\]]|$)", " ", text).removesuffix(" ,")
    text = text.replace(" < ' _ >", "").removesuffix(" -> ( )")
    return re.sub(r'\bextern (?!")', 'extern "C" ', text)
