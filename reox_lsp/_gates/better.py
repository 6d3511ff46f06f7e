"""The better gate: a rewrite removes what it was proposed for, or measures better, and brings no warning."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from reox_lsp._domain.edits import Span
from reox_lsp._domain.gate import FindingSource, Referee, Report
from reox_lsp._domain.rewrite import Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Outcome, failed
from reox_lsp._gates.build import culprit_of, suspects_of
from reox_lsp._gates.integrity.comparison import comparisons_of
from reox_lsp._semantics.measures import Measures, total
from reox_lsp._semantics.package import Package
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import code_tokens
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.messages import Message
from reox_lsp._workspace.project import Project

# A rule or lint, and the item that it is about.
Place = tuple[str, Path, str]


_SCATTERS = "it adds `unsafe` blocks, and takes too little out of them"
_LINES_FOR_A_BLOCK = 2


class BetterGate:
    name = "better"

    def __init__(
        self, project: Project, finder: FindingSource | None, referee: Referee | None = None
    ) -> None:
        """With no `finder` it looks only for warnings, in a sum of rewrites that have each been measured."""
        self._project = project
        self._finder = finder
        self._referee = referee

    async def check(self, trial: Trial) -> Report:
        old_lints, new_lints = [await self._project.lint(side) for side in (trial.base, trial.result)]
        # Where the linter cannot build the project, the findings are all that there is to go by.
        old, new = (old_lints.messages, new_lints.messages) if old_lints.succeeded else ((), ())
        fresh = _new_warnings(old, new)
        if fresh:
            suspects = frozenset(rewrite for warning in fresh for rewrite in _suspects(trial, warning, old))
            return Report(_warning(fresh[0]), suspects, new_lints.log, culprits=_warned_of(trial, old, fresh))
        if self._finder is None:
            return Report(PASSED)
        before = await _complaints(self._finder, trial.base, trial.paths, old)
        after = await _complaints(self._finder, trial.result, trial.paths, new)
        reasons = {
            rewrite: await self._no_measurable_gain(trial, rewrite, after.total() - before.total())
            if rewrite.proposer is Proposer.MODEL
            else _no_less_unsafe(trial, rewrite)
            if rewrite.about
            else _no_gain(trial, rewrite, before, after)
            for rewrite in trial.rewrites
        }
        worse = {rewrite: failed(reason) for rewrite, reason in reasons.items() if reason}
        return Report([*worse.values()][-1], frozenset(worse), culprits=worse) if worse else Report(PASSED)

    async def _no_measurable_gain(self, trial: Trial, rewrite: Rewrite, more_findings: int) -> str:
        """A model's rewrite has no one finding to remove. The first measure that differs decides."""
        old, new = _measures(trial)
        if new.mutable_statics > old.mutable_statics:
            return "it adds a `static mut`"
        if _only_scatters(old, new):
            return _SCATTERS
        growths = {
            # The integrity gate has counted them more closely, and lets a thin wrapper add some.
            "": min(
                0, new.unsafe_operations + new.mutable_statics - old.unsafe_operations - old.mutable_statics
            ),
            "it puts more code under `unsafe`": new.unsafe_tokens - old.unsafe_tokens,
            "it adds raw pointers": new.raw_pointers - old.raw_pointers,
            "the rules and clippy find more fault with it than before": more_findings,
        }
        for reason, growth in growths.items():
            if growth:
                return reason * (growth > 0)
        is_plainer = new.casts + new.nesting < old.casts + old.nesting and new.tokens <= old.tokens
        if is_plainer or (self._referee is not None and await self._referee.prefers(trial, rewrite)):
            return ""
        return "it is no safer, no plainer, and does not read better"


async def _complaints(
    finder: FindingSource, side: Snapshot, paths: Sequence[Path], lints: Iterable[Message]
) -> Counter[Place]:
    findings = await finder.findings(side, paths)
    places = [(finding.rule, path, finding.span) for path in findings for finding in findings[path]]
    places += [(lint.code, lint.path, lint.span) for lint in lints if lint.path and lint.path in paths]
    places.sort(key=lambda place: place[1])
    return Counter(_place(side, *place) for place in places)


def _new_warnings(old: Iterable[Message], new: Sequence[Message]) -> list[Message]:
    """rustc's only: one idiom often uncovers the next, and clippy rightly points that out."""
    extra = Counter((lint.code, lint.path) for lint in new) - Counter((lint.code, lint.path) for lint in old)
    known = {(lint.text, lint.path) for lint in old}
    fresh = [lint for lint in new if (lint.code, lint.path) in extra and not lint.code.startswith("clippy::")]
    return sorted(fresh, key=lambda lint: (lint.text, lint.path) in known)


