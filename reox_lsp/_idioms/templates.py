"""Fills a replacement template with captured code, so that each piece keeps its meaning."""

import re
from collections.abc import Collection, Mapping, Sequence
from string import Template

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.lines import line_end_at, with_line_end
from reox_lsp._syntax import layout
from reox_lsp._syntax.nodes import ancestors, span_of
from reox_lsp._syntax.source import Source

Captures = Mapping[str, Sequence[Node]]
_LOOSE = frozenset({"compound_assignment_expr", "block", "unsafe_block"}) | {
    f"{kind}_expression"
    for kind in (
        *("binary", "unary", "reference", "type_cast", "range", "closure", "assignment", "return", "break"),
        *("if", "match", "loop", "struct"),
    )
}
_LITERAL_OR_COMMENT = re.compile(
    r"""r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|//[^\n]*""", re.DOTALL
)
_EMPTY_PAIR = re.compile(r"\(\)|\[\]|\{\}")
_ENDS_IN_CAST = re.compile(rb"\bas\s[\w\s:*]+$")
_OPENS_ARGUMENTS = re.compile(rb"\s*<(?!=)")
_FRAME = b"fn f() { (%b\n) }"


def is_balanced(template: str) -> bool:
    marks, pairs = re.sub(r'[^][(){}"]', "", _LITERAL_OR_COMMENT.sub("", template)), 1
    while pairs:
        marks, pairs = _EMPTY_PAIR.subn("", marks)
    return not marks


def filled(source: Source, template: str, captures: Captures) -> str:
    return _fill(source, template, captures, ())[0].decode(errors="replace")


def replacement(source: Source, node: Node, template: str, captures: Captures) -> Edit | None:
    """With brackets wherever `a + b` would come apart, as in `$x.len()`. None if it does not parse."""
    indent = layout.indent_at(source, node.start_byte)
    line_end = line_end_at(source.text, node.start_byte)
    template = with_line_end(template.replace("\n", "\n" + indent).encode(), line_end).decode()
    item = next(
        outer
        for outer in ancestors(node)
        if outer.type == "function_item" or outer.parent in (None, source.root)
    )
    before = source.text[item.start_byte : node.start_byte]
    after = source.text[node.end_byte : item.end_byte]
    text, pieces = _fill(source, template, captures, ())
    alone = Source(_FRAME % text)
    is_expression = node.type.endswith(("_expression", "_literal", "identifier", "macro_invocation"))
    if is_expression and not alone.root.has_error:
        reading, start = alone, _FRAME.index(b"%")
    else:
        reading, start = Source(before + text + after), len(before)
    torn = [number for number, span in pieces.items() if not _is_whole(reading, span, start)]
    text, _ = _fill(source, template, captures, torn)
    for candidate in (text, b"(" + text + b")") if reading is alone else (text,):
        result = Source(before + candidate + after)
        is_whole = reading is not alone or _is_whole(result, Span(0, len(candidate)), len(before))
        if is_whole and (item.has_error or not result.root.has_error):
            return layout.replace(source, node, candidate.decode(errors="replace"))
    return None


def _fill(
    source: Source, template: str, captures: Captures, bracketed: Collection[int]
) -> tuple[bytes, dict[int, Span]]:
    """The text, and by number the places in it of the expressions that could come apart."""
    text, end, pieces = b"", 0, {}
    for number, hole in enumerate(Template.pattern.finditer(template)):
        text, end = text + template[end : hole.start()].encode(), hole.end()
        nodes = sorted(captures.get(hole["named"] or hole["braced"], ()), key=span_of)
        piece = layout.between(nodes[0], nodes[-1]).of(source.text) if nodes else b"$" * bool(hole["escaped"])
        if len(nodes) == 1 and nodes[0].type in _LOOSE:
            pieces[number] = Span(len(text), len(text) + len(piece))
        text += b"(" + piece + b")" if number in bracketed else piece
    return text + template[end:].encode(), pieces


def _is_whole(reading: Source, span: Span, shift: int) -> bool:
    text = reading.text[span.start + shift : span.end + shift]
    start = span.start + shift + len(text) - len(text.lstrip())
    moved = Span(start, start + len(text.strip()))
    node = reading.node_at(moved)
    # The grammar reads `a as u8 < b`, but rustc takes that `<` to open type arguments.
    if _ENDS_IN_CAST.search(text) and _OPENS_ARGUMENTS.match(reading.text, moved.end):
        return False
    # Among a macro's tokens nothing is a node, and what the macro makes of them is for the gates to judge.
    return span_of(node) == moved or node.type == "token_tree"
