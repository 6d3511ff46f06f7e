"""Types, as far as declarations spell them out."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from reox_lsp._syntax.expressions import has_token, part
from reox_lsp._syntax.nodes import ancestors, code_children, descendants, spelled_name
from reox_lsp._syntax.source import Source, tree_cache


@dataclass(frozen=True, slots=True)
class Type:
    """`name` is a path, or one of `&`, `&mut`, `*`, `slice`, `array`, `tuple` and `iterator`.

    Once resolved, a type of the standard library has its bare name, and the crate's own is `crate::Name`.
    """

    name: str
    arguments: tuple["Type", ...] = ()
    # Until it is resolved: where the name may come from, if it is not declared where it is written.
    sources: tuple[str, ...] = ()
    # `mut` or `const` of a raw pointer, or the length of an array where a plain number gives it.
    qualifier: str = ""

    def __reduce__(self) -> tuple[type["Type"], tuple[object, ...]]:
        """Several times as quick as what a dataclass does."""
        return Type, (self.name, self.arguments, self.sources, self.qualifier)

    @property
    def inner(self) -> "Type":
        return self.arguments[0] if self.arguments else UNKNOWN

    @property
    def referent(self) -> "Type":
        """What is left without references and boxes."""
        found = self
        while found.is_reference or found.name == "Box":
            found = found.inner
        return found

    @property
    def is_reference(self) -> bool:
        return self.name in ("&", "&mut")

    @property
    def is_integer(self) -> bool:
        return self.name in INTEGER_RANGES

    @property
    def is_some_integer(self) -> bool:
        return self.is_integer or self == ANY_INTEGER

    @property
    def is_scalar(self) -> bool:
        return self.is_some_integer or self.name in ("bool", "char", "f32", "f64", "{float}")

    @property
    def is_copy(self) -> bool:
        """False also where it is not known."""
        if self.name == "tuple":
            return all(argument.is_copy for argument in self.arguments)
        return self.is_scalar or self.name in ("&", "*")

    @property
    def drops_unseen(self) -> bool:
        """Dropping it runs none of the user's code. False also where it is not known."""
        if self.name in ("tuple", "array", "slice", "Vec", "Box", "Option"):
            return bool(self.arguments) and all(argument.drops_unseen for argument in self.arguments)
        return self.is_copy or self.is_text or self.name == "&mut"

    @property
    def is_sequence(self) -> bool:
        return self.name in ("slice", "array", "Vec")

    @property
    def is_text(self) -> bool:
        return self.name in ("str", "String")

    @property
    def is_own(self) -> bool:
        return self.name.startswith("crate::")


def _signed(bits: int) -> range:
    return range(-(2 ** (bits - 1)), 2 ** (bits - 1))


UNKNOWN = Type("_")
# An integer whose width is left to inference.
ANY_INTEGER = Type("{integer}")
BOOL, CHAR, U8, USIZE = Type("bool"), Type("char"), Type("u8"), Type("usize")

RUST_INTEGERS = {
    **{f"i{bits}": _signed(bits) for bits in (8, 16, 32, 64, 128)},
    **{f"u{bits}": range(2**bits) for bits in (8, 16, 32, 64, 128)},
    "isize": _signed(32),
    "usize": range(2**32),
}
# The values that a type holds on every 32-bit and 64-bit target.
INTEGER_RANGES = {
    **RUST_INTEGERS,
    "c_char": range(128),
    "c_schar": _signed(8),
    "c_uchar": range(2**8),
    "c_short": _signed(16),
    "c_ushort": range(2**16),
    "c_int": _signed(32),
    "c_uint": range(2**32),
    "c_long": _signed(32),
    "c_ulong": range(2**32),
    "c_longlong": _signed(64),
    "c_ulonglong": range(2**64),
    "size_t": range(2**32),
    "ssize_t": _signed(32),
    "uintptr_t": range(2**32),
    "intptr_t": _signed(32),
    "ptrdiff_t": _signed(32),
}
PRELUDE = frozenset(RUST_INTEGERS) | {
    *("bool", "char", "f32", "f64", "str"),
    *("String", "Vec", "Box", "Option", "Result"),
}
COLLECTIONS = frozenset({"VecDeque", "HashSet", "BTreeSet", "HashMap", "BTreeMap"})
C_FLOATS = {"c_float": "f32", "c_double": "f64"}
STANDARD = PRELUDE | COLLECTIONS | {*INTEGER_RANGES, *C_FLOATS, "c_void"}
# In place of a parameter, for all further arguments.
VARIADIC = Type("...")
SHAPES = frozenset({"&", "&mut", "*", "slice", "array", "tuple", VARIADIC.name})
# Sources of a name, besides the paths of glob imports: a path or `use` that spells it, or a macro.
BY_NAME, BY_MACRO = "<name>", "<macro>"
_MAX_DEPTH = 8


def pointer_to(pointee: Type, *, is_mutable: bool) -> Type:
    return Type("*", (pointee,), qualifier="mut" if is_mutable else "const")


def written_type(source: Source, node: Node | None) -> Type:
    """The type that `node` spells, not yet resolved. Type parameters are unknown."""
    return _written(source, node, _parameters_around(source, node), _MAX_DEPTH) if node else UNKNOWN


def written_path(source: Source, node: Node) -> Type:
    """The path of a value, with its sources. A constant parameter is unknown."""
    path = _path(source, node)
    is_parameter = path.partition("::")[0] in _parameters_around(source, node)
    return UNKNOWN if is_parameter else Type(path, (), _sources(source, node, path))


