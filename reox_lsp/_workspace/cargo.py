"""Builds a Cargo workspace in its shadow."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace import freshness, manifests, process
from reox_lsp._workspace.builder import Build, Plan, Selection, first_complaint
from reox_lsp._workspace.configuration import Configuration
from reox_lsp._workspace.messages import Artifact, read_output
from reox_lsp._workspace.shadow import Shadow

_EVERY_PACKAGE = "--workspace"
# `cargo fetch` asks rustc about itself, and must not do so through a program that the workspace names.
_NO_WRAPPERS = {"RUSTC": "rustc", "RUSTC_WRAPPER": "", "RUSTC_WORKSPACE_WRAPPER": ""}
_CAUSE = re.compile(r"^Caused by:\n +(.+)", re.MULTILINE)
_DAMAGED = re.compile(r"error\[E0786\]|malformed archive|failed to build archive|: file truncated")
_NAMES_A_PROGRAM = re.compile(rb"credential-(?:provider|alias|process)|(?:^|[\s.{,])path\s*=")


class Cargo:
    def __init__(
        self, shadow: Shadow, seconds: float, configuration: Configuration, features: Sequence[str]
    ) -> None:
        """`features` are the flags of the usual configuration."""
        package = configuration.package
        self._scope = ("--package", package, *configuration.flags) if package else (_EVERY_PACKAGE, *features)
        self.plan = Plan(self._scope)
        self._shadow = shadow
        self._seconds = seconds
        self.files_read: dict[Path, set[Path]] = {}
        self._has_cleaned = False
        self._artifacts: tuple[Artifact, ...] = ()

    async def prepare(self, snapshot: Snapshot) -> None:
        fetch, lock = self._shadow.command(["cargo", "fetch"], self._seconds), snapshot.root / "Cargo.lock"
        offline = await process.run(fetch)
        if "failed to parse lock file" in offline.output and lock not in {*snapshot.hashes, *snapshot.links}:
            # A newer cargo made it in the shadow.
            self._shadow.mirror.copy_of(lock).unlink(missing_ok=True)
            offline = await process.run(fetch)
        if offline.succeeded:
            return
        if "offline" not in offline.output and "Read-only" not in offline.output:
            raise self._unusable(offline, snapshot)
        if not self._fetching_runs_workspace_code(snapshot):
            command = self._shadow.download_command(["cargo", "fetch"], self._seconds, _NO_WRAPPERS)
            offline = await process.run(command)
        # The fetch covers every platform's dependencies, and this one may need fewer.
        if not offline.succeeded and not (await self._build(snapshot, ["check"])).sources:
            raise ReoxError(
                f"the dependencies of {snapshot.root} could not be downloaded, since reox gives cargo no "
                "credentials. Run `cargo fetch` there, then try again.",
                offline.output.strip(),
            )

    async def survey(self, snapshot: Snapshot, *, with_tests: bool) -> Build:
        self.plan = Plan(self._scope)
        everything = await self.check(snapshot)
        built = self._artifacts
        if not everything.succeeded:
            main = await self._build(snapshot, ["check", *self.plan.scope])
            declared = manifests.table_at(manifests.read_manifest(snapshot.root), "workspace")
            if not main.succeeded and "default-members" in declared and self._scope[0] == _EVERY_PACKAGE:
                self.plan = Plan(self._scope[1:])
                main = await self._build(snapshot, ["check", *self.plan.scope])
            if not main.succeeded:
                return main
            built = self._artifacts
            self.plan = replace(self.plan, units=frozenset(map(_unit, built)))
            await self.check(snapshot)
            built += self._artifacts
            notice = f"some targets do not build even untouched, and are left out: {everything.complaint}"
            self.plan = replace(self.plan, units=frozenset(map(_unit, built)), notices=(notice,))
        if with_tests:
            await self._plan_tests(snapshot, built)
        return replace(everything, succeeded=True)

    async def check(self, snapshot: Snapshot) -> Build:
        units = self.plan.units
        arguments = ["check", *self.plan.scope, "--all-targets", *(["--keep-going"] if units else [])]
        build = await self._build(snapshot, arguments)
        if units is None or not units <= set(map(_unit, self._artifacts)):
            return build
        return replace(build, succeeded=True, complaint="")

    async def lint(self, snapshot: Snapshot, levels: Sequence[str], *, with_clippy: bool) -> Build:
        if with_clippy:
            return await self._build(
                snapshot, ["clippy", *self.plan.scope], ["--", "--cap-lints", "warn", *levels]
            )
        return await self._build(snapshot, ["check", *self.plan.scope])

    async def build_tests(self, snapshot: Snapshot, *, probed: bool) -> Build:
        for targets in self.plan.test_runs:
            # Doctests are built as they run; what they need beforehand is the library.
            arguments = ["build", "--lib"] if "--doc" in targets else ["test", "--no-run", *targets]
            build = await self._build(snapshot, [*arguments, *self.plan.scope], probed=probed)
            if not build.succeeded:
                return build
        return Build(True)

    async def build_programs(self, snapshot: Snapshot, *, probed: bool) -> Build:
        return await self._build(snapshot, ["build", *self.plan.scope], probed=probed)

    def test_commands(self, only: Selection | None) -> list[Sequence[str]]:
        test = ["cargo", "test", "--no-fail-fast", *self.plan.scope]
        if only is None:
            return [[*test, *targets] for targets in self.plan.test_runs]
        names = only.names()
        runs = [targets or ("--tests",) for targets in self.plan.test_runs if "--doc" not in targets]
        commands: list[Sequence[str]] = [
            [*test, *targets, "--", "--exact", *names] for targets in runs if names
        ]
        if any(check.is_doctest for check in only.wanted):
            # rustdoc splits a filter at its spaces, so a doctest can be left out by its item alone.
            words = (
                check.name.rpartition("(")[0].strip(" -").split()[-1]
                for check in only.unwanted
                if check.is_doctest
            )
            files = sorted({check.name.partition(" - ")[0] for check in only.wanted if check.is_doctest})
            skips = (part for word in words for part in ("--skip", word))
            commands.append([*test, "--doc", "--", *files, *skips])
        return commands

    def program(self, snapshot: Snapshot) -> Sequence[str] | None:
        return None

    async def _plan_tests(self, snapshot: Snapshot, built: Sequence[Artifact]) -> None:
        """All that `cargo test` runs; failing that, the test targets that build."""
        own = [artifact for artifact in built if artifact.manifest in snapshot.hashes]
        tests = {(artifact.kind, artifact.name) for artifact in own if artifact.is_test}
        chosen = ["--lib"] * any(kind == "lib" for kind, _ in tests)
        chosen += [
            part for kind, name in sorted(tests) if kind in ("bin", "test") for part in (f"--{kind}", name)
        ]
        docs = [("--doc",)] * any(artifact.kind == "lib" for artifact in own)
        complaint = ""
        for runs in ([()], [tuple(chosen)] * bool(chosen) + docs, docs):
            self.plan = replace(self.plan, test_runs=tuple(runs))
            build = await self.build_tests(snapshot, probed=False)
            if build.succeeded:
                break
            complaint = complaint or build.complaint
        else:
            self.plan = replace(self.plan, test_runs=())
        if complaint and not self.plan.notices:
            self.plan = replace(self.plan, notices=(f"some tests do not build even untouched: {complaint}",))

    async def _build(
        self, snapshot: Snapshot, arguments: Sequence[str], last: Sequence[str] = (), *, probed: bool = False
    ) -> Build:
        env = self._shadow.probed_environment() if probed else {}
        # `cargo clippy` would prefer rustup's to the one on PATH, which may be of another toolchain.
        program = "cargo-clippy" if arguments[0] == "clippy" else "cargo"
        command = self._shadow.command(
            [program, *arguments, "--message-format=json", *last], self._seconds, env
        )
        for is_second_try in (False, True):
            finished = await self._run_past_damage(command)
            output = read_output(finished.stdout, self._shadow.original_of)
            self._artifacts = output.artifacts
            sources, stale = self._audit(snapshot, is_check=arguments[0] in ("check", "clippy"))
            if not stale:
                break
            if is_second_try:
                raise ReoxError(
                    "cargo does not rebuild changed files. Check this machine's clock, then run `reox clean`."
                )
            clean = ["cargo", "clean", *(part for package in sorted(stale) for part in ("-p", package))]
            await process.run(self._shadow.command(clean, self._seconds))
        log = "".join(message.rendered for message in output.messages) + finished.stderr
        if finished.succeeded and output.finished_well:
            return Build(True, log, "", output.messages, sources)
        complaint = first_complaint(output.messages, finished.stderr, snapshot)
        if finished.code is None or not complaint:
            complaint = f"cargo {finished.summary}"
        return Build(False, log, complaint, output.messages, sources)

    async def _run_past_damage(self, command: process.Command) -> process.Finished:
        """Cargo trusts its output by the dates, even what a crash has cut short."""
        finished = await process.run(command)
        if finished.succeeded or self._has_cleaned or not self._tells_of_damage(finished):
            return finished
        self._has_cleaned = True
        await process.run(self._shadow.command(["cargo", "clean"], self._seconds))
        return await process.run(command)

    def _tells_of_damage(self, failed: process.Finished) -> bool:
        # "Can't find crate" is also what a build for the wrong target gets, and a clean would not mend that.
        if "error[E0463]" in failed.output:
            artifacts = read_output(failed.stdout, self._shadow.original_of).artifacts
            if any(freshness.is_emptied(artifact, self._shadow) for artifact in artifacts):
                return True
        return bool(_DAMAGED.search(failed.output))

    def _audit(self, snapshot: Snapshot, *, is_check: bool) -> tuple[frozenset[Path], set[str]]:
        """The files that the last build used, and the packages that it wrongly left alone."""
        compiled: set[Path] = set()
        stale = set()
        for artifact in (artifact for artifact in self._artifacts if artifact.manifest in snapshot.hashes):
            read = freshness.files_read(artifact, self._shadow)
            # For what it links, cargo lists the files of the dependencies too.
            if is_check and not artifact.is_test:
                self.files_read.setdefault(artifact.root, set()).update(read)
            sources = {path.resolve() for path in read} & snapshot.hashes.keys()
            compiled |= sources
            if freshness.is_stale(artifact, sources, self._shadow):
                stale.add(artifact.package)
        return frozenset(compiled), stale

    def _fetching_runs_workspace_code(self, snapshot: Snapshot) -> bool:
        for path in snapshot.hashes:
            is_config = path.parent.name == ".cargo"
            if (is_config or path.name.startswith("rust-toolchain")) and path.is_file():
                found = _NAMES_A_PROGRAM.findall(path.read_bytes())
                if any(b"credential" in match or not is_config for match in found):
                    return True
        return False

    def _unusable(self, finished: process.Finished, snapshot: Snapshot) -> ReoxError:
        complaint = first_complaint((), finished.output, snapshot).removeprefix("error: ")
        # The last cause is the one to mend, such as an edition that this cargo does not know.
        complaint = ": ".join([complaint, *_CAUSE.findall(finished.output)[-1:]]).removesuffix(".")
        return ReoxError(
            f"cargo cannot load {snapshot.root}: {complaint}. Mend that, so that `cargo check` works there.",
            finished.output.strip(),
        )


def _unit(artifact: Artifact) -> str:
    return f"{artifact.manifest}:{artifact.kind}:{artifact.name}:{artifact.is_test}"
