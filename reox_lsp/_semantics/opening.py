"""A second reading of a file, in which the arguments of well-known macros are expressions.

`println!(..)` and `vec![..]` are masked as calls, at the same offsets.
"""

import re
from itertools import pairwise

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._semantics.crate_facts import CrateFacts
from reox_lsp._semantics.macros import FORMATTING, transparent_name
from reox_lsp._syntax.source import Source

# With no message of their own, these print the text of their condition.
_QUOTING = frozenset({"assert", "debug_assert"})
_OPENED = (
    FORMATTING
    | _QUOTING
    | {"assert_eq", "assert_ne", "debug_assert_eq", "debug_assert_ne", "addr_of", "addr_of_mut"}
)
_INVOCATION = re.compile(rb"![(\[]")
# Only what a rule could rewrite is worth a second parse.
_OF_INTEREST = re.compile(rb"\sas\s|offset\(|addr_of")


def opened(source: Source, facts: CrateFacts) -> Source:
    """`source` itself when there is nothing to open."""
    masked = bytearray(source.text)
    for match in _INVOCATION.finditer(source.text):
        bang = match.start()
        invocation = source.node_at(Span(bang, bang + 1)).parent
        if not invocation or invocation.type != "macro_invocation" or invocation.has_error:
            continue
        if not _OF_INTEREST.search(source.text, *invocation.byte_range):
            continue
        name = transparent_name(source, facts, invocation)
        if name == "vec" and match[0] == b"![":
            masked[bang] = ord("_")
            masked[bang + 1], masked[invocation.end_byte - 1] = b"()"
            for token in invocation.children[-1].children:
                masked[token.start_byte] = ord(",") if token.type == ";" else masked[token.start_byte]
        elif name in _OPENED and match[0] == b"!(" and _has_plain_arguments(name, invocation.children[-1]):
            masked[bang] = ord("_")
    if masked == source.text:
        return source
    reading = Source(source.text, bytes(masked))
    return source if len(list(reading.errors())) > len(list(source.errors())) else reading


def _has_plain_arguments(name: str, tokens: Node) -> bool:
    """A named argument would read as an assignment."""
    kinds = [token.type for token in tokens.children]
    has_message = any(pair == (",", "string_literal") for pair in pairwise(kinds))
    return "=" not in kinds and ";" not in kinds and (name not in _QUOTING or has_message)
