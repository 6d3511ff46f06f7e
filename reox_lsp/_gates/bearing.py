"""Which changes can bear on what existing code does. The others need no evidence."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.gate import Change
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.respelling import only_respells
from reox_lsp._gates.spellings import name_spelt_twice
from reox_lsp._semantics.files_of_tests import FilesOfTests
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import attributes, descendants, macro_name, name_of
from reox_lsp._syntax.source import Source, parse, tree_cache
from reox_lsp._syntax.testing import spans_of_tests
from reox_lsp._workspace import manifests

_NAME = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_PROSE = re.compile(r".*\.(?:md|rst|adoc)|(?:LICEN[SC]E|COPYING|AUTHORS|CHANGELOG).*|\.gitignore|reox\.toml")
_PLAIN_ATTRIBUTE = re.compile(r"(?:derive|inline|must_use|cold|doc|repr|non_exhaustive|deprecated|cfg)\b")
_LINKED = re.compile(r"\b(?:no_mangle|export_name|link_section|used|global_allocator|[cd]tor)\b")
_OWN_TYPES = ("struct_item", "enum_item", "union_item")
_ACTS = re.compile(rf"\bimpl\b|{_LINKED.pattern}")
_tests_in = tree_cache(maxsize=4)(spans_of_tests)
_NAMED_ITEMS = frozenset(
    {
        "function_item",
        "const_item",
        "static_item",
        "struct_item",
        "enum_item",
        "type_item",
        "trait_item",
        "mod_item",
    }
)


def bearing_changes(trial: Trial, changes: Sequence[Change]) -> list[Change]:
    """Leaves out respellings, added tests, prose that no source names, and added items that nothing uses."""
    tests = FilesOfTests(trial.result.sources())
    respelt = {rewrite for rewrite in trial.rewrites if only_respells(trial, rewrite)}
    kept = [each for each in changes if each.rewrite not in respelt and not _is_aside(trial, each, tests)]
    additions = {change: owner for change in kept if (owner := _added_owner(trial, change))}
    if not additions or name_spelt_twice(trial):
        return kept
    used = {word for text in trial.base.sources().values() for word in _NAME.findall(text)}
    waiting = dict(additions)
    counted = [change for change in kept if change not in additions]
    while True:
        for change in counted:
            item = items_of(parse(trial.new_text(change.path))).by_key.get(change.item)
            used.update(_NAME.findall(item.span.of(trial.new_text(change.path))) if item else ())
        counted = [change for change, owner in waiting.items() if owner.encode() in used]
        if not counted:
            return [change for change in kept if change not in waiting]
        waiting = {change: owner for change, owner in waiting.items() if owner.encode() not in used}


def beyond_evidence(trial: Trial, change: Change) -> str:
    """Why no witness can speak for this change. Empty when one can."""
    if twice := name_spelt_twice(trial):
        return f"the name `{twice}` is written in two Unicode forms; save the sources as NFC"
    name = trial.base.name(change.path)
    if change.path.suffix != ".rs":
        return f"it changes {name}, and no gate can show that to be harmless"
    return f"it changes the build script {name}" if _is_build_script(trial.base.digest, change.path) else ""


@lru_cache(maxsize=256)
def _is_build_script(_digest: str, path: Path) -> bool:
    """The manifest is read once for a snapshot, and not for each of thousands of changes."""
    return manifests.is_build_script(path)


def _is_aside(trial: Trial, change: Change, tests: FilesOfTests) -> bool:
    path = change.path
    if path.suffix != ".rs":
        is_prose = _PROSE.fullmatch(path.name) or ".github" in Path(trial.base.name(path)).parts
        sources = [*trial.base.sources().values(), *trial.result.sources().values()]
        return (
            bool(is_prose) and path not in tests and not any(path.name.encode() in text for text in sources)
        )
    if _is_build_script(trial.base.digest, path):
        return False
    # A file's coming or going shows in its items.
    if path in tests or not (change.old or change.new):
        return True
    added = _added_item(trial, change)
    if added is not None and added.node.type == "impl_item" and not added.node.child_by_field_name("trait"):
        return True  # Its methods are changes of their own.
    old, new = (_tests_in(parse(text)) for text in (trial.old_text(path), trial.new_text(path)))
    is_test = bool(change.new) and all(any(test.contains(span) for test in new) for span in change.new)
    return is_test and all(any(test.contains(span) for test in old) for span in change.old)


def _added_item(trial: Trial, change: Change) -> Item | None:
    if change.path.suffix != ".rs" or change.old or _is_build_script(trial.base.digest, change.path):
        return None
    old, new = (items_of(parse(text)) for text in (trial.old_text(change.path), trial.new_text(change.path)))
    return None if change.item in old.by_key else new.by_key.get(change.item)


def _added_owner(trial: Trial, change: Change) -> str | None:
    """For an added item, the name without which it cannot take effect."""
    item = _added_item(trial, change)
    if item is None:
        return None
    source = parse(trial.new_text(change.path))
    if not all(_PLAIN_ATTRIBUTE.match(mark) for mark in attributes(source, item.node)):
        return None
    if not item.is_container and any(
        _acts_from_inside(trial, source, node) for node in descendants(item.node)
    ):
        return None
    block = item if item.node.type == "impl_item" else item.parent
    # A trait's impl runs unnamed, wherever its type is.
    if block is not None and block.node.type == "impl_item" and block.node.child_by_field_name("trait"):
        return _implementing_type(source, block)
    return name_of(source, item.node) if item.node.type in _NAMED_ITEMS else None


def _acts_from_inside(trial: Trial, source: Source, node: Node) -> bool:
    """An impl or a symbol takes effect though the item around it is never used."""
    if name := macro_name(source, node):
        return _ACTS.search(source.of(node)) is not None or name in _acting_macros(trial.result)
    is_symbol = node.type == "attribute_item" and _LINKED.search(source.of(node)) is not None
    return is_symbol or node.type == "impl_item"


@lru_cache(maxsize=2)
def _acting_macros(snapshot: Snapshot) -> set[str]:
    """The workspace's own that may write an impl or a symbol, themselves or through another."""
    sources = [parse(text) for text in snapshot.sources().values() if b"macro_rules" in text]
    bodies = [
        (name_of(source, node) or "", source.of(node))
        for source in sources
        for node in descendants(source.root, not_into={"macro_definition"})
        if node.type == "macro_definition"
    ]
    found = [name for name, body in bodies if _ACTS.search(body)]
    for known in found:
        found += [name for name, body in bodies if name not in found and known in body]
    return set(found)


def _implementing_type(source: Source, block: Item) -> str | None:
    """Only one that is declared beside the impl: a path, an alias or a parameter may stand for any type."""
    owner, parameters = (block.node.child_by_field_name(field) for field in ("type", "type_parameters"))
    name = source.of(owner).partition("<")[0].strip().removeprefix("r#") if owner else ""
    is_declared = any(
        each.parent is block.parent and each.node.type in _OWN_TYPES and name_of(source, each.node) == name
        for each in items_of(source).all
    )
    is_blanket = parameters is not None and name.encode() in _NAME.findall(source.of(parameters).encode())
    return name if is_declared and not is_blanket else None
