"""Statements and their neighbours. The last expression of a block counts as one."""

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._syntax.expressions import has_token, is_part, operand, parent_of, part
from reox_lsp._syntax.nodes import COMMENTS, ancestors, code_children, modifier, span_of

# Error recovery leaves a broken function's statements in an error node, or at the top of the file.
STATEMENT_LISTS = frozenset({"block", "ERROR", "source_file"})
_NOT_STATEMENTS = COMMENTS | {"empty_statement", "label"}
_CONSTANTS = frozenset({"const_item", "static_item", "const_block", "enum_variant", "array_type"})


def statements(block: Node) -> list[Node]:
    """An attribute is listed as if it were one."""
    return [child for child in block.named_children if child.type not in _NOT_STATEMENTS]


def only_statement(block: Node) -> Node | None:
    """Its expression, when `block` holds just one statement."""
    listed = statements(block) if block.type == "block" and not has_token(block, "label") else []
    return expression_of(listed[0]) if len(listed) == 1 else None


def expression_of(statement: Node) -> Node:
    return code_children(statement)[0] if statement.type == "expression_statement" else statement


def statement_of(node: Node) -> Node | None:
    """The statement that consists of `node` alone."""
    statement = parent_of(node) if parent_of(node).type == "expression_statement" else node
    return statement if parent_of(statement).type in STATEMENT_LISTS else None


def statement_before(statement: Node) -> Node | None:
    sibling = statement.prev_named_sibling
    while sibling and sibling.type in _NOT_STATEMENTS:
        sibling = sibling.prev_named_sibling
    return sibling


def statement_after(statement: Node) -> Node | None:
    sibling = statement.next_named_sibling
    while sibling and sibling.type in _NOT_STATEMENTS:
        sibling = sibling.next_named_sibling
    return sibling


def with_semicolon(statement: Node) -> Span:
    """The grammar makes the `;` after `if .. {}` a statement of its own."""
    after = statement.next_sibling
    return Span(
        statement.start_byte, (after if after and after.type == "empty_statement" else statement).end_byte
    )


def has_attribute(statement: Node) -> bool:
    before = statement_before(statement)
    return before is not None and before.type == "attribute_item"


def is_value_of_block(statement: Node) -> bool:
    block, has_semicolon = parent_of(statement), statement.child_count and statement.children[-1].type == ";"
    return not has_semicolon and block.type == "block" and last_code_child(block) == statement


def last_code_child(node: Node) -> Node | None:
    """Without listing them all, since a body may have many thousands."""
    later = (node.named_child(index) for index in reversed(range(node.named_child_count)))
    return next((each for each in later if each and each.type not in COMMENTS), None)


def entry_of(block: Node) -> int:
    """Just inside its brace, but after inner attributes and docs, which have to come first."""
    offset = block.start_byte
    for child in filter(None, map(block.child, range(block.child_count))):
        if child.type in ("{", "inner_attribute_item") or child.child_by_field_name("inner") is not None:
            offset = child.end_byte
        elif child.type not in COMMENTS and offset > block.start_byte:
            break
    return offset


def branch_values(branching: Node) -> list[Node | None]:
    """The last expression of each branch of an `if` and its `else if`s. None for one without a value."""
    values: list[Node | None] = []
    current: Node | None = branching
    while current:
        is_last = current.type == "block"
        listed = statements(current if is_last else part(current, "consequence"))
        values.append(expression_of(listed[-1]) if listed and is_value_of_block(listed[-1]) else None)
        otherwise = current.child_by_field_name("alternative")
        values += [None] * (not otherwise and not is_last)
        current = operand(otherwise) if otherwise else None
    return values


def is_value_of_function(statement: Node) -> bool:
    return is_value_of_block(statement) and parent_of(parent_of(statement)).type == "function_item"


def returned_value(statement: Node) -> Node | None:
    """`v`, when the statement is `return v;` or the `v` that ends a function."""
    expression = expression_of(statement)
    if expression.type == "return_expression":
        return next(iter(code_children(expression)), None)
    return expression if is_value_of_function(statement) else None


def returns_from(node: Node) -> Node | None:
    """The function that a `return` at `node` leaves. None in a closure or an async block."""
    kinds = ("function_item", "closure_expression", "async_block", "gen_block")
    holder = next((outer for outer in ancestors(node) if outer.type in kinds), None)
    return holder if holder and holder.type == "function_item" else None


def loop_header(loop: Node) -> Span:
    last = loop.child_by_field_name("value") or loop.child_by_field_name("condition")
    keyword = next(child for child in loop.children if child.type in ("for", "while", "loop"))
    return Span(keyword.start_byte, span_of(last or keyword).end)


def label_of(node: Node) -> Node | None:
    first = node.named_child(0) if node.named_child_count else None
    return first if first and first.type == "label" else None


def is_in_constant(node: Node) -> bool:
    """Whether `node` may be evaluated at compile time, where there are no iterators and no closures."""
    inner = node
    for outer in ancestors(node):
        if outer.type == "function_item":
            return modifier(outer, "const") is not None
        if outer.type in _CONSTANTS or outer.type == "type_arguments" or is_part(inner, outer, "length"):
            return True
        inner = outer
    return False
