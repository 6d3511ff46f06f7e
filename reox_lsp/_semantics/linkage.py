"""The `no_mangle` marks of a program that nothing links to. c2rust puts one on nearly every item."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._semantics.namespaces import Namespaces
from reox_lsp._semantics.outline import Entry
from reox_lsp._semantics.package import Package
from reox_lsp._semantics.words import words_of
from reox_lsp._workspace import manifests

_MARKS = (("no_mangle",), ("unsafe", "(", "no_mangle", ")"))
_OTHER_LINKAGE = frozenset({"export_name", "link_section", "used"})
# With any of these, symbols can be looked up in ways that no source shows.
_OPEN_LINKING = re.compile(
    rb"\bno_(?:main|std)\b|\bdl(?:open|sym)\b|libloading|export.dynamic|rdynamic|export-executable|link-arg"
)
_NATIVE = frozenset(
    {".c", ".cc", ".cpp", ".cxx", ".h", ".m", ".s", ".asm", ".ld", ".lds", ".x", ".o", ".a", ".so"}
)
_NAME = re.compile(r"[A-Za-z_]\w*")


@lru_cache(maxsize=4)
def idle_names(package: Package, snapshot: Snapshot, library: Path | None) -> frozenset[str]:
    """Those that `main` uses itself, and that no declaration, assembly, native file or C library names."""
    marked = [entry for entry in package.entries if _has_only_the_mark(entry)]
    if not marked or any(map(_OPEN_LINKING.search, _sources_and_settings(snapshot))):
        return frozenset()
    mains = [entry for entry in package.named("main", "fn") if entry.key == "main"]
    in_library = Namespaces(package.files, library).home if library else {}
    used, linked = set(package.reached(mains)), set(_linked_names(snapshot))
    needed = {entry.name for entry in marked if entry not in used or entry in in_library} | linked
    names = {entry.name for entry in marked} - needed
    return frozenset(name for name in names if name[0] != "_" and not hasattr(ctypes.CDLL(None), name))


def _has_only_the_mark(entry: Entry) -> bool:
    if b"no_mangle" not in entry.text or entry.is_test:
        return False
    return any(mark in _MARKS for mark in entry.attributes) and all(
        _OTHER_LINKAGE.isdisjoint(mark) for mark in entry.attributes
    )


def _sources_and_settings(snapshot: Snapshot) -> Iterator[bytes]:
    yield from snapshot.sources().values()
    yield from (_content(snapshot, path) for path in snapshot.hashes if path.parent.name == ".cargo")


def _linked_names(snapshot: Snapshot) -> Iterator[str]:
    for text in snapshot.sources().values():
        words = words_of(text)
        has_assembly = not words.vocabulary.isdisjoint(("asm", "global_asm", "naked_asm"))
        for index, word in enumerate(words.all):
            if word == "extern" and words[opener := index + 1 + ('"' in words[index + 1])] == "{":
                yield from (words[each + 1] for each in range(opener, words.partner[opener]))
            elif '"' in word and (has_assembly or words[index - 2] == "link_name"):
                yield from _NAME.findall(word)
    # Without a build script, the C that a program was translated from is only lying there.
    native = [path for path in snapshot.hashes if path.suffix.lower() in _NATIVE]
    if native and any(map(manifests.is_build_script, snapshot.sources())):
        for path in native:
            yield from _NAME.findall(_content(snapshot, path).decode("latin-1"))


def _content(snapshot: Snapshot, path: Path) -> bytes:
    with suppress(OSError):
        return snapshot.texts[path] if path in snapshot.texts else path.read_bytes()
    return b""
