"""Pointer expressions, read as the place that they point to."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from tree_sitter import Node

from reox_lsp._idioms.unsafe.program import ADDRESS_MACROS, Code, Program
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.types import INTEGER_RANGES, RUST_INTEGERS, UNKNOWN, USIZE
from reox_lsp._syntax.expressions import (
    arguments,
    binds_tightly,
    is_dereference,
    method_call,
    operand,
    parent_of,
    part,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_text

STEPS = ("offset", "add")
# These may leave the memory, so they are as good as an index only where the result is dereferenced at once.
WRAPPING_STEPS = ("wrapping_offset", "wrapping_add")
Parts = list[Node | str]


class Form(Enum):
    PLACE = auto()  # `&mut x`
    START = auto()  # `items.as_mut_ptr()`
    POINTER = auto()  # a variable that is a raw pointer
    REFERENCE = auto()  # a variable that is a reference


@dataclass(frozen=True, eq=False)
class Address:
    node: Node
    place: Node
    form: Form
    # The `i` of `.offset(i)`.
    index: Node | None = None
    # What it is cast to point to, innermost first. None where that is not written.
    pointees: tuple[Node | None, ...] = ()

    def root(self, code: Code) -> Node:
        return steps_of(self.place)[0]

    def binding(self, code: Code) -> Binding | None:
        return code.analysis.binding(self.root(code))

    def points_to(self, code: Code, owner: Code, pointee: Node) -> bool:
        """Whether every cast on the way is to a pointer to `pointee`, which is written in `owner`."""
        wanted, spelled = owner.analysis.declared_type(pointee), code_text(owner.source, pointee)
        return all(
            each is not None
            and (
                code_text(code.source, each) == spelled
                or (each.type == "type_identifier" and code.source.of(each) == "_")
                or (
                    not wanted.arguments
                    and _plain(code.analysis.declared_type(each).name) == _plain(wanted.name) != UNKNOWN.name
                )
            )
            for each in self.pointees
        )


def address_of(program: Program, code: Code, node: Node) -> Address | None:
    found = _address(program, code, node)
    return replace(found, node=node) if found else None


def _address(program: Program, code: Code, node: Node) -> Address | None:
    source, node = code.source, without_brackets(node)
    if node.type == "type_cast_expression":
        spelled, inner = part(node, "type"), _address(program, code, part(node, "value"))
        return _cast(code, inner, part(spelled, "type")) if inner and spelled.type == "pointer_type" else None
    if (place := borrowed_by(program, code, node)) is not None:
        if is_dereference(place):
            return _address(program, code, operand(place))
        return Address(node, place, Form.PLACE)
    if call := method_call(source, node):
        if call.name in ("as_ptr", "as_mut_ptr"):
            receiver = without_brackets(call.receiver)
            return (
                Address(node, receiver, Form.START)
                if type_of(code.analysis, receiver).referent.is_sequence
                else None
            )
        inner = _address(program, code, call.receiver)
        if inner and call.name in ("cast", "cast_mut", "cast_const"):
            return _cast(code, inner, None) if call.name == "cast" else inner
        if inner and inner.index is not None and not inner.pointees and further_step(code, inner.index):
            return inner if without_brackets(call.receiver) == parent_of(parent_of(inner.index)) else None
        # After a cast, a step may be of another size.
        can_step = (
            inner and inner.index is None and not inner.pointees and inner.form in (Form.START, Form.POINTER)
        )
        return (
            replace(inner, index=call.arguments[0])
            if inner
            and can_step
            and call.name in STEPS
            and call.arguments
            and can_be_index(code, call.arguments[0])
            else None
        )
    binding = code.analysis.binding(node)
    kind = type_of(code.analysis, node).name if binding else ""
    if binding and binding.declaration.type == "let_declaration" and kind == UNKNOWN.name:
        value = binding.declaration.child_by_field_name("value")
        maker = method_call(source, value) if value else None
        kind = "*" if maker and maker.name in ("as_ptr", "as_mut_ptr") else kind
    form = {"*": Form.POINTER, "&": Form.REFERENCE, "&mut": Form.REFERENCE}.get(kind)
    return Address(node, node, form) if form else None


def _cast(code: Code, inner: Address, pointee: Node | None) -> Address:
    decays = (
        inner.form is Form.PLACE
        and not inner.pointees
        and pointee is not None
        and (held := type_of(code.analysis, inner.place)).name == "array"
        and held.inner != UNKNOWN
        and held.inner.name != "array"
        and code.analysis.declared_type(pointee) == held.inner
    )
    return replace(inner, form=Form.START) if decays else replace(inner, pointees=(*inner.pointees, pointee))


def borrowed_by(program: Program, code: Code, node: Node) -> Node | None:
    """`x` of `&mut x`, `&raw const x` or `addr_of!(x)`."""
    if node.type == "reference_expression":
        return without_brackets(part(node, "value"))
    is_macro = program.macro_called(code, node) in ADDRESS_MACROS and len(arguments(node)) == 1
    return without_brackets(arguments(node)[0]) if is_macro else None


def whole_place(code: Code, node: Node) -> Node:
    """`x.items[i]` for the `x` or the `x.items` in it. A method's name is no part of it."""
    while True:
        node = with_brackets(node)
        parent = parent_of(node)
        is_method = parent.type == "field_expression" and method_of(code, node) != ""
        if (
            is_method
            or parent.type not in ("field_expression", "index_expression")
            or parent.named_children[0] != node
        ):
            return node
        node = parent


