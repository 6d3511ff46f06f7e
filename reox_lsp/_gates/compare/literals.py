"""The numbers and texts that the code names. Faults sit at them and beside them."""

import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from reox_lsp._gates.compare.outline import Declaration

_MOST_OF_EACH = 64
_LONGEST_WORD = 40
_LITERAL = re.compile(
    r"""\bb?r(?P<hashes>\#*)"(?P<raw>.*?)"(?P=hashes)|"(?P<text>(?:[^"\\]|\\.)*)"|'(?P<character>[^'\\]|\\[^']+|\\')'"""
    r"|(?<![\w.])(?P<number>0[xob][\da-fA-F_]+|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][+-]?\d+)?)|(?<=\.\.)(?P<bound>\d[\d_]*)",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x(\w\w)|u\{(\w+)\}|\n\s*|(.))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}


@dataclass(frozen=True)
class Literals:
    numbers: list[int]
    floats: list[int]
    words: list[str]


def literals_in(declarations: Iterable[Declaration]) -> Literals:
    """The earlier declarations go first. A float is given by its bits."""
    numbers: dict[float, None] = {}
    words: dict[str, None] = {}
    for declaration in dict.fromkeys(declarations):
        own_numbers, own_words = _written_in(declaration.code)
        numbers |= dict.fromkeys(own_numbers[: _MOST_OF_EACH - len(numbers)])
        words |= dict.fromkeys(own_words[: _MOST_OF_EACH - len(words)])
    return Literals(
        [int(number) for number in numbers if number < 2**64],
        [struct.unpack("<Q", struct.pack("<d", number))[0] for number in numbers],
        list(words),
    )


@lru_cache(maxsize=8192)
def _written_in(code: bytes) -> tuple[list[float], list[str]]:
    numbers: list[float] = []
    words: list[str] = []
    for match in _LITERAL.finditer(code.decode(errors="replace")):
        digits = (match["number"] or match["bound"] or "").replace("_", "")
        with suppress(ValueError):
            if digits[1:2] in ("x", "o", "b") or digits.isdigit():
                numbers.append(int(digits, 10 if digits.isdigit() else 0))
            elif digits:
                numbers.append(float(digits))
            else:
                text = match["raw"] or _ESCAPE.sub(_unescaped, match["text"] or match["character"] or "")
                words += [text, *re.split(r"\{[^{}]*\}", text)]
                numbers += map(ord, text if match["character"] else "")
    return list(dict.fromkeys(numbers)), [word[:_LONGEST_WORD] for word in dict.fromkeys(words) if word]


def _unescaped(match: re.Match[str]) -> str:
    if code := match[1] or match[2]:
        return chr(int(code, 16))
    return _ESCAPED.get(match[3], match[3] or "")
