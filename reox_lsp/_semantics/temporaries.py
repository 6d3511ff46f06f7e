"""Whether it matters when the temporaries of an expression are dropped."""

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import is_pure
from reox_lsp._syntax.expressions import LITERALS, PATHS, arguments, method_call, operand, operator, part
from reox_lsp._syntax.nodes import code_children, macro_name

# Each of these drops the temporaries of its parts by itself.
_SELF_CONTAINED = frozenset({"for_expression", "while_expression", "loop_expression", "unit_expression"})
_MOVING_PARTS = frozenset(
    {
        "parenthesized_expression",
        "tuple_expression",
        "array_expression",
        "return_expression",
        "try_expression",
    }
)


def leaves_no_temporary(analysis: Analysis, node: Node) -> bool:
    """Once the value of `node` has been moved away, nothing with a destructor is left to drop."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type in _SELF_CONTAINED | LITERALS | PATHS or is_pure(analysis, current):
            continue
        inner = _parts(analysis, current)
        if inner is None:
            return False
        pending += inner
    return True


def _parts(analysis: Analysis, node: Node) -> list[Node] | None:
    """None if `node` itself may keep a value with a destructor, in order to borrow it."""
    source = analysis.source
    if node.type in _MOVING_PARTS:
        return code_children(node)
    if node.type == "type_cast_expression":
        return [part(node, "value")]
    if node.type == "reference_expression":
        return _borrowed(analysis, operand(node))
    if node.type == "field_expression":
        return _borrowed(analysis, part(node, "value"))
    if node.type == "struct_expression":
        fields = code_children(part(node, "body"))
        is_whole = all(each.type.endswith("field_initializer") and "base" not in each.type for each in fields)
        return (
            [value for each in fields for value in each.children_by_field_name("value")] if is_whole else None
        )
    if node.type == "binary_expression" and operator(source, node) in (
        "+",
        "-",
        "*",
        "/",
        "%",
        "|",
        "^",
        "&",
    ):
        return code_children(node)
    if node.type == "if_expression":
        condition, otherwise = part(node, "condition"), node.child_by_field_name("alternative")
        if condition.type == "let_chain" or (otherwise and operand(otherwise).type != "block"):
            return None
        return _borrowed(analysis, part(condition, "value")) if condition.type == "let_condition" else []
    if node.type == "match_expression":
        return _borrowed(analysis, part(node, "value"))
    if node.type != "call_expression" or macro_name(source, node):
        return None
    call = method_call(source, node)
    if not call:
        return arguments(node) if part(node, "function").type in PATHS else None
    receiver = _borrowed(analysis, call.receiver)
    return None if receiver is None else [*receiver, *call.arguments]


def _borrowed(analysis: Analysis, node: Node) -> list[Node] | None:
    is_harmless = analysis.binding(node) or is_pure(analysis, node) or type_of(analysis, node).drops_unseen
    return [node] if is_harmless else None
