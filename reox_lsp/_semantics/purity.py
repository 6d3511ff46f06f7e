"""Expressions that only compute a value."""

from collections.abc import Iterator

from tree_sitter import Node

from reox_lsp._semantics.access import base_of, moves_a_variable
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.standard_methods import ARITHMETIC, POINTER_STEPS, READING
from reox_lsp._semantics.types import UNKNOWN, written_path
from reox_lsp._syntax.expressions import (
    LITERALS,
    PATHS,
    arguments,
    has_token,
    method_call,
    operand,
    part,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_children

_VIEWS = READING - {"to_vec", "to_string", "to_owned", "clone", "to_lowercase", "to_uppercase", "parse"}
_FRESH = ("call_expression", "range_expression")
_WRAPPERS = ("Some", "None", "Ok", "Err")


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
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type == "call_expression":
            pending += arguments(current)
            if not _is_plain_constructor(analysis, part(current, "function")):
                return False
        elif current.type == "unary_expression" and operand(current).type in LITERALS:
            continue
        elif current.type in PATHS and not analysis.binding(current):
            if not _is_plain_constant(analysis, current) and not _is_plain_constructor(analysis, current):
                return False
        elif current.type not in LITERALS | {"unit_expression"} and not (
            or_variable and current.type in PATHS
        ):
            return False
    return True


def _is_plain_constant(analysis: Analysis, path: Node) -> bool:
    return analysis.facts.item_at(Kind.CONSTANT, written_path(analysis.source, path)).is_copy


def _is_plain_constructor(analysis: Analysis, path: Node) -> bool:
    """Whether `path` is known to be a variant or a struct, of a type that does not implement `Drop`."""
    if path.type not in PATHS or analysis.binding(path):
        return False
    facts, written = analysis.facts, written_path(analysis.source, path)
    name = analysis.source.of(path.child_by_field_name("name") or path)
    enums = {each.name for each in facts.declared(Kind.VARIANT, name)}
    owner = analysis.declared_type(path.child_by_field_name("path"))
    if owner.is_own:
        enum = owner.name.removeprefix("crate::")
        return enum in enums and not facts.may_have_destructor(enum)
    if path.type == "scoped_identifier" and facts.is_standard(written):
        return name[0].isupper()
    if any(facts.declares(kind, name) for kind in (Kind.CONSTANT, Kind.STATIC, Kind.FUNCTION)):
        return False
    made = analysis.declared_type(path)
    types = enums | {made.name.removeprefix("crate::")} if made.is_own else enums
    if any(map(facts.may_have_destructor, types)):
        return False
    if made.is_own or written.name in _WRAPPERS:
        return True
    is_renamed = any(
        each.name.split("::")[-2:] not in [[enum, name] for enum in enums]
        for each in facts.declared(Kind.IMPORT, name)
    )
    is_bare = written.name == name and not facts.declares(Kind.NOMINAL, name)
    return bool(enums) and is_bare and not is_renamed and not facts.may_be_foreign(written)


def _makes_nothing_to_drop(analysis: Analysis, path: Node) -> bool:
    """A variable or a static is a place, but each mention of a constant or a unit struct is a new value."""
    facts, written = analysis.facts, written_path(analysis.source, path)
    if analysis.binding(path) or type_of(analysis, path).drops_unseen:
        return True
    name = analysis.source.of(path.child_by_field_name("name") or path)
    if any(facts.declares(kind, name) for kind in (Kind.CONSTANT, Kind.NOMINAL, Kind.VARIANT)):
        return _is_plain_constructor(analysis, path)
    is_static = (
        facts.declares(Kind.STATIC, name) and written.name == name and not facts.may_be_foreign(written)
    )
    is_function = name[0].islower()
    return is_static or is_function or _is_plain_constructor(analysis, path)


def has_inert_temporaries(analysis: Analysis, node: Node) -> bool:
    """No temporary made on the way to the value of `node` has a destructor that anyone could observe."""
    pending = [node]
    while pending:
        current = pending.pop()
        if is_pure(analysis, current):
            continue
        if current.type == "closure_expression" and not has_token(current, "move"):
            if moves_a_variable(analysis, current):
                return False
            continue
        if current.type in ("reference_expression", "parenthesized_expression") and is_pure(
            analysis, operand(current)
        ):
            continue
        if current.type != "call_expression":
            return False
        if current != node and type_of(analysis, current).name not in ("iterator", "&", "&mut"):
            return False
        if _owns_its_items(analysis, current):
            return False
        method = method_call(analysis.source, current)
        callee = method.receiver if method else part(current, "function")
        callee = callee.children[0] if callee.type == "generic_function" else callee
        pending += (
            arguments(current) if not method and callee.type in PATHS else [callee, *arguments(current)]
        )
    return True


def _owns_its_items(analysis: Analysis, call: Node) -> bool:
    """Whether `call` makes an iterator that takes over values with a destructor."""
    method = method_call(analysis.source, call)
    if not method or type_of(analysis, call).name != "iterator":
        return False
    taken = list(method.arguments) if method.name in ("zip", "chain") else []
    if method.name == "into_iter" or type_of(analysis, method.receiver).name == "iterator":
        taken.append(method.receiver)
    # A call is judged in its own turn.
    variables = (each for each in map(without_brackets, taken) if each.type not in _FRESH)
    return not all(type_of(analysis, each).drops_unseen for each in variables)


def _operands(analysis: Analysis, node: Node) -> list[Node] | None:
    """None when the outermost operation of `node` is not pure."""
    if node.type in LITERALS or node.type in PATHS:
        return [] if node.type in LITERALS or _makes_nothing_to_drop(analysis, node) else None
    if node.type == "parenthesized_expression":
        return [operand(node)]
    if node.type == "type_cast_expression":
        # A cast to a box moves its operand into a temporary.
        return [part(node, "value")] if type_of(analysis, node).is_copy else None
    if node.type == "reference_expression":
        return [operand(node)]
    if node.type == "range_expression":
        return code_children(node)
    if base := base_of(node):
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
        # An iterator's `last` runs its closures.
        is_view = call.name in _VIEWS and not receiver.referent.is_own and receiver.name != "iterator"
        is_known = (
            (is_view and not call.arguments)
            or (call.name in ARITHMETIC and receiver.is_integer)
            or (call.name in POINTER_STEPS and receiver.name == "*")
        )
        return [call.receiver, *call.arguments] if is_known and type_of(analysis, node) != UNKNOWN else None
    return None
