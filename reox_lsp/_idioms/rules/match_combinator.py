"""Use a method of `Option`, in place of a `match` that spells it out.

## What it finds

A two-armed `match` on an `Option` that is `ok_or`, `unwrap_or` or `map`.

## Why

The method is one line, and names what happens to the missing value.

## Example

```rust
fn port(given: Option<u16>) -> Result<u16, &'static str> {
    match given {
        Some(port) => Ok(port),
        None => Err("no port"),
    }
}
```

becomes

```rust
fn port(given: Option<u16>) -> Result<u16, &'static str> {
    given.ok_or("no port")
}
```

## When the fix is safe

Declarations show that the subject is an `Option`, and not a reference to one. The arms have no guard, `?`,
`return`, `.await` or unknown macro. Only a constant that is known to have no destructor is passed eagerly;
anything else goes into a closure, which must not move a variable.
"""

from tree_sitter import Node

from reox_lsp._idioms.iteration import closure
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import moves_a_variable
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.exits import can_leave, diverges
from reox_lsp._semantics.inference import type_of
from reox_lsp._semantics.purity import is_constant
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import (
    arguments,
    as_receiver,
    operand,
    part,
    with_brackets,
    without_brackets,
)
from reox_lsp._syntax.nodes import code_children, span_of
from reox_lsp._syntax.statements import is_in_constant, is_value_of_block, statement_of

GROUP = "written"
LINTS = (
    "clippy::manual_ok_or",
    "clippy::manual_unwrap_or",
    "clippy::manual_map",
    "clippy::option_if_let_else",
)


def examine(matching: Node, analysis: Analysis) -> Suggestion | None:
    source, subject = analysis.source, without_brackets(part(matching, "value"))
    arms = _arms(analysis, matching)
    if not arms or type_of(analysis, subject).name != "Option" or is_in_constant(matching):
        return None
    statement = statement_of(matching)
    if (statement and not is_value_of_block(statement)) or analysis.facts.declares(Kind.VARIANT, "Some"):
        return None
    name, present, absent = arms
    for each in (present, absent):
        if can_leave(analysis, each) or diverges(analysis, each) or each.type == "block":
            return None
    # A closure would drop the variable at once if it is not called.
    if any(moves_a_variable(analysis, each) for each in (present, absent)):
        return None
    link = _link(analysis, name, present, absent)
    if not link or not all(layout.is_one_line(source, each) for each in (subject, present, absent)):
        return None
    place = span_of(with_brackets(matching))
    text = layout.chain(source, place, as_receiver(source, subject), [link])
    message = f"use `{link[1:].partition('(')[0]}`"
    return Suggestion(
        message, layout.between(matching, part(matching, "value")), [layout.replace(source, place, text)]
    )


def _arms(analysis: Analysis, matching: Node) -> tuple[Node, Node, Node] | None:
    """The `x`, `a` and `b` of `Some(x) => a, None => b`."""
    source, arms = analysis.source, code_children(part(matching, "body"))
    if len(arms) != 2 or any(arm.type != "match_arm" for arm in arms):
        return None
    some, none = arms[::-1] if source.of(part(arms[0], "pattern")) == "None" else arms
    pattern = part(some, "pattern")
    name = operand(pattern.children[0]) if pattern.children[0].type == "tuple_struct_pattern" else pattern
    if source.of(pattern) != f"Some({source.of(name)})" or not analysis.binding(name):
        return None
    is_rest = source.of(part(none, "pattern")) in ("None", "_")
    return (name, part(some, "value"), part(none, "value")) if is_rest else None


def _link(analysis: Analysis, name: Node, present: Node, absent: Node) -> str | None:
    source = analysis.source
    if source.of(present) == source.of(name):
        return _with_fallback(analysis, "unwrap_or", absent)
    error = _wrapped(analysis, "Err", absent)
    if error and source.of(present) == f"Ok({source.of(name)})" and _is_standard_result(analysis):
        return _with_fallback(analysis, "ok_or", error)
    mapped = _wrapped(analysis, "Some", present)
    if mapped and source.of(absent) == "None" and source.of(mapped) != source.of(name):
        return f".map({closure(analysis, name, mapped)})"
    return None


def _is_standard_result(analysis: Analysis) -> bool:
    return not any(analysis.facts.declares(Kind.VARIANT, name) for name in ("Ok", "Err"))


def _wrapped(analysis: Analysis, variant: str, node: Node) -> Node | None:
    is_call = node.type == "call_expression" and analysis.source.of(part(node, "function")) == variant
    return arguments(node)[0] if is_call and len(arguments(node)) == 1 else None


def _with_fallback(analysis: Analysis, method: str, fallback: Node) -> str:
    source = analysis.source
    fallback = without_brackets(fallback)
    if is_constant(analysis, fallback) or (
        analysis.binding(fallback) and type_of(analysis, fallback).is_copy
    ):
        return f".{method}({source.of(fallback)})"
    function = part(fallback, "function") if fallback.type == "call_expression" else None
    if (
        function
        and function.type == "scoped_identifier"
        and source.of(fallback) in ("String::new()", "Vec::new()")
        and type_of(analysis, fallback).name in ("String", "Vec")
    ):
        return ".unwrap_or_default()" if method == "unwrap_or" else f".{method}_else({source.of(function)})"
    return f".{method}_else(|| {source.of(fallback)})"
