"""How the untouched code builds, tests and runs. Every later result is compared with this."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._workspace.builder import Build, Plan
from reox_lsp._workspace.environment import cargo_configs_without_secrets
from reox_lsp._workspace.libtest import Check
from reox_lsp._workspace.presets import theseus
from reox_lsp._workspace.presets.tables import Preset
from reox_lsp._workspace.project import TEST_COMMAND, Project, Tested
from reox_lsp._workspace.run_check import Ran
from reox_lsp._workspace.settings import NOT_ABOUT_CHECKS
from reox_lsp._workspace.store import keep_newest, read_sealed, write_sealed

_FIRST_TEST_SECONDS = 1800
_LEAST_TEST_SECONDS = 20
_TEST_TIME_FACTOR = 5
_BASELINES_KEPT = 20


class BrokenBaselineError(ReoxError):
    """The untouched code does not build. `paths` are the files with errors, where that is known."""

    def __init__(self, build: Build) -> None:
        super().__init__(
            f"the code does not build even untouched: {build.complaint}. Mend that first; if it builds "
            "outside reox, run `reox doctor`.",
            build.detail,
        )
        self.complaint = build.complaint
        self.paths = {error.path for error in build.errors if error.path}


class BrokenKernelError(ReoxError):
    """The untouched kernel built and started, so the tools and the sandbox are not to blame."""


@dataclass(frozen=True)
class ExpectedRun:
    """`behaviour` is None when expected lines are checked instead, or when it differs from run to run."""

    code: int | None
    behaviour: str | None = None


@dataclass(frozen=True)
class ExpectedBoot:
    """`code` is None for a machine that goes on running after its last line."""

    code: int | None
    seconds: float


@dataclass(frozen=True)
class Baseline:
    plan: Plan
    passed: frozenset[Check] = frozenset()
    failed: frozenset[Check] = frozenset()
    flaky: frozenset[Check] = frozenset()
    test_seconds: float = 0
    run: ExpectedRun | None = None
    boot: ExpectedBoot | None = None
    notices: tuple[str, ...] = ()

    @property
    def outcomes(self) -> str:
        """The same on two machines where the same checks pass."""
        return content_hash(repr((sorted(self.passed), self.run, self.boot and self.boot.code)).encode())

    def test_limit(self, project: Project) -> float:
        return project.settings.test.timeout or max(
            _LEAST_TEST_SECONDS, _TEST_TIME_FACTOR * self.test_seconds
        )


async def cached_baseline(
    project: Project, snapshot: Snapshot, cache: Path, *, afresh: bool = False
) -> Baseline:
    baseline = None if afresh else _stored(project, snapshot, cache)
    if baseline is None:
        baseline = await take_baseline(project, snapshot)
        keep_baseline(baseline, project, snapshot, cache)
    project.plan = baseline.plan
    return baseline


def keep_baseline(baseline: Baseline, project: Project, snapshot: Snapshot, cache: Path) -> None:
    file = _file(project, snapshot, cache)
    with suppress(OSError):  # A full disk costs the cache, and not the run.
        write_sealed(file, TypeAdapter(Baseline).dump_json(baseline))
    keep_newest(file.parent, _BASELINES_KEPT)


def checks_fingerprint(project: Project) -> str:
    """All but the workspace's own files that decides how its checks go."""
    shadow = project.shadow
    lock = shadow.mirror.copy_of(project.workspace.root / "Cargo.lock")
    parts = [
        version("reox-lsp"),
        project.toolchain,
        repr(project.configuration),
        project.settings.model_dump_json(exclude=NOT_ABOUT_CHECKS),
        # A program may print its own path, which differs between plain copies.
        str(shadow.root),
        shadow.sandbox.mechanism,
        sorted(shadow.env.items()),
        [content_hash(config) for config in cargo_configs_without_secrets().values()],
        content_hash(lock.read_bytes()) if lock.is_file() else "",
    ]
    return content_hash(json.dumps(parts).encode())


async def take_baseline(project: Project, snapshot: Snapshot) -> Baseline:
    if project.settings.run.expect and project.run_command(snapshot) is None:
        raise ReoxError("`run.expect` is set, but there is no program to run. Set `run.command` too.")
    build = await project.survey(snapshot)
    if not build.succeeded:
        raise BrokenBaselineError(build)
    baseline = Baseline(project.plan, notices=project.plan.notices)
    if project.boots:
        baseline = replace(baseline, boot=await _boot_untouched(project, snapshot))
    if project.test_commands():
        baseline = await _with_tests(baseline, project, snapshot)
    if project.run_command(snapshot) is not None:
        baseline = await _with_run(baseline, project, snapshot)
    return baseline


