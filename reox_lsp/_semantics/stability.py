"""Whether a value stays the same while a loop runs."""

import re

from tree_sitter import Node

from reox_lsp._semantics.access import Effect, access_of, is_in_macro, steps_of
from reox_lsp._semantics.analysis import Analysis, function_around
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.purity import is_pure, pure_parts
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.types import UNKNOWN, written_path
from reox_lsp._syntax.expressions import PATHS, method_call, parent_of, part, without_brackets
from reox_lsp._syntax.nodes import ancestors, enclosing, span_of

_RAW_ACCESS = re.compile(rb"\bunsafe\b|\*\s*(?:mut|const)\b|&\s*raw\b|addr_of|_ptr\b")
_KEEPING_LENGTH = frozenset({"swap", "fill", "reverse", "iter_mut", "get_mut", "sort"})


def is_invariant(analysis: Analysis, node: Node, loop: Node) -> bool:
    """Whether `node` is pure, and has the same value at every round of `loop`."""
    if not is_pure(analysis, node):
        return False
    for each in pure_parts(analysis, node):
        if type_of(analysis, each).name == "*":
            return False
        if each.type in PATHS and not _is_steady(analysis, each, loop):
            return False
    return True


def has_same_length(analysis: Analysis, one: Node, other: Node) -> bool:
    """Whether two uses of a variable see a sequence or string of the same length."""
    binding = analysis.binding(one)
    if not binding or binding != analysis.binding(other):
        return False
    if is_frozen(analysis, binding):
        return True
    first, last = sorted((one, other), key=span_of)
    # A loop around the later one alone can come back to it after a change further down.
    around = [each for each in ancestors(last) if each.start_byte > first.start_byte]
    between = (use for use in binding.uses if first.start_byte < use.start_byte < around[-1].end_byte)
    return not may_be_aliased(analysis, binding) and not any(
        _may_change(analysis, use, first, only_length=True) for use in between
    )


@remembered
def may_be_aliased(analysis: Analysis, binding: Binding) -> bool:
    """Whether a raw pointer or a macro's body may reach the variable, unseen by the borrow checker."""
    if binding.is_doubtful or any(
        is_in_macro(use) and enclosing(use, ("macro_definition",)) for use in binding.uses
    ):
        return True
    if not _has_raw_access(analysis, function_around(binding.node)):
        return False
    is_unique = type_of_binding(analysis, binding).name == "&mut"
    for use in binding.uses:
        access = access_of(analysis, use)
        if type_of_binding(analysis, binding).name == "*" and _leads_away(access.place):
            continue
        if (
            access.effect == Effect.UNKNOWN
            or parent_of(access.place).type == "reference_expression"
            or (is_unique and access.effect == Effect.VALUE and access.place == use)
        ):
            return True
    return False


def _leads_away(place: Node) -> bool:
    """Whether it lies behind the raw pointer that it starts from, so that borrowing it leaves that alone."""
    return any(step.type == "unary_expression" for step in steps_of(place)[1:])


def are_apart(analysis: Analysis, one: Node, other: Node) -> bool:
    """Whether two places that start at the same variable lie in different fields of a struct."""
    source = analysis.source
    for left, right in zip(steps_of(one)[1:], steps_of(other)[1:], strict=False):
        if not left.type == right.type == "field_expression":
            return False
        if source.of(part(left, "field")) != source.of(part(right, "field")):
            owner = type_of(analysis, part(left, "value")).referent
            return analysis.facts.is_struct(owner) and UNKNOWN not in (
                type_of(analysis, left),
                type_of(analysis, right),
            )
    return False


def is_frozen(analysis: Analysis, binding: Binding) -> bool:
    """Nothing can be changed through the variable itself, short of a cell."""
    held = type_of_binding(analysis, binding)
    return not binding.is_mutable and not binding.is_doubtful and (held.name == "&" or held.is_scalar)


def _is_steady(analysis: Analysis, name: Node, loop: Node) -> bool:
    binding = analysis.binding(name)
    if not binding:
        return _is_constant(analysis, name)
    place = access_of(analysis, name).place
    if is_frozen(analysis, binding) or (
        not binding.is_mutable
        and not binding.is_doubtful
        and place == name
        and not access_of(analysis, name).method
    ):
        return True
    if may_be_aliased(analysis, binding):
        return False
    only_length = access_of(analysis, name).method in ("len", "is_empty")
    return not any(_may_change(analysis, use, place, only_length) for use in binding.uses_in(loop))


def _may_change(analysis: Analysis, use: Node, place: Node, only_length: bool) -> bool:
    access = access_of(analysis, use)
    if access.effect == Effect.BORROW or are_apart(analysis, place, access.place):
        return False
    if access.effect == Effect.VALUE and type_of(analysis, access.place).is_copy:
        return False
    if not only_length or is_in_macro(use):
        return True
    # Changing an element leaves the length alone.
    steps, depth = steps_of(access.place), len(steps_of(place))
    if len(steps) < depth or analysis.source.of(steps[depth - 1]) != analysis.source.of(place):
        return True
    return (
        access.method not in _KEEPING_LENGTH or access.effect == Effect.UNKNOWN
        if len(steps) == depth
        else steps[depth].type != "index_expression"
    )


def _is_constant(analysis: Analysis, path: Node) -> bool:
    text = analysis.source.of(path)
    is_limit = text.endswith(("::MAX", "::MIN")) and type_of(analysis, path).is_integer
    return is_limit or analysis.facts.item_at(Kind.CONSTANT, written_path(analysis.source, path)) != UNKNOWN


@remembered
def _has_raw_access(analysis: Analysis, function: Node) -> bool:
    return _RAW_ACCESS.search(span_of(function).of(analysis.source.text)) is not None


def defining_value(analysis: Analysis, node: Node) -> Node | None:
    """`e`, when `node` names the `x` of an immutable `let x = e;`."""
    binding = analysis.binding(without_brackets(node))
    if (
        not binding
        or binding.is_mutable
        or binding.is_doubtful
        or binding.declaration.type != "let_declaration"
    ):
        return None
    is_plain = part(binding.declaration, "pattern") == binding.node
    return binding.declaration.child_by_field_name("value") if is_plain else None


def measured_by(analysis: Analysis, node: Node) -> Node | None:
    """`v`, when `node` is `v.len()` of a standard sequence or string."""
    call = method_call(analysis.source, without_brackets(node))
    if not call or call.name != "len" or call.arguments:
        return None
    measured = type_of(analysis, call.receiver).referent
    return call.receiver if measured.is_sequence or measured.is_text else None
