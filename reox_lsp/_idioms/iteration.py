"""A `for` loop, seen as the start of an iterator chain."""

from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._idioms.rules.index_loop import by_elements
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.purity import has_inert_temporaries
from reox_lsp._semantics.scopes import bound_names
from reox_lsp._semantics.standard_methods import item_of
from reox_lsp._semantics.types import Type
from reox_lsp._syntax.expressions import as_receiver, method_call, operand, part, without_brackets
from reox_lsp._syntax.layout import is_one_line
from reox_lsp._syntax.nodes import descendants
from reox_lsp._syntax.statements import has_attribute, is_in_constant, label_of, only_statement, statement_of

# A trait of the crate's could take these names before the standard methods get their turn.
_CONTESTED_METHODS = ("iter", "iter_mut", "into_iter", "any", "all", "find", "position")


@dataclass(frozen=True, slots=True)
class Iteration:
    loop: Node
    statement: Node
    pattern: Node
    iterable: Node
    # The expression of the only statement in the loop.
    action: Node
    item: Type
    # An expression for the iterator, ready for `.map(..)`.
    head: str
    # Nobody can tell when the iterator is dropped, so the chain may end a function.
    is_inert: bool


def iteration_of(analysis: Analysis, loop: Node) -> Iteration | None:
    """None unless the loop is one plain statement, over something of the standard library."""
    source = analysis.source
    statement, action = statement_of(loop), only_statement(part(loop, "body"))
    pattern, iterable = part(loop, "pattern"), without_brackets(part(loop, "value"))
    if not statement or not action or has_attribute(statement) or label_of(loop) or is_in_constant(loop):
        return None
    item = item_of(type_of(analysis, iterable))
    head = _iterator(analysis, iterable)
    if not item or not head or not is_one_line(source, iterable) or pattern.type == "or_pattern":
        return None
    if any(_is_contested(analysis, name) for name in _CONTESTED_METHODS):
        return None
    # A chain over elements reads better than one over indices, and will be on offer after that fix.
    if by_elements(analysis, loop):
        return None
    owns_items = "into_iter" in head and not item.drops_unseen
    is_inert = has_inert_temporaries(analysis, iterable) and not owns_items
    return Iteration(loop, statement, pattern, iterable, action, item, head, is_inert)


def closure(analysis: Analysis, pattern: Node, body: Node, *, text: str = "", prefix: str = "") -> str:
    """`|pattern| body`, with `_` for each name that `body` does not use. `text` respells the body."""
    source = analysis.source
    spelled = source.text[pattern.start_byte : pattern.end_byte]
    names = list(bound_names(source, pattern, is_refutable=False))
    unused = [
        name for name in names if not uses(analysis, name, body) and _can_blank(analysis, pattern, name)
    ]
    for name in reversed(unused):
        start, end = name.start_byte - pattern.start_byte, name.end_byte - pattern.start_byte
        blank = b"_" if name.type == "identifier" else spelled[start:end] + b": _"
        spelled = spelled[:start] + blank + spelled[end:]
    parameter = "_" if unused == names else prefix + spelled.decode(errors="replace")
    return f"|{parameter}| {text or source.of(without_brackets(body))}"


def _can_blank(analysis: Analysis, pattern: Node, name: Node) -> bool:
    """The parts of a pattern that have a name are dropped first, and from right to left."""
    binding = analysis.binding(name)
    if name == pattern or not binding:
        return True
    # A name that another link of the chain uses belongs to an item that is `Copy`.
    return bool(binding.uses) or type_of_binding(analysis, binding).drops_unseen


def _is_contested(analysis: Analysis, method: str) -> bool:
    facts = analysis.facts
    # On a fresh iterator, only a method that takes `self` or `&self` comes before `Iterator`'s.
    return facts.declares(Kind.TRAIT_METHOD, method) and (
        "iter" in method or bool(facts.declared(Kind.RECEIVER, method) - {Type("&mut")})
    )


def uses(analysis: Analysis, name: Node, code: Node) -> bool:
    binding = analysis.binding(name)
    return binding is None or bool(binding.uses_in(code))


def has_plain_names(pattern: Node) -> bool:
    return not any(inner.type in ("ref", "mutable_specifier", "@") for inner in descendants(pattern))


def mapping(analysis: Analysis, iteration: Iteration, value: Node) -> list[str]:
    """The links that turn each item into `value`."""
    source, pattern, item = analysis.source, iteration.pattern, iteration.item
    value = without_brackets(value)
    written, bound = source.of(value), source.of(pattern)
    if pattern.type == "identifier" and written == bound:
        return []
    if item.name == "&":
        is_copied = bound == f"&{written}" or written == f"*{bound}"
        if is_copied and value.type != "tuple_expression":
            if analysis.facts.dialect.supports(1, 36):
                return [".copied()"]
            if item.inner.is_copy:
                return [".cloned()"]
        call = method_call(source, value)
        if call and written == f"{bound}.clone()" and item.inner.name in ("String", "Vec"):
            return [".cloned()"]
    return [f".map({closure(analysis, pattern, value)})"]


def _iterator(analysis: Analysis, iterable: Node) -> str | None:
    source = analysis.source
    held = type_of(analysis, iterable)
    if held.name == "iterator":
        # A variable would have to be `mut` for `any` and its like.
        is_fresh = iterable.type in ("call_expression", "range_expression")
        return as_receiver(source, iterable) if is_fresh else None
    if held.is_reference:
        receiver = operand(iterable) if iterable.type == "reference_expression" else iterable
        return as_receiver(source, receiver) + (".iter()" if held.name == "&" else ".iter_mut()")
    by_value = held.name == "Vec" or (held.name == "array" and analysis.facts.dialect.edition >= 2021)
    return f"{as_receiver(source, iterable)}.into_iter()" if by_value else None
