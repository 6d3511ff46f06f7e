"""What a function may run, going by names alone. It errs towards more, but is no proof."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import name_of
from reox_lsp._syntax.source import parse

_WORD = re.compile(rb"[\w\x80-\xff]+")


class Mentions:
    def __init__(self, sources: Mapping[Path, bytes]) -> None:
        self._by_name: dict[bytes, set[bytes]] = defaultdict(set)
        # Operators, destructors and macros' output run without being named, and an import can rename.
        self._anywhere: set[bytes] = set()
        for text in sources.values():
            source = parse(text)
            for item in (item for item in items_of(source).all if not item.is_container):
                words, name = set(_WORD.findall(item.span.of(text))), name_of(source, item.node)
                is_of_trait = item.parent and item.parent.node.child_by_field_name("trait")
                if name and not is_of_trait:
                    self._by_name[name.encode()] |= words
                elif item.node.type != "use_declaration" or b"as" in words:
                    self._anywhere |= words

    def knows(self, name: str) -> bool:
        return name.encode() in self._by_name

    def names_from(self, names: Iterable[str]) -> set[str]:
        """These, those that they mention, and so on."""
        found = {name.encode() for name in names} | self._anywhere
        pending = list(found)
        while pending:
            fresh = self._by_name.get(pending.pop(), set()) - found
            found |= fresh
            pending += fresh
        return {name.decode(errors="replace") for name in found}
