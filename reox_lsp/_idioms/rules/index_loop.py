"""Loop over the elements, in place of their indices.

## What it finds

`for i in 0..v.len()` whose body reaches `v` only as `v[i]`.

## Why

The loop then says what it visits, and has no index to get wrong or to check.

## Example

```rust
fn print_all(names: &[String]) {
    for i in 0..names.len() {
        println!("{}", names[i]);
    }
}
```

becomes

```rust
fn print_all(names: &[String]) {
    for name in names {
        println!("{}", name);
    }
}
```

## When the fix is safe

`v` is declared as a slice, an array or a `Vec`, the range is exactly `0..v.len()`, and the body does nothing
else to `v`. The end may also be the length in an array's type, or a variable that holds the length of a
shared `v`. If it needs `i` for more, the fix uses `enumerate`. A loop that indexes a second collection is
left alone, since `zip` would not panic on unequal lengths.
"""

import re
from dataclasses import dataclass

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._idioms.names import element_name
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import Effect, access_of, is_in_macro, steps_of
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.macros import FORMATTING, transparent_name
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.stability import are_apart, defining_value, is_frozen, may_be_aliased, measured_by
from reox_lsp._semantics.types import Type
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    has_token,
    method_call,
    operand,
    parent_of,
    part,
    range_bounds,
    with_brackets,
)
from reox_lsp._syntax.nodes import ancestors, code_children, enclosing, span_of
from reox_lsp._syntax.statements import is_in_constant, loop_header, statements

GROUP = "written"
LINTS = ("clippy::needless_range_loop",)
_ADDRESS = re.compile(r":[^{}]*p\s*\}")
# Every reference has these too, so on `&T` they would no longer be the element's own.
_METHODS_OF_REFERENCES = frozenset(
    {"into", "try_into", "into_iter", "max", "min", "clamp", "borrow", "type_id"}
)


@dataclass(frozen=True, slots=True)
class _Element:
    """One `v[i]`. In a macro it is a run of tokens, and has no node."""

    span: Span
    node: Node | None
    effect: Effect
    is_formatted: bool = False


def examine(loop: Node, analysis: Analysis) -> Suggestion | None:
    return by_elements(analysis, loop)


@remembered
def by_elements(analysis: Analysis, loop: Node) -> Suggestion | None:
    index, body = analysis.binding(part(loop, "pattern")), part(loop, "body")
    collection = _collection(analysis, loop, index) if index else None
    if not index or not collection or is_in_constant(loop):
        return None
    elements = _elements(analysis, loop, collection, index)
    if not elements or any(analysis.facts.declares(Kind.TRAIT_METHOD, name) for name in ("iter", "iter_mut")):
        return None
    others = [use for use in index.uses if not any(each.span.contains(span_of(use)) for each in elements)]
    if any(_is_subscript(analysis, use, body) for use in others):
        return None
    source = analysis.source
    held = type_of(analysis, collection)
    element = held.referent.inner
    is_changed = any(each.effect == Effect.CHANGE for each in elements)
    is_copied = element.is_copy and all(each.effect == Effect.VALUE for each in elements)
    if not is_copied and not all(_works_by_reference(analysis, each, element) for each in elements):
        return None
    edits: list[Edit]
    if alias := _alias(analysis, body, elements, is_copied=is_copied):
        name: str | None = source.of(part(alias, "pattern"))
        edits = [layout.remove_statement(source, alias)]
    else:
        name = element_name(analysis, source.of(collection).rpartition(".")[2], element, loop)
        edits = [_respell(analysis, each, name or "", is_copied, is_changed) for each in elements]
    if not name:
        return None
    pattern = f"&{name}" if is_copied else name
    iterable = _iterable(source.of(collection), held, is_changed=is_changed, is_enumerated=bool(others))
    if others:
        pattern = f"({source.of(index.node)}, {pattern})"
    edits.append(layout.replace(source, loop_header(loop), f"for {pattern} in {iterable}"))
    return Suggestion(f"loop over the elements of `{source.of(collection)}`", loop_header(loop), edits)


