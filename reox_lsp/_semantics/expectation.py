"""The type that its surroundings force on an integer expression."""

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import signature_of, type_of
from reox_lsp._semantics.standard_methods import ARITHMETIC, POINTER_STEPS
from reox_lsp._semantics.types import UNKNOWN, USIZE, Type
from reox_lsp._syntax.expressions import (
    arguments,
    is_part,
    method_call,
    operand,
    operator,
    parent_of,
    part,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_children
from reox_lsp._syntax.statements import is_value_of_block, returns_from

_PASSING_ON = frozenset({"parenthesized_expression", "else_clause", "unsafe_block", "match_block"})
_SHIFTS = ("<<", ">>", "<<=", ">>=")


def expected_type(analysis: Analysis, node: Node) -> Type:
    """Holds even if every literal for which this gives an answer loses its cast or suffix at once.

    To that end, a left operand relies on the right one only where that relies on no literal in turn.
    """
    while _passes_on(node, parent := parent_of(node)):
        node = parent
    match parent.type:
        case "let_declaration" | "const_item" | "static_item" if is_part(node, parent, "value"):
            return analysis.declared_type(parent.child_by_field_name("type"))
        case "function_item" | "return_expression":
            function = returns_from(parent)
            return analysis.declared_type(function.child_by_field_name("return_type") if function else None)
        case "assignment_expression" | "compound_assignment_expr" | "binary_expression":
            return _from_other_operand(analysis, node, parent)
        case "index_expression":
            base = code_children(parent)[0]
            return USIZE if base != node and type_of(analysis, base).referent.is_sequence else UNKNOWN
        case "arguments":
            return _from_parameter(analysis, node, parent_of(parent))
        case "field_initializer":
            owner = type_of(analysis, parent_of(parent_of(parent)))
            return analysis.facts.member(Kind.FIELD, owner, analysis.source.of(part(parent, "field")))
        case "array_expression" if is_part(node, parent, "length"):
            return USIZE
        case "array_expression" if parent_of(parent).type != "array_expression":
            array = expected_type(analysis, parent)
            return array.inner if array.name == "array" else UNKNOWN
    return UNKNOWN


def is_shift_distance(analysis: Analysis, node: Node) -> bool:
    """The right side of an integer's shift, which may have any integer type."""
    parent = parent_of(node)
    return (
        operator(analysis.source, parent) in _SHIFTS
        and is_part(node, parent, "right")
        and type_of(analysis, part(parent, "left")).is_integer
    )


def _passes_on(node: Node, parent: Node) -> bool:
    match parent.type:
        case "block":
            return is_value_of_block(node)
        case "expression_statement":
            return is_value_of_block(parent)
        case "if_expression":
            return not is_part(node, parent, "condition")
        case "match_arm":
            return is_part(node, parent, "value")
        case "match_expression":
            return is_part(node, parent, "body")
    return parent.type in _PASSING_ON


def _from_other_operand(analysis: Analysis, node: Node, operation: Node) -> Type:
    symbol = operator(analysis.source, operation)
    if symbol in _SHIFTS:
        return UNKNOWN
    if is_part(node, operation, "right"):
        other = type_of(analysis, part(operation, "left"))
        return other if other.is_integer or symbol == "=" else UNKNOWN
    right = part(operation, "right")
    if operation.type != "binary_expression" or _is_cast_literal(right):
        return UNKNOWN
    other = type_of(analysis, right)
    return other if other.is_integer else UNKNOWN


def _is_cast_literal(node: Node) -> bool:
    while (node := without_brackets(node)).type in ("type_cast_expression", "unary_expression"):
        node = node.child_by_field_name("value") or operand(node)
    return node.type == "integer_literal"


def _from_parameter(analysis: Analysis, argument: Node, call: Node) -> Type:
    listed = arguments(call)
    if any(each.type == "attribute_item" for each in listed):
        return UNKNOWN
    if parameters := signature_of(analysis, call)[1:]:
        position = listed.index(argument)
        return parameters[position] if position < len(parameters) else UNKNOWN
    method = method_call(analysis.source, call)
    if not method or len(listed) != 1:
        return UNKNOWN
    receiver = type_of(analysis, method.receiver)
    if receiver.name == "*":
        return POINTER_STEPS.get(method.name, UNKNOWN)
    return receiver if receiver.is_integer and method.name in ARITHMETIC else UNKNOWN
