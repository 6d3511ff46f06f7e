"""A workspace's own checks, run in its shadow: the configured commands, or else the builder's."""

import asyncio
import json
import re
import shlex
import shutil
from collections.abc import Callable, Collection, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace import process
from reox_lsp._workspace.boot.machine import Booted, boot
from reox_lsp._workspace.boot.qemu import require_qemu
from reox_lsp._workspace.build_command import BuildCommand
from reox_lsp._workspace.builder import Build, Builder, Plan, Selection, first_complaint
from reox_lsp._workspace.cargo import Cargo
from reox_lsp._workspace.configuration import USUAL, Configuration
from reox_lsp._workspace.crate_files import files_through_links
from reox_lsp._workspace.discovery import Kind, Workspace
from reox_lsp._workspace.environment import moves_target
from reox_lsp._workspace.invocations import Invocation
from reox_lsp._workspace.libtest import Check, cut_short, read_results
from reox_lsp._workspace.lint_names import lints_in_help
from reox_lsp._workspace.messages import Json
from reox_lsp._workspace.presets import theseus
from reox_lsp._workspace.presets.tables import Preset
from reox_lsp._workspace.process import Finished
from reox_lsp._workspace.run_check import Ran, run_program
from reox_lsp._workspace.rustc import Rustc, edition_of
from reox_lsp._workspace.settings import NOT_ABOUT_CHECKS, BootSettings, CargoSettings, RunSettings, Settings
from reox_lsp._workspace.shadow import Shadow

_QUICK_SECONDS = 60
_PLAIN_CARGO_TEST = re.compile(r"\s*cargo\s+test(?:\s[\w\s,=./+-]*)?")
TEST_COMMAND = Check("the test command")
# In an editor, the next run often starts from the text that the last one ended with.
_LAST_LINTS: dict[Hashable, Build] = {}


@dataclass(frozen=True)
class Tested:
    """One run of the tests. When `build` failed, none ran."""

    build: Build
    passed: frozenset[Check] = frozenset()
    failed: tuple[tuple[Check, str], ...] = ()
    runs: tuple[Finished, ...] = ()

    @property
    def is_clean(self) -> bool:
        return self.build.succeeded and not self.failed

    @property
    def cut_short(self) -> Finished | None:
        return next((run for run in self.runs if run.code is None), None)

    @property
    def log(self) -> str:
        return "".join(run.output for run in self.runs) or self.build.log


def require_rust(workspace: Workspace) -> None:
    program = "cargo" if workspace.kind is Kind.CARGO else "rustc"
    if shutil.which(program) is None:
        raise ReoxError(
            f"{program} was not found on PATH. Install Rust with rustup, or add ~/.cargo/bin to PATH."
        )


