"""The names that a crate defines, and the words that each is defined through. No name is resolved."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._gates.identical.imports import bindings
from reox_lsp._semantics.made_names import made_names
from reox_lsp._semantics.words import OPENERS, words_of
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.nodes import attributes, name_of, span_of
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.testing import spans_of_tests

_LETTER = r"[\w\x80-\U0010ffff]"
_NAME = rf"(?:r#)?+((?![0-9]){_LETTER}++)"
_CAPTURE = re.compile(rf"\{{{_NAME}[:}}]")
_TYPE_NAME = re.compile(
    rf"(?<!{_LETTER}|['#])(?!(?:mut|dyn|const|str|bool|char|[iuf]\d+|[iu]size)\b){_NAME}(?!\s*::)"
)
_KEYWORDS = frozenset({"if", "while", "return", "match", "in", "else", "break", "let", "mut"})
_HOMES_OF_MACROS = frozenset({"std", "core", "alloc", "crate", "self", "super", "ptr", "mem", "arch"})
_TYPE_DEFINITION = re.compile(
    rf"(?:^|[;{{}}\]])\s*(?:pub\S*\s+)?(?:unsafe\s+)?(?:struct|enum|union|trait)\s+{_NAME}", re.MULTILINE
)
_IMPLEMENTED = re.compile(rf"\bimpl\b[^{{;]*?{_NAME}(?:<[^{{;]*>)?\s+for\b")
# With this many impls, the name of a trait's method says less than the name of the type.
_MANY_IMPLS = 4


@dataclass(frozen=True)
class Definition:
    """`kind` is the type of its node. It `is_optional` under a `cfg`."""

    name: str
    kind: str
    text: bytes
    words: Collection[str]
    is_optional: bool


def definitions_in(texts: Mapping[Path, bytes]) -> list[Definition]:
    """`texts` has each file after the one that brings it in."""
    optional_files = _optional_files(texts)
    decoded = [text.decode(errors="replace") for text in texts.values()]
    own = {name for text in decoded for name in _TYPE_DEFINITION.findall(text)}
    impls = Counter(name for text in decoded for name in _IMPLEMENTED.findall(text))
    found = []
    for path, text in texts.items():
        source = parse(text)
        tests = spans_of_tests(source)
        for item in items_of(source).all:
            if any(span.contains(item.span) for span in tests) and item.span not in tests:
                continue
            is_optional = path in optional_files or _is_optional(source, item)
            written, owner = span_of(item.node).of(text), owner_of(source, item)
            found += [
                Definition(name, item.node.type, written, words, is_optional and name not in owner)
                for name, words in _names_in(source, item, own, impls)
            ]
    return found


def with_users(names: Iterable[str], definitions: Iterable[Definition]) -> set[str]:
    """`names`, and all that is defined through them."""
    users: dict[str, set[str]] = defaultdict(set)
    for definition in definitions:
        for word in definition.words:
            users[word].add(definition.name)
    found = set(names)
    pending = list(found)
    while pending:
        fresh = users[pending.pop()] - found
        found |= fresh
        pending += fresh
    return found


def words_in(text: bytes) -> Iterator[str]:
    """A macro comes both with and without its `!`. A format string uses the names that it captures."""
    words = words_of(text)
    for index, word in enumerate(words.all):
        if word.isidentifier():
            yield word
            if words[index + 1] == "!" and words[index + 2] in OPENERS and word not in _KEYWORDS:
                home = words[index - 2] if words[index - 1] == "::" else "std"
                yield f"{word}!" if home in _HOMES_OF_MACROS else f"{home}::{word}!"
        elif word.endswith(('"', "#")):
            yield from _CAPTURE.findall(word)


def owner_of(source: Source, block: Item | None) -> list[str]:
    """The type that an `impl` is for, unless it is a primitive one."""
    written = block.node.child_by_field_name("type") if block and block.node.type == "impl_item" else None
    name = _TYPE_NAME.search(source.of(written)) if written else None
    return [name[1]] if name else []


def _names_in(
    source: Source, item: Item, own: Container[str], impls: Counter[str]
) -> Iterator[tuple[str, set[str]]]:
    """Each name that the item defines, with the words that it is defined through."""
    name, text = name_of(source, item.node), span_of(item.node).of(source.text)
    if _is_known_by_type(source, item, own, impls):
        [owner] = owner_of(source, item)
        label = f"<{owner} as {_trait(source, item)}>"
        yield from [(label, set(words_in(text))), (owner, {label})]
    elif item.node.type == "use_declaration":
        for bound, path in bindings(source, item.node):
            alias, original = (each.removeprefix("r#") for each in (bound, path[-1]))
            yield alias, {original} - {alias}
    elif item.is_container:
        yield from [(name, set[str]())] if name else []
    elif not _is_known_by_type(source, item.parent, own, impls):
        words = {*words_in(text), *owner_of(source, item.parent)}
        yield from [(name, words)] if name else []
        # A macro that makes items, such as `cfg_if!`.
        if name is None or (item.node.type == "macro_definition" and "cfg" in words):
            yield from ((made, words) for _, made in made_names(source, item))


def _is_known_by_type(source: Source, block: Item | None, own: Container[str], impls: Counter[str]) -> bool:
    """Dropping, formatting or adding a value calls a foreign trait's method, and names only the type."""
    trait, owner = _trait(source, block), owner_of(source, block)
    if trait is None or not owner:
        return False
    return impls[trait] >= _MANY_IMPLS if trait in own else owner[0] in own


def _trait(source: Source, block: Item | None) -> str | None:
    written = block.node.child_by_field_name("trait") if block else None
    return source.of(written).partition("<")[0].rpartition("::")[2].removeprefix("r#") if written else None


def _is_optional(source: Source, item: Item | None) -> bool:
    while item is not None:
        if any(_is_condition(text) for text in attributes(source, item.node)):
            return True
        item = item.parent
    return False


def _is_condition(attribute: str) -> bool:
    return attribute.startswith("cfg(") or bool(re.match(r"cfg_attr\(.*\b(?:path=|repr\(|cfg\()", attribute))


def _optional_files(texts: Mapping[Path, bytes]) -> set[Path]:
    found: set[Path] = set()
    for path, text in texts.items():
        source = parse(text)
        if any(map(_is_condition, attributes(source, source.root))):
            found.add(path)
        for inclusion in inclusions(source, path):
            item = items_of(source).at(Span(inclusion.span.start, inclusion.span.start + 1))
            is_in_macro = inclusion.module is None and inclusion.span.of(text).startswith(b"mod")
            if path in found or is_in_macro or _is_optional(source, item):
                found.update(inclusion.candidates)
    return found
