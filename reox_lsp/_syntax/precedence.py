"""Puts the text of expressions together, with the brackets that they need and no others."""

import re
from functools import lru_cache

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    COMPARISONS,
    is_part,
    operand,
    operator,
    parent_of,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.source import Source

_PREFIX, _POSTFIX, _LOOSE = "prefix", "postfix", "loose"
_LEVELS = [
    *({_LOOSE}, {"||"}, {"&&"}, COMPARISONS, {"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}),
    *({"as"}, {_PREFIX}, {_POSTFIX}),
]
_STRENGTH = {symbol: strength for strength, symbols in enumerate(_LEVELS) for symbol in symbols}
# Few readers know how these rank against other operators.
_BITWISE = frozenset({"|", "^", "&", "<<", ">>"})
_KINDS = {
    **dict.fromkeys(("unary_expression", "reference_expression"), _PREFIX),
    **{
        f"{kind}_expression": _LOOSE
        for kind in ("if", "match", "loop", "range", "closure", "return", "break", "struct", "assignment")
    },
    **dict.fromkeys(("block", "unsafe_block", "const_block", "compound_assignment_expr"), _LOOSE),
    "type_cast_expression": "as",
}
_POSTFIX_HOLDERS = frozenset(f"{kind}_expression" for kind in ("field", "index", "try", "await", "call"))
_ATOM = re.compile(r"\w+|b?'\\?.'")
_ENDS_IN_TYPE = re.compile(r"\bas\s+[\w\s:*]+$")
_OPENS_ARGUMENTS = re.compile(rb"\s*<(?!=)")
_FRAME = "fn f() {{ ({}\n) }}"


def bare(source: Source, node: Node) -> str:
    return source.of(without_brackets(node))


def joined(left: str, symbol: str, right: str) -> str:
    is_ambiguous = symbol in ("<", "<<") and _ENDS_IN_TYPE.search(left)
    left = f"({left})" if is_ambiguous else _within(left, symbol, is_left=True)
    return f"{left} {symbol} {_within(right, symbol, is_left=False)}"


def prefixed(symbol: str, text: str) -> str:
    return symbol + _within(text, _PREFIX, is_left=True)


def cast(text: str, spelled: str) -> str:
    return f"{_within(text, 'as', is_left=True)} as {spelled}"


def followed(text: str, postfix: str) -> str:
    """`postfix` is a method call, a field or an index."""
    return _within(text, _POSTFIX, is_left=True) + postfix


def in_place_of(source: Source, node: Node, text: str) -> Edit:
    """Replaces `node` and any brackets around it."""
    whole = with_brackets(node)
    parent = parent_of(whole)
    is_first = parent.start_byte == whole.start_byte
    if parent.type in _POSTFIX_HOLDERS:
        holder = _POSTFIX if is_first else _LOOSE
    else:
        holder = (
            operator(source, parent)
            if parent.type == "binary_expression"
            else _KINDS.get(parent.type, _LOOSE)
        )
    is_left = not is_part(whole, parent, "right")
    placed = _within(text, holder, is_left=is_left) if holder != _LOOSE else text
    if _OPENS_ARGUMENTS.match(source.text, whole.end_byte) and _ENDS_IN_TYPE.search(placed):
        placed = f"({placed})"
    # `a<-1` would be read as an arrow, and `a&&b` as one operator.
    is_glued = source.text[whole.start_byte - 1 : whole.start_byte] + placed[:1].encode() in (
        b"<-",
        b"&&",
        b"/*",
    )
    return layout.replace(source, whole, " " * is_glued + placed)


def _within(text: str, holder: str, *, is_left: bool) -> str:
    own = _outermost(text)
    margin = _STRENGTH[own] - _STRENGTH[holder]
    is_unclear = own != holder and holder in _BITWISE and _STRENGTH[own] < _STRENGTH["as"]
    is_needed = margin < 0 or (margin == 0 and (own in COMPARISONS or not is_left))
    is_associative = own == holder and own in ("&&", "||")
    return f"({text})" if (is_needed and not is_associative) or is_unclear else text


@lru_cache(maxsize=4096)
def _outermost(text: str) -> str:
    if _ATOM.fullmatch(text):
        return _POSTFIX
    framed = _FRAME.format(text).encode()
    source = Source(framed)
    brackets = source.node_at(Span(framed.index(b"{") + 2, len(framed) - 2))
    if source.root.has_error or brackets.type != "parenthesized_expression":
        return _LOOSE
    node = operand(brackets)
    return operator(source, node) if node.type == "binary_expression" else _KINDS.get(node.type, _POSTFIX)
