"""Code as a flat run of tokens. Unlike a tree, it reads the same inside a macro as outside."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_TOKEN = re.compile(
    rb"""(?P<comment>//[^\n]*)|(?P<block>/\*)
    |[bc]?r(?P<fence>\#*)".*?"(?P=fence)|[bc]?"(?:[^"\\]|\\.)*"
    |b?'(?:[^'\\\x80-\xff]|[\x80-\xff]{2,4}|\\.[^'\n]*)'
    |\d\w*(?:\.\d\w*)?|'?(?:r\#)?[\w\x80-\xff]+
    |::|->|=>|\.\.[.=]?|&&|\|\||[-+*/%^&|=!<>]=|\S""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(rb"/\*|\*/")
OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")
_KEYWORDS = word_set(
    """as async break const continue dyn else enum extern fn for if impl in let loop match mod move mut pub
    ref return static struct trait type unsafe use where while yield"""
)


@dataclass(frozen=True, slots=True)
class Mention:
    """A path or a method's name, from word `start` up to `end`. `call` is where its arguments open."""

    path: tuple[str, ...]
    start: int
    end: int
    call: int | None
    is_method: bool
    is_macro: bool

    @property
    def name(self) -> str:
        return self.path[-1]


class Words:
    """The tokens of a text, without its comments. An index out of range reads as the empty word."""

    def __init__(self, text: bytes) -> None:
        found = list(_tokens(text))
        self.all = tuple(
            match[0].decode(errors="replace").replace("\r\n", "\n").removeprefix("r#")
            if match["fence"] is None
            else match[0].decode(errors="replace").replace("\r\n", "\n")
            for match in found
        )
        self.offsets = [match.span() for match in found]
        # The other bracket of a pair, and the innermost open bracket around each word.
        self.partner = list(range(len(found)))
        self.holder: list[int] = []
        unclosed = [-1]
        for index, word in enumerate(self.all):
            if word in CLOSERS and len(unclosed) > 1:
                opener = unclosed.pop()
                self.partner[opener], self.partner[index] = index, opener
            self.holder.append(unclosed[-1])
            if word in OPENERS:
                unclosed.append(index)

    def __getitem__(self, index: int) -> str:
        return self.all[index] if 0 <= index < len(self.all) else ""

    def __len__(self) -> int:
        return len(self.all)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.all)

    def places(self, word: str) -> Sequence[int]:
        return self._places.get(word, ())

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, word in enumerate(self.all):
            found.setdefault(word, []).append(index)
        return found

    @cached_property
    def declarations(self) -> dict[str, list[tuple[int, int]]]:
        """For each name after a `let`, `const` or `for`, the places of that keyword and of the name."""
        found: dict[str, list[tuple[int, int]]] = {}
        for keyword in sorted(index for word in ("let", "const", "for") for index in self.places(word)):
            name = keyword + 1
            while self[name] in ("mut", "ref"):
                name += 1
            if self[keyword - 1] not in ("*", "raw") or self[keyword] != "const":
                found.setdefault(self[name], []).append((keyword, name))
        return found

    def level(self, start: int, end: int | None = None) -> Iterator[int]:
        """The words from `start` to the end of its brackets. A group in between is its first word."""
        end = len(self.all) if end is None else end
        while start < end and self.all[start] not in CLOSERS:
            yield start
            start = self.partner[start] + 1

    def find(self, wanted: Container[str], start: int, end: int | None = None) -> int:
        """The first of `wanted` on the level of `start`, or else where that level ends."""
        for index in self.level(start, end):
            if self.all[index] in wanted:
                return index
            start = self.partner[index] + 1
        return start

    def holders(self, index: int) -> Iterator[int]:
        """The open brackets around a word, innermost first."""
        while (index := self.holder[index]) >= 0:
            yield index

    def arguments(self, opener: int) -> list[tuple[int, int]]:
        found, start = [], opener + 1
        while start < self.partner[opener]:
            end = self.find((",",), start)
            found.append((start, end))
            start = end + 1
        return found

    def ends_value(self, index: int) -> bool:
        """Whether a `*`, `&` or `|` after this word has two operands."""
        word = self[index]
        return word in (")", "]", "?") or is_name(word) or word[:1].isdigit() or word.endswith(("'", '"'))

    @cached_property
    def mentions(self) -> list[Mention]:
        found, index = [], 0
        while index < len(self.all):
            start, index = index, index + 1
            if not is_name(self.all[start]) or (self[start - 1] in ("fn", "$") and self[start] != "crate"):
                continue
            path = [self.all[start]]
            while self[index] == "::" and (self[index + 1] == "<" or is_name(self[index + 1])):
                if self[index + 1] == "<":
                    index = angle_end(self.all, index + 1)
                else:
                    path.append(self.all[index + 1])
                    index += 2
            is_macro = self[index] == "!" and self[index + 1] in OPENERS
            call = index + 1 if is_macro else index if self[index] == "(" else None
            is_method = self[start - 1] == "."
            if call is not None or not is_method:
                found.append(Mention(tuple(path), start, index, call, is_method, is_macro))
        return found


@lru_cache(maxsize=1024)
def words_of(text: bytes) -> Words:
    return Words(text)


def is_name(word: str) -> bool:
    return word.isidentifier() and word not in _KEYWORDS


def angle_end(words: Sequence[str], opener: int) -> int:
    """Just past the `>` that closes a `<`."""
    depth = 0
    for index in range(opener, len(words)):
        depth += (words[index] == "<") - (words[index] == ">")
        if depth == 0:
            return index + 1
    return len(words)


def split_type(words: Sequence[str], separator: str) -> list[list[str]]:
    """The non-empty parts of a list of types, in which `<` is a bracket too."""
    parts: list[list[str]] = [[]]
    depth = 0
    for word in words:
        depth += (word in OPENERS or word == "<") - (word in CLOSERS or word == ">")
        if word == separator and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(word)
    return [part for part in parts if part]


def _tokens(text: bytes) -> Iterator[re.Match[bytes]]:
    position = 0
    while match := _TOKEN.search(text, position):
        position = match.end()
        if match["block"]:
            depth = 1
            while depth and (edge := _COMMENT_EDGE.search(text, position)):
                depth += 1 if edge[0] == b"/*" else -1
                position = edge.end()
        elif not match["comment"]:
            yield match
