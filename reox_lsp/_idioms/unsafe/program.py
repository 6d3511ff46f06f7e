"""One package with its trees, and who uses what in it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.edits import Span
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._semantics.exposure import library_of, promises_of
from reox_lsp._semantics.imports import STANDARD_CRATES, imports_in
from reox_lsp._semantics.linkage import idle_names
from reox_lsp._semantics.macros import FORMATTING, names_in_format_string
from reox_lsp._semantics.memory import Memory, remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.packages import package_of
from reox_lsp._semantics.words import Mention
from reox_lsp._syntax.comments import doc_examples
from reox_lsp._syntax.expressions import is_part, parent_of, part
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import code_children, span_of
from reox_lsp._syntax.source import Source, parse

# These only evaluate their arguments, and keep no address.
READING_MACROS = FORMATTING - {"trace", "debug", "info", "warn", "error"} | {
    f"{prefix}assert{suffix}" for prefix in ("", "debug_") for suffix in ("", "_eq", "_ne")
}
ADDRESS_MACROS = frozenset({"addr_of", "addr_of_mut"})
_MACRO_CALL = re.compile(rb"\b(\w+)!(?=\()")
_DOC = re.compile(rb"//[/!]|/\*[*!]")
# A byte of a file.
Point = tuple[Path, int]


class _OpenedSource(Source):
    """The invocations of `macros` are parsed as calls, so that their arguments are trees."""

    def __init__(self, text: bytes, macros: frozenset[str]) -> None:
        super().__init__(
            _MACRO_CALL.sub(lambda it: it[1] + b"_" if it[1].decode("ascii") in macros else it[0], text)
        )
        self.text = text


@lru_cache(maxsize=64)
def _opened(text: bytes, macros: frozenset[str]) -> Source:
    if not any(name.decode("ascii") in macros for name in _MACRO_CALL.findall(text)):
        return parse(text)
    source = _OpenedSource(text, macros)
    return parse(text) if source.root.has_error and not parse(text).root.has_error else source


@dataclass(frozen=True, eq=False)
class Code:
    """An item with its tree."""

    entry: Entry
    node: Node
    analysis: Analysis

    @property
    def source(self) -> Source:
        return self.analysis.source

    @property
    def path(self) -> Path:
        return self.entry.path

    @property
    def name(self) -> Node:
        return part(self.node, "name")

    @property
    def body(self) -> Node:
        return part(self.node, "body")

    @property
    def parameters(self) -> list[Node]:
        return code_children(part(self.node, "parameters"))

    def offset(self, word: int) -> int:
        return self.entry.span_of(word, word + 1).start

    def node_at(self, word: int) -> Node:
        return self.source.node_at(self.entry.span_of(word, word + 1))

    def has_in_format_string(self, name: str) -> bool:
        return any(
            '"' in word and name in names_in_format_string(word) for word in self.entry.words.vocabulary
        )


@dataclass(frozen=True, eq=False)
class Use:
    """A place that names an item. `node` is the whole path."""

    code: Code
    node: Node

    @property
    def point(self) -> Point:
        return self.code.path, (self.node.child_by_field_name("name") or self.node).start_byte

    @property
    def call(self) -> Node | None:
        parent = parent_of(self.node)
        return parent if parent.type == "call_expression" and is_part(self.node, parent, "function") else None


@dataclass(frozen=True)
class Uses:
    """With an `obstacle`, there may be more than are `found`."""

    found: list[Use]
    obstacle: str = ""


class Program:
    """`is_wanted` tells whether a request covers a rule's finding at a place."""

    def __init__(
        self,
        snapshot: Snapshot,
        folder: Path | None,
        dialect: Dialect,
        is_wanted: Callable[[str, Path, Span], bool] = lambda *_: True,
    ) -> None:
        self.snapshot, self.dialect, self.is_wanted = snapshot, dialect, is_wanted
        self.package, tests = package_of(snapshot, folder)
        self.facts = crate_facts(
            (snapshot.texts[path] for path in self.package.files if path not in tests), dialect
        )
        self.memory: Memory = {}
        self._macros = frozenset(
            name for name in READING_MACROS | ADDRESS_MACROS if not self.facts.redefines_macro(name)
        )
        self._analyses: dict[Path, Analysis] = {}
        self._code: dict[Entry, Code] = {}
        self._uses: dict[Entry, Uses] = {}

    def code(self, entry: Entry) -> Code:
        if entry not in self._code:
            if entry.path not in self._analyses:
                source = _opened(self.snapshot.texts[entry.path], self._macros)
                self._analyses[entry.path] = Analysis(source, self.facts)
            analysis = self._analyses[entry.path]
            item = items_of(analysis.source).by_key.get(entry.key)
            self._code[entry] = Code(entry, item.node if item else analysis.source.root, analysis)
        return self._code[entry]

    @cached_property
    def functions(self) -> list[Code]:
        """Those with `unsafe` in them that parse, tests aside."""
        entries = (
            e for e in self.package.entries if e.kind == "fn" and not e.is_test and b"unsafe" in e.text
        )
        found = (self.code(entry) for entry in entries)
        return [each for each in found if each.node.type == "function_item" and not each.node.has_error]

    @cached_property
    def public(self) -> frozenset[Entry]:
        """What other crates can name, and the symbols that something may link to."""
        library = library_of(self.package, self.snapshot)
        idle = idle_names(self.package, self.snapshot, library)
        return frozenset(each.entry for each in promises_of(self.package, library, idle))

    def meant(self, user: Entry, path: tuple[str, ...]) -> list[Entry]:
        """The package's own functions and statics that a path may mean."""
        named = [each for each in self.package.named(path[-1], "fn", "static", "const") if not each.is_member]
        if not named or (len(path) > 1 and path[-2][:1].isupper()) or self.is_standard(user, path):
            return []
        near = [each for each in named if each.path == user.path and each.module is user.module]
        is_imported = any(each.name in (path[0], "*") for each in imports_in(user.words))
        return near if near and len(path) == 1 and not is_imported else named

    def is_standard(self, user: Entry, path: tuple[str, ...]) -> bool:
        return all(len(each) > 1 and each[0] in STANDARD_CRATES for each in self.package.meanings(user, path))

    def mention_at(self, code: Code, path: Node) -> Mention | None:
        return _mentions_by_end(self, code).get(path.end_byte)

    def callee(self, code: Code, call: Node) -> Entry | None:
        """The package's own free function, where only one can be meant."""
        function = part(call, "function")
        mention = self.mention_at(code, function)
        if mention is None or mention.is_method or code.analysis.binding(function):
            return None
        meant = self.meant(code.entry, mention.path)
        is_sure = len(meant) == 1 and meant[0].kind == "fn" and not _declares(code.entry, mention.name)
        return meant[0] if is_sure else None

    def macro_called(self, code: Code, call: Node) -> str:
        name = code.source.of(part(call, "function")) if call.type == "call_expression" else ""
        return name.rpartition("::")[2].removesuffix("!") if name.endswith("!") else ""

    def uses(self, item: Entry) -> Uses:
        """Of a free function or a static."""
        if item not in self._uses:
            seen = list(self._sightings(item))
            obstacle = next((each for each in seen if isinstance(each, str)), "")
            self._uses[item] = Uses([each for each in seen if isinstance(each, Use)], obstacle)
        return self._uses[item]

    def _sightings(self, item: Entry) -> Iterator[Use | str]:
        name = item.name
        if any(re.search(rf"\b{name}\b", example) for example in self._doc_examples):
            yield f"a doc example uses `{name}`"
        for user in (each for each in self.package.entries if name.encode() in each.text):
            if any(each.path[-1:] == (name,) and each.name != name for each in imports_in(user.words)):
                yield f"`{name}` is imported under another name"
            if user.kind == "use" or user.kind in ("struct", "union", "enum") or user.is_foreign:
                continue
            if any(name in mark for mark in map("".join, user.attributes)) and user is not item:
                yield f"an attribute names `{name}`"
            if item.kind == "static" and self.code(user).has_in_format_string(name):
                yield f"a format string names `{name}`"
            for mention in user.words.mentions:
                if mention.name == name and not mention.is_method and not mention.is_macro:
                    yield from self._sighting(item, user, mention)

    def _sighting(self, item: Entry, user: Entry, mention: Mention) -> Iterator[Use | str]:
        meant = self.meant(user, mention.path)
        if item not in meant or (user is item and mention.start < user.body):
            return
        code = self.code(user)
        node = code.node_at(
            max(at for at in range(mention.start, mention.end) if user.words[at] == item.name)
        )
        if code.analysis.binding(node) or node.type in ("field_identifier", "type_identifier"):
            return
        if user.is_test:
            yield f"tests use `{item.name}`, and tests are never edited"
        elif len(meant) > 1 or (user is not item and _declares(user, item.name)):
            yield f"`{item.name}` is declared more than once"
        elif node.type != "identifier" or parent_of(node).type.startswith("token_") or code.node.has_error:
            yield f"a macro uses `{item.name}`"
        else:
            yield Use(code, parent_of(node) if parent_of(node).type == "scoped_identifier" else node)

    @cached_property
    def _doc_examples(self) -> list[str]:
        texts = (self.snapshot.texts[path] for path in self.package.files)
        return [example for text in texts if _DOC.search(text) for _, example in doc_examples(parse(text))]


@remembered
def _mentions_by_end(_: Program, code: Code) -> dict[int, Mention]:
    return {code.entry.span_of(each.start, each.end).end: each for each in code.entry.words.mentions}


def _declares(entry: Entry, name: str) -> bool:
    """Whether an item inside it has that name."""
    words = entry.words
    return any(
        at > entry.body and (words[at - 1] in ("fn", "static") or words.all[at - 2 : at] == ("static", "mut"))
        for at in words.places(name)
    )


def place_of(code: Code) -> tuple[Path, Span]:
    """Where a finding about an item goes."""
    return code.path, span_of(code.name)
