"""A variable that is declared just before a loop, so that the loop can fill it."""

from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Edit
from reox_lsp._idioms.iteration import Iteration
from reox_lsp._semantics.access import needs_mut
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.types import UNKNOWN, Type
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import part
from reox_lsp._syntax.nodes import descendants
from reox_lsp._syntax.statements import (
    expression_of,
    is_value_of_function,
    returned_value,
    returns_from,
    statement_after,
    statement_before,
)

_OPEN_TYPES = ("abstract_type", "macro_invocation")


@dataclass(frozen=True, slots=True)
class Accumulator:
    binding: Binding
    iteration: Iteration
    initial: Node
    annotation: Node | None
    stays_mutable: bool
    # The statement after the loop, if all that it does is return the variable as a declared type.
    handover: Node | None
    returned_as: Type


def accumulator_of(analysis: Analysis, iteration: Iteration, name: Node) -> Accumulator | None:
    """`name` must be the loop's only use of the variable."""
    binding = analysis.binding(name)
    if not binding or binding.is_doubtful or binding.uses_in(iteration.loop) != [name]:
        return None
    declaration = binding.declaration
    if declaration != statement_before(iteration.statement) or declaration.type != "let_declaration":
        return None
    initial = declaration.child_by_field_name("value")
    later = [use for use in binding.uses if use != name]
    stays_mutable = needs_mut(analysis, later)
    if not initial or not later or stays_mutable is None or part(declaration, "pattern") != binding.node:
        return None
    after, function = statement_after(iteration.statement), returns_from(name)
    result = function.child_by_field_name("return_type") if function else None
    # An `impl Trait` takes its type from the variable, and so cannot stand in for its declaration.
    is_open = not result or any(each.type in _OPEN_TYPES for each in descendants(result))
    returned_as = UNKNOWN if is_open else analysis.declared_type(result)
    is_handed_over = (
        after and later == [returned_value(after)] and iteration.is_inert and returned_as != UNKNOWN
    )
    annotation = declaration.child_by_field_name("type")
    handover = after if is_handed_over else None
    return Accumulator(binding, iteration, initial, annotation, stays_mutable, handover, returned_as)


def fill_at_once(
    analysis: Analysis, filled: Accumulator, head: str, links: list[str], spelled_type: str = ""
) -> Edit:
    """Replaces the declaration and the loop. `spelled_type` serves where the declaration has none."""
    source, declaration = analysis.source, filled.binding.declaration
    if filled.handover:
        span = layout.between(declaration, filled.handover)
        opening, closing = returning(filled.handover)
    else:
        span = layout.between(declaration, filled.iteration.statement)
        spelled_type = source.of(filled.annotation) if filled.annotation else spelled_type
        name = ("mut " if filled.stays_mutable else "") + source.of(filled.binding.node)
        opening, closing = f"let {name}: {spelled_type} = " if spelled_type else f"let {name} = ", ";"
    return layout.replace(source, span, layout.chain(source, span, opening + head, links, closing))


def returning(statement: Node) -> tuple[str, str]:
    """What to put around a value so that it is returned in place of `statement`."""
    function = returns_from(statement)
    ends_function = is_value_of_function(statement) or (
        function is not None and statement.parent == part(function, "body") and not statement_after(statement)
    )
    is_return = expression_of(statement).type == "return_expression"
    return ("return ", ";") if is_return and not ends_function else ("", "")
