"""What each rewrite changes, token by token and item by item. Evidence is gathered for these."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from reox_lsp._domain.diffs import Gap, gaps
from reox_lsp._domain.edits import Span, hull
from reox_lsp._domain.gate import Change
from reox_lsp._domain.rewrite import FileEdits, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import COMMENTS, span_of
from reox_lsp._syntax.nodes import tokens as tokens_in
from reox_lsp._syntax.source import Source, parse

# A shorter run of equal tokens between two changes is likely to be chance.
_LEAST_MATCH = 3
_PROCEDURAL_MACRO = re.compile(
    rb"#\[(?!(?:test|cfg|inline|cold|must_use|allow|warn|deny|expect|doc|repr|deprecated|macro_use|should_panic)\b"
    rb"|derive\((?:\s*(?:Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord))\s*,?)*\))"
)


def changes_of(trial: Trial) -> list[Change]:
    """A rewrite of layout or plain comments alone has none."""
    # File by file, so that each is parsed once.
    parts = [(file, rewrite) for rewrite in trial.rewrites for file in rewrite.files]
    parts.sort(key=lambda part: part[0].path)
    return [change for file, rewrite in parts for change in _changes_in(trial, rewrite, file)]


def _changes_in(trial: Trial, rewrite: Rewrite, file: FileEdits) -> Iterator[Change]:
    path = file.path
    if path.suffix != ".rs" or (path in trial.base.hashes) != (path in trial.result.hashes):
        yield Change(rewrite, path, "", (), ())
        if path.suffix != ".rs":
            return
    sources = parse(trial.old_text(path)), parse(trial.new_text(path))
    extent = hull(edit.span for edit in file.edits)
    extents = extent, trial.span_after(path, extent)
    tokens = [_meaningful_tokens(source, span) for source, span in zip(sources, extents, strict=True)]
    words = [
        [span.of(source.text).replace(b"\r\n", b"\n") for span in spans]
        for source, spans in zip(sources, tokens, strict=True)
    ]
    sides: dict[str, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for gap in _merged(gaps(*words)):
        ranges = (gap.old_start, gap.old_end), (gap.new_start, gap.new_end)
        keys = set()
        for side, (start, end) in enumerate(ranges):
            for span in tokens[side][start:end]:
                keys.add(_key(sources[side], span))
                sides[_key(sources[side], span)][side].append(span)
        for side, (start, end) in enumerate(ranges):
            around = _around(tokens[side], start, extents[side])
            if start == end and _key(sources[side], around) in keys:
                sides[_key(sources[side], around)][side].append(around)
    for key, (old, new) in sides.items():
        yield Change(rewrite, path, key, tuple(old), tuple(new))


def _meaningful_tokens(source: Source, span: Span) -> list[Span]:
    """A doc comment is an attribute, which a procedural macro can read."""
    if _PROCEDURAL_MACRO not in source.memory:
        source.memory[_PROCEDURAL_MACRO] = bool(_PROCEDURAL_MACRO.search(source.text))
    has_reader = source.memory[_PROCEDURAL_MACRO]
    return [
        span_of(token)
        for token in tokens_in(source, span)
        if token.type not in COMMENTS or (has_reader and token.child_by_field_name("doc") is not None)
    ]


def _around(tokens: Sequence[Span], index: int, extent: Span) -> Span:
    """From the token before a place to the token after it."""
    start = tokens[index - 1].start if index else extent.start
    return Span(start, tokens[index].end if index < len(tokens) else extent.end)


def _key(source: Source, span: Span) -> str:
    item = items_of(source).at(span)
    return item.key if item else ""


def _merged(found: Sequence[Gap]) -> list[Gap]:
    merged: list[Gap] = []
    for gap in found:
        if merged and gap.old_start - merged[-1].old_end < _LEAST_MATCH:
            merged[-1] = Gap(merged[-1].old_start, gap.old_end, merged[-1].new_start, gap.new_end)
        else:
            merged.append(gap)
    return merged
