"""The predicates of `cfg`, `cfg!` and `cfg_attr`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

_START = re.compile(r"\bcfg(_attr)?\s*!?\s*\(")
_TOKEN = re.compile(r'\s*(?:(\$?\w+)(?:\s*=\s*("[^"]*"|\$\w+))?|([(),]))')
# With these, `cfg_attr` changes nothing that a program does.
_HARMLESS = re.compile(
    r"\s*,\s*(?:allow|warn|deny|forbid|expect|doc|inline|cold|must_use|deprecated|rustfmt\w*)\b[^,]*(?:,[^,()]*)*$"
)
_OPERATORS = ("all", "any", "not")
_MOST_DEPTH = 32
# No program that is shipped was built with one of these on.
_NEVER_SHIPPED = frozenset(
    {"test", "doc", "doctest", "docsrs", "clippy", "miri", "rustfmt", "fuzzing", "coverage", "false"}
)


@dataclass(frozen=True)
class Predicate:
    """An operator with its operands, or an atom such as `unix` or `feature = "std"`."""

    name: str
    operands: tuple["Predicate", ...] = ()

    def atoms(self) -> frozenset[str]:
        if self.name in _OPERATORS:
            return frozenset(atom for operand in self.operands for atom in operand.atoms())
        return frozenset() if self.name in _NEVER_SHIPPED or self.name == "true" else frozenset([self.name])

    def holds(self, values: Mapping[str, bool]) -> bool:
        if self.name not in _OPERATORS:
            return self.name == "true" or (self.name not in _NEVER_SHIPPED and values[self.name])
        results = [operand.holds(values) for operand in self.operands]
        return all(results) if self.name == "all" else any(results) == (self.name == "any")


def predicates_in(code: str) -> Iterator[Predicate]:
    """`code` has to be free of comments. One that cannot be read is an atom of its own."""
    for start in _START.finditer(code):
        try:
            predicate, end = _read(code, start.end(), _MOST_DEPTH)
        except ValueError:
            yield Predicate(" ".join(code[start.end() : start.end() + 40].split()))
            continue
        if not (start[1] and _HARMLESS.match(code[end : code.find("]", end)].strip().removesuffix(")"))):
            yield predicate


def feature_of(atom: str) -> str | None:
    match = re.fullmatch(r'feature = "(.*)"', atom)
    return match[1] if match else None


def _read(code: str, position: int, depth: int) -> tuple[Predicate, int]:
    token = _TOKEN.match(code, position)
    if token is None or token[1] is None or depth == 0:
        raise ValueError("no predicate")
    if token[1] not in _OPERATORS:
        return Predicate(f"{token[1]} = {token[2]}" if token[2] else token[1]), token.end()
    operands: list[Predicate] = []
    position = token.end()
    while mark := _TOKEN.match(code, position):
        if mark[3] == ")":
            return Predicate(token[1], tuple(operands)), mark.end()
        if mark[3]:
            position = mark.end()
        else:
            operand, position = _read(code, position, depth - 1)
            operands.append(operand)
    raise ValueError("no closing bracket")
