"""A run: the rules and clippy first, then the model for what they leave."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.course import Course
from reox_lsp._engine.events import Listener, Notice, Progress
from reox_lsp._engine.free_rounds import FreeRounds
from reox_lsp._engine.goals import clippy_goals, findings_in, rule_goals
from reox_lsp._engine.result import Result, Wish
from reox_lsp._engine.session import Subject, open_project, start_session
from reox_lsp._engine.survey import Survey
from reox_lsp._idioms.choice import is_lint
from reox_lsp._workspace.baseline import keep_baseline
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.text_files import is_utf8

_IDIOMIZE = Wish()


async def idiomize(
    subject: Subject, regions: Sequence[Region], listener: Listener, wish: Wish = _IDIOMIZE
) -> Result:
    settings = subject.settings
    if settings.passed_over:
        names = ", ".join(f"`{name}`" for name in settings.passed_over)
        listener(Notice(f"a workspace's reox.toml cannot set {names}. Yours can: {user_settings_file()}"))
    if (wish.goal or wish.document) and settings.model is None:
        raise ReoxError("that goal takes a model. Name one with --model, or in your own reox settings.")
    # A click on one finding asks for its rule's rewrite alone.
    has_model = settings.model is not None and not all(region.rule for region in regions)
    snapshot = await subject.snapshot()
    survey = Survey(subject.workspace, settings)
    paths = sorted({region.path for region in regions})
    for path in (path for path in paths if not is_utf8(snapshot.texts.get(path, b""))):
        listener(Notice(f"{snapshot.name(path)} is not UTF-8, so it was skipped"))
    async with open_project(subject, snapshot, listener) as project:
        project.focus = paths
        if survey.choice.lints:
            survey.choice.learn_lints(known := await project.known_lints())
            project.warned = [name for name in settings.select if is_lint(name) and name in known]
        if not project.has_clippy:
            listener(
                Notice("clippy is missing, so only rustc's advice is used (rustup component add clippy)")
            )
        if not has_model and not await _has_rule_goals(survey, snapshot, regions):
            # With nothing to propose, nobody should wait for the tests.
            listener(Progress("asking clippy"))
            lints = await project.lint(snapshot)
            if lints.succeeded and not clippy_goals(survey, lints, snapshot, regions):
                return await _with_findings(Result(snapshot, snapshot, snapshot), survey, paths, regions)
        session = await start_session(subject, project, snapshot, listener, paths)
        at_first = await _count(survey, session.base, paths, regions)
        course = Course(session, survey, regions, listener)
        free = FreeRounds(course)
        if wish.goal is None:
            await free.run()
        if course.verified and not session.baseline.notices:
            # These rewrites add no test, and passed the checks as the untouched code did. So the next run,
            # which is likely to start from them, has its baseline already.
            keep_baseline(session.baseline, project, course.latest, subject.cache)
        use, fault = None, ""
        if has_model:
            # The prompts and the SDK are slow to import.
            from reox_lsp._engine.consulting import consult

            use, fault = await consult(subject, course, free, wish)
        refused = (*free.refused, *course.kept_refusals())
        verified, plan = tuple(course.verified), session.baseline.plan
        result = Result(snapshot, session.base, course.latest, verified, refused, (), plan, fault, use)
        return await _with_findings(result, survey, paths, course.regions, at_first)


async def _has_rule_goals(survey: Survey, snapshot: Snapshot, regions: Sequence[Region]) -> bool:
    if await rule_goals(survey, snapshot, regions):
        return True
    return any((await survey.unsafe_work(snapshot, regions)).stages)


async def _with_findings(
    result: Result,
    survey: Survey,
    paths: Sequence[Path],
    regions: Sequence[Region],
    at_first: int | None = None,
) -> Result:
    """With those that are left in `regions`."""
    left = await _count(survey, result.after, paths, regions)
    of_unsafe = (await survey.unsafe_work(result.after, regions)).findings
    skipped = tuple(
        (path, each) for path, findings in of_unsafe.items() for each in findings if each.declined
    )
    others = (await findings_in(survey, result.after, regions)).values()
    declined = (
        *(each for _, each in skipped),
        *(each for found in others for each in found if each.declined),
    )
    counts = left if at_first is None else at_first, left
    return replace(result, declined=declined, skipped=skipped, paths=tuple(paths), findings=counts)


async def _count(survey: Survey, snapshot: Snapshot, paths: Sequence[Path], regions: Sequence[Region]) -> int:
    of_unsafe = (await survey.unsafe_work(snapshot, regions)).findings
    return sum(map(len, (*(await survey.findings(snapshot, paths)).values(), *of_unsafe.values())))
