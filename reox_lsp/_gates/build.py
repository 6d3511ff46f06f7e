"""The build gate: the result compiles, under the project's own lint settings."""

from pathlib import Path

from reox_lsp._domain.edits import hull
from reox_lsp._domain.gate import Report, Sureness
from reox_lsp._domain.rewrite import Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, failed
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.builder import Build
from reox_lsp._workspace.messages import Message
from reox_lsp._workspace.project import Project


class BuildGate:
    name = "build"

    def __init__(self, project: Project) -> None:
        self._project = project

    async def check(self, trial: Trial) -> Report:
        build = await self._project.build(trial.result)
        return Report(PASSED, log=build.log) if build.succeeded else failed_build(trial, build)


def failed_build(trial: Trial, build: Build) -> Report:
    suspects = frozenset(rewrite for error in build.errors for rewrite in suspects_of(trial, error))
    culprits = {
        rewrite: failed(f"{error.headline} ({trial.base.name(error.path)}:{error.line})", error.rendered)
        for error in reversed(build.errors)
        if error.path and (rewrite := culprit_of(trial, error))
    }
    functions = {_function_around(trial, rewrite) for rewrite in culprits} - {None}
    sureness = Sureness.APART if len(functions) == len(culprits) > 1 else Sureness.BY_PLACE
    outcome = failed(build.complaint, build.detail)
    return Report(outcome, suspects, build.log, culprits=culprits, sureness=sureness)


def _function_around(trial: Trial, rewrite: Rewrite) -> tuple[Path, str] | None:
    """The one whose body holds all of its edits."""
    file, *others = rewrite.files
    extent = hull(edit.span for edit in file.edits)
    item = None if others else items_of(parse(trial.old_text(file.path))).at(extent)
    body = item.node.child_by_field_name("body") if item and item.is_function else None
    return (file.path, item.key) if item and body and span_of(body).contains(extent) else None


def culprit_of(trial: Trial, message: Message) -> Rewrite | None:
    """The one rewrite at a compiler message's place."""
    found = trial.rewrites_at(message.path, message.span, new=True) if message.path else []
    return found[0] if len(found) == 1 else None


def suspects_of(trial: Trial, message: Message) -> list[Rewrite]:
    """The rewrites at a compiler message's place, or else those in the same item."""
    if message.path is None or message.path not in trial.edits:
        return []
    item = items_of(parse(trial.new_text(message.path))).at(message.span)
    return trial.rewrites_at(message.path, message.span, new=True) or (
        trial.rewrites_at(message.path, item.span, new=True) if item else []
    )