def _collection(analysis: Analysis, loop: Node, index: Binding) -> Node | None:
    """The `v` of `0..v.len()`: a variable, or a field of one."""
    source, counted = analysis.source, part(loop, "value")
    bounds = range_bounds(counted)
    start = integer_literal(source, bounds[0]) if bounds and has_token(counted, "..") else None
    measured = _of_length(analysis, bounds[1], index) if bounds and start and start.value == 0 else None
    if measured and type_of(analysis, measured).referent.is_text:
        measured = _bytes_of(analysis, measured, index)
    if not measured or any(step.type != "field_expression" for step in steps_of(measured)[1:]):
        return None
    return measured


def _of_length(analysis: Analysis, bound: Node, index: Binding) -> Node | None:
    """The collection that has `bound` elements when the loop starts."""
    source = analysis.source
    if literal := integer_literal(source, bound):
        bases = (
            parent_of(use).children[0] for use in index.uses if parent_of(use).type == "index_expression"
        )
        for base in bases:
            held, root = type_of(analysis, base).referent, analysis.binding(steps_of(base)[0])
            is_outside = root is not None and root.node.end_byte <= index.node.start_byte
            if is_outside and held.name == "array" and held.qualifier == str(literal.value):
                return base
    length, value = analysis.binding(bound), defining_value(analysis, bound)
    if not length or not value:
        return measured_by(analysis, bound)
    measured = measured_by(analysis, value)
    root = analysis.binding(steps_of(measured)[0]) if measured else None
    # With no other use, the variable would be left over.
    return measured if root and is_frozen(analysis, root) and len(length.uses) > 1 else None


def _bytes_of(analysis: Analysis, text: Node, index: Binding) -> Node | None:
    """A `bytes[i]` in the loop where `let bytes = text.as_bytes();`, which has the same length."""
    measured = analysis.binding(text)
    if not measured or not is_frozen(analysis, measured):
        return None
    for use in index.uses:
        base = code_children(parent_of(use))[0] if parent_of(use).type == "index_expression" else None
        value = defining_value(analysis, base) if base else None
        call = method_call(analysis.source, value) if value else None
        is_outside = value is not None and value.end_byte <= index.node.start_byte
        if call and call.name == "as_bytes" and is_outside and analysis.binding(call.receiver) == measured:
            return base
    return None


def _elements(analysis: Analysis, loop: Node, collection: Node, index: Binding) -> list[_Element] | None:
    """Each `v[i]` in the loop. None if the loop can reach `v` in any other way."""
    source = analysis.source
    steps = steps_of(collection)
    root = analysis.binding(steps[0])
    if not root or (not is_frozen(analysis, root) and may_be_aliased(analysis, root)):
        return None
    found = []
    for use in root.uses_in(part(loop, "body")):
        access = access_of(analysis, use)
        if analysis.binding(use) != root or _is_moved_into_closure(use, loop):
            return None
        if is_in_macro(use):
            in_macro = _element_in_macro(analysis, use, source.of(collection), index)
            if not in_macro:
                return None
            found.append(in_macro)
            continue
        reached = steps_of(access.place)
        if len(reached) >= len(steps) and source.of(reached[len(steps) - 1]) == source.of(collection):
            subscript = reached[len(steps)] if len(reached) > len(steps) else None
            if not subscript or subscript.type != "index_expression":
                return None
            if analysis.binding(code_children(subscript)[1]) != index:
                return None
            is_shared = access.effect == Effect.UNKNOWN and _is_read_only(analysis, steps)
            found.append(
                _Element(span_of(subscript), subscript, Effect.BORROW if is_shared else access.effect)
            )
        elif not are_apart(analysis, collection, access.place) and not is_frozen(analysis, root):
            return None
    return None if any(each.effect == Effect.UNKNOWN for each in found) else found


def _is_read_only(analysis: Analysis, steps: list[Node]) -> bool:
    return any(type_of(analysis, step).name == "&" for step in steps)


