"""What is sure to happen in a function."""

import re

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import whole_place
from reox_lsp._idioms.unsafe.program import Code
from reox_lsp._semantics.standard_methods import COMPUTING, POINTER_STEPS
from reox_lsp._syntax.expressions import (
    is_part,
    method_call,
    operator,
    parent_of,
    part,
)
from reox_lsp._syntax.nodes import ancestors, descendants

_MAY_NOT_FINISH = (
    *("return_expression", "break_expression", "continue_expression", "try_expression", "macro_invocation"),
    *("loop_expression", "while_expression", "for_expression", "call_expression"),
)
_ASSERTION = re.compile(r"assert\w*!$")
_CONDITIONAL = {
    "if_expression": "condition",
    "while_expression": "condition",
    "for_expression": "value",
    "match_expression": "value",
    "closure_expression": "parameters",
}


def always_runs(code: Code, node: Node, within: Node) -> bool:
    """Whether `node` is evaluated each time that the block `within` is, short of a panic."""
    statement = node
    # `let _ = *p` reads nothing.
    if parent_of(whole_place(code, node)).type in ("let_declaration", "assignment_expression") and any(
        each.type == "_" or code.source.of(each) == "_"
        for each in parent_of(whole_place(code, node)).children
    ):
        return False
    for inner in ancestors(node):
        if inner == within:
            break
        outer = parent_of(inner)
        if outer.type in _CONDITIONAL and not is_part(inner, outer, _CONDITIONAL[outer.type]):
            return False
        if operator(code.source, outer) in ("&&", "||") and is_part(inner, outer, "right"):
            return False
        if is_part(inner, outer, "alternative"):
            return False
        # A message is made only on failure, and a `debug_assert!` may not run at all.
        if outer.type == "call_expression" and _ASSERTION.search(code.source.of(part(outer, "function"))):
            return False
        statement = (
            inner if outer.type in ("assignment_expression", "compound_assignment_expr") else statement
        )
    # The right side of an assignment is evaluated first.
    end = (
        parent_of(statement).end_byte
        if statement != node or is_part(node, parent_of(node), "left")
        else node.start_byte
    )
    return all(always_finishes(code, each) for each in descendants(within) if each.end_byte <= end)


def always_finishes(code: Code, node: Node) -> bool:
    """Of its own operation. Those inside it are not looked at."""
    call = method_call(code.source, node)
    return node.type not in _MAY_NOT_FINISH or bool(
        call and (call.name in COMPUTING or call.name in POINTER_STEPS)
    )
