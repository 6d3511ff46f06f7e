"""The items of a file as plain values, which outlive its tree and are cheap to compare."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._semantics.words import Words, angle_end, is_name, split_type, words_of
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.nodes import name_of
from reox_lsp._syntax.source import parse
from reox_lsp._syntax.testing import spans_of_tests

TYPES = frozenset({"struct", "enum", "union", "trait", "type"})
_RESTRICTIONS = ("crate", "super", "self", "in")
_KINDS = {
    "function_item": "fn",
    "function_signature_item": "fn",
    "associated_type": "type",
    "macro_definition": "macro",
    "macro_invocation": "invocation",
    "expression_statement": "invocation",
    "use_declaration": "use",
    "extern_crate_declaration": "use",
    "foreign_mod_item": "extern",
    "inner_attribute_item": "attribute",
}


@dataclass(frozen=True, eq=False)
class Entry:
    """One item. `text` has its attributes and, for a module, impl or trait, leaves out the members."""

    path: Path
    key: str
    kind: str
    name: str
    span: Span
    text: bytes
    parent: "Entry | None"
    is_test: bool
    # Where the contents of a `mod name;` or an `include!` may be.
    files: tuple[Path, ...] = ()

    @cached_property
    def words(self) -> Words:
        return words_of(self.text)

    @property
    def label(self) -> str:
        """How a reason names it."""
        key = self.key.partition("#")[0]
        return f"`{key}`" if not key.endswith(")") else self.parent.label if self.parent else self.path.name

    @cached_property
    def start(self) -> int:
        """Its first word after the attributes."""
        index = 0
        while self.words[index] == "#" and self.words[index + 1] == "[":
            index = self.words.partner[index + 1] + 1
        return index

    @cached_property
    def attributes(self) -> list[tuple[str, ...]]:
        words = self.words
        return [
            words.all[index + 1 : words.partner[index]]
            for index in words.level(0, self.start)
            if words[index] == "["
        ]

    @cached_property
    def body(self) -> int:
        """The word at which its body, value or members start."""
        return self.words.find(("=", ";") if self.kind in ("const", "static") else ("{", ";"), self.start)

    @property
    def header(self) -> tuple[str, ...]:
        return self.words.all[self.start : self.body]

    @property
    def modifiers(self) -> tuple[str, ...]:
        return self.words.all[self.start : self.words.find((self.kind,), self.start, self.body)]

    @property
    def is_pub(self) -> bool:
        return self.words[self.start] == "pub" and self.words[self.start + 1] != "("

    @property
    def is_foreign(self) -> bool:
        return self.parent is not None and self.parent.kind == "extern"

    @property
    def is_unsafe(self) -> bool:
        """Whether calling or reading it takes `unsafe`."""
        if self.kind == "static" and self.words[self.words.find(("static",), self.start) + 1] == "mut":
            return True
        if self.is_foreign:
            return "safe" not in self.modifiers
        return self.kind == "fn" and "unsafe" in self.modifiers

    @property
    def is_member(self) -> bool:
        return self.parent is not None and self.parent.kind in ("impl", "trait")

    @property
    def module(self) -> "Entry | None":
        """The inline module that it is in."""
        holder = self.parent
        while holder is not None and holder.kind != "mod":
            holder = holder.parent
        return holder

    @cached_property
    def implemented(self) -> tuple[list[str], list[str]]:
        """The trait, which may be empty, and the type of an impl."""
        header = self.header[len(self.modifiers) + 1 :]
        rest = header[angle_end(header, 0) :] if header[:1] == ("<",) else header
        *trait, owner = split_type(rest[: rest.index("where")] if "where" in rest else rest, "for") or [[]]
        return (trait[0] if trait else []), owner

    @cached_property
    def owner(self) -> str:
        """The bare name of the type or trait that it is a member or an impl of."""
        holder = self.parent if self.parent and self.is_member else self
        if holder.kind == "impl":
            return bare_name(holder.implemented[1])
        return "" if holder is self else holder.name

    @cached_property
    def trait(self) -> str:
        """The bare name of the trait that it helps to implement."""
        holder = self.parent if self.parent and self.is_member else self
        return bare_name(holder.implemented[0]) if holder.kind == "impl" else ""

    @cached_property
    def parameters(self) -> list[tuple[list[str], list[str]]]:
        """The pattern and the type of each. A plain `self` has no type."""
        if self.kind != "fn" or self.words[self.parameters_open] != "(":
            return []
        listed = self.words.all[self.parameters_open + 1 : self.words.partner[self.parameters_open]]
        parts = (split_type(each, ":") for each in split_type(listed, ","))
        return [(part[0], part[1] if len(part) > 1 else []) for part in parts if part]

    @property
    def parameters_open(self) -> int:
        index = self.start + len(self.modifiers) + 2
        return angle_end(self.words.all, index) if self.words[index] == "<" else index

    @property
    def result(self) -> tuple[str, ...]:
        """The type that a function returns or a constant has."""
        mark, start = ("->", self.parameters_open) if self.kind == "fn" else (":", self.start)
        end = self.words.find(("where",), start, self.body)
        return self.words.all[self.words.find((mark,), start, end) + 1 : end]

    def span_of(self, start: int, end: int) -> Span:
        """Where a run of its words is in the file."""
        offsets = self.words.offsets
        return Span(self.span.start + offsets[start][0], self.span.start + offsets[max(start, end - 1)][1])


@lru_cache(maxsize=64)
def outline_of(path: Path, text: bytes, is_test: bool) -> tuple[Entry, ...]:
    """In the order of the text."""
    source = parse(text)
    tests = spans_of_tests(source)
    included = sorted(inclusions(source, path), key=lambda inclusion: inclusion.span)
    entries: dict[str, Entry] = {}
    for item in items_of(source).all:
        node, span = item.node, item.span
        if node.type == "empty_statement":
            continue
        kind = _KINDS.get(node.type, node.type.removesuffix("_item"))
        body = node.child_by_field_name("body") if item.is_container else None
        own = Span(span.start, body.start_byte if body else span.end)
        before = bisect_right(tests, span.start, key=lambda test: test.start)
        brings = included if kind in ("mod", "invocation") else []
        entries[item.key] = Entry(
            path,
            item.key,
            kind,
            "" if kind == "use" else name_of(source, node) or "",
            span,
            own.of(text),
            entries[item.parent.key] if item.parent else None,
            is_test or (before > 0 and tests[before - 1].contains(span)),
            tuple(file for each in brings if own.contains(each.span) for file in each.candidates),
        )
    return tuple(entries.values())


def bare_name(spelled: list[str]) -> str:
    """`Vec` of `&'a std::vec::Vec<T>`."""
    names = [word for word in spelled[: spelled.index("<") if "<" in spelled else None] if is_name(word)]
    return names[-1] if names else ""


def fields_of(words: Words, opener: int) -> list[tuple[bool, str, list[str]]]:
    """Whether each field in a pair of brackets is `pub`, its name or position, and its type."""
    kept, index = [], opener + 1
    while index < words.partner[opener]:
        is_restricted = (
            words[index] == "pub" and words[index + 1] == "(" and words[index + 2] in _RESTRICTIONS
        )
        if words[index] == "#" or is_restricted:
            index = words.partner[index + 1]
        else:
            kept.append(words[index])
        index += 1
    found = []
    for position, field in enumerate(split_type(kept, ",")):
        rest = field[field[0] == "pub" :]
        name, spelled = ("".join(rest[:1]), rest[2:]) if words[opener] == "{" else (str(position), rest)
        found.append((field[0] == "pub", name, spelled))
    return found


def fields_open(entry: Entry) -> int | None:
    """The bracket before the fields or variants of a type."""
    if entry.words[entry.body] == "{":
        return entry.body
    return entry.parameters_open if entry.words[entry.parameters_open] == "(" else None
