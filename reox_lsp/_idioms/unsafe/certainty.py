"""What is sure to happen in a function, and which indices are sure not to be negative."""

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import constant_of, method_of, whole_place
from reox_lsp._idioms.unsafe.program import Code
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.standard_methods import COMPUTING, POINTER_STEPS
from reox_lsp._syntax.expressions import (
    is_part,
    method_call,
    operator,
    parent_of,
    part,
    range_bounds,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import ancestors, descendants

_MAY_NOT_FINISH = (
    *("return_expression", "break_expression", "continue_expression", "try_expression", "macro_invocation"),
    *("loop_expression", "while_expression", "for_expression", "call_expression"),
)
_CONDITIONAL = {
    "if_expression": "condition",
    "while_expression": "condition",
    "for_expression": "value",
    "match_expression": "value",
    "closure_expression": "parameters",
}
_WIDE_SIGNED = ("i32", "i64", "isize", "c_int", "c_long", "c_longlong")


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


def is_never_negative(code: Code, index: Node) -> bool:
    """A literal, or a counter that starts at one and only counts up. It would overflow before it wrapped."""
    if constant_of(code, index) is not None:
        return True
    index = without_brackets(index)
    if index.type == "type_cast_expression":
        is_wide = code.source.of(part(index, "type")) in ("isize", "usize")
        return is_wide and is_never_negative(code, part(index, "value"))
    if index.type == "binary_expression" and operator(code.source, index) == "+":
        return all(is_never_negative(code, part(index, side)) for side in ("left", "right"))
    binding = code.analysis.binding(index)
    return (
        binding is not None
        and type_of(code.analysis, index).name in (*_WIDE_SIGNED, "usize", "{integer}")
        and _counts_up(code, binding)
    )


def _counts_up(code: Code, binding: Binding) -> bool:
    declaration = binding.declaration
    value = declaration.child_by_field_name("value")
    if declaration.type == "for_expression" and value is not None:
        value = (range_bounds(value) or (None,))[0]
    elif declaration.type != "let_declaration":
        return False
    if value is None or constant_of(code, value) is None:
        return False
    for use in map(with_brackets, binding.uses):
        parent = parent_of(use)
        if parent.type in ("assignment_expression", "compound_assignment_expr") and is_part(
            use, parent, "left"
        ):
            if (
                operator(code.source, parent) not in ("=", "+=")
                or constant_of(code, part(parent, "right")) is None
            ):
                return False
        elif binding.is_mutable and (
            parent.type in ("reference_expression", "token_tree", "tuple_expression", "match_expression")
            or method_of(code, use) not in ("", *COMPUTING)
            or "addr_of" in code.source.of(parent_of(parent))[:40]
        ):
            return False
    return True
