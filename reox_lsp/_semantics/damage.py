"""What a syntax error hides from the analyses."""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._semantics.analysis import Analysis, function_around, scopes_of
from reox_lsp._semantics.memory import remembered
from reox_lsp._syntax.nodes import ancestors
from reox_lsp._syntax.statements import STATEMENT_LISTS, statement_of

_WHOLE = frozenset(
    {"let_declaration", "expression_statement", "parameters", "block", "function_item", "line_comment"}
    | {"block_comment", "empty_statement", "struct_item", "enum_item", "impl_item", "use_declaration"}
)
_WORD = re.compile(rb"\w+")


def is_in_broken_statement(node: Node) -> bool:
    for outer in ancestors(node):
        if outer.parent and outer.parent.type in STATEMENT_LISTS:
            is_fragment = outer.parent.type == "ERROR" and outer.type not in _WHOLE and not statement_of(node)
            return is_fragment or (outer.has_error and not _breaks_only_in_blocks(outer))
    return False


def hidden_variable(analysis: Analysis, node: Node, extent: Span) -> str | None:
    """A variable of `extent` that broken code in the same function may declare, read or write."""
    if not analysis.source.root.has_error or not (function := function_around(node)).has_error:
        return None
    shared = _variables_in_broken_code(analysis, function).intersection(
        _WORD.findall(extent.of(analysis.source.text))
    )
    return min(shared).decode() if shared else None


def _breaks_only_in_blocks(statement: Node) -> bool:
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            return False
        pending += [child for child in node.children if child.has_error and child.type != "block"]
    return True


@remembered
def _variables_in_broken_code(analysis: Analysis, function: Node) -> frozenset[bytes]:
    words: set[bytes] = set()
    pending = [function]
    while pending:
        node = pending.pop()
        for child in node.children:
            if child.has_error:
                pending.append(child)
            elif child.type not in _WHOLE:
                words.update(_WORD.findall(analysis.source.text, child.start_byte, child.end_byte))
    return frozenset(words & {binding.name.encode() for binding in scopes_of(analysis, function).bindings})
