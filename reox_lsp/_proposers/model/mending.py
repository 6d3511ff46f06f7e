"""Mends a model's code by the compiler's own suggestions, which cost nothing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span, apply_edits
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._proposers.clippy import edits_advised
from reox_lsp._proposers.model.view import view_of
from reox_lsp._workspace.builder import Build
from reox_lsp._workspace.messages import Message, Suggestion
from reox_lsp._workspace.project import Project

_MOST_ROUNDS = 6
# What a rewrite leaves behind, and the better gate would hold against it.
_LEFTOVERS = frozenset({"unused_imports", "unused_mut", "unused_parens", "unused_braces"})
# These make code compile by guessing at its meaning.
_GUESS = re.compile(r"similar name|similarly named|you might have meant to (?!use the (?:method|field))")
_STOPGAP = re.compile(rb"\b(?:todo|unimplemented|unsafe)\b|/\*|Default::default")


@dataclass(frozen=True)
class Mended:
    """`build` is of `draft`."""

    draft: Snapshot
    build: Build
    compiled_at_once: bool


async def mend(project: Project, base: Snapshot, draft: Snapshot) -> Mended:
    """Where the suggestions do not lead to code that compiles, the model gets its own code back."""
    known = {(lint.code, lint.text, lint.path) for lint in (await project.lint(base)).messages}
    first = build = await project.build(draft)
    best, paths = Mended(draft, first, first.succeeded), base.paths_unlike(draft)
    for _ in range(_MOST_ROUNDS):
        leftovers = [
            each
            for each in build.messages
            if each.code in _LEFTOVERS and (each.code, each.text, each.path) not in known
        ]
        followed = _followed(draft, build.errors or leftovers, paths)
        if followed is None:
            break
        draft, build = followed, await project.build(followed)
        if build.succeeded:
            best = Mended(draft, build, first.succeeded)
        elif best.build.succeeded:
            break
    return best


def _followed(draft: Snapshot, messages: Iterable[Message], paths: Collection[Path]) -> Snapshot | None:
    files = view_of(draft).files

    def may_edit(path: Path, span: Span) -> bool:
        return path in paths and not any(test.overlaps(span) for test in files[path].hidden.values())

    chosen: dict[Path, list[Edit]] = defaultdict(list)
    for message in messages:
        advice = (edits_advised(draft, each, may_edit) for each in message.suggestions if _is_sound(each))
        parts = [(file.path, edit) for file in next(filter(None, advice), ()) for edit in file.edits]
        # Several uses of a name ask for the same import. What collides waits for the next round.
        if not any(other.span.touches(edit.span) for path, edit in parts for other in chosen[path]):
            for path, edit in parts:
                chosen[path].append(edit)
    texts = {path: apply_edits(draft.texts[path], edits) for path, edits in chosen.items() if edits}
    return draft.with_texts(texts) if texts else None


def _is_sound(suggestion: Suggestion) -> bool:
    is_stopgap = any(_STOPGAP.search(edit.text) for _, edit in suggestion.parts)
    return not is_stopgap and not _GUESS.search(suggestion.message)
