"""The least that an index can be. Arithmetic is taken to overflow before it wraps."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from reox_lsp._idioms.unsafe import headers
from reox_lsp._idioms.unsafe.addresses import constant_of, further_step, method_of
from reox_lsp._idioms.unsafe.program import Code, Program
from reox_lsp._semantics.exits import diverges
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.standard_methods import COMPUTING
from reox_lsp._syntax.expressions import (
    arguments,
    is_part,
    operator,
    parent_of,
    part,
    range_bounds,
    sides,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import ancestors, code_children, descendants
from reox_lsp._syntax.statements import expression_of, has_attribute, statements

_SIGNED = ("i32", "i64", "isize", "c_int", "c_long", "c_longlong")
_DEEPEST = 8
# What `n < c` and its kin say of `n - c`, when they hold and when they do not.
_AT_LEAST = {True: {">": 1, ">=": 0}, False: {"<": 0, "<=": 1}}


def is_never_negative(program: Program, code: Code, step: Node) -> bool:
    """Of the argument of `offset` or `add`, with any further step."""
    least = _Bounds(program).of(code, step, 0)
    return least is not None and min(least, least + further_step(code, step)) >= 0


class _Bounds:
    """None stands for no known bound."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def of(self, code: Code, node: Node, depth: int) -> int | None:
        if (constant := constant_of(code, node)) is not None or depth > _DEEPEST:
            return constant
        node = without_brackets(node)
        if node.type == "type_cast_expression":
            is_wide = code.source.of(part(node, "type")) in ("isize", "usize")
            least = self.of(code, part(node, "value"), depth) if is_wide else None
            return least if least is not None and least >= 0 else None
        if node.type == "binary_expression":
            return self._of_operation(code, node, depth)
        if node.type == "call_expression":
            return self._of_result(code, node, depth + 1)
        binding, held = code.analysis.binding(node), type_of(code.analysis, node).name
        if binding is None or binding.is_doubtful or held not in (*_SIGNED, "usize", "{integer}"):
            return None
        # A `usize` that has wrapped passes any check, and steps back.
        checked = _checked(code, node, binding) if held in _SIGNED and not binding.is_mutable else ()
        return max(checked, default=None) if checked else self._of_variable(code, binding, depth + 1)

    def _of_operation(self, code: Code, node: Node, depth: int) -> int | None:
        symbol, (left, right) = operator(code.source, node), sides(node)
        least, constant = self.of(code, left, depth), constant_of(code, right)
        if least is None:
            return None
        if symbol == "+":
            other = self.of(code, right, depth)
            return None if other is None else least + other
        if symbol == "-" and constant is not None:
            return least - constant
        return least // constant if symbol == "/" and constant and least >= 0 else None

    def _of_variable(self, code: Code, binding: Binding, depth: int) -> int | None:
        """The least that it is ever given, if it is only counted up besides."""
        given = self._first_values(code, binding)
        for use in map(with_brackets, binding.uses if binding.is_mutable else ()):
            parent = parent_of(use)
            symbol = operator(code.source, parent) if is_part(use, parent, "left") else ""
            if parent.type == "assignment_expression" and symbol:
                given.append((code, part(parent, "right")))
            elif parent.type == "compound_assignment_expr" and symbol:
                if symbol != "+=" or constant_of(code, part(parent, "right")) is None:
                    return None
            elif _may_change(code, use):
                return None
        return _least(self.of(owner, value, depth) if value else None for owner, value in given)

    def _first_values(self, code: Code, binding: Binding) -> list[tuple[Code, Node | None]]:
        declaration = binding.declaration
        value = declaration.child_by_field_name("value")
        if declaration.child_by_field_name("pattern") != binding.node:
            return [(code, None)]
        if declaration.type == "for_expression" and value is not None:
            return [(code, (range_bounds(value) or (None,))[0])]
        if declaration.type == "let_declaration":
            return [(code, value)]
        is_parameter = code.node.type == "function_item" and declaration in code.parameters
        if not is_parameter or headers.why_signature_stays(self._program, code):
            return [(code, None)]
        position, uses = code.parameters.index(declaration), self._program.uses(code.entry).found
        return [(use.code, arguments(use.call)[position] if use.call else None) for use in uses]

    def _of_result(self, code: Code, call: Node, depth: int) -> int | None:
        entry = self._program.callee(code, call)
        callee = self._program.code(entry) if entry and not entry.is_foreign else None
        if callee is None or callee.node.type != "function_item" or not headers.is_plain(callee):
            return None
        inside = list(descendants(callee.body))
        # A macro may return too.
        if "!" in {each.type for each in inside if parent_of(each).type == "macro_invocation"}:
            return None
        returns = [each for each in inside if each.type == "return_expression"]
        values = [value for each in returns for value in code_children(each)]
        values += [last for last in map(expression_of, statements(callee.body)[-1:]) if last not in returns]
        return _least(self.of(callee, value, depth) for value in values)


def _least(bounds: Iterable[int | None]) -> int | None:
    known = []
    for each in bounds:
        if each is None:
            return None
        known.append(each)
    return min(known, default=None)


def _may_change(code: Code, use: Node) -> bool:
    parent = parent_of(use)
    return (
        parent.type in ("reference_expression", "token_tree", "match_expression", "let_condition")
        or parent.type in ("tuple_expression", "array_expression")
        or "ref" in code.entry.words.vocabulary
        or method_of(code, use) not in ("", *COMPUTING)
        or "addr_of" in code.source.of(parent_of(parent))[:40]
    )


def _checked(code: Code, use: Node, binding: Binding) -> list[int]:
    """The bounds that the conditions on the way to a use have shown."""
    found = []
    for condition, holds in _conditions_before(code, use):
        test = without_brackets(condition)
        margin = _AT_LEAST[holds].get(operator(code.source, test))
        if margin is not None and code.analysis.binding(sides(test)[0]) is binding:
            limit = constant_of(code, sides(test)[1])
            found += [] if limit is None else [limit + margin]
    return found


def _conditions_before(code: Code, use: Node) -> Iterator[tuple[Node, bool]]:
    for inner in ancestors(use):
        outer = parent_of(inner)
        if outer.type == "if_expression" and is_part(inner, outer, "consequence"):
            yield part(outer, "condition"), True
        for earlier in statements(outer) if outer.type == "block" else ():
            guard = expression_of(earlier)
            is_guard = earlier.end_byte <= inner.start_byte and guard.type == "if_expression"
            if (
                is_guard
                and not has_attribute(earlier)
                and diverges(code.analysis, part(guard, "consequence"))
            ):
                yield part(guard, "condition"), False
