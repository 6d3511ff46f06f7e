"""Moving about in a tree. Nothing here recurses, since real trees are deep."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from itertools import islice

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.source import Source, deep_trees, tree_cache

COMMENTS = frozenset({"line_comment", "block_comment"})
_ATOMS = COMMENTS | {"string_literal", "raw_string_literal", "char_literal"}
_PIECES_OF_ATOMS = frozenset(
    {"string_content", "escape_sequence", '"', "//", "/*", "*/", "/", "*", "!", "doc_comment"}
    | {"outer_doc_comment_marker", "inner_doc_comment_marker"}
)
_FEW = 16
_SHORT_CLIMB = 32
_MOST_CLIMBED = 1 << 16


def span_of(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


def ancestors(node: Node) -> Iterator[Node]:
    """`node` itself, then outwards."""
    current: Node | None = node
    while current is not None:
        yield current
        current = parent_node(current)


@tree_cache(maxsize=1 << 14)
def parent_node(node: Node) -> Node | None:
    """tree-sitter finds it from the root, so a climb out of a long chain would be quadratic."""
    for levels in tuple(deep_trees()):
        if node in levels.parents:
            return levels.parents[node]
    return node.parent


def nearest(node: Node, test: Callable[[Node], bool]) -> Node | None:
    """The first of `ancestors` that passes. Long climbs are remembered by `test`, so never make one anew."""
    climb = ancestors(node)
    for outer in islice(climb, _SHORT_CLIMB):
        if test(outer):
            return outer
    known, passed, found = _climbs(test), [], None
    for outer in climb:
        if outer in known or test(outer):
            found = known.get(outer, outer)
            break
        passed.append(outer)
    if len(known) > _MOST_CLIMBED:
        known.clear()
    known.update(dict.fromkeys(passed, found))
    return found


@tree_cache(maxsize=32)
def _climbs(_test: Callable[[Node], bool]) -> dict[Node, Node | None]:
    return {}


def path_to(source: Source, node: Node) -> Iterator[Node]:
    """From the root down to `node`. Quicker than `ancestors`, each of whose steps starts from the root."""
    current: Node | None = source.root
    while current is not None:
        yield current
        current = None if current == node else current.child_with_descendant(node)


def enclosing(node: Node, kinds: Iterable[str]) -> Node | None:
    return nearest(node, _test_for(frozenset(kinds)))


@cache
def _test_for(kinds: frozenset[str]) -> Callable[[Node], bool]:
    return lambda node: node.type in kinds


def descendants(node: Node, *, not_into: Container[str] = ()) -> Iterator[Node]:
    """`node` itself, then all below it in the order of the text."""
    yield node
    pending = node.children[::-1]
    while pending:
        current = pending.pop()
        yield current
        if current.type not in not_into:
            pending += current.children[::-1]


def code_children(node: Node) -> list[Node]:
    """Named children, without comments."""
    return [child for child in node.named_children if child.type not in COMMENTS]


def tokens(source: Source, span: Span) -> Iterator[Node]:
    """The tokens and comments that overlap `span`. A literal is one token."""
    return _tokens_under(source.node_at(span), span)


def _tokens_under(start: Node, span: Span) -> Iterator[Node]:
    is_piece = start.type in _PIECES_OF_ATOMS
    pending = [(enclosing(start, _ATOMS) if is_piece else None) or start]
    while pending:
        node = pending.pop()
        if node.child_count and node.type not in _ATOMS:
            pending += [
                child
                for child in node.children[::-1]
                if child.start_byte < span.end and span.start < child.end_byte
            ]
        elif span_of(node).overlaps(span) and node.start_byte < node.end_byte:
            yield node


def code_tokens(source: Source, span: Span) -> list[Node]:
    return [token for token in tokens(source, span) if token.type not in COMMENTS]


def code_text(source: Source, node: Node) -> str:
    """The tokens of `node`, free of layout and comments."""
    return " ".join(source.of(it) for it in _tokens_under(node, span_of(node)) if it.type not in COMMENTS)


def outer_attributes(node: Node) -> list[Node]:
    """The `#[..]` before an item, statement or list element, which the grammar makes its siblings."""
    parent = parent_node(node) if deep_trees() else None
    if (
        parent
        and parent.child_count < _FEW
        and not any(it.type == "attribute_item" for it in parent.children)
    ):
        return []
    found = []
    sibling = node.prev_sibling
    while sibling is not None and (sibling.type == "attribute_item" or sibling.type in COMMENTS):
        if sibling.type == "attribute_item":
            found.append(sibling)
        sibling = sibling.prev_sibling
    return found[::-1]


def past_attributes(node: Node) -> Node:
    """`node`, or the first sibling after it that is no attribute or comment, or else the last."""
    while (node.type == "attribute_item" or node.type in COMMENTS) and node.next_named_sibling:
        node = node.next_named_sibling
    return node


def attributes(source: Source, node: Node) -> list[str]:
    """What the outer and inner attributes of `node` say, without spaces: `cfg(test)`."""
    found = outer_attributes(node)
    if node.type in ("match_arm", "field_initializer", "shorthand_field_initializer"):
        found += [child for child in node.children if child.type == "attribute_item"]
    body = node if node.type == "source_file" else node.child_by_field_name("body")
    for index in range(body.named_child_count if body else 0):
        child = body.named_child(index) if body else None
        if child is not None and child.type == "inner_attribute_item":
            found.append(child)
        elif child is not None and child.type not in COMMENTS and child.type != "shebang":
            break
    return [attribute_text(source, attribute) for attribute in found]


def attribute_text(source: Source, attribute: Node) -> str:
    return re.sub(r"^#\s*!?\s*\[|\]$|\s+", "", source.of(attribute))


def macro_name(source: Source, node: Node) -> str | None:
    """The last part of an invoked macro's path. `try!(e)` and an opened macro are masked as calls."""
    if node.type == "macro_invocation":
        path = node.child_by_field_name("macro")
        return source.of(path).rpartition("::")[2].strip().removeprefix("r#") if path else None
    function = node.child_by_field_name("function") if node.type == "call_expression" else None
    if not function or source.text[function.end_byte - 1] != ord("!"):
        return None
    return source.of(function)[:-1].rpartition("::")[2].strip().removeprefix("r#")


def name_of(source: Source, item: Node) -> str | None:
    """For matching: `r#len` and `len` are one name."""
    name = spelled_name(source, item)
    return name and name.removeprefix("r#")


def spelled_name(source: Source, item: Node) -> str | None:
    """For writing into code."""
    name = item.child_by_field_name("name")
    return source.of(name) if name else None


def modifier(function: Node, kind: str) -> Node | None:
    """Its `const`, `async`, `unsafe` or `extern_modifier`."""
    listed = (
        word for each in function.children if each.type == "function_modifiers" for word in each.children
    )
    return next((word for word in listed if word.type == kind), None)
