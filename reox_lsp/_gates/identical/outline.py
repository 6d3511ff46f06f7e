"""What compiled code does not show of an item, and so has to stay as it is written."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import (
    COMMENTS,
    attributes,
    code_children,
    code_text,
    code_tokens,
    descendants,
    modifier,
    span_of,
)
from reox_lsp._syntax.source import Source

# These change no behaviour.
_ADVICE = re.compile(r"(?:inline|must_use)\b")
# Any other attribute may be a macro, which can do anything with the item.
_BUILT_IN = re.compile(
    r"(?:unsafe\()?(?:allow|warn|deny|forbid|expect|cfg|cold|deprecated|derive|doc|export_name|inline"
    r"|link_section|macro_use|must_use|no_mangle|non_exhaustive|repr|target_feature|track_caller|used"
    r"|automatically_derived|(?:rustfmt|clippy|diagnostic)::\w+)(?:$|[()=])"
    r"|cfg_attr\([^,]*,(?:(?:allow|warn|deny|doc|inline|must_use)(?:\([^()]*\))?)\)$"
)
# Block comments nest, so one is read to the item's last `*/` if it holds another.
_DOC_COMMENT = re.compile(r"//[/!].*|/\*[*!](?:(?!/\*|\*/)[\s\S])*+(?:\*/|[\s\S]*\*/)")
_MAY_NEST = re.compile(rb"\b(?:struct|enum|union|impl|trait|mod|extern|type|macro_rules)\b")
_NESTED = re.compile(r"(?:struct|enum|union|impl|trait|mod|foreign_mod|type)_item|macro_definition")


def outline_objection(old: tuple[Source, Item], new: tuple[Source, Item]) -> str | None:
    """Why compiled code cannot judge the edits of this item."""
    if old[1].node.has_error or new[1].node.has_error:
        return "reox cannot parse the item"
    if _order(old[0], new[0]) != _order(new[0], old[0]):
        return "items were moved"
    if _outline(*old) != _outline(*new) or _is_const(old[1]) > _is_const(new[1]):
        return "a declaration changed in a way that compiled code does not show"
    source, item = new
    marked = [item.node, *([item.parent.node] if item.parent else [])]
    if not all(_BUILT_IN.match(text) for node in marked for text in attributes(source, node)):
        return "the item has an attribute that may rewrite it"
    if _lifetimes(*old) != _lifetimes(*new) and _trusts_lifetimes(*new):
        return "a lifetime changed, and unsafe code may rely on it"
    return None


def is_advice(attribute: str) -> bool:
    return bool(_ADVICE.match(attribute))


def declares_more(item: Node) -> bool:
    return any(_NESTED.fullmatch(node.type) for node in descendants(item))


def emitted_parts(declaration: Node) -> Iterator[Node]:
    """The field types and discriminants of a struct, union or enum, or what an alias stands for."""
    pending = [declaration]
    while pending:
        node = pending.pop()
        yield from node.children_by_field_name("type") + node.children_by_field_name("value")
        pending += [
            child
            for child in reversed(node.named_children)
            if child.type.endswith(("field_declaration", "field_declaration_list", "variant", "variant_list"))
        ]


def _outline(source: Source, item: Item) -> list[str]:
    words = [text for text in attributes(source, item.node) if not is_advice(text)]
    words += _words(source, item.node, set(_judged_parts(item.node)))
    # A doc comment can hold a test, which is not compiled here.
    words += _DOC_COMMENT.findall(item.span.of(source.text).decode(errors="replace"))
    if item.is_function and _MAY_NEST.search(source.text, *item.node.children[-1].byte_range):
        inner = descendants(item.node.children[-1])
        words += [_with_attributes(source, node) for node in inner if _NESTED.fullmatch(node.type)]
    parent = item.parent
    while parent is not None:
        header = Span(parent.node.start_byte, parent.node.children[-1].start_byte)
        words += [*attributes(source, parent.node), *map(source.of, code_tokens(source, header))]
        parent = parent.parent
    return words


def _judged_parts(node: Node) -> Iterator[Node]:
    """What a comparison of signatures, code and values does see."""
    if node.type != "function_item":
        yield from emitted_parts(node)
        return
    yield node.children[-1]
    returned, parameters = (node.child_by_field_name(field) for field in ("return_type", "parameters"))
    for part in [*(code_children(parameters) if parameters else []), *([returned] if returned else [])]:
        # MIR leaves out the bounds of an `impl Trait`.
        if not any(inner.type == "impl" for inner in descendants(part)) and part.type != "self_parameter":
            yield part


def _words(source: Source, node: Node, judged: set[Node]) -> Iterator[str]:
    """Without the lifetimes that could be elided, and the punctuation that only a lifetime or `()` needs."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current in judged:
            yield from ["_"] * (current.type == "parameter" or node.type != "function_item")
        elif current.child_count and current.type not in COMMENTS and "literal" not in current.type:
            pending += [child for child in reversed(current.children) if not _is_elidable(node, child)]
        elif current.type not in (*COMMENTS, ",", "->"):
            yield source.of(current)


def _is_elidable(item: Node, node: Node) -> bool:
    if item.type != "function_item":
        return False
    if node.type == "type_parameters":
        return all(child.type == "lifetime_parameter" for child in node.named_children)
    if node.type == "function_modifiers":
        return [child.type for child in node.children] == ["const"]
    return node.type == "lifetime_parameter" or (
        node.type == "lifetime" and node.parent is not None and node.parent.type == "self_parameter"
    )


def _is_const(item: Item) -> bool:
    return modifier(item.node, "const") is not None


def _lifetimes(source: Source, item: Item) -> list[str]:
    """The whole declaration, if it names one. A constant's are all `'static`, written or not."""
    if item.node.type in ("const_item", "static_item"):
        return []
    end = item.node.children[-1].start_byte if item.is_function else item.node.end_byte
    words = [source.of(token) for token in code_tokens(source, Span(item.node.start_byte, end))]
    return words if "'" in words else []


def _trusts_lifetimes(source: Source, item: Item) -> bool:
    """The borrow checker vouches for those of a function with no unsafe code."""
    return not item.is_function or b"unsafe" in span_of(item.node).of(source.text)


def _with_attributes(source: Source, node: Node) -> str:
    return " ".join([*attributes(source, node), code_text(source, node)])


@lru_cache(maxsize=8)
def _order(source: Source, other: Source) -> list[str]:
    """Of the items that both have. A macro is seen only by what follows it."""
    shared = items_of(other).by_key
    return [
        item.key
        for item in items_of(source).all
        if item.key in shared and item.node.type != "use_declaration"
    ]
