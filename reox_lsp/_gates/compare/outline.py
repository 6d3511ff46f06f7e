"""The declarations of one crate on one side, tests aside, and the names that each of them mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._gates.compare import type_text
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.nodes import (
    COMMENTS,
    attribute_text,
    attributes,
    code_children,
    code_tokens,
    descendants,
    outer_attributes,
    span_of,
    spelled_name,
)
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.testing import marks_test

_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
# The method through which each standard derive is compared. A marker has none.
DERIVED_METHODS = {
    "Debug": "fmt",
    "Clone": "clone",
    "Default": "default",
    "PartialEq": "eq",
    "PartialOrd": "partial_cmp",
    "Ord": "cmp",
    "Hash": "hash",
    "Copy": "",
    "Eq": "",
}


class Kind(Enum):
    FUNCTION = auto()
    VALUE = auto()
    TYPE = auto()
    ALIAS = auto()
    TRAIT = auto()
    IMPL = auto()
    MODULE = auto()
    IMPORT = auto()
    MACRO = auto()
    # A function without a body, in a trait or an `extern` block.
    PROMISE = auto()
    OTHER = auto()


_KINDS = {
    "function_item": Kind.FUNCTION,
    "const_item": Kind.VALUE,
    "static_item": Kind.VALUE,
    "struct_item": Kind.TYPE,
    "enum_item": Kind.TYPE,
    "type_item": Kind.ALIAS,
    "trait_item": Kind.TRAIT,
    "impl_item": Kind.IMPL,
    "mod_item": Kind.MODULE,
    "use_declaration": Kind.IMPORT,
    "macro_definition": Kind.MACRO,
    "function_signature_item": Kind.PROMISE,
    "associated_type": Kind.PROMISE,
}


@dataclass(frozen=True)
class Module:
    """Generated code goes at `end`. It `is_public` when it and all around it are."""

    names: tuple[str, ...]
    path: Path
    end: int
    is_public: bool

    def holds(self, other: "Module") -> bool:
        return other.names[: len(self.names)] == self.names


@dataclass(frozen=True, eq=False)
class Declaration:
    """`key` is the same on both sides. A method that `derived` names has the node of its type."""

    key: str
    kind: Kind
    name: str
    source: Source
    node: Node
    module: Module
    holder: "Declaration | None" = None
    derived: str = ""

    @property
    def word(self) -> str:
        """Its name as it stands among the `words` of a user."""
        return self.name.removeprefix("r#")

    @cached_property
    def span(self) -> Span:
        """With its attributes and the comments before it."""
        first = self.node
        while first.prev_sibling and first.prev_sibling.type in ("attribute_item", *COMMENTS):
            first = first.prev_sibling
        return Span(first.start_byte, self.node.end_byte)

    @cached_property
    def attributes(self) -> list[str]:
        return attributes(self.source, self.node)

    @cached_property
    def derives(self) -> list[str]:
        listed = (re.search(r"\bderive\(([^()]*)\)", attribute) for attribute in self.attributes)
        return [type_text.head(name) for found in listed if found for name in type_text.split(found[1])]

    @cached_property
    def conditions(self) -> str:
        """Its `#[cfg]`s, which the code generated for it needs too."""
        marks = outer_attributes(self.node)
        own = (mark for mark in marks if attribute_text(self.source, mark).startswith("cfg("))
        return (self.holder.conditions if self.holder else "") + "".join(map(self.text_of, own))

    @cached_property
    def code(self) -> bytes:
        """Its text with comments blanked, without the members of a module, trait or impl."""
        body = self.node.child_by_field_name("body")
        is_holder = body is not None and body.type == "declaration_list"
        return self._blanked(self.node, body.start_byte if body and is_holder else self.node.end_byte)

    @cached_property
    def tokens(self) -> list[str]:
        span = Span(self.node.start_byte, self.node.start_byte + len(self.code))
        return [self.source.of(token) for token in code_tokens(self.source, span)]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word.decode(errors="replace") for word in _WORD.findall(self.code))

    @cached_property
    def visibility(self) -> str:
        marks = [child for child in self.node.children if child.type == "visibility_modifier"]
        return self.text_of(marks[0]) if marks else ""

    @property
    def owner(self) -> str:
        """The name of the type or trait that it belongs to."""
        if self.derived:
            return spelled_name(self.source, self.node) or ""
        return self.holder.name if self.holder else ""

    @cached_property
    def trait(self) -> str:
        """The trait that it implements a part of."""
        return self.derived or (self.holder.field("trait") if self.holder else "")

    def field(self, name: str) -> str:
        return self.text_of(self.node.child_by_field_name(name))

    def text_of(self, node: Node | None) -> str:
        """On one line, without comments."""
        text = " ".join(self._blanked(node, node.end_byte).decode(errors="replace").split()) if node else ""
        return re.sub(r" ?:: ?(?=\w)", lambda found: found[0].rstrip(), text)

    def mentions(self, name: str) -> list[Span]:
        found = re.finditer(rb"(?<!\w)" + re.escape(name.encode()) + rb"(?!\w)", self.code)
        start = self.node.start_byte
        return [Span(start + match.start(), start + match.end()) for match in found]

    def _blanked(self, node: Node, end: int) -> bytes:
        text = bytearray(self.source.text[node.start_byte : end])
        if b"//" in text or b"/*" in text:
            for inner in descendants(node, not_into=COMMENTS):
                if inner.type in COMMENTS and inner.end_byte <= end:
                    start, stop = inner.start_byte - node.start_byte, inner.end_byte - node.start_byte
                    text[start:stop] = b" " * (stop - start)
        return bytes(text)


class Outline:
    def __init__(self, root: Path, texts: Mapping[Path, bytes], *, is_library: bool) -> None:
        self.root = root
        self.is_library = is_library
        self.files: dict[Path, list[Declaration]] = {}
        self.by_key: dict[str, Declaration] = {}
        self.named: dict[str, list[Declaration]] = defaultdict(list)
        self.members: dict[str, list[Declaration]] = defaultdict(list)
        self._texts = texts
        self._tests: dict[Path, list[Span]] = defaultdict(list)
        self._seen: Counter[str] = Counter()
        self._add_file(root, (), is_public=True)

    @cached_property
    def mentioning(self) -> Mapping[str, list[Declaration]]:
        found = defaultdict(list)
        for declaration in self.by_key.values():
            for word in () if declaration.derived else declaration.words:
                found[word].append(declaration)
        return found

    @cached_property
    def macros(self) -> frozenset[str]:
        return frozenset(found.name for found in self.by_key.values() if found.kind is Kind.MACRO)

    @cached_property
    def unseen_words(self) -> frozenset[str]:
        """Those of the files that `include!` or a macro brings in, which have no declarations here."""
        paths = list(self.files)
        for path in paths:
            for inclusion in inclusions(parse(self._texts[path]), path):
                if not self.is_test(path, inclusion.span):
                    found = [file for file in inclusion.candidates if file in self._texts][:1]
                    paths += [file for file in found if file.suffix == ".rs" and file not in paths]
        texts = (self._texts[path] for path in paths[len(self.files) :])
        return frozenset(word.decode(errors="replace") for text in texts for word in _WORD.findall(text))

    def is_test(self, path: Path, span: Span) -> bool:
        return any(test.contains(span) for test in self._tests.get(path, ()))

    def at(self, path: Path, span: Span) -> list[Declaration]:
        """The innermost one that holds `span`."""
        holding = [found for found in self.files.get(path, ()) if found.span.contains(span)]
        return holding[-1:]

    def of_kind(self, name: str, *kinds: Kind) -> list[Declaration]:
        return [found for found in self.named.get(name.removeprefix("r#"), ()) if found.kind in kinds]

    def nearest(self, name: str, kind: Kind, module: Module) -> Declaration | None:
        found = self.of_kind(name, kind)
        return max(found, key=lambda candidate: candidate.module == module, default=None)

    def _add_file(self, path: Path, names: tuple[str, ...], *, is_public: bool) -> None:
        if path in self._texts and path not in self.files:
            source = parse(self._texts[path])
            if not any(map(marks_test, attributes(source, source.root))):
                self.files[path] = []
                self._add_items(source, source.root, Module(names, path, len(source.text), is_public), None)

    def _add_items(self, source: Source, body: Node, module: Module, holder: Declaration | None) -> None:
        for node in code_children(body):
            if node.type in ("attribute_item", "empty_statement"):
                continue
            if any(map(marks_test, attributes(source, node))):
                start = [*outer_attributes(node), node][0].start_byte
                self._tests[module.path].append(Span(start, node.end_byte))
                continue
            kind = _KINDS.get(node.type, Kind.OTHER)
            found = Declaration("", kind, spelled_name(source, node) or "", source, node, module, holder)
            if kind is Kind.IMPL:
                found = replace(found, name=type_text.head(type_text.plain(found.field("type")).lstrip("&")))
            found = self._add(found)
            self.files[module.path].append(found)
            inner = node.child_by_field_name("body")
            if kind is Kind.MODULE:
                self._add_module(found, inner)
            elif inner is not None and inner.type == "declaration_list":
                self._add_items(source, inner, module, found)
            for trait in found.derives:
                if DERIVED_METHODS.get(trait):
                    self._add(replace(found, kind=Kind.FUNCTION, name=DERIVED_METHODS[trait], derived=trait))

    def _add_module(self, declared: Declaration, body: Node | None) -> None:
        outer = declared.module
        names, is_public = (*outer.names, declared.name), outer.is_public and declared.visibility == "pub"
        if body is not None:
            self._add_items(
                declared.source, body, Module(names, outer.path, body.end_byte - 1, is_public), None
            )
        else:
            for path in _file_of(declared, self._texts):
                self._add_file(path, names, is_public=is_public)

    def _add(self, found: Declaration) -> Declaration:
        trait = found.field("trait") if found.kind is Kind.IMPL else found.trait
        owner = f"<{found.owner} as {type_text.plain(trait)}>" if trait else found.owner
        label = (
            found.name if found.kind in (Kind.FUNCTION, Kind.VALUE) else f"{found.name}({found.kind.name})"
        )
        key = "::".join(part for part in (*found.module.names, owner, label) if part)
        self._seen[key] += 1
        found = replace(found, key=key + f"#{self._seen[key]}" * (self._seen[key] > 1))
        self.by_key[found.key] = found
        self.named[found.word].append(found)
        self.members[found.owner].append(found)
        return found


def _file_of(module: Declaration, texts: Mapping[Path, bytes]) -> Iterator[Path]:
    for inclusion in inclusions(module.source, module.module.path):
        if span_of(module.node).contains(inclusion.span):
            yield from [path for path in inclusion.candidates if path in texts][:1]
