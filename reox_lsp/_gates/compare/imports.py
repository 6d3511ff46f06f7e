"""What the `use` declarations of a module bring in."""

from collections.abc import Iterator

from tree_sitter import Node

from reox_lsp._gates.compare.outline import Declaration, Kind, Module, Outline
from reox_lsp._semantics.imports import STANDARD_CRATES
from reox_lsp._syntax.nodes import code_children

GLOB = "*"
# Importing a trait changes what a method call means, without its name being written.
_STD_TRAITS = {
    "Write": ("write", "writeln", "write_all", "write_fmt", "write_str", "write_char", "flush", "by_ref"),
    "Read": ("read", "read_exact", "read_to_end", "read_to_string", "bytes", "take", "chain", "by_ref"),
    "BufRead": ("lines", "read_line", "read_until", "split", "fill_buf", "consume", "skip_until"),
    "Seek": ("seek", "rewind", "stream_position"),
    "FromStr": ("from_str",),
    "FromIterator": ("from_iter",),
    "TryFrom": ("try_from",),
    "TryInto": ("try_into",),
    "Borrow": ("borrow",),
    "BorrowMut": ("borrow_mut",),
    "Deref": ("deref",),
    "DerefMut": ("deref_mut",),
    "Hash": ("hash", "hash_slice"),
    "Error": ("source", "description", "cause"),
    "Any": ("type_id",),
    "Sum": ("sum",),
    "Product": ("product",),
    **dict.fromkeys(("Display", "Debug", "LowerHex", "UpperHex", "Binary", "Octal", "LowerExp"), ("fmt",)),
}
_STD_TRAITS_WITH_MANY_METHODS = ("Ext", "Hasher", "Future", "Bounds", "Addrs", "Alloc", "Fd", "Terminal")
_OPERATOR_TYPES = ("Range", "Bound", "ControlFlow")


def bindings(use: Declaration) -> set[tuple[str, str]]:
    """Each name, or `GLOB`, with the path that it stands for."""
    argument = use.node.child_by_field_name("argument")
    return set(_expanded(use, argument, "")) if argument else set()


def bindings_in(outline: Outline, module: Module) -> set[tuple[str, str, str]]:
    """As `bindings`, with the visibility and conditions of each."""
    uses = [
        found
        for found in outline.named[""]
        if found.kind is Kind.IMPORT and found.module.names == module.names
    ]
    return {(*binding, use.visibility + use.conditions) for use in uses for binding in bindings(use)}


def affected_words(name: str, path: str, outline: Outline) -> set[str] | None:
    """The words whose meaning can depend on an import. None when any can."""
    first, last = path.lstrip(":").partition("::")[0], path.rpartition("::")[2]
    if name == GLOB:
        is_own = "::" in path and first not in STANDARD_CRATES
        enums = outline.of_kind(path.split("::")[-2], Kind.TYPE) if is_own else []
        return {word for enum in enums for word in enum.words if word[0].isupper()} or None
    if first in STANDARD_CRATES:
        is_operator = "::ops::" in path and not last.startswith(_OPERATOR_TYPES) and last not in _STD_TRAITS
        if is_operator or last.endswith(_STD_TRAITS_WITH_MANY_METHODS):
            return None
        return {name, *_STD_TRAITS.get(last, ())}
    if outline.of_kind(last, Kind.TRAIT):
        return {name, *(member.name for member in outline.members[last])}
    return {name} if last[:1].islower() or outline.named.get(last) else None


def _expanded(use: Declaration, node: Node, prefix: str) -> Iterator[tuple[str, str]]:
    if node.type in ("scoped_use_list", "use_list"):
        path = use.text_of(node.child_by_field_name("path"))
        for child in code_children(node.child_by_field_name("list") or node):
            yield from _expanded(use, child, f"{prefix}{path}::" if path else prefix)
    else:
        is_renamed = node.type == "use_as_clause"
        path = (prefix + use.text_of(node.child_by_field_name("path") if is_renamed else node)).removesuffix(
            "::self"
        )
        yield use.text_of(node.child_by_field_name("alias")) if is_renamed else path.rpartition("::")[2], path
