"""Which of a crate's names mean something else under another configuration, or on another target.

One build sees one configuration. A value that only a disabled `trace(x)` reads can be changed at will, and
the code stays the same. Names are matched by their spelling alone, which errs on the safe side.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from reox_lsp._gates.identical.definitions import Definition, definitions_in, owner_of, with_users, words_in
from reox_lsp._syntax.items import Item
from reox_lsp._syntax.nodes import name_of, span_of
from reox_lsp._syntax.source import Source, tree_cache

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
_FIXED_WIDTH = re.compile(r"[iu]\d+")
_MEASURE = re.compile(rb"\b(?:size|align|offset)_of|\b[iu]size::(?:BITS|MAX|MIN)")
_STANDARD_IMPORT = re.compile(rb"(?:pub\S*\s+)?use\s+(?:::)?(?:std|core|alloc)::(?![^;]*\bas\b)")
_STANDARD_C_TYPES = re.compile(rb"\b(?:ffi|os::raw)::(\w+|\{[^{}]*)")
_MACRO_DEFINITION = re.compile(rb"macro_rules\s*!\s*(\w+)")


class Conditions:
    def __init__(self, texts: Mapping[Path, bytes]) -> None:
        """`texts` has each file after the one that brings it in."""
        definitions = definitions_in(texts)
        own_macros = {name.decode() for text in texts.values() for name in _MACRO_DEFINITION.findall(text)}
        self._macros = STANDARD_MACROS | own_macros
        foreign = {word for each in definitions for word in each.words if self._is_foreign_macro(word)}
        self._varying = with_users({"cfg", *foreign, *_alternatives(definitions)}, definitions)

        aliases = [each for each in definitions if each.kind in ("type_item", "use_declaration")]
        fixed = {each.name for each in aliases if any(map(_FIXED_WIDTH.fullmatch, each.words))}
        # The types whose width or sign depends on the target.
        self._sized = with_users(_SIZED_BY_TARGET - fixed, aliases)

        constants = [each for each in definitions if each.kind in ("const_item", "static_item")]
        # The constants that come from the size of a type.
        self.measured = with_users({each.name for each in constants if _MEASURE.search(each.text)}, constants)

    def sized_in(self, *sources: Source) -> set[str]:
        """The crate's own `c_long` may have one width, but not the one that a file takes from `core`."""
        return self._sized.union(*map(_sized_from_std, sources))

    def dependence_of(self, source: Source, item: Item) -> str | None:
        """Why one configuration does not speak for the others. The item's own `#[cfg]` is no reason."""
        own = name_of(source, item.node)
        for word in [*words_in(span_of(item.node).of(source.text)), *owner_of(source, item.parent)]:
            if word == "cfg":
                return "the item holds a `cfg`, so part of it may not be compiled"
            if self._is_foreign_macro(word):
                return f"the item uses `{word}`, which may not compile all that it is given"
            if word in self._varying and not (word == own and _occurs_once(source, item, word)):
                return f"the item uses `{word}`, which may depend on a `cfg`"
        return None

    def _is_foreign_macro(self, word: str) -> bool:
        return word.endswith("!") and word[:-1] not in self._macros


@tree_cache(maxsize=8)
def _sized_from_std(source: Source) -> frozenset[str]:
    named = b" ".join(_STANDARD_C_TYPES.findall(source.text)).decode(errors="replace")
    return _SIZED_BY_TARGET.intersection(re.findall(r"\w+", named))


def _alternatives(definitions: Sequence[Definition]) -> Iterator[str]:
    """The names for which a `cfg` picks one meaning of several. One that is merely absent does not build."""
    counts = Counter(each.name for each in definitions if each.kind != "use_declaration" or each.is_optional)
    for each in definitions:
        has_other_meaning = (
            counts[each.name] > 1 or each.name in STANDARD_MACROS or each.name.endswith("Drop>")
        )
        if each.is_optional and has_other_meaning and not _STANDARD_IMPORT.match(each.text):
            yield each.name


def _occurs_once(source: Source, item: Item, word: str) -> bool:
    return list(words_in(span_of(item.node).of(source.text))).count(word) == 1
