"""Whether a caller could lend out what it passes as a pointer."""

import re

from tree_sitter import Node

from reox_lsp._idioms.unsafe.addresses import Address, Form, address_of, borrowed_by, method_of, whole_place
from reox_lsp._idioms.unsafe.parameters import borrowed_parameters, is_inline, target_of
from reox_lsp._idioms.unsafe.passing import Passing, only_borrows, passings_in, swap_at
from reox_lsp._idioms.unsafe.program import READING_MACROS, Code, Program
from reox_lsp._semantics.access import steps_of
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.standard_methods import COMPUTING
from reox_lsp._semantics.words import word_set
from reox_lsp._syntax.expressions import (
    STRINGS,
    arguments,
    is_dereference,
    is_part,
    operator,
    parent_of,
    part,
    with_brackets,
)
from reox_lsp._syntax.nodes import ancestors, descendants, enclosing

# These give back nothing that borrows from their receiver.
_DONE_AT_ONCE = COMPUTING | word_set(
    """len is_empty push pop clear fill swap reverse sort sort_unstable contains to_vec copy_from_slice
    copy_within extend_from_slice resize"""
)
_SPARE_ROOM = word_set(
    "with_capacity reserve reserve_exact try_reserve try_reserve_exact set_len spare_capacity_mut capacity"
)
_SHORTENING = word_set(
    """clear truncate pop pop_if remove swap_remove drain retain retain_mut dedup dedup_by dedup_by_key
    split_off splice extract_if resize resize_with append"""
)
_NEW_VECTOR = re.compile(r"vec!|(?:::)?(?:(?:std|alloc)::vec::)?(?:Vec::new|from_elem)\b")
_MAKING_POINTERS = re.compile(r"as_(?:mut_)?ptr(?:_range)?|from_(?:ref|mut)|into_raw\w*|leak")


def why_not_lent(program: Program, code: Code, address: Address) -> str:
    """For an address that starts from a variable of the caller's, other than a raw pointer."""
    binding, name = address.binding(code), code.source.of(address.root(code))
    if binding is None or binding.is_doubtful:
        return f"`{name}` is no variable of the caller's"
    steps = steps_of(address.place)
    kinds = [type_of(code.analysis, step) for step in steps[:-1]]
    if not all(
        each.referent.is_sequence or each.referent.name == "tuple" or program.facts.is_struct(each.referent)
        for each in kinds
    ):
        return f"the way from `{name}` to what is passed is not known"
    if address.form is Form.START and any(step.type == "index_expression" for step in steps):
        return f"C code may run from one row of `{name}` into the next"
    if _fate(program, (code, binding)) == "escapes":
        return f"another raw pointer to `{name}` may exist"
    if address.form is Form.START and type_of(code.analysis, address.place).referent.name == "Vec":
        return _why_not_vector(program, code, address, binding)
    return ""


def is_alone(program: Program, code: Code, address: Address) -> bool:
    """Whether nothing but the variable itself leads to that memory, whatever else the callee does."""
    binding, root = address.binding(code), address.root(code)
    if binding is None or _fate(program, (code, binding)) != "unshared":
        return False
    held = type_of_binding(code.analysis, binding)
    if held.name == "Vec":
        return address.place == root and _is_new_vector(code, binding)
    if held.is_reference:
        is_parameter = binding.declaration.type == "parameter"
        return is_parameter and address.place == root and held.inner.name in ("slice", "array")
    return type_of(code.analysis, address.place).name not in ("Vec", "Box", "&", "&mut", "_") and is_inline(
        code, root, address.place
    )


def seen_through(program: Program, code: Code, address: Address) -> tuple[Address, Node] | None:
    """For a `p` after `let p = items.as_mut_ptr();`, that address and that `let`."""
    binding = address.binding(code)
    declaration = binding.declaration if binding else address.place
    value = declaration.child_by_field_name("value") if declaration.type == "let_declaration" else None
    origin = address_of(program, code, value) if value and address.form is Form.POINTER else None
    lender = origin.binding(code) if origin else None
    if (
        not (binding and origin and lender)
        or origin.form is not Form.START
        or origin.index
        or origin.pointees
    ):
        return None
    if origin.place.type != "identifier" or address.index or code.has_in_format_string(binding.name):
        return None
    if len(binding.uses) != 1 or part(declaration, "pattern") != binding.node:
        return None
    # The rest of the statement may be a loop, which comes back to the call.
    end = next(each for each in ancestors(address.node) if parent_of(each) == parent_of(declaration)).end_byte
    between = [
        each
        for each in descendants(parent_of(declaration))
        if declaration.end_byte <= each.start_byte < end
        and each.child_count == 0
        and code.source.of(each) == lender.name
    ]
    is_steady = all(each in lender.uses and method_of(code, each) == "len" for each in between)
    return (
        (origin, declaration) if is_steady and not enclosing(address.node, ("closure_expression",)) else None
    )


