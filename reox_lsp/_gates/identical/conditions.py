"""Which of a crate's names mean something else under another configuration, or on another target.

One build sees one configuration. A value that only a disabled `trace(x)` reads can be changed at will, and
the code stays the same. Names are matched by their spelling alone, which errs on the safe side.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._gates.identical.imports import bindings
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.nodes import attributes, name_of, span_of
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.testing import spans_of_tests

# Each compiles all of its arguments, under one of the two profiles at least.
STANDARD_MACROS = frozenset(
    """addr_of addr_of_mut asm assert assert_eq assert_ne column concat debug_assert debug_assert_eq
    debug_assert_ne eprint eprintln file format format_args include_bytes include_str line matches
    module_path offset_of panic pin print println stringify thread_local todo try unimplemented
    unreachable vec write writeln""".split()  # noqa: SIM905
)
_SIZED_BY_TARGET = frozenset(
    {"usize", "isize", "c_long", "c_ulong", "c_char", "size_t", "ssize_t", "intptr_t", "uintptr_t"}
)
_WORD = re.compile(
    rb"""//[^\n]*|b?r(\#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|([A-Za-z_]\w*)(\s*!\s*[(\[{])?""",
    re.DOTALL,
)
_DEFINED = re.compile(rb"\b(?:fn|const|static(?:\s+mut)?|type|struct|enum|mod|as|macro_rules\s*!)\s+(\w+)")
_CAPTURE = re.compile(rb"\{([A-Za-z_]\w*)[:}]")
_TYPE_NAME = re.compile(
    r"(?<![\w'])(?!(?:mut|dyn|const|str|bool|char|[iuf]\d+|[iu]size)\b)[A-Za-z_]\w*\b(?!\s*::)"
)
_KEYWORDS = frozenset({"if", "while", "return", "match", "in", "else", "break", "let", "mut"})
_HOMES_OF_MACROS = frozenset(
    {b"std", b"core", b"alloc", b"crate", b"self", b"super", b"ptr", b"mem", b"arch"}
)
_MEASURE = re.compile(rb"\b(?:size|align|offset)_of|\b[iu]size::(?:BITS|MAX|MIN)")
_STANDARD_CRATES = ("std", "core", "alloc")


class Conditions:
    def __init__(self, texts: Mapping[Path, bytes]) -> None:
        self._macros = set(STANDARD_MACROS)
        self.sized_by_target = set(_SIZED_BY_TARGET)
        # Constants that come from the size of a type.
        self.measured: set[str] = set()
        self._varying = {"cfg"}
        constants: dict[str, set[str]] = defaultdict(set)
        users: dict[str, set[str]] = defaultdict(set)
        aliases: dict[str, set[str]] = defaultdict(set)
        definitions: Counter[str] = Counter()
        conditional: set[str] = set()
        optional_files = _optional_files(texts)
        for path, text in texts.items():
            source = parse(text)
            self._macros.update(name.decode() for name in re.findall(rb"macro_rules\s*!\s*(\w+)", text))
            for item, name, words in _definitions(source):
                is_optional = path in optional_files or _is_optional(source, item)
                if item.node.type != "impl_item":
                    definitions[name] += item.node.type != "use_declaration" or is_optional
                    conditional.update([name] * is_optional)
                elif is_optional and item.key.partition("#")[0].endswith("Drop>"):
                    self._varying.add(name)
                is_constant = item.node.type in ("const_item", "static_item")
                self.measured.update([name] * bool(is_constant and _MEASURE.search(item.span.of(text))))
                for word in words:
                    constants[word].update([name] * is_constant)
                    users[word].add(name)
                    aliases[word].update([name] * (item.node.type in ("type_item", "use_declaration")))
        self._varying |= {name for name in conditional if definitions[name] > 1}
        self._varying |= {word for word in users if self._is_foreign_macro(word)}
        _spread(self._varying, users)
        _spread(self.measured, constants)
        _spread(self.sized_by_target, aliases)

    def dependence_of(self, source: Source, item: Item) -> str | None:
        """Why one configuration does not speak for the others. The item's own `#[cfg]` is no reason."""
        own = name_of(source, item.node)
        for word in [*_words(span_of(item.node).of(source.text)), *_owner(source, item.parent)]:
            if word == "cfg":
                return "the item holds a `cfg`, so part of it may not be compiled"
            if self._is_foreign_macro(word):
                return f"the item uses `{word}`, which may not compile all that it is given"
            if word in self._varying and not (word == own and _occurs_once(source, item, word)):
                return f"the item uses `{word}`, which may depend on a `cfg`"
        return None

    def _is_foreign_macro(self, word: str) -> bool:
        return word.endswith("!") and word[:-1] not in self._macros