def named(checks: frozenset[Check]) -> str:
    """The first few: tests, then doctests, or else whole programs."""
    telling = (
        sorted(check for check in checks if check.name) or sorted(checks - {TEST_COMMAND}) or [TEST_COMMAND]
    )
    telling.sort(key=lambda check: check.is_doctest)
    return ", ".join(map(str, telling[:3])) + (f" and {len(telling) - 3} more" if len(telling) > 3 else "")


async def _with_tests(baseline: Baseline, project: Project, snapshot: Snapshot) -> Baseline:
    runs = [await _test_untouched(project, snapshot)]
    if not runs[0].is_clean:
        runs.append(await _test_untouched(project, snapshot))
    passed = runs[0].passed & runs[-1].passed
    flaky = runs[0].passed ^ runs[-1].passed
    failed = frozenset(check for run in runs for check, _ in run.failed) - flaky
    notices = [f"flaky, and so not counted: {named(flaky)}"] if flaky else []
    if failed:
        notices.append(
            f"failing even untouched, and so not counted: {named(failed)}. `reox doctor` says more."
        )
    seconds = sum(run.seconds for run in runs[0].runs)
    return replace(
        baseline,
        passed=passed,
        failed=failed,
        flaky=flaky,
        test_seconds=seconds,
        notices=(*baseline.notices, *notices),
    )


async def _test_untouched(project: Project, snapshot: Snapshot) -> Tested:
    tested = await project.test(snapshot, project.settings.test.timeout or _FIRST_TEST_SECONDS)
    if not tested.build.succeeded:
        raise BrokenBaselineError(tested.build)
    if tested.cut_short is not None:
        raise ReoxError(
            f"the tests of the untouched code {tested.cut_short.summary}. Raise that limit, or choose other "
            "tests with [test] in reox.toml.",
            tested.log[-2000:],
        )
    if any(run.code in (126, 127) for run in tested.runs) and not tested.passed:
        raise ReoxError(
            "the test command cannot be started. Correct it in reox.toml or the flag.", tested.log[-2000:]
        )
    return tested


async def _with_run(baseline: Baseline, project: Project, snapshot: Snapshot) -> Baseline:
    first = await _run_untouched(project, snapshot)
    finished, is_configured = first.finished, project.settings.run.command is not None
    if first.missing is not None:
        raise ReoxError(
            f"the run check fails even untouched: it {finished.summary} and never printed the line "
            f"{first.missing!r}. Give whole lines, in order; `*` stands for any text.",
            first.transcript[-2000:],
        )
    if project.settings.run.expect:
        return replace(baseline, run=ExpectedRun(finished.code))
    if finished.code is None or (is_configured and finished.code in (126, 127)):
        problem = (
            f"the program {finished.summary}, even untouched. Give a run check that it can pass: see [run]."
        )
        if is_configured:
            raise ReoxError(problem, first.transcript[-2000:])
        return replace(baseline, notices=(*baseline.notices, problem))
    second = await _run_untouched(project, snapshot)
    if (second.finished.code, second.behaviour) == (finished.code, first.behaviour):
        return replace(baseline, run=ExpectedRun(finished.code, first.behaviour))
    notice = "the program's output differs from run to run, so it is no evidence. Give [run] lines to expect."
    run = ExpectedRun(finished.code) if second.finished.code == finished.code else None
    return replace(baseline, run=run, notices=(*baseline.notices, notice))


async def _run_untouched(project: Project, snapshot: Snapshot) -> Ran:
    ran = await project.run(snapshot)
    if isinstance(ran, Build):
        raise BrokenBaselineError(ran)
    return ran


async def _boot_untouched(project: Project, snapshot: Snapshot) -> ExpectedBoot:
    booted = await project.boot(snapshot)
    if isinstance(booted, Build):
        raise BrokenBaselineError(booted)
    if not booted.failure:
        return ExpectedBoot(booted.code, booted.seconds)
    steps = len(project.settings.boot.steps)
    error = ReoxError(
        f"the boot check fails even untouched, at step {min(booted.steps_done + 1, steps)} of {steps}: "
        f"{booted.complaint}. Mend the kernel, or [boot] in reox.toml.",
        booted.telling_lines,
    )
    is_ping = project.settings.preset is Preset.THESEUS and booted.steps_done == steps - 1
    error = theseus.with_mend(error, snapshot) if is_ping else error
    if booted.steps_done or not booted.code:
        raise BrokenKernelError(error.message, error.detail, error.offer)
    raise error


def _stored(project: Project, snapshot: Snapshot, cache: Path) -> Baseline | None:
    try:
        return TypeAdapter(Baseline).validate_json(read_sealed(_file(project, snapshot, cache)) or b"")
    except ValidationError:
        return None


def _file(project: Project, snapshot: Snapshot, cache: Path) -> Path:
    return cache / "baselines" / content_hash(f"{checks_fingerprint(project)} {snapshot.digest}".encode())
