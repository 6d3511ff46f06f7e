"""The largest files that reox looks at. Each limit is far above what people write."""

import re
from functools import lru_cache

from reox_lsp._syntax.source import parse

MOST_BYTES = 8_000_000
MOST_DEPTH = 256
MOST_LEVELS = 10_000
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))
_AS_ROUND = bytes.maketrans(b"[{}]", b"(())")
_NOT_MARKS = bytes(set(range(256)) - set(b"([{}]);.+-*/%^&|<>=?!"))
# Every branch starts with a fixed byte, which keeps the search quick. A nested comment, which a regular
# expression cannot follow, takes the rest of the file, as does anything that is left open.
_TEXT = re.compile(
    rb"""
      //[^\n]*
    | /\* (?: [^/*]+ | /(?!\*) | \*(?!/) )*+ (?: \*/ | .* )
    | r (?: (?<!\wr) | (?<=\W[bc]r) ) (\#{0,255}+) " .*? (?: "\1 | \Z )
    | " (?: [^"\\]+ | \\. )*+ "?
    | ' (?: \\.[\w{}]*+ | .[\x80-\xbf]*+ ) '
    | \# (?: (?<!.\#) | (?<=\A\xef\xbb\xbf\#) ) ! (?!\s*\[) [^\n]*  # a shebang
    """,
    re.DOTALL | re.VERBOSE,
)
_LAST_LINE = b"\n\0"
_INNERMOST = re.compile(rb"\(([^()]*)\)")
_STEP = dict.fromkeys(b"([{", 1) | dict.fromkeys(b")]}", -1)
_BRACKET = re.compile(rb"[(\[{}\])]")


def limit_passed(text: bytes) -> str:
    """Completes "the file is", or is empty."""
    if len(text) > MOST_BYTES:
        return f"larger than {MOST_BYTES // 1_000_000} MB"
    is_deep = _may_be_deep(text) and _is_deep(text)
    if is_deep:
        return f"nested more than {MOST_DEPTH} brackets deep"
    is_chained = _may_be_chained(text) and parse(text).levels.count > MOST_LEVELS
    return f"nested more than {MOST_LEVELS:,} expressions deep" * is_chained


def _may_be_chained(text: bytes) -> bool:
    """A guess that spares most files a parse. A level takes at least two bytes, and an `else` makes two."""
    if len(text) < 2 * MOST_LEVELS:
        return False
    if text.count(b"else") > MOST_LEVELS // 4 or _longest_statement(text) > 2 * MOST_LEVELS:
        return True
    if len(text.translate(None, _NOT_MARKS)) <= MOST_LEVELS // 2:
        return False
    code = _TEXT.sub(b"", text + _LAST_LINE)
    return not code.endswith(_LAST_LINE) or _may_chain_brackets(code.translate(_AS_ROUND, _NOT_MARKS))


def _may_chain_brackets(marks: bytes) -> bool:
    """A `;` inside brackets ends no chain around them. Each pass makes the innermost pairs one mark each."""
    below = 0
    for _ in range(MOST_DEPTH + 1):
        if below + len(marks) <= MOST_LEVELS // 2:
            return False
        parts = _INNERMOST.split(marks)
        if len(parts) == 1:
            return below + _longest_statement(marks) > MOST_LEVELS // 2
        below += _longest_statement(b";".join(parts[1::2]))
        marks = b".".join(parts[::2])
    return True


def _longest_statement(text: bytes) -> int:
    return max(map(len, text.split(b";")))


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
