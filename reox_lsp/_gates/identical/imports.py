"""When compiled functions show all that a change of imports does."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.trial import Trial
from reox_lsp._gates.identical.pieces import Place, imports_in
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import attributes, code_children, code_text, span_of
from reox_lsp._syntax.source import Source, parse

Binding = tuple[str, tuple[str, ...]]
# The build gate compiles the tests, and they are run.
_CONDITION = re.compile(rb"\bcfg(?:_attr|_if|_select)?\s*[!(](?!test\))")
_GLOB_OF_OWN_MODULE = re.compile(rb"\buse\s+(?!(?:std|core|alloc)\b)[^;]*\*")


def import_objection(trial: Trial, place: Place, crate: Mapping[Path, bytes]) -> str | None:
    sources = parse(trial.old_text(place.path)), parse(trial.new_text(place.path))
    if any(item.node.has_error for source in sources for item in imports_in(source, place.key)):
        return "reox cannot parse the import"
    old, new = (set(_imports(source, place.key)) for source in sources)
    changed = old ^ new
    if any(marks for marks, _ in changed):
        return "an import that is public or has an attribute changed"
    names = {name for _, (name, _) in changed}
    if "*" in names:
        return "a glob import changed"
    # Modules that may see these imports.
    path_to_name = re.compile(rf"\b(?:super|crate)::(?:\{{[^;]*)?\b(?:{'|'.join(names)})\b".encode())
    seeing = [
        text for text in crate.values() if _GLOB_OF_OWN_MODULE.search(text) or path_to_name.search(text)
    ]
    for text in {sources[0].text, sources[1].text, *seeing} if names else ():
        if _CONDITION.search(text):
            return "code under a `cfg` may need the import"
        if name := next((name for name in sorted(names - {"_"}) if _is_declared_with(text, name)), None):
            return f"`{name}` is used outside any function, where compiled code does not show what it names"
    return None


def bindings(source: Source, declaration: Node) -> Iterator[Binding]:
    """Each name that a `use` brings in, with its path. A glob is named `*`."""
    argument = declaration.child_by_field_name("argument")
    pending: list[tuple[tuple[str, ...], Node]] = [((), argument)] if argument else []
    while pending:
        prefix, node = pending.pop()
        path, inner, alias = (node.child_by_field_name(field) for field in ("path", "list", "alias"))
        if node.type == "use_list":
            pending += [(prefix, child) for child in code_children(node)]
        elif inner is not None:
            pending.append(((*prefix, *(_segments(source, path) if path else [""])), inner))
        else:
            full = (*prefix, *_segments(source, path if alias and path else node))
            full = full[:-1] if full[1:] and full[-1] == "self" else full
            yield source.of(alias) if alias else full[-1], full


def _imports(source: Source, module: str) -> Iterator[tuple[tuple[str, ...], Binding]]:
    for item in imports_in(source, module):
        visibility = [code_text(source, part) for part in item.node.children if "visibility" in part.type]
        marks = (*attributes(source, item.node), *visibility)
        yield from ((marks, binding) for binding in bindings(source, item.node))


def _is_declared_with(text: bytes, name: str) -> bool:
    """Whether a type, bound, macro or other import uses the name. MIR shows it in bodies and signatures."""
    source = parse(text)
    mention = re.compile(rf"(?<![\w.])(?<!\w::){name}\b|\b(?:self|super|crate)::{name}\b")
    for item in items_of(source).all:
        node = item.node
        if node.type == "use_declaration":
            found = bindings(source, node)
            parts = ["::".join(path) for bound, path in found if bound != name or _is_public(node)]
        elif item.is_function:
            hidden = [child for child in node.children if child.type in ("type_parameters", "where_clause")]
            parts = [source.of(child) for child in hidden]
            parts += re.findall(r"\b(?:impl|struct|enum|union|type|trait)\b.*", source.of(node), re.DOTALL)
        else:
            end = node.children[-1].start_byte if item.is_container else node.end_byte
            parts = [text[item.span.start : end].decode(errors="replace")]
        if any(map(mention.search, parts)):
            return True
    return False


def _is_public(declaration: Node) -> bool:
    return declaration.children[0].type == "visibility_modifier"


def _segments(source: Source, path: Node) -> list[str]:
    return "".join(span_of(path).of(source.text).decode(errors="replace").split()).split("::")
