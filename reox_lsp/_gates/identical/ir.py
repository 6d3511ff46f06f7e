"""Reads LLVM IR into a form that is free of local names, numbering and panic locations."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass

from reox_lsp._gates.identical.tidying import tidied

_NAME = r'(?:"[^"]*"|[-\w$.]+)'
_TOKEN = re.compile(rf'[%@]{_NAME}|[!#]\d+|!?"[^"]*"|;.*')
_LABEL = re.compile(rf"^({_NAME}):", re.MULTILINE)
_FUNCTION = re.compile(rf"(?:define|declare) [^@]*(@{_NAME})\(")
_DEFINITION = re.compile(rf"(?:attributes )?([%@]{_NAME}|[!#]\d+) = (.*)")
_MODULE_WIDE = re.compile(r"target |module asm ")
_IGNORED = re.compile(rf"$|;|source_filename = |!llvm\.[\w.]+ = |\${_NAME} = comdat any$")
_ALIAS = re.compile(rf'[\w ]*\balias [^"]*, ptr (@{_NAME})')
_LOCAL = re.compile(r"(?:define )?(?:private|internal) ")
_ANONYMOUS = re.compile(r"define (?:private|internal) |(?:private|internal) unnamed_addr constant ")
_SOURCE_POSITION = re.compile(r", !srcloc !\d+")
_LOCATION = re.compile(
    rf"private unnamed_addr constant <\{{ ptr, \[(\d+) x i8\] \}}> "
    rf'<\{{ ptr (@{_NAME}), \[\1 x i8\] c"([^"]*)" \}}>, align \d+'
)
_FILE_NAME = re.compile(r'private unnamed_addr constant \[\d+ x i8\] c"([^"]*)\\00", align 1')
_LINE_AND_COLUMN_BYTES = 8
# Before it, nothing tells a panic's location from a constant of the same form.
FIRST_RELEASE_WITH_LOCATIONS = 89


class UnreadableError(Exception):
    """The compiler wrote something that reox does not know, so it is no evidence."""


@dataclass(frozen=True)
class _Symbol:
    """`shape` has a hole for each of `references`."""

    shape: str
    references: tuple[str, ...]


class Module:
    def __init__(self, text: str, is_source_file: Callable[[str], bool]) -> None:
        self._is_source_file = is_source_file
        self._globals: dict[str, str] = {}
        # Types, attribute groups and metadata.
        self._definitions: dict[str, str] = {}
        self._symbols: dict[str, _Symbol] = {}
        self._tidied: dict[str, _Symbol] = {}
        self.preamble: list[str] = []
        lines = iter(text.split("\n"))
        for line in lines:
            if function := _FUNCTION.match(line):
                body = _body(lines) if line.startswith("define") else []
                self._globals[function[1]] = "\n".join([line, *body])
            elif definition := _DEFINITION.fullmatch(line):
                name = definition[1]
                (self._globals if name[0] == "@" else self._definitions)[name] = definition[2]
            elif _MODULE_WIDE.match(line):
                self.preamble.append(line)
            elif not _IGNORED.match(line):
                raise UnreadableError(line[:80])

    def exports(self, name: str) -> bool:
        """Only then was it optimised for any caller, and not just for those in the crate."""
        text = self._globals.get(name)
        return text is not None and not _LOCAL.match(text) and not text.startswith("declare")

    def roots(self) -> set[str]:
        """What the outside can reach, constructors and `#[used]` statics included."""
        return {name for name in self._globals if self.exports(name)}

    def is_anonymous(self, name: str) -> bool:
        """Whether it is known by its content alone. Anything else has an identity too."""
        return bool(_ANONYMOUS.match(self._globals.get(name, "")))

    def resolved(self, name: str) -> str:
        """LLVM makes one of two equal functions an alias of the other."""
        alias = _ALIAS.fullmatch(self._globals.get(name, ""))
        return alias[1] if alias else name

    def symbol(self, name: str) -> _Symbol:
        if name not in self._symbols:
            if name not in self._globals:
                raise UnreadableError(name)
            text = self._globals[name]
            self._symbols[name] = _Symbol("location", ()) if self._is_location(text) else self._read(text)
        return self._symbols[name]

    def tidied_symbol(self, name: str) -> _Symbol:
        """Slower to get, and more often equal to another."""
        if name not in self._tidied:
            text = self._globals[name]
            self._tidied[name] = self._read(tidied(text)) if text.startswith("define") else self.symbol(name)
        return self._tidied[name]

    def _read(self, text: str) -> _Symbol:
        references: list[str] = []
        numbers: dict[str, str] = {}
        mentioned: list[str] = []

        def renamed(match: re.Match[str]) -> str:
            token = match[0]
            if token[0] == ";":
                return ""
            if token[0] == "@":
                references.append(token)
                return "@"
            if token[-1] == '"' and token[0] != "%":
                return token
            if token not in numbers:
                numbers[token] = f"{token[0]}{len(numbers)}"
                if token in self._definitions:
                    mentioned.append(token)
                elif token[0] != "%":
                    raise UnreadableError(token)
            return numbers[token]

        if text.startswith("define"):
            text = _LABEL.sub(r"%\1:", _SOURCE_POSITION.sub("", text))
        code = _TOKEN.sub(renamed, text)
        lines = [line.rstrip() for line in code.split("\n") if line.strip()]
        for name in mentioned:
            definition = self._definitions[name]
            if definition.startswith("distinct !{"):
                # An alias scope is named after a variable, for people.
                definition = re.sub(r', !"[^"]*"\}$', "}", definition)
            lines.append(f"{numbers[name]} = {_TOKEN.sub(renamed, definition)}")
        return _Symbol("\n".join(lines), tuple(references))

    def _is_location(self, text: str) -> bool:
        """A `Location` alone has a file name whose length leaves out a final NUL."""
        location = _LOCATION.fullmatch(text)
        file = _FILE_NAME.fullmatch(self._globals.get(location[2], "")) if location else None
        if location is None or file is None:
            return False
        name, length = _unescaped(file[1]), _unescaped(location[3])[:-_LINE_AND_COLUMN_BYTES]
        fits = len(name) in (int.from_bytes(length, "little"), int.from_bytes(length, "big"))
        return fits and self._is_source_file(name.decode(errors="replace"))


def same_module(old: Module, new: Module) -> bool:
    roots = old.roots()
    return old.preamble == new.preamble and roots == new.roots() and same_code(old, new, roots)


def same_code(old: Module, new: Module, roots: Iterable[str], trusted: Container[str] = ()) -> bool:
    """Whether `roots` and all that they reach are alike, short of the other `trusted` symbols."""
    pending = [(old.resolved(root), new.resolved(root)) for root in roots]
    seen = set(pending)
    while pending:
        names = pending.pop()
        before, after = old.symbol(names[0]), new.symbol(names[1])
        if before.shape != after.shape:
            before, after = old.tidied_symbol(names[0]), new.tidied_symbol(names[1])
        if before.shape != after.shape:
            return False
        for first, second in zip(before.references, after.references, strict=True):
            pair = old.resolved(first), new.resolved(second)
            if pair in seen or (first == second and first in trusted):
                continue
            if first != second and not (old.is_anonymous(pair[0]) and new.is_anonymous(pair[1])):
                return False
            seen.add(pair)
            pending.append(pair)
    return True


def references(module: Module, name: str) -> set[str]:
    return set(module.symbol(module.resolved(name)).references)


def _body(lines: Iterator[str]) -> list[str]:
    body: list[str] = []
    for line in lines:
        if line == "}":
            return body
        body.append(line)
    raise UnreadableError("a function that does not end")


def _unescaped(text: str) -> bytes:
    return re.sub(
        rb"\\(\\|[0-9A-F]{2})",
        lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]),
        text.encode(),
    )
