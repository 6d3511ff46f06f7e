"""Private functions and constants that a trial adds or removes. They act only through what names them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.identical.outline import declares_more, is_advice
from reox_lsp._gates.identical.pieces import Piece, Place
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import COMMENTS, attributes, enclosing, name_of
from reox_lsp._syntax.source import parse

# A file, and the key of an item in it.
Mention = tuple[Path, str]


def helper_objection(trial: Trial, place: Place) -> str | None:
    side = place.only_side(trial)
    source, item = place.item_in(side)
    name = name_of(source, item.node) or "_"
    is_public = source.of(item.node.children[0]) == "pub"
    if is_public or name in ("_", "main") or not all(map(is_advice, attributes(source, item.node))):
        return "something outside the crate may use the item"
    if item.node.has_error or declares_more(item.node):
        return "compiled code does not show all that the item declares"
    if _mentions(trial.base if side is trial.result else trial.result, name):
        return f"`{name}` names something else on the other side"
    return None


def users_of(trial: Trial, place: Place) -> set[Mention]:
    side = place.only_side(trial)
    source, item = place.item_in(side)
    return _mentions(side, name_of(source, item.node) or "_") - {(place.path, place.key)}


def unsupported(users: Mapping[Piece, set[Mention]], pieces: Iterable[Piece]) -> set[Piece]:
    """The helpers among `pieces` that have a user which is not."""
    kept = set(pieces)
    found: set[Piece] = set()
    while True:
        places = {(piece.place.path, piece.place.key) for piece in kept - found}
        lacking = {piece for piece in kept - found if not users.get(piece, set()) <= places}
        if not lacking:
            return found
        found |= lacking


def _mentions(side: Snapshot, name: str) -> set[Mention]:
    """Strings count, since a format string or an attribute can name an item."""
    found = set()
    word = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(name.encode()))
    for path in side.sources():
        for match in word.finditer(side.texts[path]):
            source, span = parse(side.texts[path]), Span(*match.span())
            if enclosing(source.node_at(span), COMMENTS) is None:
                item = items_of(source).at(span)
                found.add((path, item.key if item else ""))
    return found
