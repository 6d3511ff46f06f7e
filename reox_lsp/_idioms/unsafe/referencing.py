"""The edits that turn a pointer parameter into a reference or a slice."""

from collections.abc import Sequence

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.unsafe.addresses import Form, Parts, as_index, method_of, whole_place
from reox_lsp._idioms.unsafe.convertible import Loan
from reox_lsp._idioms.unsafe.parameters import Access, Parameter
from reox_lsp._idioms.unsafe.passing import Passing, Swap
from reox_lsp._idioms.unsafe.program import Code
from reox_lsp._idioms.unsafe.proposal import Proposal
from reox_lsp._semantics.access import Effect, access_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import is_pure
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.stability import are_apart
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    arguments,
    is_part,
    method_call,
    parent_of,
    part,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import descendants, span_of
from reox_lsp._syntax.statements import has_attribute, statements

Lending = tuple[Parameter, Loan]


def convert_declaration(proposal: Proposal, parameter: Parameter) -> None:
    code, node = parameter.code, parameter.node
    _remove_mut(proposal, code, parameter.binding)
    proposal.replace(code, part(node, "type"), spelled_type(parameter))


def spelled_type(parameter: Parameter) -> str:
    pointee = parameter.code.source.of(parameter.pointee)
    return _borrow(parameter) + (f"[{pointee}]" if parameter.is_slice else pointee)


def convert_body(proposal: Proposal, parameter: Parameter, still_raw: Sequence[Passing] = ()) -> None:
    code = parameter.code
    for both, rest in parameter.null_checks:
        proposal.rewrite(code, both, [rest])
    for swap in parameter.swaps:
        convert_swap(proposal, swap)
    for access in parameter.accesses:
        proposal.settled.add((code.path, access.node.start_byte))
        if not any(span_of(swap.second.place).contains(span_of(access.node)) for swap in parameter.swaps):
            _convert_access(proposal, parameter, access)
    for passing in (*parameter.lendings, *still_raw):
        if passing.address.form is Form.POINTER:
            _keep_raw(proposal, parameter, passing.address.place)


def convert_swap(proposal: Proposal, swap: Swap) -> None:
    code = swap.code
    first, second = (
        as_index(code, each.index) if each.index else ["0"] for each in (swap.first, swap.second)
    )
    proposal.rewrite(code, swap.call, [swap.first.place, ".swap(", *first, ", ", *second, ")"])


def _convert_access(proposal: Proposal, parameter: Parameter, access: Access) -> None:
    code, outer = parameter.code, with_brackets(access.node)
    is_projected = whole_place(code, access.node) != outer or bool(method_of(code, outer))
    if parameter.is_slice:
        index = as_index(code, access.index) if access.index else ["0"]
        proposal.rewrite(code, outer, [access.name, "[", *index, "]"])
    elif is_projected and not method_of(code, outer):
        # On `&mut i32`, a method such as `clone` or `max` need not be that of `i32`.
        proposal.tidying[code.path].append(layout.replace(code.source, outer, code.source.of(access.name)))


def _keep_raw(proposal: Proposal, parameter: Parameter, name: Node) -> None:
    code = parameter.code
    if parameter.is_slice:
        proposal.insert(code, name.end_byte, ".as_mut_ptr()" if parameter.is_written else ".as_ptr()")
    was_mutable = "mut" in code.source.of(part(parameter.node, "type")).split()[0]
    if (
        was_mutable
        and not parameter.is_written
        and parent_of(name).type == "arguments"
        and parameter.is_slice
    ):
        proposal.insert(
            code,
            name.end_byte,
            ".cast_mut()" if code.analysis.facts.dialect.supports(1, 65) else " as *mut _",
        )
    elif was_mutable and not parameter.is_written and not parameter.is_slice:
        proposal.declined = f"`{parameter.binding.name}` is handed on as a `*mut`"


def lend(proposal: Proposal, lendings: Sequence[Lending]) -> None:
    for parameter, loan in lendings:
        code, address = loan.passing.code, loan.address
        place: Node | str = code.source.of(address.place) if loan.alias else address.place
        if loan.alias is not None:
            proposal.edits[code.path].append(layout.remove_statement(code.source, loan.alias))
        proposal.rewrite(code, address.node, _argument(parameter, loan, place))
    owners = {
        (loan.passing.code, loan.address.binding(loan.passing.code))
        for _, loan in lendings
        if not loan.source
    }
    for code, binding in owners:
        if binding and binding.is_mutable and not _is_still_changed(code, binding, lendings):
            _remove_mut(proposal, code, binding)


