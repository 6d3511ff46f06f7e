"""The type that its surroundings force on an expression, and what they do with it."""

from tree_sitter import Node

from reox_lsp._semantics.access import binds_by_reference
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import signature_of, type_of
from reox_lsp._semantics.standard_methods import ARITHMETIC, COMPUTING, POINTER_BY_VALUE, POINTER_STEPS
from reox_lsp._semantics.types import UNKNOWN, USIZE, VARIADIC, Type
from reox_lsp._syntax.expressions import (
    COMPARISONS,
    arguments,
    has_token,
    is_part,
    method_call,
    operand,
    operator,
    parent_of,
    part,
    sides,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_children, macro_name
from reox_lsp._syntax.statements import branch_values, is_value_of_block, returns_from

_PASSING_ON = frozenset({"parenthesized_expression", "else_clause", "unsafe_block", "match_block"})
_SHIFTS = ("<<", ">>", "<<=", ">>=")
_BY_REFERENCE = frozenset({"to_string", "clone", "cmp", "partial_cmp"})
_TAKING_VALUES = frozenset(
    {"type_cast_expression", "unary_expression", "return_expression", "field_initializer", "array_expression"}
    | {"tuple_expression", "range_expression", "block", "match_arm", "const_item", "static_item"}
)


def expected_type(analysis: Analysis, node: Node) -> Type:
    """Holds even if every literal for which this gives an answer loses its cast or suffix at once.

    To that end, a left operand relies on the right one only where that relies on no literal in turn.
    """
    found = UNKNOWN
    while found == UNKNOWN:
        while _passes_on(node, parent := parent_of(node)):
            node = parent
        found = _from_parent(analysis, node, parent)
        if not _has_type_of_parent(analysis, node, parent):
            break
        node = parent
    return found


def is_taken_by_value(analysis: Analysis, node: Node) -> bool:
    """Whether a variable or another place could stand at `node` and only be copied, there and then."""
    node = with_brackets(node)
    parent = parent_of(node)
    match parent.type:
        case "arguments":
            return not macro_name(analysis.source, parent_of(parent))
        case "let_declaration" | "match_expression":
            # `let _ = *p` reads nothing.
            return not binds_by_reference(analysis, parent) and not has_token(parent, "_")
        case "binary_expression":
            # Other operands are borrowed for a comparison.
            held = [type_of(analysis, side) for side in sides(parent)]
            return operator(analysis.source, parent) not in COMPARISONS or all(
                each.is_scalar or each.name == "*" for each in held
            )
        case "assignment_expression" | "compound_assignment_expr" | "index_expression":
            return parent.start_byte != node.start_byte
        case "field_expression":
            call = method_call(analysis.source, parent_of(parent))
            known = POINTER_BY_VALUE if type_of(analysis, node).name == "*" else COMPUTING - _BY_REFERENCE
            return call is not None and call.receiver == node and call.name in known
    return parent.type in _TAKING_VALUES


def _has_type_of_parent(analysis: Analysis, node: Node, parent: Node) -> bool:
    symbol = operator(analysis.source, parent)
    if parent.type == "unary_expression":
        return symbol != "*" and type_of(analysis, node).is_some_integer
    if parent.type != "binary_expression" or not type_of(analysis, parent).is_some_integer:
        return False
    return symbol not in _SHIFTS or is_part(node, parent, "left")


def _from_parent(analysis: Analysis, node: Node, parent: Node) -> Type:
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
        case "array_expression":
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
    if operation.type != "binary_expression" or _is_typed_by_literals(analysis, right):
        return UNKNOWN
    other = type_of(analysis, right)
    return other if other.is_integer else UNKNOWN


def _is_typed_by_literals(analysis: Analysis, node: Node) -> bool:
    """Whether nothing in `node` would give it a type once its literals had none."""
    pending = [node]
    while pending:
        node = without_brackets(pending.pop())
        symbol = operator(analysis.source, node)
        if node.type == "binary_expression":
            pending += sides(node)[: 1 if symbol in _SHIFTS else 2]
        elif node.type == "unary_expression" and symbol != "*":
            pending.append(operand(node))
        elif node.type == "if_expression":
            pending += filter(None, branch_values(node))
        elif type_of(analysis, node).is_integer and not _is_cast_of_literals(analysis, node):
            return False
    return True


def _is_cast_of_literals(analysis: Analysis, node: Node) -> bool:
    if node.type != "type_cast_expression":
        return False
    while node.type == "type_cast_expression":
        node = without_brackets(part(node, "value"))
    return node.type == "if_expression" or constant_of(analysis, node) is not None


def _from_parameter(analysis: Analysis, argument: Node, call: Node) -> Type:
    listed = arguments(call)
    if any(each.type == "attribute_item" for each in listed):
        return UNKNOWN
    if parameters := signature_of(analysis, call)[1:]:
        position = listed.index(argument)
        if parameters[-1] == VARIADIC:
            position = min(position, len(parameters) - 1)
        return parameters[position] if position < len(parameters) else UNKNOWN
    method = method_call(analysis.source, call)
    if not method or len(listed) != 1:
        return UNKNOWN
    receiver = type_of(analysis, method.receiver)
    if receiver.name == "*":
        return POINTER_STEPS.get(method.name, UNKNOWN)
    return receiver if receiver.is_integer and method.name in ARITHMETIC else UNKNOWN
