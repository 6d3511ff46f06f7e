"""Where a probe has to fire to show that a token ran."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from itertools import takewhile

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._gates.reach.macro_arguments import is_always_evaluated, may_leave
from reox_lsp._syntax.nodes import (
    COMMENTS,
    ancestors,
    attribute_text,
    attributes,
    descendants,
    enclosing,
    macro_name,
    modifier,
    outer_attributes,
    parent_node,
    span_of,
)
from reox_lsp._syntax.source import Source
from reox_lsp._syntax.statements import entry_of

_COMPILE_TIME = frozenset({"const_item", "static_item", "const_block", "enum_item", "macro_definition"})
_DECLARATIONS = re.compile(r"\w+_item|use_declaration|extern_crate_declaration|macro_definition")
_BLOCK_LIKE = frozenset({"if_expression", "match_expression", "loop_expression", "unsafe_block", "block"})
_OWN_FLOW = frozenset({"closure_expression", "async_block", "function_item"})
_BRANCHES = frozenset({"block", "match_block", "else_clause"})
_LEAVES = frozenset({"return_expression", "break_expression", "continue_expression", "try_expression"})
_MAY_LEAVE = re.compile(rb"[?!]|\b(?:return|break|continue)\b")


class Form(IntEnum):
    """How a probe is written. Where several start at one place, they go in this order."""

    ENTRY = 0  # `{ probe; ..`
    STATEMENT = 1  # `probe; statement`
    CONDITION = 2  # `{ probe; true } && let ..`
    BEFORE = 3  # `{ probe; expression }`
    AFTER = 4  # `(expression, probe).0`


@dataclass(frozen=True, order=True)
class Site:
    """`function` is where its function's helper goes. `condition` repeats a statement's `#[cfg]`."""

    span: Span
    form: Form
    function: int
    condition: str = ""


class UnobservableError(Exception):
    """No probe can show that this ran. The message completes "the changed code ..."."""


def sites_for(source: Source, span: Span, is_standard_macro: Callable[[str], bool]) -> list[Site]:
    """All of them have to fire."""
    node = source.node_at(span)
    function = _function_around(node)
    helper = entry_of(_body(function))
    if function.has_error:
        path = list(takewhile(lambda step: step != function, ancestors(node)))
        if any(step.has_error for step in path[:-1]):
            raise UnobservableError("sits in a statement that reox cannot parse")
    for step in ancestors(node):
        if step.type in ("attribute_item", "inner_attribute_item", *COMMENTS):
            raise UnobservableError("is an attribute or a doc comment, which never runs")
        if step.type == "macro_invocation" and not is_always_evaluated(source, step, span, is_standard_macro):
            raise UnobservableError(f"is inside `{macro_name(source, step)}!`, which may not run it")
        parent = None if step == function else parent_node(step)
        found = _site_at(source, step, parent, helper, is_innermost=step == node)
        if found is not None:
            site, unit = found
            passed = [] if unit is None else _exits_beside(source, unit, span, is_standard_macro)
            return [site, *(Site(span_of(early), Form.AFTER, helper) for early in passed)]
        if any(mark.startswith("cfg") for mark in attributes(source, step)):
            raise UnobservableError("depends on a `cfg`")
    raise UnobservableError("is outside any function's body")


def _function_around(node: Node) -> Node:
    holder = enclosing(node, {"function_item", *_COMPILE_TIME})
    if holder is None:
        raise UnobservableError("is outside any function")
    if holder.type != "function_item":
        raise UnobservableError("is a constant or declaration, which never runs")
    if modifier(holder, "const"):
        raise UnobservableError("is in a `const fn`, where no probe can go")
    return holder


def _site_at(
    source: Source, node: Node, parent: Node | None, helper: int, *, is_innermost: bool
) -> tuple[Site, Node | None] | None:
    """The site that `node` belongs to, if `parent` decides whether it runs, and the code that follows it."""

    def start_of(code: Node) -> Site:
        if code.type == "block":
            return Site(Span(entry_of(code), entry_of(code)), Form.ENTRY, helper)
        return Site(span_of(code), Form.BEFORE, helper)

    if parent is None:
        return start_of(_body(node)), None
    if node.type == "block" and is_innermost:
        return start_of(node), None
    if parent.type == "block":
        return _statement_site(source, node, helper) if node.is_named else (start_of(parent), None)
    if parent.type in ("match_arm", "closure_expression", "else_clause"):
        code = (
            parent.child_by_field_name("value") or parent.child_by_field_name("body") or parent.children[-1]
        )
        return start_of(code), code if code == node else None
    if parent.type == "for_expression" and node == parent.child_by_field_name("pattern"):
        return start_of(_body(parent)), None
    if parent.type == "let_chain" and node != parent.children[0]:
        operand = node if node.is_named else node.next_named_sibling or node
        return Site(span_of(operand), Form.CONDITION, helper), operand
    if parent.type == "binary_expression" and node != parent.child_by_field_name("left"):
        operator, right = parent.child_by_field_name("operator"), parent.child_by_field_name("right")
        if operator is not None and right is not None and operator.type in ("&&", "||"):
            return start_of(right), right
    return None


def _statement_site(source: Source, statement: Node, helper: int) -> tuple[Site, Node]:
    # tree-sitter takes the `;` of `unsafe { .. };` for a statement, and no probe can go before it.
    while statement.type in ("empty_statement", *COMMENTS) and statement.prev_named_sibling:
        statement = statement.prev_named_sibling
    if _DECLARATIONS.fullmatch(statement.type):
        raise UnobservableError("is a declaration, which never runs")
    marks = outer_attributes(statement)
    texts = [attribute_text(source, mark) for mark in marks]
    if any(text.startswith("cfg_attr") and "cfg(" in text for text in texts):
        raise UnobservableError("depends on a `cfg`")
    condition = "".join(
        source.of(mark) for mark, text in zip(marks, texts, strict=True) if text.startswith("cfg(")
    )
    start = [*marks, statement][0].start_byte
    return Site(Span(start, start), Form.STATEMENT, helper, condition), statement


def _exits_beside(source: Source, unit: Node, span: Span, is_standard: Callable[[str], bool]) -> list[Node]:
    """The operands that could leave `unit` before `span` runs, such as the `a?` in `changed(a?)`."""

    def leaves(node: Node) -> bool:
        name = macro_name(source, node)
        return node.type in _LEAVES or (name is not None and may_leave(source, node, is_standard))

    found = []
    # A statement's semicolon goes with its expression, which may well be a `return`.
    whole = unit.children[0] if unit.type == "expression_statement" else unit
    pending = [whole] if _may_be_left(source, unit) else []
    while pending:
        node = pending.pop()
        inside = descendants(node, not_into=_OWN_FLOW) if node.type in _BLOCK_LIKE else [node]
        # tree-sitter reads `break (a, b)` as a call of `break`.
        if node.type == "break_expression" and node.start_byte == whole.start_byte:
            pending += node.named_children
        elif node != whole and not span_of(node).contains(span) and any(map(leaves, inside)):
            found.append(node)
        else:
            pending += [child for child in node.named_children if not _is_branch(node, child)]
    return found


def _may_be_left(source: Source, unit: Node) -> bool:
    if _MAY_LEAVE not in source.memory:
        source.memory[_MAY_LEAVE] = [match.start() for match in _MAY_LEAVE.finditer(source.text)]
    places = source.memory[_MAY_LEAVE]
    return bisect_left(places, unit.start_byte) < bisect_left(places, unit.end_byte)


def _is_branch(parent: Node, child: Node) -> bool:
    """Code that need not run when `parent` does. A block can also be a plain operand."""
    branches = (parent.child_by_field_name(field) for field in ("body", "consequence", "alternative"))
    return child.type in _OWN_FLOW or (child.type in _BRANCHES and child in branches)


def _body(node: Node) -> Node:
    body = node.child_by_field_name("body")
    if body is None:
        raise UnobservableError("sits in a statement that reox cannot parse")
    return body