def _argument(parameter: Parameter, loan: Loan, place: Node | str) -> Parts:
    code, address, borrow = loan.passing.code, loan.address, _borrow(parameter)
    is_slice = address.form is Form.START or bool(
        address.form is Form.POINTER and loan.source and loan.source.is_slice
    )
    if is_slice and (address.index is not None or not parameter.is_slice):
        index = as_index(code, address.index) if address.index else ["0"]
        return [borrow, place, "[", *index, "..]" if parameter.is_slice else "]"]
    is_borrowed = (
        address.form is not Form.PLACE
        and address.place.type == "identifier"
        and (address.form is Form.POINTER or type_of(code.analysis, address.place).is_reference)
    )
    return [place] if is_borrowed else [borrow, place]


def _is_still_changed(code: Code, binding: Binding, lendings: Sequence[Lending]) -> bool:
    lent = {loan.address.root(code): parameter for parameter, loan in lendings if loan.passing.code is code}
    return (
        any(
            lent[use].is_written
            if use in lent
            else access_of(code.analysis, use).effect in (Effect.CHANGE, Effect.UNKNOWN)
            or "addr_of" in code.source.of(parent_of(parent_of(access_of(code.analysis, use).place)))
            for use in binding.uses
        )
        or type_of(code.analysis, binding.uses[0]).is_reference
    )


def take_out_readers(proposal: Proposal, lendings: Sequence[Lending]) -> None:
    """`f(&mut v, v.len())` does not compile, so such an argument is worked out before the call."""
    code, call = lendings[0][1].passing.code, lendings[0][1].passing.call
    callee, listed = lendings[0][0].code, arguments(call)
    lent = {loan.passing.position for _, loan in lendings}
    readers = sorted(
        {
            position
            for parameter, loan in lendings
            if parameter.is_written and len(_argument(parameter, loan, "")) > 1
            for position in range(loan.passing.position + 1, len(listed))
            if position not in lent and _reads(code, listed[position], loan)
        }
    )
    if not readers:
        return
    statement = _statement_that_starts_with(call, all(_is_of_locals(code, listed[each]) for each in readers))
    names = {position: callee.entry.parameters[position][0][-1] for position in readers}
    others = [each for position, each in enumerate(listed) if position not in lent]
    is_movable = all(is_pure(code.analysis, _unconverted(code, each)) for each in others) and not any(
        edit.span.overlaps(span_of(listed[position]))
        for edit in proposal.edits[code.path]
        for position in readers
    )
    if statement is None or not is_movable or has_attribute(statement):
        proposal.declined = f"a call in `{code.entry.name}` also reads what it would lend"
        return
    indent = layout.indent_at(code.source, statement.start_byte)
    for position, name in names.items():
        name = next(
            each for each in (name, *(f"{name}_{n}" for n in range(2, 99))) if _is_free(code, each, statement)
        )
        value = code.source.of(without_brackets(listed[position]))
        proposal.insert(code, statement.start_byte, f"let {name} = {value};\n{indent}")
        proposal.replace(code, listed[position], name)


def _unconverted(code: Code, argument: Node) -> Node:
    """`n` of `n.try_into().unwrap()`, for a number."""
    outer = method_call(code.source, argument)
    inner = method_call(code.source, outer.receiver) if outer and outer.name == "unwrap" else None
    if inner and inner.name == "try_into" and type_of(code.analysis, inner.receiver).is_integer:
        return inner.receiver
    return argument


def _is_of_locals(code: Code, argument: Node) -> bool:
    """Then it needs no `unsafe`."""
    return all(
        each.type != "unary_expression" and (each.type != "identifier" or code.analysis.binding(each))
        for each in descendants(argument)
    )


def _is_free(code: Code, name: str, statement: Node) -> bool:
    later = (each for each in descendants(parent_of(statement)) if each.start_byte >= statement.start_byte)
    is_used = any(each.child_count == 0 and code.source.of(each) == name for each in later)
    return name != "_" and not is_used and not code.has_in_format_string(name)


def _reads(code: Code, argument: Node, loan: Loan) -> bool:
    binding = loan.address.binding(code)
    uses = binding.uses_in(argument) if binding else []
    return any(not are_apart(code.analysis, loan.address.place, whole_place(code, use)) for use in uses)


def _statement_that_starts_with(call: Node, may_leave_unsafe: bool) -> Node | None:
    """The statement in which nothing is evaluated before the call."""
    node, found = call, None
    while True:
        parent = parent_of(node)
        if parent.type == "block":
            found = node
            is_first = parent_of(parent).type == "unsafe_block" and statements(parent)[0] == node
            if not is_first or not may_leave_unsafe:
                return found
            node = parent_of(parent)
        elif parent.type in ("expression_statement", "return_expression") or (
            parent.type == "let_declaration" and is_part(node, parent, "value")
        ):
            node = parent
        else:
            return found


def _borrow(parameter: Parameter) -> str:
    return "&mut " if parameter.is_written else "&"


def _remove_mut(proposal: Proposal, code: Code, binding: Binding) -> None:
    keyword = binding.node.prev_sibling
    if keyword is not None and keyword.type == "mutable_specifier":
        proposal.replace(code, Span(keyword.start_byte, binding.node.start_byte), "")
