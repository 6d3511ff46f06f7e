"""Import C's types, and name them without their path.

## What it finds

An item that spells out `std::os::raw`, `core::ffi` or `std::ffi` before `c_int` and its kin. `extern` blocks
are left alone, since no gate has evidence for them.

## Why

Transpiled code names these types on most lines, and the path is longer than the code around it.

## Example

```rust
fn twice(number: ::core::ffi::c_int) -> ::core::ffi::c_int {
    number * 2
}
```

becomes

```rust
use ::core::ffi::c_int;
fn twice(number: c_int) -> c_int {
    number * 2
}
```

## When the fix is safe

The name is already imported from the same path. Or else the item is at the top of its file, which has no glob
import and no other use of the name, and an import is added. That is done for one item at a time, and not for
one under a `cfg`. The types stay what they are: `c_long` and `c_char` differ between targets.
"""

import re

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._idioms.suggestion import Suggestion
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.memory import remembered
from reox_lsp._semantics.types import Type, imported_as
from reox_lsp._syntax import layout
from reox_lsp._syntax.comments import with_comments
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.testing import spans_of_tests

_LONG = re.compile(rb"(?<![\w:])((?:::)?(?:std::os::raw|core::ffi|std::ffi)::)(c_[a-z]+)\b")
_KINDS = ("function_item", "struct_item", "union_item", "type_item", "const_item", "static_item")
_UNCERTAIN = re.compile(rb"::\s*\*|\bmacro_rules\b|\binclude!")


def examine(item: Node, analysis: Analysis) -> Suggestion | None:
    source = analysis.source
    if source.text.find(b"::c_", *item.byte_range) < 0:
        return None
    paths = _long_paths(analysis, item)
    known = [path for path in paths if _is_imported(analysis, path)]
    edits = [Edit(*path.span(1), b"") for path in known]
    new = _importable(analysis, item) if item == _first_to_import(analysis, source.root) else []
    if new:
        edits += [Edit(*path.span(1), b"") for path in new] + [_import(analysis, new)]
    if not edits:
        return None
    first = min([*known, *new], key=lambda path: path.start())
    return Suggestion(f"`{first[2].decode()}` needs no path", Span(*first.span()), edits)


@remembered
def _long_paths(analysis: Analysis, item: Node) -> list[re.Match[bytes]]:
    source = analysis.source
    if not analysis.facts.is_standard(Type("std")) or not analysis.facts.is_standard(Type("core")):
        return []
    found = _LONG.finditer(source.text, *item.byte_range)
    return [path for path in found if source.node_at(Span(*path.span())).type == "scoped_type_identifier"]


def _is_imported(analysis: Analysis, path: re.Match[bytes]) -> bool:
    node = analysis.source.node_at(Span(*path.span()))
    return imported_as(analysis.source, node, path[2].decode()) == path[0].decode().removeprefix("::")


@remembered
def _first_to_import(analysis: Analysis, root: Node) -> Node | None:
    """Two rewrites that added the same import would clash. A function's is the likeliest to be verified."""
    source = analysis.source
    if not _LONG.search(source.text) or _UNCERTAIN.search(source.text) or root.has_error:
        return None
    tests = spans_of_tests(source)
    items = [
        item
        for item in items_of(source).all
        if not item.parent
        and item.node.type in _KINDS
        and b"cfg" not in item.span.of(source.text)
        and not any(test.overlaps(item.span) for test in tests)
    ]
    counts = {item.node: len({path[2] for path in _importable(analysis, item.node)}) for item in items}
    return max(
        filter(counts.get, counts),
        key=lambda node: (node.type == "function_item", counts[node]),
        default=None,
    )


def _importable(analysis: Analysis, item: Node) -> list[re.Match[bytes]]:
    paths = [path for path in _long_paths(analysis, item) if _is_free(analysis, path[2])]
    return [path for path in paths if path[1] == paths[0][1]]


@remembered
def _is_free(analysis: Analysis, name: bytes) -> bool:
    """Whether the file has the name only at the end of a long path in a type."""
    source = analysis.source
    places = (Span(*match.span()) for match in re.finditer(rb"%b\b" % name, source.text))
    return all(
        source.text.endswith(b"::", 0, span.start) and source.node_at(span).type != "identifier"
        for span in places
    )


def _import(analysis: Analysis, paths: list[re.Match[bytes]]) -> Edit:
    """Into an import from the same module, or else before the first item."""
    source, names = analysis.source, {path[2].decode() for path in paths}
    prefix = paths[0][1].decode()
    for item in items_of(source).all:
        text = item.span.of(source.text).decode(errors="replace") if not item.parent else ""
        if known := re.fullmatch(rf"use {prefix}\{{?(c_\w+(?:, c_\w+)*)\}}?;", text):
            return layout.replace(source, item.span, _use(prefix, names | {*known[1].split(", ")}))
    first = next(
        item for item in items_of(source).all if item.node.type not in ("inner_attribute_item", "shebang")
    )
    start = with_comments(source.text, first.span).start
    return layout.replace(source, Span(start, start), _use(prefix, names) + "\n")


def _use(prefix: str, names: set[str]) -> str:
    listed = ", ".join(sorted(names))
    return f"use {prefix}{listed};" if len(names) == 1 else f"use {prefix}{{{listed}}};"
