"""Whether a person's edit can bear on the evidence for a rewrite elsewhere."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import code_tokens, name_of
from reox_lsp._syntax.source import Source, parse

_NAME = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
# Code can depend on any other kind of item without naming it: an import, an impl, a macro's expansion.
_USED_BY_NAME = frozenset(
    {"function_item", "const_item", "static_item", "struct_item", "enum_item", "type_item", "union_item"}
)


def is_elsewhere(before: Snapshot, after: Snapshot, rewritten: Mapping[Path, Sequence[Span]]) -> bool:
    """Whether all that changed from `before` to `after` lies outside the items that hold `rewritten`, and
    outside all that those reach. Names are matched as words, which errs towards no."""
    touched: set[bytes] = set()
    for path in before.paths_unlike(after):
        if path.suffix != ".rs":
            if _can_be_compiled(path, before):
                return False
            continue
        old, new = (parse(snapshot.texts.get(path, b"")) for snapshot in (before, after))
        for source, item in _differing(old, new):
            name = name_of(source, item.node)
            if name is None or not _is_used_by_name(item):
                return False
            touched.add(name.encode())
    return not touched or touched.isdisjoint(_names_reached(before, rewritten))


def _can_be_compiled(path: Path, snapshot: Snapshot) -> bool:
    if path.suffix in (".toml", ".lock") or path.name == "rust-toolchain":
        return True
    name = path.name.encode(errors="replace")
    return any(name in text or source.name == "build.rs" for source, text in snapshot.sources().items())


def _is_used_by_name(item: Item) -> bool:
    holder = item.parent.node if item.parent else None
    in_trait = holder is not None and (holder.type == "trait_item" or holder.child_by_field_name("trait"))
    return item.node.type in _USED_BY_NAME and not in_trait


def _differing(old: Source, new: Source) -> Iterator[tuple[Source, Item]]:
    for source, other in ((old, new), (new, old)):
        for item in items_of(source).all:
            twin = items_of(other).by_key.get(item.key)
            if twin is None or not _is_same(source, item, other, twin):
                yield source, item


def _is_same(source: Source, item: Item, other: Source, twin: Item) -> bool:
    spans = _own_span(item), _own_span(twin)
    if spans[0].of(source.text) == spans[1].of(other.text):
        return True
    return [source.of(token) for token in code_tokens(source, spans[0])] == [
        other.of(token) for token in code_tokens(other, spans[1])
    ]


def _own_span(item: Item) -> Span:
    body = item.node.child_by_field_name("body") if item.is_container else None
    return Span(item.span.start, body.start_byte) if body else item.span


def _names_reached(snapshot: Snapshot, rewritten: Mapping[Path, Sequence[Span]]) -> set[bytes]:
    by_name: dict[bytes, list[bytes]] = {}
    pending: list[bytes] = []
    for path, text in snapshot.sources().items():
        source = parse(text)
        holders = [items_of(source).at(span) for span in rewritten.get(path, ())]
        pending += [item.span.of(text) if item else text for item in holders]
        for item in (item for item in items_of(source).all if not item.is_container):
            name, own = name_of(source, item.node), item.span.of(text)
            if name and (_is_used_by_name(item) or item.node.type == "macro_definition"):
                by_name.setdefault(name.encode(), []).append(own)
            elif item.node.type != "use_declaration" or re.search(rb"\bas\b", own):
                pending.append(own)  # It may run unnamed, as `drop` does, or bring a name under another.
    reached: set[bytes] = set()
    while pending:
        for word in set(_NAME.findall(pending.pop())) - reached:
            reached.add(word)
            pending += by_name.get(word, ())
    return reached
