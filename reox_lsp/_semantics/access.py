"""What one use of a variable does to it."""

from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node

from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind
from reox_lsp._semantics.inference import type_of, type_of_binding
from reox_lsp._semantics.macros import transparent_name
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.standard_methods import CHANGING, COMPUTING, POINTER_BY_VALUE, READING
from reox_lsp._semantics.types import COLLECTIONS, Type
from reox_lsp._syntax.expressions import (
    STRINGS,
    has_token,
    is_dereference,
    is_part,
    operand,
    parent_of,
    part,
)
from reox_lsp._syntax.nodes import code_children, descendants, enclosing, macro_name, span_of
from reox_lsp._syntax.source import Source


class Effect(Enum):
    # Copied, moved or compared. For a `&mut`, that lets the taker write through it.
    VALUE = auto()
    BORROW = auto()
    CHANGE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Access:
    effect: Effect
    # The whole place that is accessed: `v.items[i]` for a use of `v`.
    place: Node
    # The method that it is the receiver of.
    method: str = ""


_DESTRUCTURING = frozenset(
    {"tuple_expression", "array_expression", "arguments", "call_expression", "struct_expression"}
    | {
        "field_initializer",
        "shorthand_field_initializer",
        "field_initializer_list",
        "parenthesized_expression",
    }
)
_WRITING_TOKENS = frozenset({"mut", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})


@remembered
def access_of(analysis: Analysis, use: Node) -> Access:
    if is_in_macro(use):
        return _in_macro(analysis, use)
    source = analysis.source
    place = use
    while (parent := parent_of(place)) != place and base_of(parent) == place:
        if method := _method_named_by(source, parent):
            held = [type_of(analysis, step) for step in steps_of(place)]
            return Access(_call_effect(analysis, analysis.binding(use), held, method), place, method)
        place = parent
    return Access(_effect(analysis, place, parent), place)


def base_of(place: Node) -> Node | None:
    """`x` of `x.field`, `x[i]`, `*x` or `(x)`."""
    if place.type in ("field_expression", "index_expression"):
        return code_children(place)[0]
    is_transparent = place.type == "parenthesized_expression" or is_dereference(place)
    return operand(place) if is_transparent else None


def steps_of(place: Node) -> list[Node]:
    """`v`, `v.items` and `v.items[i]` of `v.items[i]`."""
    steps = [place]
    while base := base_of(steps[-1]):
        steps.append(base)
    return steps[::-1]


def is_in_macro(use: Node) -> bool:
    return parent_of(use).type.startswith("token_")


def method_effect(analysis: Analysis, receiver: Type, method: str) -> Effect:
    kinds = {each.name for each in analysis.facts.declared(Kind.RECEIVER, method)}
    target = receiver.referent
    if receiver.is_scalar or receiver.name in ("&", "*"):
        # Any other method may take `&mut self`, as `Read::read` does on a `&[u8]`.
        if receiver.name == "&":
            is_known = bool(analysis.facts.member(Kind.FUNCTION, target, method).arguments) or (
                method in READING if _is_standard(target) else target.is_scalar and method in COMPUTING
            )
        else:
            is_known = method in COMPUTING or (receiver.name == "*" and method in POINTER_BY_VALUE)
        return Effect.VALUE if is_known and "&mut" not in kinds else Effect.UNKNOWN
    if target.is_own and len(kinds) == 1 and analysis.facts.member(Kind.FUNCTION, target, method).arguments:
        return {"&": Effect.BORROW, "&mut": Effect.CHANGE, "self": Effect.VALUE}.get(
            kinds.pop(), Effect.UNKNOWN
        )
    if _is_standard(target) and not analysis.facts.declares(Kind.TRAIT_METHOD, method):
        if method in READING:
            return Effect.BORROW
        if method in CHANGING:
            return Effect.CHANGE
        if method == "into_iter":
            return Effect.VALUE
    return Effect.UNKNOWN


def moves_a_variable(analysis: Analysis, code: Node) -> bool:
    """Whether a closure around `code` may take a variable from outside, and so be the one to drop it."""
    for use in descendants(code):
        if use.type == "move" or (use.type == "identifier" and analysis.source.of(use) == "move"):
            return True
        binding = analysis.binding(use)
        if not binding or span_of(code).contains(span_of(binding.node)) or type_of(analysis, use).is_copy:
            continue
        if _is_bound_by_arm(binding, code):
            continue
        access = access_of(analysis, use)
        if access.effect in (Effect.VALUE, Effect.UNKNOWN) and not type_of(analysis, access.place).is_copy:
            return True
    return False


def _is_bound_by_arm(binding: Binding, code: Node) -> bool:
    return binding.declaration.type == "match_arm" and binding.declaration == code.parent


def _is_standard(target: Type) -> bool:
    return target.is_sequence or target.is_text or target.name in COLLECTIONS or target.name == "Option"


def _call_effect(analysis: Analysis, root: Binding | None, held: list[Type], method: str) -> Effect:
    """`held` has the type of each step from the variable to the receiver."""
    *owners, receiver = held
    if (receiver.is_scalar or receiver.name in ("&", "*")) and _is_read_only(root, owners):
        return Effect.VALUE
    return method_effect(analysis, receiver, method)


