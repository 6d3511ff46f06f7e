"""The values of literals."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._syntax.source import Source

_INTEGER = re.compile(r"(0x[\da-fA-F_]+?|0[ob][\d_]+?|\d[\d_]*?)_*([iu](?:8|16|32|64|128|size))?")
_CHARACTER = re.compile(r"b?'(?:([^\\])|\\x(\w\w)|\\u\{(\w+)\}|\\(.))'")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}


@dataclass(frozen=True, slots=True)
class IntegerLiteral:
    value: int
    # As written, without the suffix.
    digits: str
    suffix: str


def integer_literal(source: Source, node: Node) -> IntegerLiteral | None:
    match = _INTEGER.fullmatch(source.of(node)) if node.type == "integer_literal" else None
    if not match:
        return None
    plain = match[1].replace("_", "")
    base = {"0x": 16, "0o": 8, "0b": 2}.get(plain[:2], 10)
    try:
        return IntegerLiteral(int(plain, base), match[1], match[2] or "")
    except ValueError:
        return None


def literal_value(source: Source, node: Node) -> int | None:
    """The value of an integer, byte or character literal."""
    if integer := integer_literal(source, node):
        return integer.value
    match = _CHARACTER.fullmatch(source.of(node)) if node.type == "char_literal" else None
    if not match:
        return None
    plain, hexadecimal = match[1] or _ESCAPES.get(match[4], match[4]), match[2] or match[3]
    try:
        return int(hexadecimal.replace("_", ""), 16) if hexadecimal else ord(plain)
    except ValueError:
        return None
