"""The integrity gate: a rewrite must not game the other gates, or take what is not its to take."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import Report
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, failed
from reox_lsp._semantics.modules import FilesOfTests
from reox_lsp._semantics.public_api import public_signatures
from reox_lsp._syntax.comments import comment_lines, doc_examples
from reox_lsp._syntax.source import Source, parse
from reox_lsp._syntax.testing import spans_of_tests

_TEST_NAME = re.compile(rb"\b(?:fn|mod)\s+(\w+)")


@dataclass(frozen=True)
class Fact:
    """Something about a file that has to hold afterwards too. `label` names it in the reason."""

    value: object
    label: str
    span: Span


@dataclass(frozen=True)
class Offence:
    reason: str
    path: Path
    span: Span | None = None
    is_new: bool = False


class IntegrityGate:
    name = "integrity"

    def __init__(self, files_of_tests: FilesOfTests) -> None:
        self._files_of_tests = files_of_tests

    async def check(self, trial: Trial) -> Report:
        offences = [
            Offence(f"it changes {trial.base.name(path)}, which belongs to the tests", path)
            for path in trial.paths
            if path in self._files_of_tests
        ]
        offences += _unmatched(trial, _tests, "it changes a test: {}", gained="it adds a test: {}")
        offences += _unmatched(trial, _comments, "it drops a comment: {}")
        offences += _unmatched(
            trial, _signatures, "it changes the public signature of {}", gained="it makes {} public"
        )
        if not offences:
            return Report(PASSED)
        suspects = frozenset(
            rewrite
            for offence in offences
            for rewrite in trial.rewrites_at(
                offence.path, offence.span or Span(0, 1 << 62), new=offence.is_new
            )
        )
        return Report(failed(offences[0].reason), suspects)


def _unmatched(
    trial: Trial, facts_of: Callable[[Source, str], Iterator[Fact]], lost: str, gained: str | None = None
) -> list[Offence]:
    """The facts that only the old side has, then those that only the new side has."""
    paths = [path for path in trial.paths if path.suffix == ".rs"]
    old, new = (
        [(path, fact) for path in paths for fact in facts_of(parse(text_of(path)), str(path))]
        for text_of in (trial.old_text, trial.new_text)
    )
    offences = []
    for facts, others, reason in ((old, new, lost), (new, old, gained)):
        extra = Counter(fact.value for _, fact in facts) - Counter(fact.value for _, fact in others)
        offences += [
            Offence(reason.format(fact.label), path, fact.span, is_new=facts is new)
            for path, fact in facts
            if reason is not None and fact.value in extra
        ]
    return offences


def _tests(source: Source, file: str) -> Iterator[Fact]:
    for span in spans_of_tests(source):
        name = _TEST_NAME.search(span.of(source.text))
        label = f"`{name[1].decode()}`" if name else f"the one at line {source.lines.number(span.start)}"
        yield Fact((file, span.of(source.text).replace(b"\r\n", b"\n")), label, span)
    for span, example in doc_examples(source):
        yield Fact((file, example), f"the doc example at line {source.lines.number(span.start)}", span)


def _comments(source: Source, _file: str) -> Iterator[Fact]:
    """A comment may move, also to another file."""
    for span, line in comment_lines(source):
        yield Fact(line, f"`{line[:80]}`", span)


def _signatures(source: Source, file: str) -> Iterator[Fact]:
    for signature in public_signatures(source):
        yield Fact((file, signature.item, signature.text), f"`{signature.item}`", signature.span)
