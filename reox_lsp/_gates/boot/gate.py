"""The boot gate: the kernel boots, and gets through the steps of its script."""

from reox_lsp._domain.gate import Report
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Outcome, failed, unknown
from reox_lsp._gates.build import failed_build
from reox_lsp._workspace.baseline import ExpectedBoot
from reox_lsp._workspace.boot.machine import Booted
from reox_lsp._workspace.builder import Build
from reox_lsp._workspace.project import Project

_UNSTEADY = "the boot check is unsteady, and now fails without the rewrite too"


class BootGate:
    name = "boot"

    def __init__(self, project: Project, expected: ExpectedBoot) -> None:
        self._project = project
        self._expected = expected
        # Failures that came twice with some rewrite and not without it. Splitting a set meets them again.
        self._trusted: set[str] = set()

    async def check(self, trial: Trial) -> Report:
        booted = await self._project.boot(trial.result)
        if isinstance(booted, Build):
            return failed_build(trial, booted)
        return Report(await self._judge(trial, booted), log=booted.transcript)

    async def _judge(self, trial: Trial, booted: Booted) -> Outcome:
        failure = failure_of(self._expected, booted)
        if not failure:
            return PASSED
        if failure not in self._trusted:
            again = await self._project.boot(trial.result)
            if isinstance(again, Build) or not failure_of(self._expected, again):
                return unknown(f"the boot check comes and goes: once, {failure}", booted.telling_lines)
            # A busy host can fail any boot, so the untouched code has two tries as well.
            if (doubt := await self._doubt(trial)) and (doubt := await self._doubt(trial)):
                return doubt
            self._trusted.add(failure)
        return failed(failure, booted.telling_lines)

    async def _doubt(self, trial: Trial) -> Outcome | None:
        """None when the untouched code passes."""
        untouched = await self._project.boot(trial.base)
        if isinstance(untouched, Build):
            return unknown(f"{_UNSTEADY}: {untouched.complaint}", untouched.detail)
        failure = failure_of(self._expected, untouched)
        return unknown(f"{_UNSTEADY}: {failure}", untouched.telling_lines) if failure else None


def failure_of(expected: ExpectedBoot, booted: Booted) -> str:
    """Empty when there is none."""
    if booted.failure:
        return booted.complaint
    if booted.code is not None and booted.code != expected.code:
        before = "it went on running" if expected.code is None else f"its code was {expected.code}"
        return f"the boot command exited with code {booted.code} after the last line; before, {before}"
    return ""
