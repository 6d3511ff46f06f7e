"""Users' own idioms: each is a file NAME.scm of queries, whose patterns carry a replacement template."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from string import Template

from tree_sitter import Node, Query, QueryCursor, QueryError

from reox_lsp._domain.errors import ReoxError
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._idioms.templates import Captures, filled, is_balanced, replacement
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import RUST, Source
from reox_lsp._workspace.text_files import is_utf8, read_as_utf8

_WHOLE = "match"
_NAME = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_PROPERTIES = ("replace", "message")
_PREDICATES = (
    *(f"{how}{test}?" for test in ("eq", "match") for how in ("", "not-", "any-", "any-not-")),
    *("any-of?", "not-any-of?", "set!"),
)
_PREDICATE_OR_TEXT = re.compile(r'"(?:\\.|[^"\\])*"|;.*|\(\s*[#.]([\w-]+[?!]?)')


@dataclass(frozen=True, slots=True)
class OwnIdiom:
    file: Path
    text: str
    group = "own"

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def summary(self) -> str:
        return self._comment.partition("\n")[0] or f"An idiom of your own, from {self.file.name}."

    @property
    def explanation(self) -> str:
        return self._comment or self.summary

    @property
    def manual(self) -> str:
        return f"{self.explanation}\n\nFrom `{self.file}`:\n\n```scheme\n{self.text.strip()}\n```\n"

    @property
    def _comment(self) -> str:
        lines = takewhile(lambda line: line.startswith(";"), self.text.lstrip().splitlines())
        return "\n".join(line.lstrip(";").removeprefix(" ").rstrip() for line in lines).strip()

    def suggestions(self, source: Source) -> Iterator[tuple[Node, Suggestion]]:
        """One for each matched node, from the first pattern that matches it."""
        query, seen = _compiled(self), set()
        for pattern, captures in sorted(QueryCursor(query).matches(source.root), key=lambda each: each[0]):
            [node] = captures[_WHOLE]
            if node not in seen and not node.has_error:
                seen.add(node)
                yield node, self._suggestion(source, node, captures, query.pattern_settings(pattern))

    def _suggestion(
        self, source: Source, node: Node, captures: Captures, properties: dict[str, str | None]
    ) -> Suggestion:
        wording, template = properties.get("message"), properties.get("replace")
        message = " ".join(filled(source, wording, captures).split()) if wording else self.summary
        if template is None:
            return Suggestion(message, span_of(node), declined="this idiom has no template")
        edit = replacement(source, node, template, captures)
        if edit is None:
            text = " ".join(filled(source, template, captures).split())
            why = f"the template in {self.file.name} gives `{text}`, which does not parse here"
            return Suggestion(message, span_of(node), declined=why)
        return Suggestion(message, span_of(node), [edit])


def idiom_files(folders: Iterable[str]) -> list[Path]:
    return [file for folder in dict.fromkeys(folders) for file in sorted(Path(folder).glob("[!.]*.scm"))]


def own_idioms(folders: Iterable[str]) -> dict[str, OwnIdiom]:
    """Each is compiled and checked, so that a broken one is an error even where it would match nothing."""
    for folder in folders:
        if not Path(folder).is_dir():
            raise ReoxError(f"`idioms` names {folder}, which is not a folder. Create it, or mend the path.")
    found: dict[str, OwnIdiom] = {}
    for file in idiom_files(folders):
        content = read_as_utf8(file)
        if not is_utf8(content):
            raise ReoxError(f"{file} is not UTF-8. Save it as UTF-8.")
        if not _NAME.fullmatch(file.stem):
            raise ReoxError(
                f"{file}: an idiom's name has small letters, digits and hyphens. Rename the file."
            )
        if file.stem in found:
            raise ReoxError(f"{file} has the same name as {found[file.stem].file}. Rename one.")
        found[file.stem] = OwnIdiom(file, content.decode().replace("\r\n", "\n"))
        _compiled(found[file.stem])
    return found


@lru_cache(maxsize=256)
def _compiled(idiom: OwnIdiom) -> Query:
    def fault(offset: int, cause: str) -> ReoxError:
        return ReoxError(f"{idiom.file}:{idiom.text.count(chr(10), 0, offset) + 1}: {cause}")

    # tree-sitter passes over a predicate that it does not know, and would match too much.
    for found in _PREDICATE_OR_TEXT.finditer(idiom.text):
        if found[1] and found[1] not in _PREDICATES:
            close = get_close_matches(found[1], _PREDICATES, 1, 0)[0]
            raise fault(found.start(), f"there is no predicate `#{found[1]}`. Did you mean `#{close}`?")
    try:
        query = Query(RUST, idiom.text)
    except (QueryError, re.error) as error:
        # tree-sitter counts rows from 0.
        place = re.search(r" (?:at|in pattern at) row (\d+)(?:, column \d+)?", str(error))
        line = f":{int(place[1]) + 1}" if place else ""
        cause = str(error).replace(place[0], "") if place else error
        raise ReoxError(f"{idiom.file}{line}: the query does not compile: {cause}") from None
    if not query.pattern_count:
        raise fault(0, "it holds no query. Write one, or remove the file.")
    for pattern in range(query.pattern_count):
        if cause := _flaw(query, pattern):
            raise fault(len(idiom.text.encode()[: query.start_byte_for_pattern(pattern)].decode()), cause)
    return query


def _flaw(query: Query, pattern: int) -> str:
    counts = _capture_counts(query, pattern)
    if counts.get(_WHOLE) != "":
        return (
            f"each pattern has to capture exactly one node as `@{_WHOLE}`, the code to replace. "
            "Put a pattern and its predicates in one pair of brackets."
        )
    for key, text in query.pattern_settings(pattern).items():
        if key not in _PROPERTIES or text is None:
            return f'`#set! {key}` should be `#set! replace "..."` or `#set! message "..."`.'
        template = Template(text)
        if not template.is_valid():
            return f"in `{key}`, a `$` has to start the name of a capture. Write `$$` for a dollar sign."
        for name in template.get_identifiers():
            if name not in counts:
                listed = ", ".join(f"`@{each}`" for each in counts)
                return f"`{key}` uses `${name}`, but the pattern captures only {listed}."
        if key == "replace" and not is_balanced(text):
            return f"the brackets or quotes of the template `{text}` do not pair up."
    return ""


def _capture_counts(query: Query, pattern: int) -> dict[str, str]:
    """The quantifier of each capture that the pattern has."""
    counts: dict[str, str] = {}
    for capture in range(query.capture_count):
        try:
            counts[query.capture_name(capture)] = query.capture_quantifier(pattern, capture)
        except SystemError:
            continue  # How the binding says that the capture belongs to another pattern.
    return counts
