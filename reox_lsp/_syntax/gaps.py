"""Masks for valid Rust that tree-sitter-rust misreads.

Each mask swaps bytes for others of the same length, so that offsets hold for the original text.
A mask may land in a string or a comment; it never changes where one ends.
"""

import re
from collections.abc import Callable

from tree_sitter import Node

_TYPE = rb"(?:\*(?:mut|const)\s+)*[\w:]+"

# The first group of each pattern is what gets swapped. One that starts with a word is many times as quick as
# one that starts with `\b`.
_MASKS: list[tuple[re.Pattern[bytes], Callable[[bytes], bytes]]] = [
    # `x as Alias <= y` is read as an assignment. The node's type now says `>=` or `>>=`.
    (re.compile(rb"as(?<!\was)\s+" + _TYPE + rb"\s*(<<?)="), lambda found: b">" * len(found)),
    # `try!(e)` is read as `(e)`. As a call, its argument is a real tree.
    (re.compile(rb"(try(?<!\wtry)[ \t]*!)\s*\("), lambda found: re.sub(rb"\W", b"_", found)),
    (re.compile(rb"r(?<!\wr)(#)try[ \t]*!\s*\("), lambda _: b"_"),
    (re.compile(rb"(try)(?<!\wtry)\s*!\s*[\[{]"), lambda _: b"trY"),
]
_MASKS_AFTER_ERRORS: list[tuple[re.Pattern[bytes], Callable[[bytes], bytes]]] = [
    # Items of extern blocks.
    (re.compile(rb"\b(pub(?:\([\w :]+\))?)\s+type\s+\w+\s*;"), lambda found: b" " * len(found)),
    (re.compile(rb"\b(safe)[ \t]+(?:fn|static)\b"), lambda found: b" " * len(found)),
    (re.compile(rb"\b(unsafe)[ \t]+static\b"), lambda found: b" " * len(found)),
    # A trait alias reads as a type alias.
    (re.compile(rb"\b(trait)\s+\w+(?:<[^;{=]*>)?\s*="), lambda _: b"type "),
    # A negative const argument.
    (re.compile(rb"\w<(?:[\w\s]+,)*\s*(-)\d+\s*(?:,[\w\s,-]*)?>"), lambda _: b" "),
]
_TURBOFISH = re.compile(rb"\b(?!None\b)[A-Z]\w*(::)<")
_ANGLES = re.compile(rb"->|[<>;{}]")
_CALL_OR_PATH = re.compile(rb"\s*(?:\(|::)")


def mask_by_text(text: bytes) -> bytes:
    return _masked(text, _MASKS)


def mask_by_errors(text: bytes, root: Node) -> bytes:
    """Masks that only a file with errors needs. `root` is the tree of `text`."""
    masked = bytearray(_masked(text, _MASKS_AFTER_ERRORS))
    for match in _TURBOFISH.finditer(text):
        if _is_turbofish_type(text, root, match):
            masked[match.start(1) : match.end(1)] = b"  "
    return bytes(masked)


def _masked(text: bytes, masks: list[tuple[re.Pattern[bytes], Callable[[bytes], bytes]]]) -> bytes:
    masked = bytearray(text)
    for pattern, swap in masks:
        for match in pattern.finditer(text):
            masked[match.start(1) : match.end(1)] = swap(match[1])
    return bytes(masked)


def _is_turbofish_type(text: bytes, root: Node, match: re.Match[bytes]) -> bool:
    """`Option::<T>` as a type. As a value it parses, or a call or path follows it."""
    colons = root.descendant_for_byte_range(*match.span(1))
    holder = colons.parent if colons else None
    if holder and holder.type in ("generic_function", "token_tree") and not holder.has_error:
        return False
    if holder and holder.parent and holder.parent.type == "struct_expression" and not holder.parent.has_error:
        return False
    depth = 0
    for angle in _ANGLES.finditer(text, match.end(1)):
        if angle[0] in b"{}":
            return False
        depth += {b"<": 1, b">": -1}.get(angle[0], 0)
        if depth == 0:
            return not _CALL_OR_PATH.match(text, angle.end())
    return False
