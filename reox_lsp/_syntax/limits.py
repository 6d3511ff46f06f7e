"""The largest files that reox looks at. Each limit is far above what people write."""

import re
from functools import lru_cache

from reox_lsp._syntax.source import parse

MOST_BYTES = 8_000_000
MOST_DEPTH = 256
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))
_AS_ROUND = bytes.maketrans(b"[{}]", b"(())")
_STEP = dict.fromkeys(b"([{", 1) | dict.fromkeys(b")]}", -1)
_BRACKET = re.compile(rb"[(\[{}\])]")


def limit_passed(text: bytes) -> str:
    """Completes "the file is", or is empty."""
    if len(text) > MOST_BYTES:
        return f"larger than {MOST_BYTES // 1_000_000} MB"
    is_deep = _may_be_deep(text) and _is_deep(text)
    return f"nested more than {MOST_DEPTH} brackets deep" * is_deep


def _may_be_deep(text: bytes) -> bool:
    """Each pass takes away one level at most."""
    brackets = text.translate(_AS_ROUND, _NOT_BRACKETS)
    for passes in range(MOST_DEPTH + 1):
        if brackets.count(b"(") + passes <= MOST_DEPTH:
            return False
        brackets = brackets.replace(b"()", b"")
    return True


@lru_cache(maxsize=4)
def _is_deep(text: bytes) -> bool:
    """Without the brackets in strings and comments."""
    root, depth = parse(text).root, 0
    for match in _BRACKET.finditer(text):
        token = root.descendant_for_byte_range(*match.span())
        depth += _STEP[text[match.start()]] * (token is not None and token.type == match[0].decode())
        if depth > MOST_DEPTH:
            return True
    return False
