"""The comments of a file, and the examples in its documentation."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import RUST, Source

_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_QUOTE_OR_ITEM = re.compile(r"^(?:[>\s]|[-*+] |\d+[.)] )*")
_INNER_LINE = re.compile(rb"(?:[ \t]*\*(?=\s))?([^\r\n]*)(?:\r?\n|$)")
_CODE_INDENT = 4
_END = "\0"


def comment_lines(source: Source) -> Iterator[tuple[Span, str]]:
    """Each line of each comment, free of layout, with the span of its comment."""
    for comment in _comments(source):
        for line in source.of(comment).split("\n"):
            if line.strip():
                yield span_of(comment), " ".join(line.split())


def with_comments(text: bytes, span: Span) -> Span:
    """`span`, with the comment lines right above it."""
    start = span.start
    while (line := text.rfind(b"\n", 0, start)) >= 0 and not text[line:start].strip():
        comment = text[text.rfind(b"\n", 0, line) + 1 : line].lstrip()
        if not comment.startswith(b"//") or comment.startswith(b"//!"):
            break
        start = line - len(comment)
    return Span(start, span.end)


def doc_examples(source: Source) -> Iterator[tuple[Span, str]]:
    """The fenced and the indented blocks in doc comments, which `cargo test` runs."""
    for lines in _doc_blocks(source):
        margin = min((_indent(text) for _, text in lines if text.strip()), default=0)
        example: list[tuple[Span, str]] = []
        fence, is_after_blank = "", True
        for span, text in [*lines, (Span(0, 0), _END)]:
            is_indented = _indent(text) - margin >= _CODE_INDENT
            if example and (text == _END or (not fence and text.strip() and not is_indented)):
                yield _joined(example)
                example = []
            bare = _QUOTE_OR_ITEM.sub("", text)
            opener = _FENCE.match(bare)
            if example or opener or (is_indented and is_after_blank and text.strip()):
                example.append((span, text))
                if fence and bare.startswith(fence):
                    yield _joined(example)
                    example, fence = [], ""
                elif opener and len(example) == 1:
                    fence = opener[0]
            is_after_blank = not text.strip() or text.lstrip().startswith("#")


def _joined(lines: list[tuple[Span, str]]) -> tuple[Span, str]:
    while len(lines) > 1 and not lines[-1][1].strip():
        lines = lines[:-1]
    return Span(lines[0][0].start, lines[-1][0].end), "\n".join(text.strip() for _, text in lines)


def _doc_blocks(source: Source) -> list[list[tuple[Span, str]]]:
    """The lines of each run of doc comments, without their marks. In a block comment, so is the span."""
    blocks: list[list[tuple[Span, str]]] = []
    end = 0
    for comment in _comments(source):
        text = source.of(comment)
        if not blocks or source.text[end : comment.start_byte].strip():
            blocks.append([])
        start, end = comment.start_byte, comment.end_byte
        if text.startswith(("///", "//!")):
            blocks[-1].append((Span(start, start + len(source.text[start:end].rstrip())), text[3:].rstrip()))
        elif text.startswith(("/**", "/*!")):
            for line in _INNER_LINE.finditer(source.text, start + 3, end - 2):
                blocks[-1].append((Span(*line.span(1)), line[1].decode(errors="replace")))
    return blocks


def _indent(text: str) -> int:
    return len(text.expandtabs(_CODE_INDENT)) - len(text.expandtabs(_CODE_INDENT).lstrip())


def _comments(source: Source) -> list[Node]:
    found = QueryCursor(_query()).captures(source.root).get("comment", [])
    return sorted(found, key=lambda node: node.start_byte)


@cache
def _query() -> Query:
    return Query(RUST, "[(line_comment) (block_comment)] @comment")