def _element_in_macro(analysis: Analysis, use: Node, collection: str, index: Binding) -> _Element | None:
    """`v[i]` as a whole argument of a macro that does not quote its arguments."""
    source, tokens = analysis.source, parent_of(use)
    invocation = parent_of(tokens)
    name = (
        transparent_name(source, analysis.facts, invocation)
        if invocation.type == "macro_invocation"
        else None
    )
    if name not in FORMATTING | {"matches"} or _ADDRESS.search(source.of(tokens)):
        return None
    subscript = use.next_sibling
    while subscript and subscript.type != "token_tree":
        subscript = subscript.next_sibling
    if not subscript or subscript.child_count != 3 or analysis.binding(subscript.children[1]) != index:
        return None
    span = layout.between(use, subscript)
    before, after = use.prev_sibling, subscript.next_sibling
    is_first = before == tokens.children[0]
    is_whole = before and after and (is_first or before.type == ",") and after.type in (",", ")")
    if not is_whole or span.of(source.text).decode() != f"{collection}[{index.name}]":
        return None
    return None if is_first and name != "matches" else _Element(span, None, Effect.VALUE, name != "matches")


def _is_moved_into_closure(use: Node, loop: Node) -> bool:
    for outer in ancestors(use):
        if outer == loop:
            break
        if outer.type in ("closure_expression", "async_block") and has_token(outer, "move"):
            return True
    return False


def _is_subscript(analysis: Analysis, use: Node, body: Node) -> bool:
    if is_in_macro(use):
        return analysis.source.of(parent_of(use)).startswith("[")
    indexing = enclosing(use, ("index_expression",))
    return (
        indexing is not None
        and indexing.start_byte > body.start_byte
        and code_children(indexing)[1].start_byte <= use.start_byte
    )


def _works_by_reference(analysis: Analysis, each: _Element, element: Type) -> bool:
    """Whether a method of the element is still the same one when it is called on a reference."""
    parent = parent_of(with_brackets(each.node)) if each.node else None
    if not parent or parent.type != "field_expression":
        return True
    name = analysis.source.of(part(parent, "field"))
    if name in _METHODS_OF_REFERENCES or analysis.facts.declares(Kind.TRAIT_METHOD, name):
        return each.effect == Effect.CHANGE or element.name in ("String", "Vec", "Box")
    return name not in ("clone", "to_owned") or element.is_own or element.name in ("String", "Vec", "Box")


def _alias(analysis: Analysis, body: Node, elements: list[_Element], *, is_copied: bool) -> Node | None:
    """A first statement `let x = v[i];` or `let x = &v[i];` that is the only use."""
    first, *rest = statements(body)
    value = first.child_by_field_name("value") if first.type == "let_declaration" else None
    if not value or not rest or len(elements) != 1 or len(code_children(first)) != 2:
        return None
    is_borrow = value.type == "reference_expression" and not has_token(value, "raw")
    is_element = elements[0].node == (operand(value) if is_borrow else value) and is_borrow != is_copied
    binding = analysis.binding(part(first, "pattern"))
    is_new_name = binding and binding.name != analysis.source.of(part(parent_of(body), "pattern"))
    return (
        first
        if is_element and is_new_name and not layout.has_trailing_comment(analysis.source, first)
        else None
    )


def _respell(analysis: Analysis, each: _Element, name: str, is_copied: bool, is_changed: bool) -> Edit:
    source = analysis.source
    if not each.node:
        return layout.replace(source, each.span, name if is_copied or each.is_formatted else f"*{name}")
    whole = with_brackets(each.node)
    parent = parent_of(whole)
    is_base = parent.type in ("field_expression", "index_expression") and code_children(parent)[0] == whole
    if is_copied or is_base:
        return layout.replace(source, whole, name)
    if parent.type == "reference_expression" and not has_token(parent, "raw"):
        is_unique = has_token(parent, "mutable_specifier")
        if not is_changed or (is_unique and parent_of(parent).type == "arguments"):
            return layout.replace(source, with_brackets(parent), name)
    is_postfix = parent.type in ("call_expression", "try_expression", "await_expression")
    # `/*` would open a comment.
    gap = " " if source.text.endswith(b"/", 0, whole.start_byte) else ""
    return layout.replace(source, whole, f"(*{name})" if is_postfix else f"{gap}*{name}")


def _iterable(collection: str, held: Type, *, is_changed: bool, is_enumerated: bool) -> str:
    iterator = f"{collection}.iter_mut()" if is_changed else f"{collection}.iter()"
    if is_enumerated:
        return f"{iterator}.enumerate()"
    if held.is_sequence:
        return f"&mut {collection}" if is_changed else f"&{collection}"
    return collection if held.name == "&" and held.inner.is_sequence else iterator
