"""Long chains, such as `a || b || ..` and `else if`, make trees so deep that tree-sitter is slow.

It finds a node's parent, and the node at a place, by walking down from the root.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from operator import attrgetter

from tree_sitter import Node, Query, QueryCursor

from reox_lsp._domain.edits import Span

# A node with no more descendants than this is shallow enough for anything.
_SMALL = 256
_DEEP = 64
_START = attrgetter("start_byte")


class Levels:
    """The nodes of a tree that are not small, level by level from the root."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._levels: list[list[Node]] = []
        level = [root]
        while level := [node for node in level if node.descendant_count > _SMALL]:
            self._levels.append(level)
            level = [child for node in level for child in node.named_children]
        self.count = len(self._levels)
        self.is_deep = self.count > _DEEP

    @cached_property
    def parents(self) -> dict[Node, Node]:
        found: dict[Node, Node] = {}
        pending = [self._root]
        while pending:
            node = pending.pop()
            found |= dict.fromkeys(node.children, node)
            pending += node.children
        return found

    def around(self, span: Span) -> Node:
        """The innermost one that reaches past both ends of `span`, or else the root."""

        def holder(level: list[Node]) -> Node | None:
            before = bisect_right(level, span.start - 1, key=_START)
            return level[before - 1] if before and span.end < level[before - 1].end_byte else None

        holding = bisect_left(self._levels, True, key=lambda level: holder(level) is None)
        return (holder(self._levels[holding - 1]) if holding else None) or self._root

    def captures(self, query: Query) -> dict[str, list[Node]]:
        """Node by node. In one run, a match stays open at each level of a chain, which takes cubic time."""
        large = [node for level in self._levels for node in level]
        small = [child for node in large for child in node.children if child.descendant_count <= _SMALL]
        found: dict[str, list[Node]] = defaultdict(list)
        at_top, throughout = QueryCursor(query), QueryCursor(query)
        at_top.set_max_start_depth(0)
        for cursor, nodes in ((at_top, large), (throughout, small)):
            for node in nodes:
                for name, captured in cursor.captures(node).items():
                    found[name] += captured
        return found