def _definitions(source: Source) -> Iterator[tuple[Item, str, set[str]]]:
    """Each name that the file defines, with the words that its definition uses."""
    tests = spans_of_tests(source)
    for item in items_of(source).all:
        is_test = any(span.contains(item.span) and span != item.span for span in tests)
        text = span_of(item.node).of(source.text)
        name = name_of(source, item.node)
        if is_test or item.node.type == "foreign_mod_item":
            continue
        if item.node.type == "impl_item":
            # Dropping, formatting or adding a value calls a trait's method without naming it.
            is_of_trait = item.node.child_by_field_name("trait") is not None
            yield from ((item, owner, set(_words(text))) for owner in _owner(source, item) if is_of_trait)
        elif item.node.type == "use_declaration":
            for bound, path in bindings(source, item.node):
                if path[0] not in _STANDARD_CRATES or bound != path[-1]:
                    yield item, bound, {path[-1]} - {bound}
        elif name is not None:
            words = set() if item.is_container else {*_words(text), *_owner(source, item.parent)}
            yield item, name, words
            if item.node.type == "macro_definition" and "cfg" in words:
                yield from ((item, made.decode(), {"cfg"}) for made in _DEFINED.findall(text))
        else:
            # A macro that makes items, such as `cfg_if!`.
            words = set(_words(text))
            yield from ((item, made.decode(), words) for made in _DEFINED.findall(text))


def _words(text: bytes) -> Iterator[str]:
    """A macro comes both with and without its `!`. A format string uses the names that it captures."""
    previous = None
    for match in _WORD.finditer(text):
        if match[2]:
            word = match[2].decode()
            yield word
            if match[3] and word not in _KEYWORDS:
                home = previous[2] if previous and text[previous.end() : match.start()] == b"::" else b"std"
                yield f"{word}!" if home in _HOMES_OF_MACROS else f"{(home or b'').decode()}::{word}!"
        elif match[0].endswith(b'"'):
            yield from (name.decode() for name in _CAPTURE.findall(match[0]))
        previous = match


def _owner(source: Source, block: Item | None) -> list[str]:
    """The type that an `impl` is for, if it is one that the crate could define."""
    written = block.node.child_by_field_name("type") if block and block.node.type == "impl_item" else None
    name = _TYPE_NAME.search(source.of(written)) if written else None
    return [name[0]] if name else []


def _occurs_once(source: Source, item: Item, word: str) -> bool:
    return list(_words(span_of(item.node).of(source.text))).count(word) == 1


def _is_optional(source: Source, item: Item | None) -> bool:
    while item is not None:
        if any(_is_condition(text) for text in attributes(source, item.node)):
            return True
        item = item.parent
    return False


def _is_condition(attribute: str) -> bool:
    return attribute.startswith("cfg(") or bool(re.match(r"cfg_attr\(.*\b(?:path=|repr\(|cfg\()", attribute))


def _optional_files(texts: Mapping[Path, bytes]) -> set[Path]:
    """`texts` has each file after the one that brings it in."""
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


def _spread(names: set[str], users: Mapping[str, Iterable[str]]) -> None:
    pending = list(names)
    while pending:
        fresh = set(users.get(pending.pop(), ())) - names
        names |= fresh
        pending += fresh