def _suspects(trial: Trial, warning: Message, old: Iterable[Message]) -> list[Rewrite]:
    """An import is in use again as soon as one of the rewrites that took its uses away is left out."""
    path = warning.path
    if warning.code != "unused_imports" or path not in trial.edits or path is None:
        return suspects_of(trial, warning)
    known = {name for lint in old if (lint.code, lint.path) == (warning.code, path) for name in _names(lint)}
    texts, found = (trial.old_text(path), trial.new_text(path)), []
    extents = [(each, span) for each in trial.rewrites if (span := each.extents().get(path))]
    for name in _names(warning) - known:
        use = re.compile(rb"(?<![\w:])%b\b" % name.encode())
        found += [
            rewrite
            for rewrite, span in extents
            if use.search(span.of(texts[0])) and not use.search(trial.span_after(path, span).of(texts[1]))
        ][-1:]
    return found or suspects_of(trial, warning)


def _names(warning: Message) -> set[str]:
    return set(re.findall(r"(\w+)`", warning.text))


def _warning(lint: Message) -> Outcome:
    return failed(f"it adds a warning: {lint.text}", lint.rendered)


def _warned_of(trial: Trial, old: Iterable[Message], fresh: Iterable[Message]) -> dict[Rewrite, Outcome]:
    """Those whose new code draws a kind of warning that their old code did not."""
    known = {
        (lint.code, rewrite)
        for lint in old
        if lint.path
        for rewrite in trial.rewrites_at(lint.path, lint.span, new=False)
    }
    placed = ((culprit_of(trial, lint), lint) for lint in fresh)
    return {each: _warning(lint) for each, lint in placed if each and (lint.code, each) not in known}


def _measures(trial: Trial) -> tuple[Measures, Measures]:
    old = new = Measures()
    for each in comparisons_of(trial, allows_additions=False):
        old += total(each.old, (entry for path in each.paths for entry in each.old.files.get(path, ())))
        new += total(each.new, (entry for path in each.paths for entry in each.new.files.get(path, ())))
    return old, new


def _only_scatters(old: Measures, new: Measures) -> bool:
    """A block around every operation leaves as much to check as before, and more to read."""
    removes = new.unsafe_operations < old.unsafe_operations or new.unsafe_functions < old.unsafe_functions
    added = new.unsafe_blocks - old.unsafe_blocks
    return not removes and added > 0 and old.unsafe_lines - new.unsafe_lines < _LINES_FOR_A_BLOCK * added


def _no_less_unsafe(trial: Trial, rewrite: Rewrite) -> str:
    """A rewrite that removes `unsafe` is measured by the items that it edits."""
    old = new = Measures()
    for each in comparisons_of(trial, allows_additions=False):
        for file in (file for file in rewrite.files if file.path in each.paths):
            before = [edit.span for edit in file.edits]
            old += _measures_at(each.old, file.path, before)
            new += _measures_at(each.new, file.path, [trial.span_after(file.path, span) for span in before])
    if _only_scatters(old, new):
        return _SCATTERS
    falls = (
        old.unsafe_operations - new.unsafe_operations,
        old.mutable_statics - new.mutable_statics,
        old.unsafe_functions - new.unsafe_functions,
        old.unsafe_blocks - new.unsafe_blocks,
        old.unsafe_tokens - new.unsafe_tokens,
        old.raw_pointers - new.raw_pointers,
        old.tokens - new.tokens,
    )
    return "" if max(falls) > 0 else "it leaves the code no safer and no shorter"


def _measures_at(package: Package, path: Path, spans: Sequence[Span]) -> Measures:
    entries = package.files.get(path, ())
    return total(package, (each for each in entries if any(each.span.touches(span) for span in spans)))


def _place(side: Snapshot, rule: str, path: Path, span: Span) -> Place:
    item = items_of(parse(side.texts.get(path, b""))).at(span)
    return rule, path, item.key if item else ""


def _no_gain(trial: Trial, rewrite: Rewrite, before: Counter[Place], after: Counter[Place]) -> str:
    old_words, new_words = Counter[str](), Counter[str]()
    for path, extent in rewrite.extents().items():
        old, new = parse(trial.old_text(path)), parse(trial.new_text(path))
        old_words.update(token.type for token in code_tokens(old, extent))
        new_words.update(token.type for token in code_tokens(new, trial.span_after(path, extent)))
    if new_words["unsafe"] > old_words["unsafe"]:
        return "it adds `unsafe`"
    place = _place(trial.base, rewrite.rule, rewrite.path, rewrite.span)
    # Undoing one of several nested cases uncovers the next, but the code gets shorter.
    if after[place] >= before[place] and new_words.total() >= old_words.total():
        return f"{rewrite.rule} still applies afterwards"
    return ""
