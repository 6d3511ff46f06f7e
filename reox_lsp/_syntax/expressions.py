"""The parts of an expression, and the brackets that it needs in a new place."""

from dataclasses import dataclass
from math import inf

from tree_sitter import Node

from reox_lsp._syntax.nodes import code_children, descendants, parent_node
from reox_lsp._syntax.source import Source

PATHS = frozenset({"identifier", "self", "scoped_identifier"})
STRINGS = frozenset({"string_literal", "raw_string_literal"})
LITERALS = STRINGS | {"integer_literal", "float_literal", "boolean_literal", "char_literal"}
ORDERINGS = frozenset({"<", "<=", ">", ">="})
COMPARISONS = ORDERINGS | {"==", "!="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
ASSIGNMENTS = frozenset({"assignment_expression", "compound_assignment_expr"})
LOOPS = frozenset({"for_expression", "while_expression", "loop_expression"})
# Their code runs later than where it stands, if at all.
DEFERRED = frozenset({"closure_expression", "async_block"})
_BINDS_TIGHTLY = (
    PATHS
    | LITERALS
    | {"macro_invocation"}
    | {
        f"{kind}_expression"
        for kind in ("call", "field", "index", "try", "await", "parenthesized", "tuple", "array", "unit")
    }
)
_BRACKETED = frozenset({"arguments", "parenthesized_expression", "tuple_expression", "array_expression"})


@dataclass(frozen=True, slots=True)
class MethodCall:
    receiver: Node
    name: str
    arguments: list[Node]


def part(node: Node, field: str) -> Node:
    """A field that the grammar requires of `node`."""
    child = node.child_by_field_name(field)
    if child is None:
        raise LookupError(f"{node.type} has no {field}")
    return child


def parent_of(node: Node) -> Node:
    """The root is its own parent."""
    return parent_node(node) or node


def is_part(node: Node, parent: Node, field: str) -> bool:
    return parent.child_by_field_name(field) == node


def has_token(node: Node, kind: str) -> bool:
    return any(child.type == kind for child in node.children)


def operand(node: Node) -> Node:
    """What a unary operator, a borrow or a pair of brackets applies to."""
    return (code_children(node) or [node.children[-1]])[-1]


def operator(source: Source, node: Node) -> str:
    """Empty when `node` is no unary or binary operation, nor an assignment."""
    if node.type in ("binary_expression", "compound_assignment_expr"):
        return source.of(part(node, "operator"))
    if node.type == "assignment_expression":
        return "="
    return node.children[0].type if node.type == "unary_expression" else ""


def is_dereference(node: Node) -> bool:
    return node.type == "unary_expression" and node.children[0].type == "*"


def sides(node: Node) -> tuple[Node, Node]:
    return without_brackets(part(node, "left")), without_brackets(part(node, "right"))


def chained_operands(source: Source, node: Node, most: float = inf) -> list[Node]:
    """`a`, `b` and `c` of `a || b || c`. None at all if there are more than `most`."""
    found: list[Node] = []
    joint = operator(source, node)
    while node.type == "binary_expression" and operator(source, node) == joint:
        found.append(part(node, "right"))
        node = part(node, "left")
        if len(found) >= most:
            return []
    return [node, *reversed(found)]


def cast_chain(node: Node) -> tuple[Node, list[Node]]:
    """`x` of `(x as A) as B`, and its casts from the inside out."""
    casts = []
    while (node := without_brackets(node)).type == "type_cast_expression":
        casts.append(node)
        node = part(node, "value")
    return node, casts[::-1]


def without_brackets(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = operand(node)
    return node


def with_brackets(node: Node) -> Node:
    """The outermost pair of round brackets that holds only `node`, or else `node`."""
    while (parent := parent_node(node)) and parent.type == "parenthesized_expression":
        node = parent
    return node


def method_call(source: Source, node: Node) -> MethodCall | None:
    if node.type != "call_expression":
        return None
    function = part(node, "function")
    if function.type == "generic_function":
        function = part(function, "function")
    if function.type != "field_expression":
        return None
    return MethodCall(part(function, "value"), source.of(part(function, "field")), arguments(node))


def arguments(call: Node) -> list[Node]:
    return code_children(part(call, "arguments"))


def range_bounds(node: Node) -> tuple[Node, Node] | None:
    """The ends of `a..b` or `a..=b`."""
    ends = code_children(node) if node.type == "range_expression" else []
    return (ends[0], ends[1]) if len(ends) == 2 else None


def binds_tightly(node: Node) -> bool:
    """Whether `.method()` or `?` after the text of `node` applies to all of it, wherever it stands."""
    if node.type not in _BINDS_TIGHTLY:
        return False
    # Bare braces would end a condition or a statement early.
    return node.type in _BRACKETED or not any(
        inner.type == "{" for inner in descendants(node, not_into=_BRACKETED | {"token_tree"})
    )


def as_receiver(source: Source, node: Node) -> str:
    return source.of(node) if binds_tightly(node) else f"({source.of(node)})"
