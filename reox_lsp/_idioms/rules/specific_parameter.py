"""Take a slice or a `&str`, in place of a reference to its owner.

## What it finds

A parameter `&Vec<T>`, `&mut Vec<T>` or `&String` of a private function that needs only the contents. Also a
`&mut` slice or vector of numbers that is only read.

## Why

Callers can then pass an array, a literal or a part, and see that the length will not change.

## Example

```rust
fn ends(numbers: &Vec<u32>) -> u32 {
    numbers[0] + numbers[numbers.len() - 1]
}
```

becomes

```rust
fn ends(numbers: &[u32]) -> u32 {
    numbers[0] + numbers[numbers.len() - 1]
}
```

## When the fix is safe

The function is private, safe, not in a trait or its `impl`, has Rust's ABI, and its file only ever calls it.
Each use of the parameter indexes it, loops over it, or calls a method that the owner passes on to its
contents anyway. Callers are coerced by the compiler.
"""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.access import Effect, access_of, is_in_macro
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.standard_methods import READING
from reox_lsp._semantics.types import Type
from reox_lsp._syntax import layout
from reox_lsp._syntax.expressions import has_token, operand, parent_of, part
from reox_lsp._syntax.nodes import attributes, span_of
from reox_lsp._syntax.source import Source

GROUP = "written"
LINTS = ("clippy::ptr_arg", "clippy::needless_pass_by_ref_mut")
_READING = READING - {"clone", "to_owned", "to_string", "as_slice", "as_str"}
_CHANGING = frozenset(
    {"swap", "fill", "reverse", "iter_mut", "get_mut", "sort", "sort_unstable", "copy_from_slice"}
)


def examine(parameter: Node, analysis: Analysis) -> Suggestion | None:
    source, spelled = analysis.source, part(parameter, "type")
    owner = part(spelled, "type")
    if owner.type in ("array_type", "primitive_type") and not has_token(spelled, "mutable_specifier"):
        return None
    held = analysis.declared_type(spelled)
    if held.inner.name not in ("Vec", "String", "slice") or (held.name, held.inner.name) == ("&", "slice"):
        return None
    variable, function = analysis.binding(part(parameter, "pattern")), parent_of(parent_of(parameter))
    if not variable or variable.is_mutable or not variable.uses or not _is_private(analysis, function):
        return None
    needs = {_need(analysis, use, held) for use in variable.uses}
    if "owner" in needs or not (contents := _contents(source, owner, held.inner)):
        return None
    is_unique = held.name == "&mut" and ("change" in needs or not held.inner.inner.is_scalar)
    if is_unique and held.inner.name != "Vec":
        return None
    lifetimes = "".join(f"{source.of(each)} " for each in spelled.children if each.type == "lifetime")
    text = f"&{lifetimes}{'mut ' * is_unique}{contents}"
    return Suggestion(f"take `{text}`", span_of(spelled), [layout.replace(source, spelled, text)])


def _contents(source: Source, owner: Node, held: Type) -> str:
    """Empty for an alias, which its author wants named, and for a vector with an allocator."""
    if owner.type == "array_type":
        return source.of(owner)
    if source.of(owner) == "String":
        return "str"
    is_plain = (
        owner.type == "generic_type" and source.of(part(owner, "type")) == "Vec" and len(held.arguments) == 1
    )
    return f"[{source.of(operand(part(owner, 'type_arguments')))}]" if is_plain else ""


def _is_private(analysis: Analysis, function: Node) -> bool:
    source, holder = analysis.source, parent_of(parent_of(function))
    if has_token(function, "visibility_modifier") or has_token(function, "function_modifiers"):
        return False
    if holder.type == "trait_item" or holder.child_by_field_name("trait") or "unsafe" in source.of(function):
        return False
    if any(
        not each.startswith(("inline", "allow", "doc", "must_use")) for each in attributes(source, function)
    ):
        return False
    # As a value, it has to have exactly the type that is asked for.
    mentioned = re.finditer(
        rb"\b%b\b(?!\s*(?:\(|<|::<))" % re.escape(source.of(part(function, "name")).encode()), source.text
    )
    return all(source.node_at(Span(*each.span())).type != "identifier" for each in mentioned)


def _need(analysis: Analysis, use: Node, held: Type) -> str:
    """`read` or `change` of the contents, or else `owner`."""
    access, parent = access_of(analysis, use), parent_of(use)
    is_indexed = parent.type == "index_expression" and parent.children[0] == use
    if is_indexed:
        return "read" if access.effect in (Effect.VALUE, Effect.BORROW) else "change"
    if parent.type == "for_expression":
        return "read" if held.name == "&" else "change"
    following = use.next_sibling
    if is_in_macro(use) and access.effect == Effect.UNKNOWN:
        return "owner"
    if is_in_macro(use) and following and analysis.source.of(following).startswith("["):
        return "read" if access.effect == Effect.VALUE and held.name == "&" else "change"
    if access.place != use or analysis.facts.declares(Kind.TRAIT_METHOD, access.method):
        return "owner"
    return "read" if access.method in _READING else "change" if access.method in _CHANGING else "owner"
