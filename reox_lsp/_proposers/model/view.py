"""The sources as a model may see them: the workspace's Rust files, without their tests."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from reox_lsp._domain.diffs import line_edits
from reox_lsp._domain.edits import Edit, OffsetMap, Span, apply_edits, inverse
from reox_lsp._domain.lines import BOM, line_end_at, with_line_end
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._semantics.exposure import exposed
from reox_lsp._semantics.files_of_tests import FilesOfTests
from reox_lsp._semantics.outline import Entry, outline_of
from reox_lsp._semantics.package import Package
from reox_lsp._syntax.comments import doc_examples, with_comments
from reox_lsp._syntax.source import parse
from reox_lsp._syntax.testing import spans_of_tests
from reox_lsp._workspace import manifests
from reox_lsp._workspace.text_files import is_utf8

_DECLARES_TEST = re.compile(rb"#\s*\[\s*(?:\w+::)*(?:test|\w+_test|rstest|quickcheck)\b")

_DOC_ATTRIBUTES = re.compile(
    rb"""(?:#!?\[\s*doc\s*=\s*(?:"(?:[^"\\]|\\.)*"|r(#*)".*?"\1)\s*\]\s*)+""", re.DOTALL
)


class LostMarkerError(Exception):
    pass


class FileView:
    """`text` has line feeds, no byte order mark, and a one-line marker in place of each test."""

    def __init__(self, real: bytes, hidden: list[tuple[Span, str]]) -> None:
        self.real = real
        self.hidden = {
            template.format(number).encode(): span for number, (span, template) in enumerate(hidden, 1)
        }
        edits = [Edit(span.start, span.end, marker) for marker, span in self.hidden.items()]
        start = len(BOM) * real.startswith(BOM)
        edits += [Edit(0, start, b"")] * bool(start)
        for span in [*self.hidden.values(), Span(len(real), len(real))]:
            returns = re.compile(rb"\r(?=\n)").finditer(real, start, span.start)
            edits += [Edit(*match.span(), b"") for match in returns]
            start = span.end
        self.text = apply_edits(real, edits)
        self._there, self._back = OffsetMap(edits), OffsetMap(inverse(real, edits))

    def hides(self, real: Span) -> bool:
        return any(span.overlaps(real) or span.contains(real) for span in self.hidden.values())

    def shown(self, real: Span) -> Span:
        return self._there.cover(real)

    def actual(self, shown: Span) -> Span:
        span = self._back.cover(shown)
        return Span(max(span.start, len(BOM) * self.real.startswith(BOM)), span.end)

    def edits_to(self, new: bytes) -> list[Edit]:
        """Edits of the real text that make its view `new`, in the file's own line ends."""
        for marker in self.hidden:
            if new.count(marker) != self.text.count(marker):
                raise LostMarkerError(f"the line `{marker.decode()}` has to stay, once and as it is")
        edits = []
        for edit in line_edits(self.text, new):
            start, end = (self._line_start(offset) for offset in (edit.start, edit.end))
            text = with_line_end(edit.text, line_end_at(self.real, start))
            for marker, span in self.hidden.items():
                text = text.replace(marker, span.of(self.real))
            edits.append(Edit(start, end, text))
        return edits

    def _line_start(self, offset: int) -> int:
        if offset in (0, len(self.text)):
            return len(self.real) if offset else len(BOM) * self.real.startswith(BOM)
        line_feed = self._back.follow(Span(offset - 1, offset))
        assert line_feed is not None, "a marker holds no line feed"
        return line_feed.end


