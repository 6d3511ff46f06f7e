"""Taking `unsafe` off a block."""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._idioms.unsafe.program import Code
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import binds_tightly, parent_of, part
from reox_lsp._syntax.nodes import COMMENTS, descendants
from reox_lsp._syntax.statements import (
    has_attribute,
    is_value_of_block,
    statement_after,
    statement_of,
    statements,
)

_SAFETY_NOTE = re.compile(r"(?://|/\*)\s*safety\b", re.IGNORECASE)
# A block around one of these makes a copy.
_PLACES = ("identifier", "scoped_identifier", "field_expression", "index_expression", "unary_expression")
_TAKING_ANY_VALUE = (
    "let_declaration",
    "arguments",
    "return_expression",
    "field_initializer",
    "array_expression",
)


def unsafe_blocks(code: Code) -> list[Node]:
    """The outermost ones."""
    if not any(code.entry.words[at + 1] == "{" for at in code.entry.words.places("unsafe")):
        return []
    inside = descendants(code.body, not_into=("unsafe_block", "function_item"))
    return [node for node in inside if node.type == "unsafe_block"]


def can_spill(block: Node) -> bool:
    """Whether its statements can stand in its place: what they declare would live no longer."""
    statement, inner = statement_of(block), statements(block.children[-1])
    if statement is None or not inner or has_attribute(statement):
        return False
    declares = any(each.type != "expression_statement" for each in inner[:-1]) or inner[-1].type.endswith(
        ("_declaration", "_item", "_definition")
    )
    has_items = any(each.type.endswith(("_item", "use_declaration", "_definition")) for each in inner)
    return not has_items and (not declares or statement_after(statement) is None)


def unwrap(proposal: Proposal, code: Code, block: Node) -> None:
    """A SAFETY note goes with it."""
    _remove_note(proposal, code, block)
    inner = statements(block.children[-1])
    if can_spill(block):
        _spill(proposal, code, block, inner[-1])
    elif len(inner) == 1 and _is_bare_value(block, inner[0]):
        is_loose = binds_tightly(inner[0]) or _is_taken_whole(block) or _is_dereference(inner[0], block)
        proposal.rewrite(code, block, [inner[0]] if is_loose else ["(", inner[0], ")"])
    else:
        proposal.remove_word(code, block.children[0])


def _is_dereference(value: Node, block: Node) -> bool:
    return value.type == "unary_expression" and parent_of(block).type in (
        "binary_expression",
        "type_cast_expression",
    )


def _is_taken_whole(block: Node) -> bool:
    parent = parent_of(block)
    is_whole = parent.type in (
        *_TAKING_ANY_VALUE,
        "parenthesized_expression",
        "if_expression",
        "while_expression",
    )
    return is_whole or parent.type in (
        "assignment_expression",
        "compound_assignment_expr",
        "match_arm",
        "closure_expression",
    )


def _is_bare_value(block: Node, value: Node) -> bool:
    body, parent = block.children[-1], parent_of(block)
    if (
        len(body.named_children) > 1
        or not is_value_of_block(value)
        or value.type.endswith(("_statement", "_declaration"))
    ):
        return False
    if parent.type == "match_arm" and parent.children[-1].type != ",":
        return False
    is_copied = parent.type in (
        "reference_expression",
        "field_expression",
        "index_expression",
        "match_expression",
        "let_condition",
    )
    is_by_pattern = parent.type == "let_declaration" and part(parent, "pattern").type != "identifier"
    return value.type not in _PLACES or not (is_copied or is_by_pattern)


def _spill(proposal: Proposal, code: Code, block: Node, last: Node) -> None:
    source, body = code.source, block.children[-1]
    first, end = body.named_children[0], body.named_children[-1]
    statement = statement_of(block) or block
    after = statement.next_sibling
    semicolon = statement.children[-1] if statement.children[-1].type == ";" else None
    semicolon = semicolon or (after if after and after.type == "empty_statement" else None)
    is_open = (
        last.type != "let_declaration"
        and last.children[-1:] != []
        and last.children[-1].type not in (";", "}")
    )
    is_open = (
        is_open
        or last.child_count == 0
        or (last.type != "expression_statement" and last.type != "let_declaration")
    )
    tail = ";" if is_open and (semicolon or statement_after(statement)) else ""
    stop = (semicolon or block).end_byte
    old, new = layout.indent_at(source, first.start_byte), layout.indent_at(source, block.start_byte)
    edits = proposal.edits[code.path]
    inside = Span(first.start_byte, end.end_byte)
    edits += [
        edit
        for edit in layout.reindent(source, body, old, new)
        if old != new
        and inside.contains(edit.span)
        and not any(edit.span.overlaps(each.span) for each in edits)
    ]
    edits += [Edit(block.start_byte, first.start_byte, b""), Edit(end.end_byte, stop, b"")]
    if tail:
        proposal.insert(code, last.end_byte, tail)


def _remove_note(proposal: Proposal, code: Code, block: Node) -> None:
    statement = block
    while parent_of(statement).type != "block":
        statement = parent_of(statement)
    if sum(node.type == "unsafe_block" for node in descendants(statement)) > 1:
        return
    comment, first = statement.prev_sibling, None
    while comment is not None and comment.type in COMMENTS and first is None:
        first = comment if _SAFETY_NOTE.match(code.source.of(comment)) else None
        comment = comment.prev_sibling
    if first is not None:
        proposal.edits[code.path].append(Edit(first.start_byte, statement.start_byte, b""))
