"""The names that a macro's definition, or a call of one among items, may define. Nothing is expanded."""

from collections.abc import Iterator

from reox_lsp._semantics.words import Words, word_set
from reox_lsp._syntax.items import Item
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import Source

_MACROS = frozenset({"macro_definition", "macro_invocation", "expression_statement"})
_DEFINING = word_set("fn const static type struct enum union trait mod")
_NO_NAMES = word_set("fn unsafe extern async move self _")


def made_names(source: Source, item: Item) -> Iterator[tuple[str, str]]:
    """Each with the keyword that defines it."""
    if item.node.type not in _MACROS:
        return
    words = Words(span_of(item.node).of(source.text))
    for keyword, place in _places(words, is_call=item.node.type != "macro_definition"):
        if words[place].isidentifier() and words[place] not in _NO_NAMES:
            yield keyword, words[place]


def _places(words: Words, is_call: bool) -> Iterator[tuple[str, int]]:
    for index, word in enumerate(words.all):
        if word in _DEFINING and words[index - 1] not in ("*", "raw", "$"):
            yield word, index + 1 + (words[index + 1] in ("mut", "ref"))
        elif word == "macro_rules" and index:
            yield word, index + 2
        elif word == "use":
            within = range(index + 1, words.find((";",), index))
            yield from ((word, place) for place in within if words[place + 1] in (",", ";", "}"))
        elif is_call and _is_constant_argument(words, index):
            yield "const", index


def _is_constant_argument(words: Words, index: int) -> bool:
    """As in `flag!(VERBOSE)`. One capital alone is a type's parameter."""
    opener = words.holder[index]
    starts_argument = index == opener + 1 or words[index - 1] in (",", ";", "pub")
    is_direct = opener >= 0 and words.holder[opener] < 0
    return is_direct and starts_argument and words[index].isupper() and len(words[index]) > 1
