"""A workspace can be built from another's files, and so has a say in that one's rewrites."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import Status
from reox_lsp._engine.events import Listener, Notice, Progress
from reox_lsp._engine.result import Result
from reox_lsp._engine.session import open_project, start_session
from reox_lsp._engine.subject import Subject
from reox_lsp._proposers.patch_file import rewrite_between


async def objection_of(
    subject: Subject, own: Mapping[Path, bytes], foreign: Mapping[Path, bytes], listener: Listener
) -> str:
    """Why its build or checks fail with all of those texts. `subject` has none of them."""
    base = await subject.snapshot() if foreign else None
    if base is None or base.hashes.keys().isdisjoint(foreign):
        return ""
    texts = {path: text for path, text in {**own, **foreign}.items() if path in base.hashes}
    trial = Trial(base, list(filter(None, [rewrite_between(base, texts)])))
    async with open_project(subject, base, listener) as project:
        session = await start_session(subject, project, base, listener, texts.keys())
        listener(Progress("checking the workspaces together"))
        for gate in session.own_gates():
            if (outcome := (await gate.check(trial)).outcome).status is not Status.PASSED:
                return f"{subject.workspace.identity} does not pass its {gate.name} gate: {outcome.reason}"
    return ""


async def agreed(runs: Sequence[tuple[Subject, Result]], listener: Listener) -> list[Result]:
    """Each result is verified in its own workspace. One that another objects to loses its rewrites."""
    results = [result for _, result in runs]

    def drop(number: int, why: str) -> None:
        text = f"the rewrites in {runs[number][0].workspace.identity} were dropped: {why}"
        listener(Notice(text, is_passing=True))
        results[number] = results[number].reduced(results[number].before)

    claimed: set[Path] = set()
    for number in range(len(runs)):
        if not claimed.isdisjoint(_texts(results[number])):
            drop(number, "another workspace rewrites the same file. Run it again afterwards")
        claimed |= _texts(results[number]).keys()
    pending = list(range(len(runs)))
    while pending:
        judge = pending.pop()
        built_from = results[judge].before.hashes.keys()
        others = [n for n in range(len(runs)) if n != judge and not built_from.isdisjoint(_texts(results[n]))]
        foreign = {path: text for number in others for path, text in _texts(results[number]).items()}
        if why := await objection_of(runs[judge][0], _texts(results[judge]), foreign, listener):
            for number in others:
                drop(number, f"with them, {why}")
            # Each workspace that passed did so with those.
            pending = list(range(len(runs)))
    return results


def _texts(result: Result) -> dict[Path, bytes]:
    return {change.path: change.new for change in result.changes}
