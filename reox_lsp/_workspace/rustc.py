"""Builds a crate that has no Cargo project, from its root file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace import process
from reox_lsp._workspace.builder import Build, Plan, Selection, first_complaint
from reox_lsp._workspace.messages import read_output
from reox_lsp._workspace.shadow import Shadow

_TEST_ATTRIBUTE = re.compile(rb"#\s*\[\s*test\s*\]")
_TRY_MACRO = re.compile(rb"^[^/\n]*(?<![\w#])try!\s*\(", re.MULTILINE)


class Rustc:
    def __init__(self, shadow: Shadow, seconds: float, entry: Path, edition: int) -> None:
        self.plan = Plan()
        self._shadow = shadow
        self._seconds = seconds
        self._entry = entry
        self._edition = edition
        self._name = re.sub(r"\W", "_", entry.stem, flags=re.ASCII)

    async def prepare(self, snapshot: Snapshot) -> None:
        """There are no dependencies to get."""

    async def survey(self, snapshot: Snapshot, *, with_tests: bool) -> Build:
        build = await self.check(snapshot)
        if build.succeeded and with_tests and any(map(_TEST_ATTRIBUTE.search, snapshot.sources().values())):
            self.plan = Plan(test_runs=((),))
            tests = await self.build_tests(snapshot, probed=False)
            if not tests.succeeded:
                self.plan = Plan(notices=(f"the tests do not build even untouched: {tests.complaint}",))
        return build

    async def check(self, snapshot: Snapshot) -> Build:
        return await self._compile(
            snapshot, "rustc", "check", [*self._crate_type(snapshot), "--emit=metadata"]
        )

    async def lint(self, snapshot: Snapshot, levels: Sequence[str], *, with_clippy: bool) -> Build:
        flags = [*self._crate_type(snapshot), "--emit=metadata", "--cap-lints=warn", *levels]
        return await self._compile(snapshot, "clippy-driver" if with_clippy else "rustc", "check", flags)

    async def build_tests(self, snapshot: Snapshot, *, probed: bool) -> Build:
        if not self.plan.test_runs:
            return Build(True)
        return await self._compile(snapshot, "rustc", "tests", ["--test", *["--cap-lints=allow"] * probed])

    async def build_programs(self, snapshot: Snapshot, *, probed: bool) -> Build:
        if self.program(snapshot) is None:
            return Build(True)
        return await self._compile(snapshot, "rustc", "program", ["--cap-lints=allow"] * probed)

    def test_commands(self, only: Selection | None) -> list[Sequence[str]]:
        if not self.plan.test_runs or (only is not None and not only.names()):
            return []
        return [[self._output("tests"), *(["--exact", *only.names()] if only else [])]]

    def program(self, snapshot: Snapshot) -> Sequence[str] | None:
        has_main = "main" in items_of(parse(snapshot.texts.get(self._entry, b""))).by_key
        return [self._output("program")] if has_main else None

    def _crate_type(self, snapshot: Snapshot) -> list[str]:
        return [] if self.program(snapshot) else ["--crate-type=lib"]

    def _output(self, name: str) -> str:
        return str(self._shadow.root / "target" / name)

    async def _compile(self, snapshot: Snapshot, compiler: str, output: str, flags: Sequence[str]) -> Build:
        # With the old output gone, a build that did nothing cannot pass for one that did.
        product = self._shadow.mirror.target / output
        product.unlink(missing_ok=True)
        arguments = [
            compiler,
            f"--edition={self._edition}",
            f"--crate-name={self._name}",
            "--error-format=json",
        ]
        arguments += [*flags, "-o", self._output(output), f"./{snapshot.name(self._entry)}"]
        finished = await process.run(self._shadow.command(arguments, self._seconds))
        messages = read_output(finished.stderr, self._shadow.original_of).messages
        build = Build(
            True, "".join(message.rendered for message in messages) or finished.stderr, "", messages
        )
        if finished.succeeded and product.exists():
            return build
        complaint = first_complaint(messages, finished.stderr, snapshot) or f"{compiler} {finished.summary}"
        return replace(build, succeeded=False, complaint=complaint)


def edition_of(text: bytes, setting: str | None) -> int:
    """Only the first edition lets `try!` be written."""
    return int(setting) if setting else 2015 if _TRY_MACRO.search(text) else 2021
