"""One file in its crate, with what has been worked out about it so far."""

import re
from collections.abc import Callable

from tree_sitter import Node

from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._semantics.memory import Memory, remembered
from reox_lsp._semantics.scopes import Binding, Scopes
from reox_lsp._semantics.types import UNKNOWN, Type, written_path, written_type
from reox_lsp._syntax.nodes import nearest, parent_node
from reox_lsp._syntax.source import Source

_DECLARES_ITEM = re.compile(
    rb"\b(?:fn|use|mod|type|enum|impl|trait|union|struct|static|extern|(?<!raw )(?<!\*)const)\b"
)


class Analysis:
    def __init__(self, source: Source, facts: CrateFacts) -> None:
        self.source = source
        self.facts = facts
        self.memory: Memory = {}
        # How many questions about types are open, one inside the other.
        self.depth = 0
        # A step to a node's parent starts from the root, so climbing from each name would be slow.
        self._recent = source.root, range(0)
        self._written: dict[tuple[Node, str, str], Type] = {}

    def binding(self, name: Node) -> Binding | None:
        """The local variable that `name` uses or declares. None for any other node."""
        if name.type not in ("identifier", "self", "shorthand_field_identifier"):
            return None
        return scopes_of(self, self._plain_function_around(name) or function_around(name)).binding(name)

    def declared_type(self, spelled: Node | None) -> Type:
        return self.facts.resolve(self._read(written_type, spelled)) if spelled else UNKNOWN

    def path(self, node: Node) -> Type:
        """The path of a value, as `written_path` gives it."""
        return self._read(written_path, node)

    def _read(self, reader: Callable[[Source, Node], Type], node: Node) -> Type:
        function = self._plain_function_around(node)
        if function is None:
            return reader(self.source, node)
        key = function, reader.__name__, self.source.of(node)
        if key not in self._written:
            self._written[key] = reader(self.source, node)
        return self._written[key]

    def _plain_function_around(self, node: Node) -> Node | None:
        """The function whose body holds `node`, if it declares no item: a path means one thing in it."""
        if node.start_byte not in self._recent[1]:
            function = function_around(node)
            body = _plain_body(self, function)
            if node.start_byte not in body:
                return None
            self._recent = function, body
        return self._recent[0]


@remembered
def scopes_of(analysis: Analysis, function: Node) -> Scopes:
    return Scopes(analysis.source, analysis.facts, function)


@remembered
def _plain_body(analysis: Analysis, function: Node) -> range:
    body = function.child_by_field_name("body")
    if not body or function.has_error or _DECLARES_ITEM.search(analysis.source.text, *body.byte_range):
        return range(0)
    return range(*body.byte_range)


def function_around(node: Node) -> Node:
    """The innermost function or constant, or else the file: a broken function is found in no other."""
    return nearest(node, _is_function_or_root) or node


def _is_function_or_root(node: Node) -> bool:
    return node.type in ("function_item", "const_item", "static_item") or parent_node(node) is None
