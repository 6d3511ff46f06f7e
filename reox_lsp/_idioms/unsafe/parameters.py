"""What a function does with a pointer parameter."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import (
    STEPS,
    WRAPPING_STEPS,
    Form,
    borrowed_by,
    can_be_index,
    further_step,
    method_of,
    whole_place,
)
from reox_lsp._idioms.unsafe.passing import Passing, Swap, may_write, only_borrows, passings_in, swap_at
from reox_lsp._idioms.unsafe.program import Code, Program
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.standard_methods import COMPUTING, POINTER_STEPS
from reox_lsp._syntax.expressions import (
    ASSIGNMENTS,
    arguments,
    is_dereference,
    is_part,
    operator,
    parent_of,
    part,
    with_brackets,
)
from reox_lsp._syntax.nodes import ancestors, descendants, enclosing

_MATCHING = ("match_expression", "let_condition", "let_declaration")
# What holds one of these may be assigned to as a whole.
_GROUPS = ("tuple_expression", "array_expression", "field_initializer")


@dataclass(frozen=True, eq=False)
class Access:
    """`*p` or `*p.offset(index)`. It is `passed` where it is only on the way to an address."""

    node: Node
    name: Node
    index: Node | None
    writes: bool = False
    passed: bool = False


@dataclass(eq=False)
class Parameter:
    """A pointer that the function only reads and writes through, or hands on. It never keeps or moves it."""

    code: Code
    position: int
    binding: Binding
    accesses: list[Access] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)
    # To a function of a library.
    lendings: list[Passing] = field(default_factory=list)
    forwardings: list[Passing] = field(default_factory=list)
    # Each `p.is_null() || rest` and the like, with its `rest`.
    null_checks: list[tuple[Node, Node]] = field(default_factory=list)
    is_slice: bool = False
    is_written: bool = False

    @property
    def node(self) -> Node:
        return self.code.parameters[self.position]

    @property
    def pointee(self) -> Node:
        return part(part(self.node, "type"), "type")


Parameters = dict[tuple[Entry, int], Parameter]


@remembered
def borrowed_parameters(program: Program, _: None) -> Parameters:
    found = {
        (code.entry, each.position): each
        for code in program.functions
        if not code.entry.is_member and "async" not in code.entry.modifiers
        for each in _parameters_of(program, code)
    }
    while lost := [
        key
        for key, each in found.items()
        if not all(target_of(program, found, one) for one in each.forwardings)
    ]:
        for key in lost:
            del found[key]
    is_growing = True
    while is_growing:
        is_growing = False
        for each in found.values():
            for passing in each.forwardings:
                target = target_of(program, found, passing)
                is_slice = each.is_slice or bool(
                    target and target.is_slice and passing.address.form is Form.POINTER
                )
                is_written = each.is_written or bool(target and target.is_written)
                is_growing |= (is_slice, is_written) != (each.is_slice, each.is_written)
                each.is_slice, each.is_written = is_slice, is_written
    return found


def target_of(program: Program, parameters: Parameters, passing: Passing) -> Parameter | None:
    callee = program.callee(passing.code, passing.call)
    target = parameters.get((callee, passing.position)) if callee else None
    return target if target and passing.address.points_to(passing.code, target.code, target.pointee) else None


def _parameters_of(program: Program, code: Code) -> Iterator[Parameter]:
    if any(each.type != "parameter" for each in code.parameters):
        return
    for position, node in enumerate(code.parameters):
        spelled = part(node, "type")
        if spelled.type != "pointer_type" or "c_void" in code.source.of(spelled):
            continue
        binding = code.analysis.binding(part(node, "pattern"))
        if binding and binding.uses and not code.has_in_format_string(binding.name):
            parameter = Parameter(code, position, binding)
            is_understood = all(_note(program, parameter, use) for use in binding.uses)
            if is_understood and len(parameter.null_checks) < len(binding.uses):
                yield parameter


def _note(program: Program, parameter: Parameter, use: Node) -> bool:
    """False for a use that a reference could not stand in for."""
    code = parameter.code
    if use.type != "identifier" or enclosing(use, ("closure_expression", "async_block", "token_tree")):
        return False
    if check := _null_check(code, use):
        parameter.null_checks.append(check)
        return True
    passing, access = passings_in(program, code).get(use), _access(code, use)
    if passing is None:
        writes = access and is_written(program, code, access.node)
        if access is None or writes is None:
            return False
        parameter.accesses.append(Access(access.node, use, access.index, bool(writes)))
        parameter.is_written |= bool(writes)
        parameter.is_slice |= access.index is not None
        return True
    address = passing.address
    if address.form is not Form.POINTER:
        if access is None or not is_inline(code, access.node, address.place):
            return False
        parameter.accesses.append(Access(access.node, use, access.index, passed=True))
        parameter.is_slice |= access.index is not None
    parameter.is_slice |= address.form is Form.POINTER and address.index is not None
    if swap := swap_at(program, passing):
        parameter.swaps += [swap] * (passing.position == 0)
        parameter.is_written = True
    elif only_borrows(program, code, passing.call):
        parameter.lendings.append(passing)
        parameter.is_slice |= address.form is Form.POINTER
        parameter.is_written |= may_write(program, passing)
    else:
        parameter.forwardings.append(passing)
    return True


def _null_check(code: Code, use: Node) -> tuple[Node, Node] | None:
    """A condition that comes down to its other operand, once the pointer cannot be null."""
    if method_of(code, use) != "is_null":
        return None
    test = parent_of(parent_of(use))
    is_negated = parent_of(test).type == "unary_expression" and operator(code.source, parent_of(test)) == "!"
    test = with_brackets(parent_of(test) if is_negated else test)
    both = parent_of(test)
    if both.type != "binary_expression" or operator(code.source, both) != ("&&" if is_negated else "||"):
        return None
    rest = part(both, "right" if is_part(test, both, "left") else "left")
    return None if "is_null" in code.source.of(rest) else (both, rest)


def _access(code: Code, use: Node) -> Access | None:
    pointer, index = with_brackets(use), None
    if method_of(code, pointer) in (*STEPS, *WRAPPING_STEPS):
        call = parent_of(parent_of(pointer))
        index = next(iter(arguments(call)), None)
        pointer = with_brackets(parent_of(parent_of(call)) if index and further_step(code, index) else call)
    place = parent_of(pointer)
    return (
        Access(place, use, index)
        if is_dereference(place) and (not index or can_be_index(code, index))
        else None
    )


def is_inline(code: Code, start: Node, place: Node) -> bool:
    """Whether `place` lies within `start`: only fields of structs and elements of arrays lead there."""
    node = start
    while node != place:
        parent, held = parent_of(node), type_of(code.analysis, node)
        is_step = {
            "parenthesized_expression": True,
            "field_expression": held.name == "tuple" or code.analysis.facts.is_struct(held),
            "index_expression": held.name == "array",
        }
        if not is_step.get(parent.type):
            return False
        node = parent
    return True


def is_written(program: Program, code: Code, start: Node) -> bool | None:
    """Whether the place that begins with `start` is assigned to or only read. None if it may be borrowed."""
    place = whole_place(code, start)
    parent = parent_of(place)
    holder = parent_of(parent) if parent.type == "arguments" else parent
    if borrowed_by(program, code, holder) is not None:
        return None
    if method := method_of(code, place):
        held = type_of(code.analysis, place)
        is_copied = held.is_scalar or held.name == "*"
        is_known = (
            method in COMPUTING or method in POINTER_STEPS or (held.name == "*" and method != "clone_from")
        )
        return False if (is_copied and is_known) or (held.name == "array" and method == "len") else None
    if parent.type in ASSIGNMENTS:
        return is_part(place, parent, "left")
    if parent.type in _MATCHING and any(each.type == "ref" for each in descendants(parent)):
        return None
    is_destructured = parent.type in (*_GROUPS, "arguments") and any(
        is_part(outer, parent_of(outer), "left")
        and parent_of(outer).type in ASSIGNMENTS
        and outer.type not in ("index_expression", "field_expression", "unary_expression")
        for outer in ancestors(parent)
    )
    is_destination = (
        program.macro_called(code, holder) in ("write", "writeln") and arguments(holder)[0] == place
    )
    return None if is_destructured or is_destination else False
