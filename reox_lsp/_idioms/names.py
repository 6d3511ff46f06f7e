"""Names for the variables that rewrites introduce."""

import re

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.types import Type

_KEYWORDS = {
    *("abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do"),
    *("dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let"),
    *("loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self"),
    *("static", "struct", "super", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use"),
    *("virtual", "where", "while", "yield", "char", "str", "bool"),
}
_PLURALS = [
    (re.compile(pattern), singular)
    for pattern, singular in [
        (r"(ind|vert)ices$", r"\1ex"),
        (r"children$", "child"),
        (r"(cach|cooki|movi)es$", r"\1e"),
        (r"(?<!ser)(?<!spec)ies$", "y"),
        (r"(ss|sh|ch|x)es$", r"\1"),
        (r"^([xyz])s$", r"\1"),
        (r"(?<=[a-z_]{2}[^suia_])(?<!ie)(?<!len)s$", ""),
    ]
]
_BY_TYPE = {"u8": "byte", "char": "ch", "Vec": "row", "array": "row"}


def element_name(analysis: Analysis, collection: str, element: Type, scope: Node) -> str | None:
    """A name for one element of `collection` that means nothing yet in `scope`."""
    taken = set(re.findall(r"\w+", analysis.source.of(scope))) | _KEYWORDS
    plain = ["value", "item"] if element.is_scalar else ["item", "value"]
    for name in (_singular(collection), _BY_TYPE.get(element.name), *plain, "element"):
        is_item = name and any(analysis.facts.declares(kind, name) for kind in (Kind.CONSTANT, Kind.STATIC))
        if name and name not in taken and not is_item:
            return name
    return None


def _singular(plural: str) -> str | None:
    for pattern, singular in _PLURALS:
        if pattern.search(plural) and plural.islower() and plural[0].isalpha():
            return pattern.sub(singular, plural)
    return None
