"""The opposite of a condition, spelled as a person would."""

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._syntax.expressions import (
    ORDERINGS,
    chained_operands,
    operand,
    operator,
    part,
    sides,
    without_brackets,
)
from reox_lsp._syntax.nodes import descendants

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_TAKING_A_PREFIX = frozenset(
    {"identifier", "call_expression", "field_expression", "index_expression", "macro_invocation"}
    | {"unary_expression", "scoped_identifier"}
)


def is_boolean(condition: Node) -> bool:
    """As opposed to the condition of an `if let`."""
    return condition.type not in ("let_condition", "let_chain")


def negated(analysis: Analysis, condition: Node) -> str:
    source = analysis.source
    condition = without_brackets(condition)
    joint = operator(source, condition)
    if joint == "!" and type_of(analysis, operand(condition)).name != "&":
        inner = without_brackets(operand(condition))
        has_braces = any(each.type == "{" for each in descendants(inner))
        return source.of(operand(condition) if has_braces else inner)
    if joint in ("&&", "||"):
        operands = chained_operands(source, condition)
        if all(operator(source, without_brackets(each)) not in ("&&", "||", "!") for each in operands):
            return (" || " if joint == "&&" else " && ").join(
                _negated_simply(analysis, each) for each in operands
            )
    return _negated_simply(analysis, condition)


def _negated_simply(analysis: Analysis, condition: Node) -> str:
    source = analysis.source
    condition = without_brackets(condition)
    symbol = operator(source, condition)
    if symbol in _OPPOSITES and (symbol not in ORDERINGS or _is_total(analysis, condition)):
        left, right = source.of(part(condition, "left")), source.of(part(condition, "right"))
        # After a cast, `<` would open a list of type arguments.
        if _OPPOSITES[symbol] == "<" and " as " in left and not left.endswith(")"):
            left = f"({left})"
        return f"{left} {_OPPOSITES[symbol]} {right}"
    return f"!{source.of(condition)}" if condition.type in _TAKING_A_PREFIX else f"!({source.of(condition)})"


def _is_total(analysis: Analysis, comparison: Node) -> bool:
    """With a NaN, `a < b` and `a >= b` are both false."""
    compared = [type_of(analysis, side) for side in sides(comparison)]
    return all(each.is_some_integer or each.name == "char" for each in compared)