def _why_not_vector(program: Program, code: Code, address: Address, binding: Binding) -> str:
    if address.place.type != "identifier":
        return "a pointer into a vector that is a field may be kept beside it"
    is_new = _is_new_vector(code, binding) and _fate(program, (code, binding)) == "unshared"
    if _may_use_spare_room(program, code, binding, is_new=is_new):
        return f"the spare capacity of `{binding.name}` may be in use"
    if not is_new and _keeps_pointers(program, None):
        return f"another raw pointer into `{binding.name}` may exist"
    return ""


def _may_use_spare_room(program: Program, code: Code, vector: Binding, *, is_new: bool) -> bool:
    package = program.package
    # An unsafe function may ask its callers to have reserved some.
    if not is_new and code.entry in package.reached(each for each in program.public if each.is_unsafe):
        return True
    entries = (
        package.reached([code.entry]) if is_new else (each for each in package.entries if not each.is_test)
    )
    return any(method_of(code, use) in _SHORTENING for use in vector.uses) or any(
        call.name in _SPARE_ROOM or (call.name in _SHORTENING and not (is_new and entry is code.entry))
        for entry in entries
        for call in entry.words.mentions
        if call.is_method or call.path[1:]
    )


def _is_new_vector(code: Code, binding: Binding) -> bool:
    value = (
        binding.declaration.child_by_field_name("value")
        if binding.declaration.type == "let_declaration"
        else None
    )
    is_replaced = any(is_part(use, parent_of(use), "left") for use in binding.uses)
    return value is not None and not is_replaced and _NEW_VECTOR.match(code.source.of(value)) is not None


@remembered
def _keeps_pointers(program: Program, _: None) -> bool:
    """Whether any `as_ptr` in the package is more than the argument of a call that only borrows."""
    for entry in (each for each in program.package.entries if b"_ptr" in each.text and not each.is_test):
        words = entry.words
        for at in (
            at for name in ("as_ptr", "as_mut_ptr") for at in words.places(name) if '"' not in words[at - 2]
        ):
            code = program.code(entry)
            if code.node.type != "function_item":
                return True
            field = parent_of(code.node_at(at))
            root = steps_of(field)[0]
            if not _is_lent(program, code, root):
                return True
    return False


@remembered
def _fate(program: Program, variable: tuple[Code, Binding]) -> str:
    return _fate_of(program, *variable, {variable[1]})


def _fate_of(program: Program, code: Code, binding: Binding, seen: set[Binding]) -> str:
    """`escapes` as a raw pointer, is `borrowed` by safe code that is not followed, or stays `unshared`."""
    fates = {_fate_of_use(program, code, use, seen) for use in binding.uses}
    return next(fate for fate in ("escapes", "borrowed", "unshared") if fate in fates or fate == "unshared")


def _is_lent(program: Program, code: Code, use: Node) -> bool:
    """Whether its address is taken for one call or one access, and is not kept."""
    passing = passings_in(program, code).get(use)
    if passing is not None:
        return _is_only_borrowed(program, passing)
    for outer in ancestors(use):
        if is_dereference(outer):
            address = address_of(program, code, outer.named_children[-1])
            if address and address.root(code) == use and address.form is Form.START:
                return _fate_of_place(program, code, whole_place(code, outer)) == "unshared"
        if outer.type == "let_declaration":
            pointer = code.analysis.binding(part(outer, "pattern"))
            passing = passings_in(program, code).get(pointer.uses[0]) if pointer and pointer.uses else None
            origin = seen_through(program, code, passing.address) if passing else None
            return bool(
                passing and origin and origin[0].root(code) == use and _is_only_borrowed(program, passing)
            )
    return False


