"""Where a person has said to leave an idiom alone: by a comment, an `#[allow]`, or the manifest."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.lines import BOM, line_end_at
from reox_lsp._idioms.catalog import rule_named
from reox_lsp._syntax.modules import MODULE_DECLARATION, inclusions
from reox_lsp._syntax.nodes import (
    ancestors,
    attribute_text,
    outer_attributes,
    past_attributes,
    span_of,
)
from reox_lsp._syntax.source import Source, parse
from reox_lsp._workspace import manifests

_COMMENT = re.compile(rb"//[ \t]*reox:[ \t]*allow(-file)?\(([^)\n]*)\)")
_ATTRIBUTE = re.compile(rb"#!?\s*\[\s*(?:cfg_attr\b[^\]]*\b)?(?:allow|expect)\s*\(")
_ALLOWED = re.compile(r"\b(?:allow|expect)\(([^()]*)")
# c2rust puts these, among others, at the top of all that it writes. No person chose that list.
_TRANSPILERS = frozenset({"non_camel_case_types", "unused_assignments", "unused_mut"})
_EVERY_LINT = frozenset({"all", "clippy", "warnings"})
_STATEMENT_HOLDERS = ("block", "source_file", "declaration_list", "match_block")
# Where it holds, and the rules or lints that it names.
_Scope = tuple[Span, frozenset[str]]


class Silence:
    """For the files of one package."""

    def __init__(self, sources: Mapping[Path, bytes], package: Path) -> None:
        self._sources = sources
        self._everywhere = _allowed_by_manifest(package)
        self._scopes: dict[Path, list[_Scope]] = {}

    def covers(self, path: Path, rule: str, span: Span) -> bool:
        """`rule` is an idiom's name, or a lint's."""
        lints = {_bare(lint) for lint in entry.lints} if (entry := rule_named(rule)) else set()
        names = {rule, *(f"#{lint}" for lint in (lints | _EVERY_LINT if lints else ()))}
        return not names.isdisjoint(self._everywhere) or any(
            scope.start <= span.start < scope.end and not names.isdisjoint(named)
            for scope, named in self._scopes_in(path)
        )

    def _scopes_in(self, path: Path) -> list[_Scope]:
        if path not in self._scopes:
            text = self._sources.get(path, b"")
            is_marked = _COMMENT.search(text) or _ATTRIBUTE.search(text)
            self._scopes[path] = scopes = list(_scopes_of(parse(text))) if is_marked else []
            if path in self._declarations:
                parent, at = self._declarations[path]
                outer = [named for scope, named in self._scopes_in(parent) if scope.contains(at)]
                scopes += [(Span(0, len(text)), named) for named in outer]
        return self._scopes[path]

    @cached_property
    def _declarations(self) -> dict[Path, tuple[Path, Span]]:
        """Where each module's file is declared, unless there is nothing to inherit."""
        parents = {path: text for path, text in self._sources.items() if MODULE_DECLARATION.search(text)}
        if not any(_COMMENT.search(text) or _ATTRIBUTE.search(text) for text in parents.values()):
            return {}
        return {
            file: (path, inclusion.span)
            for path, text in parents.items()
            for inclusion in inclusions(parse(text), path)
            if (file := next((each for each in inclusion.candidates if each in self._sources), None))
        }


def silencing_comment(source: Source, rule: str, span: Span) -> Edit:
    """On a line of its own, before the nearest statement or item around `span` that starts a line."""
    text = source.text
    for node in ancestors(source.node_at(Span(span.start, span.start + 1))):
        start = [*outer_attributes(node), node][0].start_byte
        margin = text[text.rfind(b"\n", 0, start) + 1 : start].removeprefix(BOM)
        if node.parent and node.parent.type in _STATEMENT_HOLDERS and not margin.strip():
            return Edit(start, start, f"// reox: allow({rule})".encode() + line_end_at(text, start) + margin)
    end = line_end_at(text, len(text))
    return Edit(
        len(text), len(text), end * (not text.endswith(b"\n")) + f"// reox: allow-file({rule})".encode() + end
    )


def _scopes_of(source: Source) -> Iterator[_Scope]:
    """A lint's name gets a `#` before it, so that no attribute can name a rule."""
    whole = Span(0, len(source.text))
    for match in _COMMENT.finditer(source.text):
        comment = source.node_at(Span(*match.span()))
        if comment.type == "line_comment" and comment.start_byte == match.start():
            names = frozenset(name.strip() for name in match[2].decode(errors="replace").split(","))
            yield whole if match[1] else _after_comment(source, comment), names
    of_file: set[str] = set()
    for match in _ATTRIBUTE.finditer(source.text):
        node = source.node_at(Span(match.start(), match.start() + 1)).parent
        if node is None or node.parent is None or not node.type.endswith("attribute_item"):
            continue
        listed = ",".join(_ALLOWED.findall(attribute_text(source, node))).split(",")
        lints = {_bare(lint) for lint in listed}
        if node.type == "attribute_item":
            yield (
                span_of(node.parent if node.parent.type == "match_arm" else past_attributes(node)),
                _marked(lints),
            )
        elif node.parent.type == "source_file":
            of_file |= lints
        else:
            yield span_of(node.parent), _marked(lints)
    if not of_file >= _TRANSPILERS:
        yield whole, _marked(of_file)


def _after_comment(source: Source, comment: Node) -> Span:
    """What follows a comment on a line of its own; otherwise its line."""
    line = source.lines.whole(span_of(comment))
    if source.text[line.start : comment.start_byte].removeprefix(BOM).strip():
        return line
    return span_of(past_attributes(comment))


def _allowed_by_manifest(package: Path) -> frozenset[str]:
    lints = manifests.table_at(manifests.read_manifest(package), "lints")
    if lints.get("workspace") is True:
        root = manifests.read_manifest(manifests.workspace_root(package))
        lints = manifests.table_at(root, "workspace", "lints")
    levels = manifests.table_at(lints, "rust") | manifests.table_at(lints, "clippy")
    return _marked(
        {
            name.replace("-", "_")
            for name, level in levels.items()
            if (level.get("level") if isinstance(level, dict) else level) == "allow"
        }
    )


def _bare(lint: str) -> str:
    """Old code names clippy's lints with no prefix."""
    return lint.removeprefix("clippy::")


def _marked(lints: Collection[str]) -> frozenset[str]:
    return frozenset(f"#{lint}" for lint in lints)
