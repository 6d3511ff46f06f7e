"""Expressions that only compute a value."""

from collections.abc import Iterator

from tree_sitter import Node

from reox_lsp._semantics.access import base_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.standard_methods import ARITHMETIC, POINTER_STEPS, READING
from reox_lsp._semantics.types import UNKNOWN
from reox_lsp._syntax.expressions import LITERALS, PATHS, arguments, has_token, method_call, operand, part
from reox_lsp._syntax.nodes import code_children

_VIEWS = READING - {"to_vec", "to_string", "to_owned", "clone", "to_lowercase", "to_uppercase", "parse"}


def is_pure(analysis: Analysis, node: Node) -> bool:
    """It runs none of the user's code, changes nothing and makes no temporary with a destructor.

    It may still panic, so a rewrite has to evaluate it at the same point as before.
    """
    return all(_operands(analysis, each) is not None for each in pure_parts(analysis, node))


def pure_parts(analysis: Analysis, node: Node) -> Iterator[Node]:
    """`node` and the expressions in it, down to those that are not pure."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending += _operands(analysis, current) or []


def is_constant(analysis: Analysis, node: Node, *, or_variable: bool = False) -> bool:
    """Literals and variants of them, such as `Err(Error::Empty)`: making and dropping one does nothing."""
    source, pending = analysis.source, [node]
    while pending:
        current = pending.pop()
        if current.type == "call_expression":
            pending += [part(current, "function"), *arguments(current)]
            if analysis.binding(part(current, "function")):
                return False
        elif current.type == "unary_expression" and operand(current).type in LITERALS:
            continue
        elif current.type in PATHS and not analysis.binding(current):
            *owners, name = source.of(current).split("::")
            is_variant = name[:1].isupper() and (not name.isupper() or _is_only_a_variant(analysis, name))
            has_destructor = any(analysis.facts.declares(Kind.DESTRUCTOR, each) for each in (*owners, name))
            is_scalar = analysis.facts.item(Kind.CONSTANT, source.of(current)).is_scalar
            if not is_scalar and (
                not is_variant or has_destructor or analysis.facts.declares(Kind.FUNCTION, name)
            ):
                return False
        elif current.type not in LITERALS | {"unit_expression"} and not (
            or_variable and current.type in PATHS
        ):
            return False
    return True


def _is_only_a_variant(analysis: Analysis, name: str) -> bool:
    rivals = (analysis.facts.declares(kind, name) for kind in (Kind.CONSTANT, Kind.STATIC))
    return analysis.facts.declares(Kind.VARIANT, name) and not any(rivals)


def has_inert_temporaries(analysis: Analysis, node: Node) -> bool:
    """No temporary made on the way to the value of `node` has a destructor that anyone could observe."""
    pending = [node]
    while pending:
        current = pending.pop()
        if is_pure(analysis, current):
            continue
        if current.type == "closure_expression" and not has_token(current, "move"):
            continue
        if current.type in ("reference_expression", "parenthesized_expression") and is_pure(
            analysis, operand(current)
        ):
            continue
        if current.type != "call_expression":
            return False
        if current != node and type_of(analysis, current).name not in ("iterator", "&", "&mut"):
            return False
        method = method_call(analysis.source, current)
        callee = method.receiver if method else part(current, "function")
        pending += [callee.children[0] if callee.type == "generic_function" else callee, *arguments(current)]
    return True


def _operands(analysis: Analysis, node: Node) -> list[Node] | None:
    """None when the outermost operation of `node` is not pure."""
    if node.type in LITERALS or node.type in PATHS:
        return []
    if node.type == "parenthesized_expression":
        return [operand(node)]
    if node.type == "type_cast_expression":
        return [part(node, "value")]
    if node.type == "reference_expression":
        return [operand(node)]
    if node.type == "range_expression":
        return code_children(node)
    if base := base_of(analysis.source, node):
        # With any other base, a field, an index or a `*` can run a `Deref` or an `Index`.
        holder = type_of(analysis, base)
        if node.type == "index_expression":
            return code_children(node) if holder.referent.is_sequence or holder.referent.is_text else None
        is_built_in = holder.name in ("&", "&mut", "*", "Box") and node.type == "unary_expression"
        return [base] if is_built_in or type_of(analysis, node) != UNKNOWN else None
    if node.type in ("unary_expression", "binary_expression"):
        operands = code_children(node)
        return operands if all(type_of(analysis, each).is_scalar for each in operands) else None
    if call := method_call(analysis.source, node):
        receiver = type_of(analysis, call.receiver)
        is_known = (
            (call.name in _VIEWS and not receiver.referent.is_own and not call.arguments)
            or (call.name in ARITHMETIC and receiver.is_integer)
            or (call.name in POINTER_STEPS and receiver.name == "*")
        )
        return [call.receiver, *call.arguments] if is_known and type_of(analysis, node) != UNKNOWN else None
    return None
