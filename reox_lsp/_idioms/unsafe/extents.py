"""How much memory a function is sure to use through a pointer, whoever calls it."""

from collections.abc import Sequence

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import constant_of, further_step, whole_place
from reox_lsp._idioms.unsafe.certainty import always_finishes, always_runs
from reox_lsp._idioms.unsafe.parameters import Access, Parameter, is_written
from reox_lsp._idioms.unsafe.program import Code, Program
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.outline import fields_of, fields_open
from reox_lsp._syntax.expressions import (
    has_token,
    parent_of,
    part,
    range_bounds,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import ancestors, descendants, span_of


def extent_of(program: Program, pointer: Parameter) -> str | None:
    """The parameter that counts a slice's elements, or nothing for one value. None where it may use less."""
    code = pointer.code
    held = code.analysis.declared_type(pointer.pointee)
    if not pointer.is_slice:
        is_whole = (
            _is_used_whole(pointer, pointer.accesses, code.body)
            if held.is_scalar
            else _reads_every_field(program, pointer)
        )
        return "" if is_whole else None
    loops = [_loop_of(program, code, each) for each in pointer.accesses]
    first = next(iter(loops), None)
    if not held.is_scalar or first is None or any(each is None or each[1] != first[1] for each in loops):
        return None
    loop, body = first[0], part(first[0], "body")
    runs_out = all(always_finishes(code, each) for each in descendants(body))
    inside = [each for each in pointer.accesses if span_of(body).contains(span_of(each.node))]
    return (
        first[1]
        if runs_out and always_runs(code, loop, code.body) and _is_used_whole(pointer, inside, body)
        else None
    )


def _is_used_whole(pointer: Parameter, accesses: Sequence[Access], block: Node) -> bool:
    """It is always read before it is written, so it holds a value. If it is ever written, it always is."""
    code = pointer.code
    sure = [each for each in accesses if always_runs(code, each.node, block)]
    overwrites = [parent_of(with_brackets(each.node)) for each in accesses if _overwrites(each)]
    is_read_first = any(
        not _overwrites(each) and all(each.node.start_byte < one.end_byte for one in overwrites)
        for each in sure
    )
    return is_read_first and (not pointer.is_written or any(each.writes for each in sure))


def _overwrites(access: Access) -> bool:
    return access.writes and parent_of(with_brackets(access.node)).type == "assignment_expression"


def _reads_every_field(program: Program, pointer: Parameter) -> bool:
    code = pointer.code
    name = code.analysis.declared_type(pointer.pointee).name.removeprefix("crate::")
    structs = program.package.named(name, "struct")
    opener = fields_open(structs[0]) if len(structs) == 1 else None
    if opener is None or pointer.is_written:
        return False
    places = [
        whole_place(code, each.node) for each in pointer.accesses if always_runs(code, each.node, code.body)
    ]
    read = {
        code.source.of(part(place, "field"))
        for place in places
        if place.type == "field_expression"
        and without_brackets(part(place, "value")).type == "unary_expression"
        and type_of(code.analysis, place).is_scalar
    }
    return all(field in read for _, field, _ in fields_of(structs[0].words, opener))


def _loop_of(program: Program, code: Code, access: Access) -> tuple[Node, str] | None:
    """For `p[i]` in `for i in 0..n`, that loop and `n`, which is a parameter that never changes."""
    index = without_brackets(access.index) if access.index and not further_step(code, access.index) else None
    if (
        index is not None
        and index.type == "type_cast_expression"
        and code.source.of(part(index, "type")) in ("isize", "usize")
    ):
        index = without_brackets(part(index, "value"))
    counter = code.analysis.binding(index) if index else None
    if counter is None or counter.is_mutable or counter.declaration.type != "for_expression":
        return None
    loop, values = counter.declaration, part(counter.declaration, "value")
    bounds = range_bounds(values)
    count = (
        code.analysis.binding(bounds[1])
        if bounds and has_token(values, "..") and constant_of(code, bounds[0]) == 0
        else None
    )
    if (
        count is None
        or count.declaration.type != "parameter"
        or not type_of_binding(code.analysis, count).is_integer
    ):
        return None
    is_steady = not count.is_mutable or all(
        parent_of(use).type != "token_tree" and is_written(program, code, use) is False for use in count.uses
    )
    return (loop, count.name) if is_steady and loop in ancestors(access.node) else None
