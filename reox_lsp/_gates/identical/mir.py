"""Reads a crate's MIR, which has the generic, inline and unused code that LLVM IR lacks."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from reox_lsp._gates.identical.ir import UnreadableError

_POSITION = r"[^\s<>{}\"][^<>{}\"\n]*?:\d+:\d+: \d+:\d+"
_IMPL = re.compile(rf"<impl at {_POSITION}>")
_HEADER = re.compile(r"(?:fn (.+?)\((?:_1: |\) -> )|(?:const |static (?:mut )?)?([^\s].*?): .* = )")
_OWNER = re.compile(r"(.*?)(?:::\{[^{}]*\}|::promoted\[\d+\])*")
_TOKEN = re.compile(
    rf"""b?"(?:\\.|[^"\\\n])*"|const '(?:\\.|[^'\\\n])+'|(\balloc\d+\b|{_IMPL.pattern}|@{_POSITION})"""
)
_FOR_PEOPLE = re.compile(r"$|\}$|//|debug |scope \d+ ")
_TAG = re.compile(r"\n +debug (__reox_\w+) => ")
_BEFORE_HEADER = re.compile(r"\n(?=[^ }/\n])(?!alloc\d+ \()")
_ALLOCATION = re.compile(r"alloc\d+ \(")
_LOCAL = re.compile(r"let (?:mut )?(_\d+: .*)")


@dataclass(frozen=True)
class Family:
    """An item's body, with those of its closures and constants. `signature` has its types, resolved."""

    signature: str
    text: str
    canonical: Callable[[list[str]], str]

    def is_alike(self, other: "Family") -> bool:
        # The same position may stand for another impl in the other build.
        is_plainly_equal = self.text == other.text and "<impl at " not in self.text
        return self.signature == other.signature and (is_plainly_equal or self._code == other._code)

    @cached_property
    def _code(self) -> str:
        return self.canonical(self.text.split("\n"))


class Bodies:
    def __init__(self, text: str) -> None:
        self._impls: dict[str, str] = {}
        texts: dict[str, list[str]] = defaultdict(list)
        signatures: dict[str, list[str]] = defaultdict(list)
        # The family of each function that has a tag.
        self.tagged: dict[str, str] = {}
        for body in _BEFORE_HEADER.split("\n" + text)[1:]:
            header, _, rest = body.partition("\n")
            header = _IMPL.sub(self._impl_name, header)
            name, owner = _names(header)
            signatures[owner] += [_signature(header)] * (name == owner)
            texts[owner] += [header, rest]
            self.tagged |= dict.fromkeys(_TAG.findall(body), owner)
        self.families = {
            owner: Family(self._canonical(signatures[owner]), "\n".join(texts[owner]), self._canonical)
            for owner in signatures
        }

    def _impl_name(self, match: re.Match[str]) -> str:
        return self._impls.setdefault(match[0], f"<impl {len(self._impls)}>")

    def _canonical(self, lines: list[str]) -> str:
        numbers: dict[str, str] = {}

        def renamed(match: re.Match[str]) -> str:
            if match[1] is None:
                return match[0]
            return self._impls.get(match[1]) or numbers.setdefault(match[1], f"#{len(numbers)}")

        code: list[str] = []
        declarations: list[str] = []
        in_allocation = False
        for raw in lines:
            line = raw.strip()
            if raw[:1] not in ("", " "):
                code += sorted(declarations)
                declarations, in_allocation = [], bool(_ALLOCATION.match(raw))
            elif in_allocation:
                # The padding depends on the numbering, and the last column repeats the bytes as text.
                line = line.rpartition("│")[0].replace("─", "") or line
            if local := _LOCAL.fullmatch(line):
                declarations.append(local[1])
            elif not _FOR_PEOPLE.match(line):
                code.append(line)
        return _TOKEN.sub(renamed, "\n".join([*code, *sorted(declarations)]))


def _names(header: str) -> tuple[str, str]:
    """Of the body, and of the item that it belongs to."""
    match = _HEADER.match(header)
    owner = _OWNER.fullmatch(match[1] or match[2]) if match else None
    if owner is None:
        raise UnreadableError(header[:80])
    return owner[0], owner[1]


def _signature(header: str) -> str:
    return header if header.startswith("fn ") else header.partition(" = const ")[0].removesuffix(" = {")
