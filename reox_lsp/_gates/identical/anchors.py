"""Makes the compiler emit each edited item, whole and under a known name.

Left alone, it emits nothing for a small, inline or unused function, or for a constant, and two
nothings are equal. Old and new get the same anchors.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, apply_edits
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._gates.identical.outline import emitted_parts
from reox_lsp._gates.identical.pieces import Kind, Place, end_of_container
from reox_lsp._syntax.items import Item
from reox_lsp._syntax.nodes import (
    attribute_text,
    attributes,
    code_text,
    name_of,
    outer_attributes,
    spelled_name,
)
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.statements import entry_of

_OWN_SYMBOL = re.compile(r'(?:unsafe\()?(?:no_mangle|export_name="([^"]*)")\)?')
# A position that is reported is as free to move as that of a panic.
_REPORTED_LINE = re.compile(rb"(\bfile!\(\),\s*)line!\(\)")
_FIRST_EDITION = 2015
_EDITION_OF_UNSAFE_ATTRIBUTES = 2024


def anchored(
    snapshot: Snapshot,
    places: Iterable[Place],
    files: Iterable[Path],
    edition: int,
    more: Mapping[Path, Sequence[Edit]] | None = None,
) -> Snapshot:
    """`files` are all those of the crate. `more` are further edits of `snapshot`."""
    edits: dict[Path, list[Edit]] = defaultdict(list)
    for place in sorted(places, key=lambda place: (place.path, place.key)):
        edits[place.path] += _anchor(snapshot, place, edition)
    texts = {
        path: _REPORTED_LINE.sub(
            rb"\g<1>1_234_567_u32",
            apply_edits(snapshot.texts[path], [*edits[path], *(more or {}).get(path, ())]),
        )
        for path in files
    }
    return snapshot.with_texts({path: text for path, text in texts.items() if text != snapshot.texts[path]})


def symbol_of(snapshot: Snapshot, place: Place) -> str:
    """As LLVM IR writes it. A generic function has none."""
    own = _own_symbol(*place.item_in(snapshot)) if place.kind is Kind.FUNCTION else None
    name = own or place.tag
    return f"@{name}" if re.fullmatch(r"[-\w$.]+", name, re.ASCII) else f'@"{name}"'


def kept(value: str, edition: int) -> str:
    """A statement that no optimiser removes. `value` names the core library `__reox_core`."""
    call = f"__reox_core::hint::black_box({value});"
    if edition == _FIRST_EDITION:
        return f"{{ extern crate core as __reox_core; {call} }};"
    return call.replace("__reox_core", "::core")


def _anchor(snapshot: Snapshot, place: Place, edition: int) -> Iterator[Edit]:
    if place.kind is Kind.HELPER:
        return
    if place.kind is Kind.IMPORTS:
        end = end_of_container(parse(snapshot.texts[place.path]), place.key)
        yield _insertion(end, "\n" + _probe(place, [], edition))
        return
    source, item = place.item_in(snapshot)
    if place.kind in (Kind.VALUE, Kind.TYPE):
        yield _probe_beside(source, item, place, edition)
        return
    # Callers keep a call, so their code does not depend on this function's.
    for mark in outer_attributes(item.node):
        if attribute_text(source, mark).partition("(")[0] == "inline":
            yield Edit(mark.start_byte, mark.end_byte, b"")
    needs_name = place.kind is Kind.FUNCTION and _own_symbol(source, item) is None
    yield _insertion(item.node.start_byte, f"{_export(place, edition) * needs_name}#[inline(never)] ")
    yield _insertion(entry_of(item.node.children[-1]), f"let {place.tag} = ();")


def _probe_beside(source: Source, item: Item, place: Place, edition: int) -> Edit:
    """A function that holds the value of a constant or static, or what a type is made of."""
    name, holder = spelled_name(source, item.node), item
    if item.parent is not None and item.parent.node.type == "impl_item":
        holder = item.parent
        sides = (holder.node.child_by_field_name(field) for field in ("type", "trait"))
        name = f"<{' as '.join(code_text(source, side) for side in sides if side)}>::{name}"
    if item.node.type == "const_item":
        values = [f"{name}"]
    elif item.node.type == "static_item":
        values = [f"unsafe {{ __reox_core::ptr::addr_of!({name}) }}"]
    else:
        values = [_description(source, part, f"{name}") for part in emitted_parts(item.node)]
    marks = [*attributes(source, holder.node), *attributes(source, item.node)]
    conditions = "".join(f"#[{mark}] " for mark in marks if mark.startswith("cfg("))
    return _insertion(holder.span.end, f" {conditions}{_probe(place, values, edition)}")


def _description(source: Source, part: Node, owner: str) -> str:
    if part.parent is not None and part.parent.type == "enum_variant":
        return f"{owner}::{spelled_name(source, part.parent)} as i128"
    written = re.sub(r"' (?=\w)", "'", code_text(source, part))
    written = re.sub(r"\bSelf\b", owner, re.sub(r"'(?!static\b)\w+", "'_", written))
    return f"__reox_core::any::type_name::<{written}>()"


def _probe(place: Place, values: Sequence[str], edition: int) -> str:
    body = " ".join(kept(value, edition) for value in values)
    return f"{_export(place, edition)}fn {place.tag}() {{ {body} }}"


def _export(place: Place, edition: int) -> str:
    attribute = f'export_name = "{place.tag}"'
    return f"#[unsafe({attribute})] " if edition >= _EDITION_OF_UNSAFE_ATTRIBUTES else f"#[{attribute}] "


def _own_symbol(source: Source, item: Item) -> str | None:
    for mark in outer_attributes(item.node):
        if own := _OWN_SYMBOL.fullmatch(attribute_text(source, mark)):
            return own[1] or name_of(source, item.node) or ""
    return None


def _insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text.encode())