def _is_only_borrowed(program: Program, passing: Passing) -> bool:
    target = target_of(program, borrowed_parameters(program, None), passing)
    return bool(target or swap_at(program, passing) or only_borrows(program, passing.code, passing.call))


def _fate_of_use(program: Program, code: Code, use: Node, seen: set[Binding]) -> str:
    if use.type in STRINGS and program.macro_called(code, parent_of(parent_of(use))) in READING_MACROS:
        return "unshared"
    if use.type not in ("identifier", "self") or parent_of(use).type.startswith("token_"):
        macro = enclosing(use, ("macro_invocation",))
        is_plain = macro is not None and not re.search(
            r"ptr|addr_of|\braw\b|\*\s*(?:mut|const)", code.source.of(macro)
        )
        return "borrowed" if is_plain else "escapes"
    if _is_lent(program, code, use):
        return "unshared"
    passing = passings_in(program, code).get(use)
    if passing is not None and not _leaves_the_variable(code, passing.address):
        return _fate_in_callee(program, passing, seen)
    start = with_brackets(use)
    is_reference = type_of(code.analysis, use).is_reference
    if (
        is_reference
        and operator(code.source, parent_of(start)) == "*"
        and parent_of(start).type == "unary_expression"
    ):
        start = parent_of(start)
    place = whole_place(code, start)
    if is_reference and place == with_brackets(use) and not method_of(code, place):
        return _fate_of_borrow(program, code, place)
    return _fate_of_place(program, code, place)


def _leaves_the_variable(code: Code, address: Address) -> bool:
    """Whether it is only a raw pointer that the variable holds, or a place behind one."""
    steps = steps_of(address.place)
    return address.form is Form.POINTER or any(
        type_of(code.analysis, each).name == "*" for each in steps[:-1]
    )


def _fate_of_place(program: Program, code: Code, place: Node) -> str:
    parent = parent_of(place)
    holder = parent_of(parent) if parent.type == "arguments" else parent
    if borrowed_by(program, code, holder) is not None:
        is_raw = holder.type != "reference_expression" or any(each.type == "raw" for each in holder.children)
        return "escapes" if is_raw else _fate_of_borrow(program, code, with_brackets(holder))
    if (method := method_of(code, place)) and type_of(code.analysis, place).name != "*":
        chain = next(
            each
            for each in ancestors(place)
            if parent_of(each).type not in ("field_expression", "call_expression", "index_expression")
        )
        if any(map(_MAKING_POINTERS.fullmatch, re.findall(r"\w+", code.source.of(chain)))):
            return "escapes"
        return "unshared" if method in _DONE_AT_ONCE else "borrowed"
    is_matched = parent.type in ("match_expression", "let_condition", "let_declaration")
    return "escapes" if is_matched and any(each.type == "ref" for each in descendants(parent)) else "unshared"


def _fate_of_borrow(program: Program, code: Code, borrow: Node) -> str:
    """A reference turns into a raw pointer unasked, wherever one is expected."""
    parent = parent_of(borrow)
    holder = parent_of(parent) if parent.type == "arguments" else parent
    if program.macro_called(code, holder) in READING_MACROS or parent.type == "binary_expression":
        return "unshared"
    is_method_argument = parent.type == "arguments" and part(holder, "function").type == "field_expression"
    if is_method_argument and code.source.of(part(part(holder, "function"), "field")) in _DONE_AT_ONCE - {
        "push"
    }:
        return "unshared"
    return "borrowed" if parent.type == "for_expression" else "escapes"


def _fate_in_callee(program: Program, passing: Passing, seen: set[Binding]) -> str:
    entry = program.callee(passing.code, passing.call)
    callee = program.code(entry) if entry and not entry.is_foreign else None
    if (
        callee is None
        or callee.node.type != "function_item"
        or len(callee.parameters) != len(arguments(passing.call))
    ):
        return "escapes"
    parameter = callee.parameters[passing.position]
    if parameter.type != "parameter" or part(parameter, "type").type != "reference_type":
        return "escapes"
    binding = callee.analysis.binding(part(parameter, "pattern"))
    if binding is None or "&" in callee.entry.result or "<" in callee.entry.result:
        return "borrowed"
    if binding in seen:
        return "unshared"
    seen.add(binding)
    return _fate_of(program, callee, binding, seen)
