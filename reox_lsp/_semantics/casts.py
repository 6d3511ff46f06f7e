"""Which casts of a chain make a difference on some target."""

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.integers import is_never_wider, is_same_type
from reox_lsp._semantics.ranges import always_fits, range_of
from reox_lsp._semantics.types import ANY_INTEGER, Type
from reox_lsp._syntax.expressions import cast_chain, part


def effective_casts(analysis: Analysis, outermost: Node) -> list[Node]:
    """With these alone, from the inside out, the chain has the same value and type."""
    base, casts = cast_chain(outermost)
    kept: list[Node] = []
    for current, following in zip(casts, [*casts[1:], None], strict=True):
        value = kept[-1] if kept else base
        is_passed_over = following and _is_passed_over(analysis, value, current, following)
        if not is_passed_over and not _is_same(analysis, value, current):
            kept.append(current)
    return kept


def _is_same(analysis: Analysis, value: Node, cast: Node) -> bool:
    held, target = type_of(analysis, value), type_of(analysis, cast)
    if value.type == "type_cast_expression":
        written = [analysis.source.of(part(each, "type")) for each in (value, cast)]
        if written[0] == written[1] and "_" not in written[0].replace("*", " ").split():
            return True
    return is_same_type(held, target)


def _is_passed_over(analysis: Analysis, value: Node, cast: Node, following: Node) -> bool:
    held, middle, target = (type_of(analysis, each) for each in (value, cast, following))
    if held.name == middle.name == target.name == "*":
        return is_thin_pointer(target) and is_thin_pointer(middle)
    if held == ANY_INTEGER or not middle.is_integer or not range_of(analysis, value):
        return False
    if target.name in ("f32", "f64"):
        return held.is_integer and always_fits(analysis, value, middle)
    return target.is_integer and (always_fits(analysis, value, middle) or is_never_wider(target, middle))


def is_thin_pointer(pointer: Type) -> bool:
    while pointer.inner.name == "*":
        pointer = pointer.inner
    return pointer.name == "*" and (
        pointer.inner.is_scalar or pointer.inner.is_own or pointer.inner.name == "c_void"
    )