class View:
    """Spans of its entries are in the shown texts. Nothing outside the workspace's root is in it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        sources = snapshot.sources()
        tests = FilesOfTests(sources)
        self._tests = {path: text for path, text in sorted(sources.items()) if path in tests}
        makers = frozenset(name for path, text in sources.items() for name in _test_makers(path, text))
        self.files: Mapping[Path, FileView] = {
            path: _view_of(path, text, makers)
            for path, text in sorted(sources.items())
            if path.is_relative_to(snapshot.root) and path not in tests and is_utf8(text)
        }
        self._entries: dict[Path, tuple[Entry, ...]] = {}
        self._fixed: dict[Path | None, set[tuple[Path, str]]] = {}
        self._packages: dict[Path | None, Package] = {}

    def name(self, path: Path) -> str:
        return self.snapshot.name(path)

    def find(self, name: str) -> Path | None:
        """The file with that name, or else the only one whose name ends so."""
        plain = re.sub(r"^(?:\./)+", "", name.strip().replace("\\", "/"))
        names = {self.name(path): path for path in self.files}
        endings = [path for known, path in names.items() if known.endswith(f"/{plain}")]
        return names.get(plain) or names.get(re.sub("^[ab]/", "", plain)) or _only(endings)

    def entries(self, path: Path) -> tuple[Entry, ...]:
        if path not in self._entries:
            self._entries[path] = outline_of(path, self.files[path].text, False)
        return self._entries[path]

    def package(self, path: Path) -> Package:
        home = self._homes[path.parent]
        if home not in self._packages:
            own = [each for each in self.files if self._homes[each.parent] == home]
            self._packages[home] = Package({each: self.entries(each) for each in own})
        return self._packages[home]

    def is_fixed(self, entry: Entry) -> bool:
        """Whether other crates, a trait or the tests depend on its signature."""
        home = self._homes[entry.path.parent]
        if home not in self._fixed:
            sources = self.snapshot.sources()
            own = [path for path in sorted(sources) if self._homes[path.parent] == home]
            package = Package({path: outline_of(path, sources[path], path in self._tests) for path in own})
            self._fixed[home] = {(each.path, each.key) for each in exposed(package, self.snapshot)}
        return (entry.path, entry.key) in self._fixed[home]

    @cached_property
    def hidden_text(self) -> bytes:
        """All of the tests. Never for a model's eyes."""
        parts = (span.of(file.real) for file in self.files.values() for span in file.hidden.values())
        return b"\n".join([*self._tests.values(), *parts])

    @cached_property
    def digest_of_tests(self) -> str:
        return content_hash(self.hidden_text)

    @cached_property
    def _homes(self) -> dict[Path, Path | None]:
        return {
            folder: manifests.nearest_manifest_folder(folder)
            for folder in {p.parent for p in self.snapshot.texts}
        }


@lru_cache(maxsize=8)
def view_of(snapshot: Snapshot) -> View:
    return View(snapshot)


def _only(paths: list[Path]) -> Path | None:
    return paths[0] if len(paths) == 1 else None


@lru_cache(maxsize=4096)
def _view_of(path: Path, text: bytes, test_makers: frozenset[str]) -> FileView:
    kept: list[tuple[Span, str]] = []
    for span, template in sorted(_hidden(path, text, test_makers), key=lambda p: (p[0].start, -p[0].end)):
        start = max(span.start, len(BOM) * text.startswith(BOM))
        if not kept or kept[-1][0].end <= start:
            kept.append((Span(start, start + len(text[start : span.end].rstrip())), template))
    return FileView(text, kept)


def _hidden(path: Path, text: bytes, test_makers: frozenset[str]) -> Iterator[tuple[Span, str]]:
    source = parse(text)
    tests = spans_of_tests(source)
    if test_makers or _DECLARES_TEST.search(text):
        tests += [
            entry.span
            for entry in outline_of(path, text, False)
            if entry.kind in ("invocation", "macro")
            and (_DECLARES_TEST.search(entry.text) or entry.words[entry.start] in test_makers)
        ]
    for span in tests:
        # A test's own comment tends to say what it expects.
        yield with_comments(text, span), "/* hidden tests {} */"
    for run in _DOC_ATTRIBUTES.finditer(text):
        if b"```" in run[0] and source.node_at(Span(run.start(), run.start() + 1)).type == "#":
            yield Span(*run.span()), "/* hidden example {} */"
    for span, _ in doc_examples(source):
        mark = text[span.start : span.start + 3].decode(errors="replace")
        yield span, f"{mark} " * (mark in ("///", "//!")) + "(hidden example {})"


@lru_cache(maxsize=4096)
def _test_makers(path: Path, text: bytes) -> tuple[str, ...]:
    """The macros that expand to tests."""
    if b"macro_rules" not in text or not _DECLARES_TEST.search(text):
        return ()
    macros = (entry for entry in outline_of(path, text, False) if entry.kind == "macro")
    return tuple(entry.name for entry in macros if _DECLARES_TEST.search(entry.text))
