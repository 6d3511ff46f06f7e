"""A parsed Rust file."""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from reox_lsp._domain.edits import Span
from reox_lsp._domain.lines import Lines
from reox_lsp._syntax import gaps
from reox_lsp._syntax.depth import Levels

RUST = Language(tree_sitter_rust.language())
_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")
_forgetters: list[Callable[[], None]] = []
# A tree takes about 40 times the bytes of its text.
_MOST_BYTES_KEPT = 4 << 20
_FEWEST_KEPT = 16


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
        # Answers about the whole tree, which last as long as it does.
        self.memory: dict[object, Any] = {}

    def of(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte].decode(errors="replace")

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def levels(self) -> Levels:
        levels = Levels(self.root)
        if levels.is_deep:
            deep_trees().append(levels)
        return levels

    def node_at(self, span: Span) -> Node:
        """The smallest node that holds all of `span`."""
        start = self.levels.around(span) if self.levels.is_deep else self.root
        return start.descendant_for_byte_range(span.start, span.end) or self.root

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


@tree_cache(maxsize=1)
def deep_trees() -> deque[Levels]:
    """The last few that were looked into."""
    return deque(maxlen=8)


def forget_trees() -> None:
    for forget in _forgetters:
        forget()


class _RecentTrees:
    """Kept by the size of their texts, since a run goes back and forth between the versions of many files."""

    def __init__(self) -> None:
        self._sources: OrderedDict[bytes, Source] = OrderedDict()
        self._bytes = 0
        self._lock = Lock()

    def parse(self, text: bytes) -> Source:
        with self._lock:
            if text in self._sources:
                self._sources.move_to_end(text)
                return self._sources[text]
        source = Source(text)
        with self._lock:
            self._bytes += len(text) * (text not in self._sources)
            source = self._sources.setdefault(text, source)
            while self._bytes > _MOST_BYTES_KEPT and len(self._sources) > _FEWEST_KEPT:
                self._bytes -= len(self._sources.popitem(last=False)[0])
        return source

    def forget(self) -> None:
        with self._lock:
            self._sources.clear()
            self._bytes = 0


_recent = _RecentTrees()
_forgetters.append(_recent.forget)
parse = _recent.parse
