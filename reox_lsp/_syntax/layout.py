"""Edits that fit the file: its indentation, its line ends and its blank lines."""

import re
from collections import Counter

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span, edited_part
from reox_lsp._domain.lines import line_end_at, with_line_end
from reox_lsp._syntax.expressions import STRINGS
from reox_lsp._syntax.nodes import descendants, span_of
from reox_lsp._syntax.source import Source, tree_cache

MAX_WIDTH = 100
_INDENT = re.compile(rb"[ \t]*")
_BLOCK_OPENING = re.compile(rb"^([ \t]*)[^\s/*][^\n]*\{\r?\n\1([ \t]+)\S", re.MULTILINE)
_LAST_LINK = re.compile(r"(?<!\.)\.\w+\(\)$")
_WORD = re.compile(rb"\w\w")


def replace(source: Source, place: Node | Span, text: str) -> Edit:
    """`text` gets the line ends in use at `place`, and a space where it would run into a word."""
    span = place if isinstance(place, Span) else span_of(place)
    new = with_line_end(text.encode(), line_end_at(source.text, span.start))
    if _WORD.fullmatch(source.text[span.start - 1 : span.start] + new[:1]):
        new = b" " + new
    if _WORD.fullmatch(new[-1:] + source.text[span.end : span.end + 1]):
        new += b" "
    return Edit(span.start, span.end, new)


def between(first: Node, last: Node) -> Span:
    """From the start of `first` to the end of `last`."""
    return Span(first.start_byte, last.end_byte)


def remove_statement(source: Source, statement: Node) -> Edit:
    """Takes its lines too when it has them to itself, and a blank line that would be left stranded."""
    text, lines = source.text, source.lines
    whole = lines.whole(span_of(statement))
    if text[whole.start : statement.start_byte].strip() or text[statement.end_byte : whole.end].strip():
        return Edit(statement.start_byte, statement.end_byte + len(_spaces(text, statement.end_byte)), b"")
    above = lines.whole(Span(max(whole.start - 1, 0), whole.start))
    below = lines.whole(Span(whole.end, whole.end + 1))
    text_above, text_below = above.of(text).strip(), below.of(text).strip()
    if not text_below and (not text_above or text_above.endswith(b"{")):
        return Edit(whole.start, below.end, b"")
    if not text_above and text_below.startswith(b"}"):
        return Edit(above.start, whole.end, b"")
    return Edit(whole.start, whole.end, b"")


def without_overlaps(edits: list[Edit]) -> list[Edit]:
    """Two removals can both claim the blank line between them."""
    merged: list[Edit] = []
    for edit in sorted(edits):
        if merged and edit.start < merged[-1].end:
            merged[-1] = Edit(merged[-1].start, edit.end, merged[-1].text + edit.text)
        else:
            merged.append(edit)
    return merged


def has_trailing_comment(source: Source, node: Node) -> bool:
    start = node.end_byte + len(_spaces(source.text, node.end_byte))
    return source.text.startswith((b"//", b"/*"), start)


def indent_at(source: Source, offset: int) -> str:
    return _spaces(source.text, _line_start(source, offset)).decode()


@tree_cache(maxsize=8)
def indent_unit(source: Source) -> str:
    steps = Counter(match[2] for match in _BLOCK_OPENING.finditer(source.text))
    return steps.most_common(1)[0][0].decode() if steps else "    "


def is_one_line(source: Source, node: Node) -> bool:
    return source.text.find(b"\n", node.start_byte, node.end_byte) < 0


def fits(source: Source, span: Span, text: str) -> bool:
    """Whether the line is short enough with `text` in place of `span`."""
    whole = source.lines.whole(span)
    line = source.text[whole.start : span.start] + text.encode() + source.text[span.end : whole.end]
    return len(line.decode(errors="replace").rstrip().expandtabs(4)) <= MAX_WIDTH


def chain(source: Source, span: Span, head: str, links: list[str], tail: str = "") -> str:
    """A method chain to stand at `span`: on one line if it fits, or else with one link to a line."""
    flat = head + "".join(links) + tail
    if fits(source, span, flat):
        return flat
    while last := _LAST_LINK.search(head):
        head, links = head[: last.start()], [last[0], *links]
    new_line = "\n" + indent_at(source, span.start) + indent_unit(source)
    return head + "".join(new_line + link for link in links) + tail


def moved_to(source: Source, node: Node, indent: str) -> str:
    """The text of `node`, for a line that is indented by `indent`."""
    edits = reindent(source, node, indent_at(source, node.start_byte), indent)
    return edited_part(source.text, span_of(node), edits).decode(errors="replace")


def as_block(source: Source, node: Node, indent: str) -> str:
    """`node` if it is a plain block, or else a block around it, for a line that is indented by `indent`."""
    if node.type == "block" and node.children[0].type == "{":
        return moved_to(source, node, indent)
    inner = indent + indent_unit(source)
    return f"{{\n{inner}{moved_to(source, node, inner)};\n{indent}}}"


def reindent(source: Source, node: Node, old: str, new: str) -> list[Edit]:
    """Swaps `old` for `new` at the start of each later line of `node`, outside strings and comments."""
    if is_one_line(source, node):
        return []
    verbatim = [
        inner for inner in descendants(node) if inner.type in STRINGS or inner.type == "block_comment"
    ]
    starts = re.compile(b"\n(" + old.encode() + rb")(?=[ \t]*\S)")
    return [
        Edit(*match.span(1), new.encode())
        for match in starts.finditer(source.text, node.start_byte, node.end_byte)
        if not any(inner.start_byte < match.start(1) < inner.end_byte for inner in verbatim)
    ]


def _line_start(source: Source, offset: int) -> int:
    return source.text.rfind(b"\n", 0, offset) + 1


def _spaces(text: bytes, offset: int) -> bytes:
    match = _INDENT.match(text, offset)
    return match[0] if match else b""
