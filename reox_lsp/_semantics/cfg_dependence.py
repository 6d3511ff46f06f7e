"""Which `cfg` predicates bear on a piece of code. Names are matched by spelling, which errs towards more."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._semantics.cfg import Predicate, predicates_in
from reox_lsp._semantics.made_names import made_names
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.modules import MODULE_DECLARATION, inclusions
from reox_lsp._syntax.nodes import ancestors, attributes, code_tokens, name_of, span_of
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.testing import spans_of_tests

# `\w` lacks the combining marks that a name may hold.
_NAME = re.compile(r"[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*")
_IMPORTED = re.compile(rf"({_NAME.pattern})\s*[,;}}]")
_CFG_CONDITION = re.compile(r"(!?)\s*(cfg\s*!\s*\((?:[^&|]*)\))")
# Code takes on the meaning of these where it names them. A function is only called.
_EXPANDED = frozenset({"macro_definition", "type_item", "const_item", "static_item"})
_EXPANDED_KEYWORDS = frozenset({"macro_rules", "type", "const", "static", "use"})


class CfgDependence:
    """For one side of a trial."""

    def __init__(self, sources: Mapping[Path, bytes], *, from_outside: bool = False) -> None:
        """With `from_outside`, only what another crate can name by a path counts as defined."""
        self._sources = sources
        self._from_outside = from_outside
        self.within = cache(self._within)
        self.behind = cache(self._behind)

    def gates(self, path: Path, item: Item | None) -> set[Predicate]:
        """What has to hold for the item to be compiled at all."""
        source = parse(self._sources[path])
        found = set(enclosing_predicates(source, item.node if item else source.root))
        seen = {path}
        while len(parents := self._declarations.get(path, [])) == 1 and parents[0][0] not in seen:
            path, predicates = parents[0]
            seen.add(path)
            found |= predicates
        return found

    def users(self, names: Iterable[str]) -> set[Predicate]:
        """Those under which other code names any of `names`, and so may rely on its old meaning."""
        wanted, found = set(names), set[Predicate]()
        for path, item, words in self._items:
            if wanted & words:
                found |= self.gates(path, item) | self.within(path, item.key)
        return found

    def in_file(self, path: Path) -> set[Predicate]:
        return {found for own, item, _ in self._items if own == path for found in self._own(path, item)}

    def _within(self, path: Path, key: str) -> set[Predicate]:
        """Those inside an item, and behind the macros, aliases and constants that it names."""
        source = parse(self._sources[path])
        item = items_of(source).by_key[key]
        code = _code(source, _own_span(item))
        marks = " ".join(f"[{mark}]" for mark in attributes(source, item.node) if mark.startswith("cfg_attr"))
        found = set(predicates_in(code + marks))
        return found.union(*(self.behind(name, True) for name in set(_NAME.findall(code))))

    def _behind(self, name: str, only_expanded: bool) -> set[Predicate]:
        """Those that decide what `name` means."""
        found: set[Predicate] = set()
        pending, seen = [(name, only_expanded)], {name}
        while pending:
            name, only_expanded = pending.pop()
            for path, item, words, is_expanded in self._definitions.get(name, ()):
                if only_expanded and not is_expanded:
                    continue
                found |= self._own(path, item)
                if item.node.type != "use_declaration":
                    pending += [(word, True) for word in words - seen]
                    seen |= words
        return found

    def _own(self, path: Path, item: Item) -> set[Predicate]:
        return set(predicates_in(_code(parse(self._sources[path]), _own_span(item)))) | self.gates(path, item)

    @cached_property
    def _items(self) -> list[tuple[Path, Item, set[str]]]:
        """Every item outside tests, with the names in it."""
        found = []
        for path, text in self._sources.items():
            source = parse(text)
            tests = spans_of_tests(source)
            for item in items_of(source).all:
                if not any(test.contains(item.span) for test in tests):
                    words = set(_NAME.findall(_own_span(item).of(text).decode(errors="replace")))
                    found.append((path, item, words))
        return found

    @cached_property
    def _definitions(self) -> dict[str, list[tuple[Path, Item, set[str], bool]]]:
        found = defaultdict(list)
        for path, item, words in self._items:
            source = parse(self._sources[path])
            if self._from_outside and not _has_public_path(source, item):
                continue
            for name, is_expanded in names_defined(source, item):
                found[name].append((path, item, words, is_expanded))
        return found

    @cached_property
    def _declarations(self) -> dict[Path, list[tuple[Path, set[Predicate]]]]:
        """For each module's file, the file that declares it and the predicates on that declaration."""
        found = defaultdict(list)
        for path, text in self._sources.items():
            source = parse(text) if MODULE_DECLARATION.search(text) else None
            for inclusion in inclusions(source, path) if source else ():
                file = next((each for each in inclusion.candidates if each in self._sources), None)
                if file and source:
                    found[file].append(
                        (path, set(enclosing_predicates(source, source.node_at(inclusion.span))))
                    )
        return found


def names_defined(source: Source, item: Item) -> set[tuple[str, bool]]:
    """The names whose meaning the item has a say in, and whether naming one is enough to depend on it."""
    if item.node.type == "use_declaration":
        return {(name, True) for name in _IMPORTED.findall(source.of(item.node))}
    found = {(name, keyword in _EXPANDED_KEYWORDS) for keyword, name in made_names(source, item)}
    if name := name_of(source, item.node):
        found.add((name, item.node.type in _EXPANDED))
    trait, owner = (item.node.child_by_field_name(field) for field in ("trait", "type"))
    if trait and owner and _NAME.findall(source.of(trait))[-1:] == ["Drop"]:
        found |= {(name, True) for name in _NAME.findall(source.of(owner).partition("<")[0])[-1:]}
    return found


def enclosing_predicates(source: Source, node: Node) -> Iterator[Predicate]:
    """The `#[cfg]` on `node` and on all around it, and the `if cfg!(..)` whose branch it is in."""
    for step in ancestors(node):
        for mark in attributes(source, step):
            yield from predicates_in(mark) if mark.startswith("cfg(") else ()
        condition = step.parent.child_by_field_name("condition") if step.parent else None
        test = _CFG_CONDITION.fullmatch(source.of(condition)) if condition and condition != step else None
        if (
            test
            and step.parent
            and step.parent.type == "if_expression"
            and step.type in ("block", "else_clause")
        ):
            predicate = next(predicates_in(test[2]))
            yield Predicate("not", (predicate,)) if bool(test[1]) == (step.type == "block") else predicate


def _has_public_path(source: Source, item: Item) -> bool:
    """Any constant or macro may stand behind one that has."""
    if item.node.type in ("const_item", "macro_definition"):
        return True
    is_member = item.parent is not None and item.parent.node.type != "mod_item"
    return source.text.startswith(b"pub ", item.node.start_byte) and not is_member and not item.is_container


def _own_span(item: Item) -> Span:
    body = item.node.child_by_field_name("body") if item.is_container else None
    return Span(item.node.start_byte, body.start_byte) if body else span_of(item.node)


def _code(source: Source, span: Span) -> str:
    text = span.of(source.text).decode(errors="replace")
    return " ".join(source.of(token) for token in code_tokens(source, span)) if "cfg" in text else text
