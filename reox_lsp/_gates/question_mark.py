"""The standard `try!(e)` and `e?` are defined to do the same, wherever both compile."""

from collections.abc import Sequence

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.edits import Span, edited_part, hull
from reox_lsp._domain.gate import Change, Testimony
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, unknown
from reox_lsp._gates.respelling import has_foreign_attribute
from reox_lsp._semantics.analysis import Analysis
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._semantics.own_macros import is_one_piece, is_only_evaluated
from reox_lsp._syntax.nodes import code_tokens
from reox_lsp._syntax.source import Source, parse
from reox_lsp._workspace.project import Project


class QuestionMarkWitness:
    """rustc's warning that `try!` is deprecated shows that a call is compiled, and is the standard one."""

    name = "identical"
    evidence = Evidence.IDENTICAL

    def __init__(self, project: Project) -> None:
        self._project = project

    async def testify(self, trial: Trial, changes: Sequence[Change]) -> Testimony:
        calls = {change: call for change in changes if (call := _replaced_call(trial, change)) is not None}
        if not calls:
            return Testimony()
        sources = trial.base.sources().values()
        facts = crate_facts(sources, Dialect())
        # In a `try` block, `?` leaves the block and `try!` the function.
        if facts.redefines_macro("try") or any(b"try_blocks" in text for text in sources):
            return Testimony()
        old, new = [await self._project.lint(side) for side in (trial.base, trial.result)]
        starts = {
            (message.origin[0].resolve(), message.origin[1])
            for message in old.messages
            if message.origin
            and message.code == "deprecated"
            and "macro `try`" in message.text.replace("r#", "")
        }
        analyses = {
            path: Analysis(parse(trial.old_text(path)), facts) for path in {each.path for each in calls}
        }
        outcomes = {}
        for change, start in calls.items():
            analysis = analyses[change.path]
            name = analysis.source.node_at(Span(start, start + 1))
            is_plain = is_only_evaluated(analysis, name) and not has_foreign_attribute(analysis.source, name)
            is_compiled = old.succeeded and new.succeeded and (change.path, start) in starts
            reason = "rustc does not report this call" if is_plain else "a macro may read or export this call"
            outcomes[change] = PASSED if is_plain and is_compiled else unknown(reason)
        return Testimony(outcomes)


def _replaced_call(trial: Trial, change: Change) -> int | None:
    """Where the `try!` starts, if the whole rewrite does nothing but replace that one with `?`."""
    file, *others = change.rewrite.files
    if others or not file.edits or file.path.suffix != ".rs":
        return None
    extent, source = hull(edit.span for edit in file.edits), parse(trial.old_text(file.path))
    if not extent.of(source.text).startswith((b"try", b"r#try")):
        return None
    # Before formatting, which may add a comma.
    changed = edited_part(source.text, extent, file.edits)
    old, new = _words(extent.of(source.text)), _words(changed)
    if len(old) < 4 or "".join(old[0].split()) not in ("try!", "r#try!") or not _is_one_group(old[1:]):
        return None
    argument = old[2 : -2 if old[-2] == "," else -1]
    is_bare = new == [*argument, "?"] and is_one_piece(changed.decode(errors="replace").rpartition("?")[0])
    return extent.start if is_bare or new == ["(", *argument, ")", "?"] else None


def _words(code: bytes) -> list[str]:
    """Read as a macro's tokens, so that both sides split alike. Empty if a bracket stays open."""
    source = Source(b"m!{%b}" % code)
    words = [source.of(token) for token in code_tokens(source, Span(0, len(source.text)))]
    return [] if source.root.has_error else words[3:-1]


def _is_one_group(words: Sequence[str]) -> bool:
    depth = 0
    for index, word in enumerate(words):
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        if depth == 0:
            return words[0] == "(" and index == len(words) - 1
    return False
