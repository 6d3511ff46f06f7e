"""The items of a file, under names that survive an edit."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.nodes import code_children, outer_attributes, spelled_name
from reox_lsp._syntax.source import Source

_CONTAINERS = frozenset({"mod_item", "impl_item", "trait_item", "foreign_mod_item"})


@dataclass(frozen=True)
class Item:
    """`span` takes in its attributes. `key` reads like a path: `parser::<Lexer as Iterator>::next`."""

    key: str
    node: Node
    span: Span
    parent: "Item | None"

    @property
    def is_function(self) -> bool:
        return self.node.type == "function_item"

    @property
    def is_container(self) -> bool:
        return self.node.type in _CONTAINERS and self.node.child_by_field_name("body") is not None


class Items:
    """Every item of a file that is not inside a function, in the order of the text."""

    def __init__(self, source: Source) -> None:
        found: list[Item] = []
        seen: Counter[str] = Counter()
        pending: list[tuple[Node, Item | None]] = [(source.root, None)]
        while pending:
            body, parent = pending.pop()
            for node in code_children(body):
                if node.type == "attribute_item":
                    continue
                key = (f"{parent.key.partition('#')[0]}::" if parent else "") + _label(source, node)
                seen[key] += 1
                start = [*outer_attributes(node), node][0].start_byte
                item = Item(key + f"#{seen[key]}" * (seen[key] > 1), node, Span(start, node.end_byte), parent)
                found.append(item)
                inner = node.child_by_field_name("body")
                if inner is not None and item.is_container:
                    pending.append((inner, item))
        self.all = sorted(found, key=lambda item: item.span.start)
        self.by_key = {item.key: item for item in self.all}

    def at(self, span: Span) -> Item | None:
        """The innermost one that holds all of `span`."""
        index = bisect_right(self.all, span.start, key=lambda item: item.span.start)
        item = self.all[index - 1] if index else None
        while item is not None and not item.span.contains(span):
            item = item.parent
        return item


def items_of(source: Source) -> Items:
    items: Items = source.memory.get(Items) or source.memory.setdefault(Items, Items(source))
    return items


def _label(source: Source, node: Node) -> str:
    if node.type == "impl_item":
        owner, trait = (node.child_by_field_name(field) for field in ("type", "trait"))
        owner_name = _type_name(source, owner) if owner else "_"
        return f"<{owner_name} as {''.join(source.of(trait).split())}>" if trait else owner_name
    return spelled_name(source, node) or f"({node.type.removesuffix('_item').removesuffix('_declaration')})"


def _type_name(source: Source, node: Node) -> str:
    base = node.child_by_field_name("type") if node.type == "generic_type" else None
    return "".join(source.of(base or node).split())