def imported_paths(source: Source, use: Node) -> Iterator[tuple[str, str]]:
    """Each name that a `use` brings in, with its path. The name of a glob is `*`."""
    pending = [("", tree) for tree in use.children_by_field_name("argument")]
    while pending:
        prefix, node = pending.pop()
        path, alias = node.child_by_field_name("path"), node.child_by_field_name("alias")
        if node.type == "use_list":
            pending += [(prefix, each) for each in code_children(node)]
        elif node.type == "scoped_use_list":
            pending.append((f"{prefix}{_path(source, path)}::" if path else prefix, part(node, "list")))
        else:
            full = (prefix + _path(source, path if alias and path else node)).removesuffix("::self")
            name = source.of(alias) if alias else full.rpartition("::")[2]
            yield name.removeprefix("r#"), full.removesuffix("::*")


def imported_as(source: Source, node: Node, name: str) -> str | None:
    """The path of the `use` that gives `name` its meaning at `node`. Empty if it may mean something else."""
    for scope, is_module in _scopes_around(node):
        names = _names_in(source, scope)
        if name in names.imported:
            return names.imported[name]
        if name in names.declared or name in names.in_macros or (names.globs and not is_module):
            return ""
    return None


def written_self_type(source: Source, node: Node) -> Type:
    """What `Self` stands for at `node`."""
    holder = next((outer for outer in ancestors(node) if outer.type in ("impl_item", "trait_item")), None)
    spelled = holder.child_by_field_name("type") if holder else None
    return written_type(source, spelled) if spelled and spelled.end_byte <= node.start_byte else UNKNOWN


def _written(source: Source, node: Node, parameters: Container[str], depth: int) -> Type:
    def of(*inner: Node) -> tuple[Type, ...]:
        return tuple(_written(source, each, parameters, depth - 1) for each in inner)

    if depth == 0 or node.has_error:
        return UNKNOWN
    match node.type:
        case "reference_type":
            return Type("&mut" if has_token(node, "mutable_specifier") else "&", of(part(node, "type")))
        case "pointer_type":
            return pointer_to(*of(part(node, "type")), is_mutable=has_token(node, "mutable_specifier"))
        case "array_type":
            length = node.child_by_field_name("length")
            number = source.of(length) if length and source.of(length).isdecimal() else ""
            return Type("array" if length else "slice", of(part(node, "element")), qualifier=number)
        case "tuple_type":
            inner = of(*code_children(node))
            return Type("tuple", inner) if has_token(node, ",") else inner[0]
        case "generic_type" | "generic_type_with_turbofish":
            listed = [each for each in code_children(part(node, "type_arguments")) if each.type != "lifetime"]
            [generic] = of(part(node, "type"))
            return Type(generic.name, of(*listed), generic.sources)
        case (
            "primitive_type"
            | "type_identifier"
            | "scoped_type_identifier"
            | "identifier"
            | "scoped_identifier"
        ):
            path = _path(source, node)
            if path == "Self":
                return written_self_type(source, node)
            is_associated = path.startswith(("Self::", "<"))
            is_opaque = is_associated or path in SHAPES or path.partition("::")[0] in parameters
            return UNKNOWN if is_opaque else Type(path, (), _sources(source, node, path))
    return UNKNOWN


def _path(source: Source, node: Node) -> str:
    return "".join(source.of(node).split()).removeprefix("::")


@dataclass(slots=True)
class _Names:
    """What the items of one block or module bring into scope."""

    declared: set[str] = field(default_factory=set)
    imported: dict[str, str] = field(default_factory=dict)
    in_macros: set[str] = field(default_factory=set)
    globs: list[str] = field(default_factory=list)


def _sources(source: Source, node: Node, path: str) -> tuple[str, ...]:
    root, separator, _ = path.partition("::")
    found = [BY_NAME] if separator else []
    if root in ("crate", "self", "super"):
        return tuple(found)
    for scope, is_module in _scopes_around(node):
        names = _names_in(source, scope)
        if root in names.declared:
            break
        if root in names.imported:
            found.append(BY_NAME)
            break
        found += names.globs
        if is_module:
            found += [BY_MACRO] if root in names.in_macros else []
    return tuple(found)


def _scopes_around(node: Node) -> Iterator[tuple[Node, bool]]:
    """The blocks, and last the module. Each comes with whether it is the module."""
    for scope in ancestors(node):
        if scope.type == "block":
            yield scope, False
        elif scope.type in ("declaration_list", "source_file", "ERROR") and (
            scope.parent is None or scope.parent.type == "mod_item"
        ):
            yield scope, True
            return


@tree_cache(maxsize=64)
def _names_in(source: Source, scope: Node) -> _Names:
    names = _Names()
    for item in scope.named_children:
        if item.type == "use_declaration":
            for name, path in imported_paths(source, item):
                if name == "*":
                    names.globs.append(path)
                else:
                    names.imported[name] = path
        elif item.type == "foreign_mod_item":
            for body in item.children_by_field_name("body"):
                names.declared |= {spelled_name(source, each) or "" for each in body.named_children}
        elif item.type.endswith("_item"):
            names.declared.add(spelled_name(source, item) or "")
        elif scope.type != "block" and item.type in ("macro_invocation", "expression_statement"):
            names.in_macros |= {source.of(each) for each in descendants(item) if each.type == "identifier"}
    return names


def _parameters_around(source: Source, node: Node) -> set[str]:
    lists = (outer.child_by_field_name("type_parameters") for outer in ancestors(node))
    names = (each.child_by_field_name("name") for listed in lists if listed for each in listed.named_children)
    return {source.of(name) for name in names if name}