class Project:
    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        shadow: Shadow,
        snapshot: Snapshot,
        configuration: Configuration = USUAL,
    ) -> None:
        self.workspace = workspace
        self.settings = settings
        self.shadow = shadow
        self.configuration = configuration
        self.versions = self.clippy_version = ""
        self._builder: Builder = Cargo(
            shadow, settings.build.timeout, configuration, settings.cargo.feature_flags
        )
        if workspace.entry is not None:
            edition = edition_of(snapshot.texts.get(workspace.entry, b""), settings.edition)
            self._builder = Rustc(shadow, settings.build.timeout, workspace.entry, edition)
        self.command: BuildCommand | None = None
        if (build := settings.build).command is not None:
            self.command = BuildCommand(shadow, build.command, build.timeout, is_image=self.boots)
        # The files that a run is about. Under a build command, only their crates are linted.
        self.focus: Collection[Path] = ()
        # Lints that were selected by name, and so are turned on.
        self.warned: Sequence[str] = ()
        self._lints: dict[str, Build] = {}
        self._linked: dict[tuple[str, Path], list[Path]] = {}
        self._packages: tuple[dict[Path, str] | None, Sequence[Json]] = None, ()

    @property
    def has_clippy(self) -> bool:
        return bool(self.clippy_version)

    @property
    def toolchain(self) -> str:
        return self.versions + self.clippy_version

    @property
    def release(self) -> int:
        """75 for Rust 1.75."""
        found = re.search(r"^release: 1\.(\d+)", self.versions, re.MULTILINE)
        return int(found[1]) if found else 0

    @property
    def boots(self) -> bool:
        return self.settings.boot.command is not None

    @property
    def plan(self) -> Plan:
        return self._builder.plan

    @plan.setter
    def plan(self, plan: Plan) -> None:
        self._builder.plan = plan

    def invocations(self, snapshot: Snapshot) -> list[Invocation]:
        return self.command.invocations.of(snapshot) if self.command else []

    @property
    def files_read(self) -> Mapping[Path, Collection[Path]]:
        """For the root of each crate that cargo has checked, tests aside."""
        return self._builder.files_read if isinstance(self._builder, Cargo) else {}

    def files_beyond(self, root: Path, known: Container[Path], snapshot: Snapshot) -> set[Path]:
        """Those that the crate brings in by a way that `known` lacks, such as a link or a computed name."""
        read = self.files_read.get(root, ())
        if self.command is not None or not read:
            if (snapshot.digest, root) not in self._linked:
                self._linked[snapshot.digest, root] = files_through_links(root, snapshot)
            read = {*read, *self._linked[snapshot.digest, root]}
        return {path.resolve() for path in read if path not in known}

    def under(self, configuration: Configuration, snapshot: Snapshot) -> "Project":
        """In the same shadow. Configured commands know nothing of it, so cargo's tests stand in."""
        test = self.settings.test.model_copy(update={"command": None})
        settings = self.settings.model_copy(
            update={"test": test, "run": RunSettings(), "boot": BootSettings()}
        )
        project = Project(self.workspace, settings, self.shadow, snapshot, configuration)
        project.versions = self.versions
        return project

    async def prepare(self, snapshot: Snapshot) -> None:
        """Checks the tools, and downloads the dependencies."""
        if self.settings.cargo != CargoSettings() and self.workspace.kind is not Kind.CARGO:
            raise ReoxError(f"{self.workspace.identity} has no Cargo.toml, so it has no features or target.")
        if self.settings.cargo.target is not None:
            self.shadow.env["CARGO_BUILD_TARGET"] = self.settings.cargo.target
        checks = self.settings.build, self.settings.test, self.settings.run, self.settings.boot
        if not any(check.command for check in checks):
            # Nothing here reads it, and it slows every build.
            self.shadow.env.setdefault("CARGO_PROFILE_DEV_DEBUG", "0")
        if self.settings.preset is Preset.THESEUS:
            theseus.require_tools(self.workspace.root, self.shadow.env.get("PATH"))
        require_qemu(self.settings.boot.command or (), self.shadow)
        # A kernel's build often has tools with other flags, which in one folder spoil each other's output.
        if self.boots and self.command is not None:
            self.shadow.has_one_target = moves_target(snapshot.root, snapshot.hashes)
        await self.shadow.lay(snapshot)
        rustc, clippy = await asyncio.gather(
            self.ask(["rustc", "-vV"]), self.ask(["clippy-driver", "--version"])
        )
        if not rustc.succeeded:
            complaint = first_complaint((), rustc.output, snapshot).removeprefix("error: ")
            raise ReoxError(
                f"rustc does not start: {complaint}. Install the toolchain that the workspace asks for.",
                rustc.output.strip(),
            )
        self.versions = rustc.stdout
        self.clippy_version = clippy.stdout * clippy.succeeded
        try:
            await self._builder.prepare(snapshot)
        except ReoxError:
            if self.settings.build.command is None:
                raise

    async def ask(self, arguments: Sequence[str], stdin: bytes = b"", cwd: Path | None = None) -> Finished:
        return await process.run(self.shadow.command(arguments, _QUICK_SECONDS, cwd=cwd), stdin=stdin)

    async def packages(self, snapshot: Snapshot) -> Sequence[Json]:
        """The workspace's own, as cargo describes them. There are none if it cannot."""
        # Cargo finds targets by the names of Rust files, and never by their text.
        key = {path: "" if path.suffix == ".rs" else content for path, content in snapshot.hashes.items()}
        if self._packages[0] != key:
            await self.shadow.lay(snapshot)
            answer = await self.ask(["cargo", "metadata", "--no-deps", "--format-version=1"])
            self._packages = key, json.loads(answer.stdout)["packages"] if answer.succeeded else ()
        return self._packages[1]

    async def survey(self, snapshot: Snapshot) -> Build:
        """Builds the untouched code, and learns which of its tests can be built."""
        with_tests = self.settings.test.enabled and self.settings.test.command is None
        if self.command is None:
            await self.shadow.lay(snapshot)
            return await self._builder.survey(snapshot, with_tests=with_tests)
        build = await self.command.built(snapshot)
        if build.succeeded and with_tests:
            await self._builder.survey(snapshot, with_tests=True)
        return build

    async def build(self, snapshot: Snapshot) -> Build:
        if self.command is not None:
            return await self.command.build(snapshot)
        await self.shadow.lay(snapshot)
        return await self._builder.check(snapshot)

    async def lint(self, snapshot: Snapshot) -> Build:
        settings = self.settings.model_dump_json(exclude=NOT_ABOUT_CHECKS)
        focus = frozenset(self.focus if self.command else ())
        linter = self.versions, self.has_clippy, self.plan.scope, tuple(self.warned)
        key = snapshot.root, snapshot.digest, linter, settings, focus
        lints = self._lints.get(snapshot.digest) or _LAST_LINTS.get(key)
        if lints is None:
            compiler = "clippy-driver" if self.has_clippy else "rustc"
            flags = [f"--warn={name}" for name in self.warned]
            lints = await self.command.lint(snapshot, self.focus, compiler, flags) if self.command else None
            if lints is None:
                await self.shadow.lay(snapshot)
                lints = await self._builder.lint(snapshot, flags, with_clippy=self.has_clippy)
            _LAST_LINTS.clear()
            _LAST_LINTS.update({key: lints} if lints.succeeded else {})
        self._lints = {**dict(list(self._lints.items())[-8:]), snapshot.digest: lints}
        return lints

    async def known_lints(self) -> dict[str, frozenset[str]]:
        listed = await self.ask(["clippy-driver" if self.has_clippy else "rustc", "-W", "help"])
        return lints_in_help(listed.stdout)

    def test_commands(self, only: Selection | None = None) -> list[Sequence[str]]:
        """With `only`, commands that run no other test. There are none if that cannot be arranged."""
        command = self.settings.test.command
        if not self.settings.test.enabled:
            return []
        if command is None:
            return self._builder.test_commands(only)
        line = command[2] if command[:2] == ("sh", "-c") else shlex.join(command)
        if not _PLAIN_CARGO_TEST.fullmatch(line):
            return [command] if only is None else []
        cargo, test, *rest = line.split()
        arguments = [cargo, test, *["--no-fail-fast"] * ("--no-fail-fast" not in rest), *rest]
        if only is None:
            return [arguments]
        exact = [*["--"] * ("--" not in rest), *["--exact"] * ("--exact" not in rest)]
        return [[*arguments, *exact, *only.names()]] if only.names() else []

    async def test(
        self,
        snapshot: Snapshot,
        seconds: float,
        commands: Sequence[Sequence[str]] | None = None,
        when_built: Callable[[], None] | None = None,
    ) -> Tested:
        """`when_built` marks a probed build, and is called once the compilers have run."""
        probed = when_built is not None
        # Laying a snapshot deletes what a build command left in the tree, so it runs before each check.
        # But a kernel's image is no part of cargo's tests, and cannot hold the probes that those need.
        if self.command is None or (self.boots and self.settings.test.command is None):
            await self.shadow.lay(snapshot)
            build = Build(True)
        else:
            build = await self.command.build(snapshot, probed=probed)
        if build.succeeded and self.settings.test.command is None:
            build = await self._builder.build_tests(snapshot, probed=probed)
        if not build.succeeded:
            return Tested(build)
        if when_built is not None:
            when_built()
        commands = self.test_commands() if commands is None else commands
        return await self.run_tests(build, seconds, commands, probed=probed)

    async def run_tests(
        self, build: Build, seconds: float, commands: Sequence[Sequence[str]], *, probed: bool
    ) -> Tested:
        """On what the shadow holds, which `build` has just built."""
        env = self.shadow.probed_environment() if probed else {}
        runs = [await process.run(self.shadow.command(each, seconds, env), merged=True) for each in commands]
        results = read_results(
            "\n".join(cut_short(run.stdout) if run.code is None else run.stdout for run in runs)
        )
        passed, failed = set(results.passed), dict(results.failed)
        if all(run.succeeded for run in runs):
            passed.add(TEST_COMMAND)
        else:
            failed[TEST_COMMAND] = ""
        return Tested(build, frozenset(passed), tuple(failed.items()), tuple(runs))

    def run_command(self, snapshot: Snapshot) -> Sequence[str] | None:
        if self.settings.run.command is None and self.command is None and not self.boots:
            return self._builder.program(snapshot)
        return self.settings.run.command

    async def run(self, snapshot: Snapshot, when_built: Callable[[], None] | None = None) -> Build | Ran:
        """The failed build, or how the run check went. `when_built` is as for `test`."""
        probed, run = when_built is not None, self.settings.run
        if self.command is None:
            await self.shadow.lay(snapshot)
            build = await self._builder.build_programs(snapshot, probed=probed)
        else:
            build = await self.command.build(snapshot, probed=probed)
        arguments = self.run_command(snapshot)
        if not build.succeeded or arguments is None:
            return replace(build, succeeded=False, complaint=build.complaint or "there is no `main` to run")
        if when_built is not None:
            when_built()
        env = self.shadow.probed_environment() if probed else {}
        # Cargo's own chatter is no part of a program's output.
        command = self.shadow.command(arguments, run.timeout, {**env, "CARGO_TERM_QUIET": "true"})
        return await run_program(command, run.expect, run.input)

    async def boot(self, snapshot: Snapshot, *, probed: bool = False) -> Build | Booted:
        """The failed build, or how the boot check went."""
        if self.command is None:
            await self.shadow.lay(snapshot)
            build = await self._builder.build_programs(snapshot, probed=probed)
        else:
            build = await self.command.built(snapshot, probed=probed)
        if not build.succeeded:
            return build
        # The boot command may build too, as `cargo run` does.
        env = self.shadow.probed_environment() if probed and self.command is None else {}
        return await boot(self.shadow, self.settings.boot, env)
