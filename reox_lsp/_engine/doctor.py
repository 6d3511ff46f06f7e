"""Checks the tools and settings, and runs every configured gate on the untouched code."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.events import Event, Listener, Notice, Progress
from reox_lsp._engine.session import Session, open_project
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.identical.ir import FIRST_RELEASE_WITH_LOCATIONS
from reox_lsp._workspace.baseline import Baseline, BrokenKernelError, take_baseline
from reox_lsp._workspace.crate_files import files_of
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.presets import theseus
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.sandbox import Mechanism, find_sandbox
from reox_lsp._workspace.settings import SETTINGS_FILE

_OUTSIDE_FILES = "it may need files beyond the workspace: put them in the same git repository."


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Diagnosis:
    check: str
    health: Health
    message: str
    detail: str = ""


async def diagnose(subject: Subject, listener: Listener) -> AsyncGenerator[Diagnosis]:
    async with aclosing(_of_tools_and_gates(subject, listener)) as diagnoses:
        async for diagnosis in diagnoses:
            yield diagnosis
    if subject.settings.model is not None:
        # The prompts and the SDK are slow to import.
        from reox_lsp._engine.model_check import check_model

        yield await check_model(subject, listener)


async def _of_tools_and_gates(subject: Subject, listener: Listener) -> AsyncGenerator[Diagnosis]:
    def quiet(event: Event) -> None:
        if not isinstance(event, Notice):
            listener(event)

    sandbox = find_sandbox(subject.settings.sandbox)
    is_confined = sandbox.mechanism is not Mechanism.NONE
    if is_confined:
        yield Diagnosis("sandbox", Health.OK, sandbox.mechanism)
    else:
        yield Diagnosis(
            "sandbox", Health.WARNING, f"builds and tests run without one, because {sandbox.lack}"
        )
    if theseus.is_checkout(subject.workspace.root) and subject.settings.boot.command is None:
        # Cargo alone takes minutes to find that it cannot build Theseus.
        is_hopeless = subject.settings.build.command is None
        advice = (
            f'this is Theseus. Put `preset = "theseus"` in {SETTINGS_FILE} (`reox init` does), '
            "and reox builds it, boots it in QEMU and pings."
        )
        yield Diagnosis("preset", Health.ERROR if is_hopeless else Health.WARNING, advice)
        if is_hopeless:
            return
    snapshot = await subject.snapshot()
    inside: Baseline | None = None
    step = "tools"
    try:
        async with open_project(subject, snapshot, quiet) as project:
            async for diagnosis in _tools(project):
                yield diagnosis
            step = "baseline"
            listener(Progress("building and testing the untouched code"))
            inside = await take_baseline(project, snapshot)
            async for diagnosis in _gates(Session(project, snapshot, inside, quiet), listener):
                yield diagnosis
    except BrokenKernelError as error:
        yield Diagnosis("boot", Health.ERROR, error.message, error.detail)
        return
    except ReoxError as error:
        yield Diagnosis(
            step, Health.ERROR, error.message.replace("run `reox doctor`.", _OUTSIDE_FILES), error.detail
        )
    if is_confined and step != "tools" and (inside is None or inside.failed):
        listener(Progress("trying the same without the sandbox"))
        for diagnosis in _blame_sandbox(inside, await _unconfined_baseline(subject, snapshot, quiet)):
            yield diagnosis


async def _tools(project: Project) -> AsyncIterator[Diagnosis]:
    yield Diagnosis("rustc", Health.OK, project.versions.partition("\n")[0])
    if project.release < FIRST_RELEASE_WITH_LOCATIONS:
        loss = "a change that moves a panic to another line or column cannot be shown identical"
        yield Diagnosis("identical", Health.WARNING, f"before Rust 1.{FIRST_RELEASE_WITH_LOCATIONS}, {loss}")
    for name, program, loss in (
        ("clippy", "clippy-driver", "its suggestions are not used"),
        ("rustfmt", "rustfmt", "changed lines are not formatted"),
    ):
        answer = await project.ask([program, "--version"])
        if answer.succeeded:
            yield Diagnosis(name, Health.OK, answer.stdout.strip())
        else:
            yield Diagnosis(name, Health.WARNING, f"missing, so {loss}. Run `rustup component add {name}`.")


async def _gates(session: Session, listener: Listener) -> AsyncIterator[Diagnosis]:
    baseline, project = session.baseline, session.project
    yield Diagnosis("build", Health.OK, "the untouched code builds")
    for notice in baseline.notices:
        yield Diagnosis("baseline", Health.WARNING, notice.removesuffix(" `reox doctor` says more."))
    project.focus = _files_of_kernel(project, session.base)
    listener(Progress("linting the untouched code"))
    lints = await project.lint(session.base)
    if not lints.succeeded:
        yield Diagnosis("better", Health.WARNING, f"clippy cannot check all of this code: {lints.complaint}")
    passing = sum(bool(check.name) for check in baseline.passed)
    is_opaque = project.settings.test.command is not None and bool(baseline.passed)
    if passing or is_opaque:
        count = f"{passing} passing" if passing else "the test command passes"
        yield Diagnosis("test", Health.OK, f"{count}, in {baseline.test_seconds:.1f} s")
    if session.observer.has_run_check:
        what = "prints its lines" if project.settings.run.expect else "gives the same output each time"
        yield Diagnosis("run", Health.OK, f"the program {what}")
    if baseline.boot is not None:
        async for diagnosis in _boot(session, baseline.boot.seconds, listener):
            yield diagnosis
    elif not (passing or is_opaque or session.observer.has_run_check):
        mend = "Add tests, or a [run] check to reox.toml (`reox init` writes one)."
        yield Diagnosis(
            "reach",
            Health.WARNING,
            f"with no test or run check, only identical or compared code can be verified. {mend}",
        )
    elif trouble := await session.observer.self_check(session.base):
        yield Diagnosis("reach", Health.WARNING, f"the checks can give no evidence: {trouble}")
    else:
        yield Diagnosis("reach", Health.OK, "probes show which code the checks run")


async def _boot(session: Session, seconds: float, listener: Listener) -> AsyncIterator[Diagnosis]:
    project = session.project
    yield Diagnosis("boot", Health.OK, f"the machine gets through its steps, in {seconds:.1f} s")
    if project.command is not None and not project.invocations(session.base):
        message = (
            "the build command was not seen to run the `rustc` on PATH, so nothing is identical or compared"
        )
        yield Diagnosis("identical", Health.WARNING, message)
    listener(Progress("booting with probes in the code"))
    if trouble := await session.boot_observer.self_check(session.base, project.focus):
        mend = (
            "Check that the boot command starts what the build made, and that `boot.probe-port` or "
            "`boot.probe-address` is the console's."
        )
        yield Diagnosis("reach", Health.WARNING, f"the boot can give no evidence: {trouble}. {mend}")
    else:
        yield Diagnosis("reach", Health.OK, "probes on the serial port show which code the boot runs")
    if project.settings.min_evidence is None:
        message = (
            "all but the built-in rules need `tested`, which costs a boot for each mutant. "
            'To accept a smoke test, set `min-evidence = "reached"`.'
        )
        yield Diagnosis("evidence", Health.WARNING, message)


def _files_of_kernel(project: Project, snapshot: Snapshot) -> list[Path]:
    """Those of the crates that are linked last, so that trying them out rebuilds nothing else."""
    return [
        path
        for each in (project.invocations(snapshot) if project.boots else ())
        if {"bin", "staticlib", "cdylib"} & set(each.values("--crate-type") or ["bin"])
        and b"no_std" in snapshot.texts[each.root]
        for path in files_of(each.root, snapshot)
    ]


async def _unconfined_baseline(subject: Subject, snapshot: Snapshot, listener: Listener) -> Baseline | None:
    """Still in a private copy, but with the network, the home folder and the user's variables."""
    sandbox = subject.settings.sandbox.model_copy(update={"enabled": False, "env": ("*",)})
    unconfined = replace(subject, settings=subject.settings.model_copy(update={"sandbox": sandbox}))
    try:
        async with open_project(unconfined, snapshot, listener) as project:
            return await take_baseline(project, snapshot)
    except ReoxError:
        return None


def _blame_sandbox(inside: Baseline | None, outside: Baseline | None) -> list[Diagnosis]:
    mend = f"Let more in with `env`, `read`, `write` or `network` under [sandbox] in {user_settings_file()}."
    if outside is None:
        return []
    if inside is None:
        return [Diagnosis("sandbox", Health.ERROR, f"that fails only in the sandbox. {mend}")]
    victims = inside.failed & outside.passed
    names = [str(check) for check in sorted(victims) if check.name] or sorted(map(str, victims))
    message = f"failing only in the sandbox: {', '.join(names)}. {mend}"
    return [Diagnosis("sandbox", Health.WARNING, message)] if names else []
