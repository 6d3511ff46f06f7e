"""Where a place lies, and what can move it or make it fail."""

from tree_sitter import Node

from reox_lsp._semantics.access import Effect, access_of, base_of, steps_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.constants import constant_of
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.expectation import is_taken_by_value
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.purity import is_pure, pure_parts
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.stability import may_be_aliased
from reox_lsp._semantics.types import UNKNOWN
from reox_lsp._syntax.expressions import (
    PATHS,
    is_dereference,
    method_call,
    operator,
    parent_of,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_children, enclosing

_CHECKED = frozenset({"+", "-", "*", "/", "%", "<<", ">>"})


def address_inputs(analysis: Analysis, place: Node) -> list[Binding] | None:
    """The unaliased variables whose values alone decide where `place` is. None if other memory has a say."""
    if not is_pure(analysis, place):
        return None
    read: list[Node] = []
    step = without_brackets(place)
    while base := base_of(step):
        read += code_children(step)[1:] if step.type == "index_expression" else []
        held = type_of(analysis, base)
        if (
            step.type != "parenthesized_expression"
            and held.name not in ("array", "tuple")
            and not held.is_own
        ):
            read.append(base)
            break
        step = base
    if not base and not is_variable(analysis, step):
        return None
    inputs = []
    for each in (each for value in read for each in pure_parts(analysis, value)):
        if binding := analysis.binding(each):
            inputs.append(binding)
        elif each.type in PATHS:
            if analysis.facts.item_at(Kind.CONSTANT, analysis.path(each)) == UNKNOWN:
                return None
        elif each.type != "parenthesized_expression" and base_of(each):
            return None
    return None if any(_may_change_unseen(analysis, each) for each in inputs) else inputs


def _may_change_unseen(analysis: Analysis, variable: Binding) -> bool:
    """A borrow of what a raw pointer points to gives no way to the pointer itself."""
    if not may_be_aliased(analysis, variable):
        return False
    if variable.is_doubtful or type_of_binding(analysis, variable).name != "*":
        return True
    return any(
        enclosing(use, ("macro_definition",))
        or not (is_dereference(parent_of(use)) or is_taken_by_value(analysis, use))
        for use in variable.uses
    )


def is_variable(analysis: Analysis, name: Node) -> bool:
    """A local or a static one, as opposed to a constant, of which each mention is a copy."""
    if name.type not in PATHS:
        return False
    return bool(analysis.binding(name)) or analysis.facts.item_at(Kind.STATIC, analysis.path(name)) != UNKNOWN


def is_written(analysis: Analysis, use: Node) -> bool:
    """Whether this use may change the variable itself, and not only what it points to."""
    access = access_of(analysis, use)
    if access.effect in (Effect.VALUE, Effect.BORROW):
        return False
    steps = [step for step in steps_of(access.place) if step.type != "parenthesized_expression"]
    return not (len(steps) > 1 and type_of(analysis, use).name == "*")


def may_panic(analysis: Analysis, pure: Node) -> bool:
    for each in pure_parts(analysis, pure):
        call = method_call(analysis.source, each)
        is_checked = operator(analysis.source, each) in _CHECKED and not base_of(each)
        if each.type == "index_expression" or (call and call.name in ("wrapping_div", "wrapping_rem")):
            return True
        if is_checked and not constant_of(analysis, each):
            return True
    return False
