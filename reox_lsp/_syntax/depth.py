"""Long chains, such as `a || b || ..` and `else if`, make trees so deep that tree-sitter is slow."""

from collections import defaultdict

from tree_sitter import Node, Query, QueryCursor

from reox_lsp._syntax.source import Source

# A node with no more descendants than this is shallow enough for anything.
_SMALL = 256
_DEEP = 64


def levels_of(source: Source) -> list[list[Node]]:
    """The nodes that are not small, level by level from the root."""
    if levels_of not in source.memory:
        levels, level = [], [source.root]
        while level := [node for node in level if node.descendant_count > _SMALL]:
            levels.append(level)
            level = [child for node in level for child in node.named_children]
        source.memory[levels_of] = levels
    found: list[list[Node]] = source.memory[levels_of]
    return found


def is_deep(source: Source) -> bool:
    return len(levels_of(source)) > _DEEP


def captures_node_by_node(query: Query, source: Source) -> dict[str, list[Node]]:
    """In one run, a match stays open at each level of a chain, which takes cubic time."""
    large = [node for level in levels_of(source) for node in level]
    small = [child for node in large for child in node.children if child.descendant_count <= _SMALL]
    found: dict[str, list[Node]] = defaultdict(list)
    at_top, throughout = QueryCursor(query), QueryCursor(query)
    at_top.set_max_start_depth(0)
    for cursor, nodes in ((at_top, large), (throughout, small)):
        for node in nodes:
            for name, captured in cursor.captures(node).items():
                found[name] += captured
    return found