def _is_read_only(root: Binding | None, owners: list[Type]) -> bool:
    """Whether the compiler would refuse to borrow as `&mut` what lies inside `owners`."""
    if any(owner.name in ("*", "_") for owner in owners):
        return False
    if any(owner.name == "&" for owner in owners):
        return True
    is_fixed = root is not None and not root.is_mutable and not root.is_doubtful
    return is_fixed and not any("&mut" in (owner.name, owner.inner.name) for owner in owners)


def needs_mut(analysis: Analysis, uses: list[Node]) -> bool | None:
    """Whether these uses of a variable that owns its value need it to be `mut`. None if it cannot be told."""
    answers = {_needs_mut(analysis, access_of(analysis, use)) for use in uses}
    return True if True in answers else None if None in answers else False


def _needs_mut(analysis: Analysis, access: Access) -> bool | None:
    if access.effect in (Effect.VALUE, Effect.BORROW):
        return False
    *owners, _ = steps_of(access.place)
    if any(
        type_of(analysis, step).name == "*" and parent_of(step).type == "unary_expression" for step in owners
    ):
        return False
    return True if access.effect == Effect.CHANGE else None


def _method_named_by(source: Source, node: Node) -> str:
    if node.type != "field_expression":
        return ""
    callee = parent_of(node) if parent_of(node).type == "generic_function" else node
    is_called = parent_of(callee).type == "call_expression"
    return source.of(part(node, "field")) if is_called else ""


def _effect(analysis: Analysis, place: Node, parent: Node) -> Effect:
    if parent.type == "reference_expression":
        return Effect.CHANGE if has_token(parent, "mutable_specifier") else Effect.BORROW
    if parent.type == "call_expression":
        return Effect.UNKNOWN
    if parent.type in ("let_declaration", "let_condition", "match_expression"):
        return Effect.UNKNOWN if binds_by_reference(analysis, parent) else Effect.VALUE
    # A macro whose arguments were opened may borrow them in any way.
    if parent.type == "arguments" and (name := macro_name(analysis.source, parent_of(parent))) not in (
        None,
        "try",
    ):
        return Effect.UNKNOWN if name in ("addr_of", "addr_of_mut", "write", "writeln") else Effect.BORROW
    while parent.type in _DESTRUCTURING:
        place, parent = parent, parent_of(parent)
    is_assigned = parent.type in ("assignment_expression", "compound_assignment_expr")
    return Effect.CHANGE if is_assigned and is_part(place, parent, "left") else Effect.VALUE


@remembered
def binds_by_reference(_: Analysis, matching: Node) -> bool:
    holders = part(matching, "body").named_children if matching.type == "match_expression" else [matching]
    patterns = (pattern for holder in holders if (pattern := holder.child_by_field_name("pattern")))
    return any(inner.type == "ref" for pattern in patterns for inner in descendants(pattern))


def _in_macro(analysis: Analysis, use: Node) -> Access:
    source = analysis.source
    invocation = enclosing(use, ("macro_invocation", "macro_definition"))
    name = _reading_macro(analysis, invocation) if invocation else None
    if not name:
        return Access(Effect.UNKNOWN, use)
    if use.type in STRINGS:
        return Access(Effect.BORROW, use)
    binding: Binding | None = analysis.binding(use)
    is_destination = name in ("write", "writeln") and use.prev_sibling == parent_of(use).children[0]
    if not binding or is_destination:
        return Access(Effect.UNKNOWN, use)
    held = [type_of_binding(analysis, binding)]
    following = use.next_sibling
    if following and following.type == "token_tree" and source.of(following).startswith("["):
        held.append(held[0].referent.inner if held[0].referent.is_sequence else Type("_"))
        following = following.next_sibling
    if following and following.type == "." and (member := following.next_sibling):
        method, after = source.of(member), member.next_sibling
        if after and source.of(after).startswith(("(", "::")):
            return Access(_call_effect(analysis, binding, held, method), use, method)
        is_shared = held[-1].name == "&" and _is_read_only(binding, held)
        return Access(Effect.VALUE if is_shared else Effect.UNKNOWN, use)
    if (following and following.type == "token_tree") or _is_in_bracketed_receiver(use):
        return Access(Effect.UNKNOWN, use)
    return Access(Effect.VALUE, use)


def _is_in_bracketed_receiver(use: Node) -> bool:
    """The `n` of `(n).method()`, among a macro's tokens."""
    group = parent_of(use)
    while group.type == "token_tree" and group.children[0].type == "(":
        before, after = group.prev_sibling, group.next_sibling
        if before and before.type == "identifier":
            break
        if after and after.type == ".":
            return True
        group = parent_of(group)
    return False


@remembered
def _reading_macro(analysis: Analysis, invocation: Node) -> str | None:
    """The name of a transparent macro with no assignment and no mutable borrow among its tokens."""
    if invocation.type != "macro_invocation":
        return None
    name = transparent_name(analysis.source, analysis.facts, invocation)
    writes = any(
        token.child_count == 0 and analysis.source.of(token) in _WRITING_TOKENS
        for token in descendants(invocation, not_into=STRINGS)
    )
    return None if writes or (name or "").startswith("addr_of") else name
