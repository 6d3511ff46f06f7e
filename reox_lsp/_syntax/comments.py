"""The comments of a file, and the examples in its documentation."""

from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import RUST, Source

_DOC_MARKS = ("///", "//!", "/**", "/*!")


def comment_lines(source: Source) -> Iterator[tuple[Span, str]]:
    """Each line of each comment, free of layout, with the span of its comment."""
    for comment in _comments(source):
        for line in source.of(comment).split("\n"):
            if line.strip():
                yield span_of(comment), " ".join(line.split())


def doc_examples(source: Source) -> Iterator[tuple[Span, str]]:
    """The fenced blocks in doc comments, which `cargo test` runs."""
    start, lines = 0, list[str]()
    for comment in _comments(source):
        if not source.of(comment).startswith(_DOC_MARKS):
            continue
        for line in source.of(comment).strip().split("\n"):
            is_fence = line.strip().lstrip("/*! \t").startswith(("```", "~~~"))
            if lines or is_fence:
                start = start if lines else comment.start_byte
                lines.append(line.strip())
            if is_fence and len(lines) > 1:
                yield Span(start, comment.end_byte), "\n".join(lines)
                lines = []


def _comments(source: Source) -> list[Node]:
    found = QueryCursor(_query()).captures(source.root).get("comment", [])
    return sorted(found, key=lambda node: node.start_byte)


@cache
def _query() -> Query:
    return Query(RUST, "[(line_comment) (block_comment)] @comment")