def method_of(code: Code, receiver: Node) -> str:
    """The method that is called on it."""
    field = parent_of(receiver)
    holder = parent_of(field)
    holder = parent_of(holder) if holder.type == "generic_function" else holder
    call = method_call(code.source, holder) if field.type == "field_expression" else None
    return call.name if call and call.receiver == receiver else ""


def can_be_index(code: Code, step: Node) -> bool:
    """Not where `offset` alone may make it an `isize`: under a cast, it would be worked out as an `i32`."""
    return method_name_around(code, step).endswith("add") or (
        type_of(code.analysis, step).is_integer or constant_of(code, step) is not None
    )


def as_index(code: Code, step: Node) -> Parts:
    """The argument of `offset` or `add`, with any further step, as a `usize`."""
    if further := further_step(code, step):
        rest = f" {'-' if further < 0 else '+'} {abs(further)}"
        first: Parts = (
            [step] if binds_tightly(step) or step.type == "type_cast_expression" else ["(", step, ")"]
        )
        return (
            [*first, rest]
            if method_name_around(code, step).endswith("add")
            else ["(", *first, f"{rest}) as usize"]
        )
    if (value := constant_of(code, step)) is not None and value >= 0:
        return [str(value)]
    bare = without_brackets(step)
    if bare.type == "type_cast_expression" and code.source.of(part(bare, "type")) == "isize":
        value_node = part(bare, "value")
        if type_of(code.analysis, value_node) == USIZE:
            return [without_brackets(value_node)]
        return [value_node, " as usize"]
    if method_name_around(code, step).endswith("add"):
        return [step]
    return [step, " as usize"] if binds_tightly(step) else ["(", step, ") as usize"]


def further_step(code: Code, step: Node) -> int:
    """The 1 of `p.offset(step).add(1)`, as C's `p + i + 1` comes out. Nought where there is none."""
    pointer = parent_of(parent_of(step))
    name = method_of(code, pointer)
    if name not in ("add", "sub", "offset") or method_name_around(code, step) not in ("add", "offset"):
        return 0
    listed = arguments(parent_of(parent_of(pointer)))
    return (constant_of(code, listed[0]) or 0) * (-1 if name == "sub" else 1) if listed else 0


def method_name_around(code: Code, argument: Node) -> str:
    call = method_call(code.source, parent_of(parent_of(argument)))
    return call.name if call else ""


def constant_of(code: Code, node: Node) -> int | None:
    """A literal that its casts leave as it is."""
    node, ranges = without_brackets(node), []
    while node.type == "type_cast_expression":
        ranges.append(INTEGER_RANGES.get(code.analysis.declared_type(part(node, "type")).name, range(0)))
        node = without_brackets(part(node, "value"))
    literal = integer_literal(code.source, node)
    return literal.value if literal and all(literal.value in each for each in ranges) else None


def _plain(name: str) -> str:
    """`c_int` is `i32` wherever the two are mixed and it compiles."""
    return next(
        (
            each
            for each, held in RUST_INTEGERS.items()
            if name.startswith("c_") and "long" not in name and held == INTEGER_RANGES.get(name)
        ),
        name,
    )
