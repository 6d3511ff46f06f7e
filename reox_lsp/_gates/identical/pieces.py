"""The parts of a trial that can be swapped into the base one by one: items, and each module's imports."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.gate import Change
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._domain.trial import Trial
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import descendants
from reox_lsp._syntax.source import Source, parse


class Kind(Enum):
    FUNCTION = auto()
    # It has no one compiled form, or hides a type from its signature. Only MIR can judge it.
    GENERIC = auto()
    VALUE = auto()
    TYPE = auto()
    IMPORTS = auto()
    # A function or constant that only one side has.
    HELPER = auto()


_KINDS = {
    "const_item": Kind.VALUE,
    "static_item": Kind.VALUE,
    "struct_item": Kind.TYPE,
    "enum_item": Kind.TYPE,
    "union_item": Kind.TYPE,
    "type_item": Kind.TYPE,
}


@dataclass(frozen=True)
class Place:
    """`key` is an item's, or for imports that of their module, which is empty at the top of a file."""

    path: Path
    key: str
    kind: Kind

    @cached_property
    def tag(self) -> str:
        return "__reox_" + content_hash(f"{self.path}\0{self.key}".encode(errors="replace"))[:16]

    @property
    def name(self) -> str:
        return self.key.rpartition("::")[2].partition("#")[0]

    def only_side(self, trial: Trial) -> Snapshot:
        """The one that has this helper."""
        return trial.base if self.key in items_of(parse(trial.old_text(self.path))).by_key else trial.result

    def item_in(self, snapshot: Snapshot) -> tuple[Source, Item]:
        source = parse(snapshot.texts[self.path])
        return source, items_of(source).by_key[self.key]


@dataclass(frozen=True)
class Piece:
    place: Place
    changes: tuple[Change, ...]


def pieces_of(trial: Trial, changes: Iterable[Change]) -> list[Piece]:
    """A change to anything else, such as a macro or an `impl` as a whole, is in none."""
    by_item: dict[tuple[Path, str], list[Change]] = defaultdict(list)
    for change in changes:
        by_item[change.path, change.item].append(change)
    found: dict[Place, list[Change]] = defaultdict(list)
    for (path, key), own in by_item.items():
        if place := _place_of(trial, path, key):
            found[place] += own
    return [Piece(place, tuple(own)) for place, own in found.items()]


def edits_for(trial: Trial, piece: Piece, chosen: Collection[Change]) -> list[Edit]:
    """What gives the base the `chosen` changes. With all of them, it gets the very text of the result."""
    place = piece.place
    if place.kind is Kind.IMPORTS:
        return _import_edits(trial, place)
    if place.kind is Kind.HELPER:
        return [_helper_edit(trial, place)]
    old = place.item_in(trial.base)[1].span
    if len(chosen) == len(piece.changes):
        source, new = place.item_in(trial.result)
        return [Edit(old.start, old.end, new.span.of(source.text))]
    return [edit for change in chosen for edit in _own_edits(change) if old.contains(edit.span)]


def is_separable(trial: Trial, piece: Piece) -> bool:
    """Whether each change can be made without the others."""
    if piece.place.kind in (Kind.IMPORTS, Kind.HELPER):
        return False
    span = piece.place.item_in(trial.base)[1].span
    return all(_has_edits_inside(change, span) for change in piece.changes)


def imports_in(source: Source, module: str) -> list[Item]:
    return [
        item
        for item in items_of(source).all
        if item.node.type == "use_declaration" and (item.parent.key if item.parent else "") == module
    ]


def end_of_container(source: Source, key: str) -> int:
    return items_of(source).by_key[key].node.end_byte - 1 if key else len(source.text)


def has_parameters(node: Node) -> bool:
    """Of types or constants. Lifetimes make no difference to compiled code."""
    parameters = node.child_by_field_name("type_parameters")
    return parameters is not None and any(
        child.type != "lifetime_parameter" for child in parameters.named_children
    )


def _place_of(trial: Trial, path: Path, key: str) -> Place | None:
    if path.suffix != ".rs" or path not in trial.base.texts or path not in trial.result.texts:
        return None
    sides = [items_of(parse(text)).by_key for text in (trial.old_text(path), trial.new_text(path))]
    items = [side[key] for side in sides if key in side]
    if items and all(item.node.type == "use_declaration" for item in items):
        [module, *others] = {item.parent.key if item.parent else "" for item in items}
        is_shared = not others and (not module or all(module in side for side in sides))
        return Place(path, module, Kind.IMPORTS) if is_shared else None
    if len(items) == 1:
        parent = items[0].parent
        is_shared = parent is None or all(parent.key in side for side in sides)
        return Place(path, key, Kind.HELPER) if is_shared and _may_be_helper(items[0]) else None
    kinds = [_kind_of(item) for item in items]
    return Place(path, key, kinds[0]) if kinds and kinds[0] and kinds[0] is kinds[1] else None


def _kind_of(item: Item) -> Kind | None:
    owner = item.parent.node if item.parent and item.parent.node.type != "mod_item" else None
    is_generic = has_parameters(item.node) or (
        owner is not None and (owner.type != "impl_item" or has_parameters(owner))
    )
    if item.is_function:
        header: Sequence[Node] = item.node.children[:-1]
        is_opaque = any(node.type in ("impl", "async") for part in header for node in descendants(part))
        return Kind.GENERIC if is_generic or is_opaque else Kind.FUNCTION
    kind = _KINDS.get(item.node.type)
    return None if is_generic or (kind is Kind.TYPE and owner is not None) else kind


def _may_be_helper(item: Item) -> bool:
    """A trait's items are called without being named."""
    owner = item.parent.node if item.parent else None
    is_free = owner is None or (
        owner.type in ("mod_item", "impl_item") and not owner.child_by_field_name("trait")
    )
    return is_free and item.node.type in ("function_item", "const_item")


def _helper_edit(trial: Trial, place: Place) -> Edit:
    side = place.only_side(trial)
    source, item = place.item_in(side)
    text = item.span.of(source.text)
    if side is trial.base:
        return _removal(item, text)
    end = end_of_container(parse(trial.old_text(place.path)), item.parent.key if item.parent else "")
    return Edit(end, end, b"\n" + text)


def _removal(item: Item, text: bytes) -> Edit:
    """With its doc comments, which would otherwise go to the next item."""
    start, before = item.span.start, item.node.prev_sibling
    while before is not None and (before.type == "attribute_item" or before.child_by_field_name("outer")):
        start, before = min(start, before.start_byte), before.prev_sibling
    return Edit(start, item.span.end, b"\n" * text.count(b"\n"))


def _import_edits(trial: Trial, place: Place) -> list[Edit]:
    """Where in its module an import stands means nothing."""
    old, new = parse(trial.old_text(place.path)), parse(trial.new_text(place.path))
    end = end_of_container(old, place.key)
    added = b"".join(b"\n" + item.span.of(new.text) for item in imports_in(new, place.key))
    removed = [_removal(item, item.span.of(old.text)) for item in imports_in(old, place.key)]
    return [*removed, Edit(end, end, added)]


def _own_edits(change: Change) -> list[Edit]:
    return [edit for file in change.rewrite.files if file.path == change.path for edit in file.edits]


def _has_edits_inside(change: Change, item: Span) -> bool:
    touching = [edit.span for edit in _own_edits(change) if edit.span.touches(item)]
    return bool(touching) and all(map(item.contains, touching))
