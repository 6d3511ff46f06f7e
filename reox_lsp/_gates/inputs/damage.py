"""Damaged forms of the new code, which inputs have to tell from the old code before they count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.diffs import line_edits
from reox_lsp._domain.edits import Edit, Span, apply_edits
from reox_lsp._domain.gate import Change
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.compare.outline import Declaration
from reox_lsp._gates.compare.type_text import RUNTIME
from reox_lsp._gates.tested.mutants import described, mutants_of

# Only a function whose result has no default is made to panic, since any call at all would notice that.
_STUBS = (f"{{ {RUNTIME}std::default::Default::default() }}", f"{{ {RUNTIME}std::panic!() }}")


@dataclass(frozen=True)
class Damage:
    """`words` complete "the inputs notice nothing with ..."."""

    words: str
    trial: Trial


def stubs_of(trial: Trial, function: Declaration) -> Iterator[Damage]:
    """The first that builds is the one to use."""
    body = function.node.child_by_field_name("body") or function.node
    for stub in _STUBS:
        edit = Edit(body.start_byte, body.end_byte, stub.encode())
        yield Damage(f"`{function.name}` stubbed out", _with(trial, function.module.path, edit))


def mutants_in(trial: Trial, function: Declaration, change: Change) -> Iterator[Damage]:
    spans: Sequence[Span] = change.new if change.path == function.module.path else ()
    own = [span for span in spans if function.span.contains(span)]
    for edit in mutants_of(function.source, function.node, own):
        words = f"{described(function.source, edit)} in the new `{function.name}`"
        yield Damage(words, _with(trial, function.module.path, edit))


def _with(trial: Trial, path: Path, edit: Edit) -> Trial:
    texts = {each: trial.new_text(each) for each in trial.paths} | {
        path: apply_edits(trial.new_text(path), [edit])
    }
    files = tuple(
        FileEdits(each, tuple(line_edits(trial.old_text(each), text)))
        for each, text in texts.items()
        if text != trial.old_text(each)
    )
    return Trial(trial.base, [Rewrite(Proposer.PATCH, "damage", "", path, edit.span, files)])
