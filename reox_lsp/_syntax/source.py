"""A parsed Rust file."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import ParamSpec, TypeVar, cast

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from reox_lsp._domain.edits import Span
from reox_lsp._domain.lines import Lines
from reox_lsp._syntax import gaps

RUST = Language(tree_sitter_rust.language())
_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")
_forgetters: list[Callable[[], None]] = []


class Source:
    """The tree is parsed from masked bytes (see `gaps`), so read text with `of`, never `Node.text`."""

    def __init__(self, text: bytes, read_as: bytes | None = None) -> None:
        """`read_as` is `text` with further masks."""
        self.text = text
        parser = Parser(RUST)
        masked = gaps.mask_by_text(read_as or text)
        self._tree = parser.parse(masked)
        if self._tree.root_node.has_error:
            remasked = gaps.mask_by_errors(masked, self._tree.root_node)
            if remasked != masked:
                self._tree = parser.parse(remasked)
        self.root = self._tree.root_node

    def of(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte].decode(errors="replace")

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    def node_at(self, span: Span) -> Node:
        """The smallest node that holds all of `span`."""
        return self.root.descendant_for_byte_range(span.start, span.end) or self.root

    def errors(self) -> Iterator[Node]:
        pending = [self.root]
        while pending:
            node = pending.pop()
            if node.is_error or node.is_missing:
                yield node
            else:
                pending += [child for child in reversed(node.children) if child.has_error]


def tree_cache(maxsize: int) -> Callable[[Callable[_Arguments, _Answer]], Callable[_Arguments, _Answer]]:
    """An `lru_cache` for what keeps a tree alive, so that `forget_trees` can empty it."""

    def cached(function: Callable[_Arguments, _Answer]) -> Callable[_Arguments, _Answer]:
        remembering = lru_cache(maxsize)(function)
        _forgetters.append(remembering.cache_clear)
        return cast("Callable[_Arguments, _Answer]", remembering)

    return cached


def forget_trees() -> None:
    for forget in _forgetters:
        forget()


@tree_cache(maxsize=32)
def parse(text: bytes) -> Source:
    return Source(text)
