"""The type of an expression, read off declarations. It is never guessed from later uses."""

from itertools import pairwise

from tree_sitter import Node

from reox_lsp._semantics import standard_methods
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.declarations import Kind, receiver_kind
from reox_lsp._semantics.literals import integer_literal
from reox_lsp._semantics.macros import transparent_name
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.scopes import Binding
from reox_lsp._semantics.standard_methods import item_of, iterator
from reox_lsp._semantics.types import (
    ANY_INTEGER,
    BOOL,
    CHAR,
    U8,
    UNKNOWN,
    USIZE,
    Type,
    pointer_to,
    written_self_type,
)
from reox_lsp._syntax.expressions import (
    COMPARISONS,
    arguments,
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
from reox_lsp._syntax.statements import branch_values

_MAX_DEPTH = 48
_CONSTRUCTORS = ("new", "with_capacity")
_MEASURES = ("size_of", "align_of", "size_of_val")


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
    if [node.type for node in path[1:]] == ["mut_pattern", "ref_pattern"]:
        return Type("&mut", (_matched_type(analysis, declaration),))
    return _destructure(analysis, _matched_type(analysis, declaration), path[::-1])


def signature_of(analysis: Analysis, call: Node) -> tuple[Type, ...]:
    """The result and then the parameters, without `self`, of one of the crate's own functions."""
    source, facts = analysis.source, analysis.facts
    if method := method_call(source, call):
        owner = type_of(analysis, method.receiver).referent
        if owner.name == "*" and not standard_methods.OF_POINTERS.fullmatch(method.name):
            found = facts.pointer_method(method.name).arguments
            return found[:1] + found[2:]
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
    return facts.item_at(Kind.FUNCTION, analysis.path(function)).arguments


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
            referent = {'"': Type("str"), "b": Type("array", (U8,)), "c": Type("CStr")}[source.of(node)[0]]
            return Type("&", (referent,))
        case "parenthesized_expression":
            return type_of(analysis, operand(node))
        case "type_cast_expression":
            return analysis.declared_type(part(node, "type"))
        case "struct_expression":
            named = analysis.declared_type(part(node, "name"))
            return named if analysis.facts.is_struct(named) else UNKNOWN
        case "reference_expression":
            inner, is_mutable = type_of(analysis, operand(node)), has_token(node, "mutable_specifier")
            if has_token(node, "raw"):
                return pointer_to(inner, is_mutable=is_mutable)
            return Type("&mut" if is_mutable else "&", (inner,))
        case "if_expression":
            # Nothing is coerced to a scalar, so any branch speaks for all.
            found = [type_of(analysis, value) for value in branch_values(node) if value]
            return next((each for each in found if each.is_integer or each == BOOL), UNKNOWN)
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
            length = "".join(map(source.of, node.children_by_field_name("length")))
            element = _element(type_of(analysis, first)) if first else UNKNOWN
            return Type("array", (element,), qualifier=length if length.isdecimal() else "")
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
    written = analysis.path(path)
    items = (analysis.facts.item_at(kind, written) for kind in (Kind.CONSTANT, Kind.STATIC))
    return next((each for each in items if each != UNKNOWN), None) or enum_of_variant(analysis, path)


def enum_of_variant(analysis: Analysis, path: Node) -> Type:
    """Known only for an enum whose variants are all plain numbers."""
    facts = analysis.facts
    name = analysis.source.of(path.child_by_field_name("name") or path)
    enums = {each.name for each in facts.declared(Kind.VARIANT, name)}
    if len(enums) != 1 or path.type not in ("identifier", "scoped_identifier") or analysis.binding(path):
        return UNKNOWN
    enum = Type(f"crate::{enums.pop()}")
    if path.type == "scoped_identifier":
        is_meant = analysis.declared_type(path.child_by_field_name("path")) == enum
    else:
        is_meant = facts.means_only_variant(analysis.path(path))
    return enum if is_meant and facts.discriminants(enum) else UNKNOWN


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
    if name := macro_name(source, call):
        if name in ("addr_of", "addr_of_mut") and len(places := arguments(call)) == 1:
            return pointer_to(type_of(analysis, places[0]), is_mutable=name == "addr_of_mut")
        return UNKNOWN
    if signature := signature_of(analysis, call):
        return signature[0]
    if method := method_call(source, call):
        if analysis.facts.declares(Kind.TRAIT_METHOD, method.name) and not _is_inherent_len(analysis, call):
            return UNKNOWN
        if method.name == "cast" and (receiver := type_of(analysis, method.receiver)).name == "*":
            pointee = analysis.declared_type(type_argument(call))
            return pointer_to(pointee, is_mutable=receiver.qualifier == "mut")
        zipped = (
            type_of(analysis, method.arguments[0]) if method.name == "zip" and method.arguments else UNKNOWN
        )
        return standard_methods.result_of(type_of(analysis, method.receiver), method.name, zipped)
    function = part(call, "function")
    if function.type == "scoped_identifier" and source.of(part(function, "name")) in _CONSTRUCTORS:
        owner = analysis.declared_type(function.child_by_field_name("path"))
        return UNKNOWN if owner.is_own or owner.name == "Box" else owner
    name = standard_function(analysis, call)
    if name in ("ptr::null", "ptr::null_mut"):
        return pointer_to(analysis.declared_type(type_argument(call)), is_mutable=name == "ptr::null_mut")
    return USIZE if name.removeprefix("mem::") in _MEASURES else UNKNOWN


def type_argument(call: Node) -> Node | None:
    """`T` of `f::<T>()`."""
    listed = part(call, "function").child_by_field_name("type_arguments")
    return next(iter(code_children(listed)), None) if listed else None


def standard_function(analysis: Analysis, call: Node) -> str:
    """The module and the name of the standard library's function that is called: `mem::swap`. Or empty."""
    function = part(call, "function")
    function = part(function, "function") if function.type == "generic_function" else function
    if function.type not in ("identifier", "scoped_identifier") or analysis.binding(function):
        return ""
    written = analysis.path(function)
    if not analysis.facts.is_standard(written) or analysis.facts.may_be_foreign(written):
        return ""
    root, separator, rest = written.name.partition("::")
    origins = {each.name for each in analysis.facts.declared(Kind.IMPORT, root)} or {root}
    meanings = {"::".join((origin + separator + rest).split("::")[-2:]) for origin in origins}
    is_own = not separator and analysis.facts.declares(Kind.FUNCTION, root)
    return meanings.pop() if len(meanings) == 1 and not is_own else ""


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
