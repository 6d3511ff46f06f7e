"""The type of an expression, read off declarations. It is never guessed from later uses."""

from itertools import pairwise

from tree_sitter import Node

from reox_lsp._semantics import standard_methods
from reox_lsp._semantics.analysis import Analysis, remembered
from reox_lsp._semantics.declarations import Kind, receiver_kind
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.macros import transparent_name
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.standard_methods import item_of, iterator
from reox_lsp._semantics.types import (
    ANY_INTEGER,
    BOOL,
    CHAR,
    U8,
    UNKNOWN,
    Type,
    written_path,
    written_self_type,
)
from reox_lsp._syntax.expressions import (
    COMPARISONS,
    has_token,
    method_call,
    operand,
    operator,
    parent_of,
    part,
    range_bounds,
    sides,
)
from reox_lsp._syntax.nodes import ancestors, code_children, macro_name

_MAX_DEPTH = 48
_CONSTRUCTORS = ("new", "with_capacity")


@remembered
def type_of(analysis: Analysis, node: Node) -> Type:
    if analysis.depth > _MAX_DEPTH or node.has_error:
        return UNKNOWN
    analysis.depth += 1
    try:
        return _infer(analysis, node)
    finally:
        analysis.depth -= 1


@remembered
def type_of_binding(analysis: Analysis, binding: Binding) -> Type:
    declaration = binding.declaration
    if binding.is_doubtful or declaration.type == "macro_invocation":
        return UNKNOWN
    if declaration.type == "self_parameter":
        own = analysis.facts.resolve(written_self_type(analysis.source, declaration))
        kind = receiver_kind(declaration)
        return own if kind == "self" else Type(kind, (own,))
    path = []
    for node in ancestors(binding.node):
        if node == declaration:
            break
        if node.type not in ("closure_parameters", "match_pattern"):
            path.append(node)
    return _destructure(analysis, _matched_type(analysis, declaration), path[::-1])


def signature_of(analysis: Analysis, call: Node) -> tuple[Type, ...]:
    """The result and then the parameters, without `self`, of one of the crate's own functions."""
    source, facts = analysis.source, analysis.facts
    if method := method_call(source, call):
        owner = type_of(analysis, method.receiver).referent
        found = facts.member(Kind.FUNCTION, owner, method.name).arguments
        # A trait's method comes first if it needs fewer borrows of the receiver.
        has_rival = facts.declares(Kind.TRAIT_METHOD, method.name) and (
            len(facts.declared(Kind.RECEIVER, method.name)) > 1
        )
        return () if has_rival else found[:1] + found[2:]
    function = part(call, "function")
    if function.type not in ("identifier", "scoped_identifier") or analysis.binding(function):
        return ()
    owner = analysis.declared_type(function.child_by_field_name("path"))
    if owner.is_own:
        return facts.member(Kind.FUNCTION, owner, source.of(part(function, "name"))).arguments
    return facts.item_at(Kind.FUNCTION, written_path(source, function)).arguments


def _infer(analysis: Analysis, node: Node) -> Type:
    source = analysis.source
    match node.type:
        case "identifier" | "self" | "scoped_identifier":
            binding = analysis.binding(node)
            return type_of_binding(analysis, binding) if binding else _of_path(analysis, node)
        case "integer_literal":
            literal = integer_literal(source, node)
            return UNKNOWN if not literal else Type(literal.suffix) if literal.suffix else ANY_INTEGER
        case "float_literal":
            return Type("{float}")
        case "boolean_literal":
            return BOOL
        case "char_literal":
            return U8 if source.of(node).startswith("b") else CHAR
        case "string_literal":
            return Type("&", (Type("str"),)) if source.of(node).startswith('"') else UNKNOWN
        case "parenthesized_expression":
            return type_of(analysis, operand(node))
        case "type_cast_expression":
            return analysis.declared_type(part(node, "type"))
        case "struct_expression":
            named = analysis.declared_type(part(node, "name"))
            return named if analysis.facts.is_struct(named) else UNKNOWN
        case "reference_expression":
            borrow = "&mut" if has_token(node, "mutable_specifier") else "&"
            return Type("*" if has_token(node, "raw") else borrow, (type_of(analysis, operand(node)),))
        case "unary_expression":
            inner = type_of(analysis, operand(node))
            if operator(source, node) == "*":
                return inner.inner if inner.name in ("&", "&mut", "*", "Box") else UNKNOWN
            return inner if inner.is_scalar else UNKNOWN
        case "binary_expression":
            return _of_operation(analysis, node)
        case "field_expression":
            return _of_field(analysis, node)
        case "index_expression":
            return _of_index(analysis, node)
        case "range_expression" if bounds := range_bounds(node):
            shared = _common(*(type_of(analysis, bound) for bound in bounds))
            return iterator(shared)
        case "array_expression":
            first = next(iter(code_children(node)), None)
            return Type("array", (_element(type_of(analysis, first)) if first else UNKNOWN,))
        case "try_expression":
            return _unwrapped(type_of(analysis, operand(node)))
        case "call_expression":
            return _of_call(analysis, node)
        case "macro_invocation":
            return _of_macro(analysis, node)
    return UNKNOWN


def _of_path(analysis: Analysis, path: Node) -> Type:
    text = analysis.source.of(path)
    owner = analysis.declared_type(path.child_by_field_name("path"))
    if owner.is_integer and text.endswith(("::MAX", "::MIN")):
        return owner
    written = written_path(analysis.source, path)
    constant = analysis.facts.item_at(Kind.CONSTANT, written)
    return analysis.facts.item_at(Kind.STATIC, written) if constant == UNKNOWN else constant


def _of_operation(analysis: Analysis, node: Node) -> Type:
    symbol = operator(analysis.source, node)
    if symbol in COMPARISONS or symbol in ("&&", "||"):
        return BOOL
    left, right = (type_of(analysis, side) for side in sides(node))
    if symbol in ("<<", ">>"):
        return left if left.is_some_integer and right.is_some_integer else UNKNOWN
    return _common(left, right)


def _common(left: Type, right: Type) -> Type:
    if not (left.is_scalar and right.is_scalar):
        return UNKNOWN
    return right if left.name.startswith("{") else left


def _of_field(analysis: Analysis, node: Node) -> Type:
    owner = type_of(analysis, part(node, "value")).referent
    name = analysis.source.of(part(node, "field"))
    if owner.name == "tuple" and name.isdecimal() and int(name) < len(owner.arguments):
        return owner.arguments[int(name)]
    return analysis.facts.member(Kind.FIELD, owner, name)


def _of_index(analysis: Analysis, node: Node) -> Type:
    base, index = code_children(node)
    indexed = type_of(analysis, base).referent
    if index.type == "range_expression":
        if indexed.is_text:
            return Type("str")
        return Type("slice", (indexed.inner,)) if indexed.is_sequence else UNKNOWN
    return indexed.inner if indexed.is_sequence and type_of(analysis, index).is_some_integer else UNKNOWN


def _of_call(analysis: Analysis, call: Node) -> Type:
    source = analysis.source
    if macro_name(source, call):
        return UNKNOWN
    if signature := signature_of(analysis, call):
        return signature[0]
    if method := method_call(source, call):
        if analysis.facts.declares(Kind.TRAIT_METHOD, method.name) and not _is_inherent_len(analysis, call):
            return UNKNOWN
        zipped = (
            type_of(analysis, method.arguments[0]) if method.name == "zip" and method.arguments else UNKNOWN
        )
        return standard_methods.result_of(type_of(analysis, method.receiver), method.name, zipped)
    function = part(call, "function")
    if function.type == "scoped_identifier" and source.of(part(function, "name")) in _CONSTRUCTORS:
        owner = analysis.declared_type(function.child_by_field_name("path"))
        return UNKNOWN if owner.is_own or owner.name == "Box" else owner
    return UNKNOWN


def _is_inherent_len(analysis: Analysis, call: Node) -> bool:
    """An array or a box has no `len` of its own, so a trait's would come first."""
    method = method_call(analysis.source, call)
    if not method or method.name != "len" or analysis.facts.declared(Kind.RECEIVER, "len") - {Type("&")}:
        return False
    receiver = type_of(analysis, method.receiver)
    held = receiver.inner if receiver.name == "&" else receiver
    return held.name not in ("array", "Box", "&", "&mut")


def _of_macro(analysis: Analysis, invocation: Node) -> Type:
    name = transparent_name(analysis.source, analysis.facts, invocation)
    if name != "vec":
        return {"format": Type("String"), "matches": BOOL}.get(name or "", UNKNOWN)
    tokens = invocation.children[-1].children[1:3]
    starts_with_literal = (
        len(tokens) == 2 and tokens[0].type.endswith("_literal") and tokens[1].type in (",", ";", "]")
    )
    return Type("Vec", (_element(type_of(analysis, tokens[0])) if starts_with_literal else UNKNOWN,))


def _element(first: Type) -> Type:
    """Other elements can coerce the first, unless it is a scalar or a string."""
    return first if first.is_scalar or first.inner.name == "str" else UNKNOWN


def _unwrapped(wrapper: Type) -> Type:
    return wrapper.inner if wrapper.name in ("Option", "Result") else UNKNOWN


def _matched_type(analysis: Analysis, declaration: Node) -> Type:
    """The type that the whole pattern of `declaration` is matched against."""
    if spelled := declaration.child_by_field_name("type"):
        return analysis.declared_type(spelled)
    if declaration.type == "closure_expression":
        return _closure_argument(analysis, declaration)
    holder = parent_of(parent_of(declaration)) if declaration.type == "match_arm" else declaration
    value = holder.child_by_field_name("value")
    found = type_of(analysis, value) if value else UNKNOWN
    return (item_of(found) or UNKNOWN) if declaration.type == "for_expression" else found


def _closure_argument(analysis: Analysis, closure: Node) -> Type:
    is_argument = parent_of(closure).type == "arguments"
    call = method_call(analysis.source, parent_of(parent_of(closure))) if is_argument else None
    if not call or (receiver := type_of(analysis, call.receiver)).name != "iterator":
        return UNKNOWN
    if call.name in standard_methods.CLOSURE_BORROWS_ITEM:
        return Type("&", (receiver.inner,))
    return receiver.inner if call.name in standard_methods.CLOSURE_TAKES_ITEM else UNKNOWN


def _destructure(analysis: Analysis, matched: Type, path: list[Node]) -> Type:
    """`path` leads from the whole pattern down to the name."""
    for pattern, inner in pairwise(path):
        if pattern.type == "reference_pattern" and matched.is_reference:
            matched = matched.inner
        elif pattern.type == "tuple_pattern" and matched.name == "tuple":
            members = [each for each in pattern.children if each.is_named or each.type == "_"]
            if len(members) != len(matched.arguments):
                return UNKNOWN
            matched = matched.arguments[members.index(inner)]
        elif pattern.type == "tuple_struct_pattern" and analysis.source.of(part(pattern, "type")) in (
            "Some",
            "Ok",
        ):
            matched = _unwrapped(matched)
        elif pattern.type != "mut_pattern":
            return UNKNOWN
    return matched
