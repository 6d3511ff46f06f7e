"""Runs the project's checks on probed code, and reads which probes fired."""

import re
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from reox_lsp._domain.edits import OffsetMap, Span, apply_edits
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._gates.reach.probes import on_one_line, probe_edits
from reox_lsp._gates.reach.sites import Site, UnobservableError, sites_for
from reox_lsp._gates.run import difference_from
from reox_lsp._gates.tests import TestGate
from reox_lsp._syntax.items import Item, items_of
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import Source, parse
from reox_lsp._workspace.baseline import Baseline
from reox_lsp._workspace.builder import Build, Selection
from reox_lsp._workspace.libtest import Check
from reox_lsp._workspace.mirror import remove
from reox_lsp._workspace.project import Project

Probe = tuple[Path, Site]
Seen = TypeVar("Seen")
_EXIT_CALL = re.compile(rb"\b_?exit(?=\s*\()")
_BUILD_ATTEMPTS = 4
_PROBED_TIME_FACTOR = 3


@dataclass
class Observation:
    """`exits` counts the calls of `exit`. `trouble` is why some or all of the checks were no use."""

    fired: set[Probe] = field(default_factory=set)
    unbuildable: set[Probe] = field(default_factory=set)
    exits: int = 0
    trouble: str = ""
    log: str = ""


class BuildFailedError(Exception):
    def __init__(self, build: Build) -> None:
        self.build = build


class Observer:
    """For checks that run on this machine, where each probe reports to a file."""

    def __init__(self, project: Project, baseline: Baseline, tests: TestGate) -> None:
        self._project = project
        self._baseline = baseline
        self._tests = tests
        self._reports = project.shadow.scratch / "probes"

    @property
    def has_checks(self) -> bool:
        return bool(self._baseline.passed) or self.has_run_check

    @property
    def has_run_check(self) -> bool:
        run = self._baseline.run
        return run is not None and (run.behaviour is not None or bool(self._project.settings.run.expect))

    async def observe(
        self, snapshot: Snapshot, wanted: Collection[Probe], near: Collection[Path] = ()
    ) -> Observation:
        """Tests that cannot run code in `near` may be left out."""
        exits = self._exit_probes(snapshot)
        try:
            observation, unbuildable = await self._with_probes(
                snapshot, wanted, exits, lambda probed, placed: self._run_checks(probed, placed, exits, near)
            )
        except BuildFailedError as error:
            trouble = f"it does not build with probes in it: {error.build.complaint}"
            return Observation(trouble=trouble, log=error.build.log)
        observation.unbuildable = unbuildable
        return observation

    async def run_by_each(
        self, snapshot: Snapshot, wanted: Collection[Probe], tests: Sequence[Check]
    ) -> tuple[dict[Check, set[Probe]], set[Probe]]:
        """The probes that each test fires as it fails alone, and those that do not build."""
        seconds = self._baseline.test_limit(self._project) * _PROBED_TIME_FACTOR

        async def run(probed: Snapshot, placed: Collection[Probe]) -> dict[Check, set[Probe]]:
            fired, files = {}, self._files(placed)
            built = await self._project.test(probed, seconds, [], self._clear_reports)
            if not built.build.succeeded:
                raise BuildFailedError(built.build)
            for test in tests:
                self._clear_reports()
                commands = self._project.test_commands(Selection([test], ()))
                tested = await self._project.run_tests(built.build, seconds, commands, probed=True)
                if any(check.name == test.name for check, _ in tested.failed):
                    written = set(self._reports.iterdir())
                    fired[test] = {probe for probe, file in files.items() if file in written}
            return fired

        if not self._project.test_commands(Selection(tests, ())):
            return {}, set()
        try:
            return await self._with_probes(snapshot, wanted, (), run)
        except BuildFailedError:
            return {}, set()

    async def _with_probes(
        self,
        snapshot: Snapshot,
        wanted: Collection[Probe],
        exits: Collection[Probe],
        run: Callable[[Snapshot, Mapping[Probe, str]], Awaitable[Seen]],
    ) -> tuple[Seen, set[Probe]]:
        """Also gives the probes that had to be left out."""
        unbuildable: set[Probe] = set()
        attempts = 0
        while True:
            attempts += 1
            arguments = self._arguments(sorted({*wanted, *exits} - unbuildable), exits)
            probed, offsets = _probed(snapshot, arguments, self._helper())
            try:
                return await run(probed, arguments), unbuildable
            except BuildFailedError as error:
                culprits = _culprits(snapshot, error.build, arguments, offsets)
                if not culprits or attempts == _BUILD_ATTEMPTS:
                    raise
                unbuildable |= culprits

    async def self_check(self, snapshot: Snapshot, paths: Collection[Path] = ()) -> str:
        """Probes the start of every function, or of those in `paths`. Empty, or why that does not work."""
        wanted: set[Probe] = set()
        for path in paths or snapshot.sources():
            source = parse(snapshot.texts[path])
            sites = (start_of(source, item) for item in items_of(source).all if item.is_function)
            wanted |= {(path, site) for site in sites if site}
        observation = await self.observe(snapshot, wanted)
        return (
            "" if observation.fired else observation.trouble or "the checks run none of the workspace's code"
        )

    def _helper(self) -> str:
        return on_one_line(__package__, "probe.rs")

    def _exit_probes(self, snapshot: Snapshot) -> set[Probe]:
        return set(_calls_of_exit(snapshot))

    def _arguments(self, probes: Sequence[Probe], exits: Collection[Probe]) -> dict[Probe, str]:
        """Each appends to a file of its own: the first time that it runs, or each time if it is an exit."""
        return {
            probe: f"{_literal(str(file))}, {str(probe in exits).lower()}"
            for probe, file in self._files(probes).items()
        }

    def _files(self, probes: Iterable[Probe]) -> dict[Probe, Path]:
        return {probe: self._reports / str(number) for number, probe in enumerate(probes)}

    async def _run_checks(
        self,
        probed: Snapshot,
        arguments: Mapping[Probe, str],
        exits: Collection[Probe],
        near: Collection[Path],
    ) -> Observation:
        """Only a check that passes is a witness, so each command's probes are read apart."""
        observation, files = Observation(), self._files(arguments)

        def collect(until_ns: int | None = None) -> None:
            for probe, file in files.items():
                if file.exists() and (until_ns is None or file.stat().st_mtime_ns <= until_ns):
                    observation.fired.add(probe)
                    observation.exits += file.stat().st_size * (probe in exits)

        commands = self._tests.commands_near(near)
        if self._tests.unreliable and not commands:
            observation.trouble = "some tests fail even untouched, and the rest cannot be run without them"
        seconds = self._baseline.test_limit(self._project) * _PROBED_TIME_FACTOR
        for command in commands:
            tested = await self._project.test(probed, seconds, [command], self._clear_reports)
            if not tested.build.succeeded:
                raise BuildFailedError(tested.build)
            observation.log += tested.log
            if tested.is_clean and not any(check.name for check in tested.passed & self._tests.unreliable):
                collect()
            else:
                observation.trouble = "the tests do not all pass with probes in the code"
        if self._baseline.run is not None and self.has_run_check:
            ran = await self._project.run(probed, self._clear_reports)
            if isinstance(ran, Build):
                raise BuildFailedError(ran)
            observation.log += ran.transcript
            if difference_from(self._baseline.run, ran):
                observation.trouble = "the run check does not pass with probes in the code"
            else:
                collect(ran.checked_until_ns)
        return observation

    def _clear_reports(self) -> None:
        """After the build, since what a build script or a macro runs is no check."""
        remove(self._reports)
        self._reports.mkdir()


def start_of(source: Source, function: Item) -> Site | None:
    try:
        return sites_for(source, span_of(function.node), _no_macro)[0]
    except UnobservableError:
        return None


def _calls_of_exit(snapshot: Snapshot) -> Iterator[Probe]:
    """A doctest or a script passes when the code under test exits with 0, so exits are counted."""
    for path, text in snapshot.sources().items():
        for match in _EXIT_CALL.finditer(text) if path.name != "build.rs" else ():
            source, span = parse(text), Span(*match.span())
            if "identifier" in source.node_at(span).type and not text[: span.start].rstrip().endswith(b"fn"):
                try:
                    yield path, sites_for(source, span, _no_macro)[0]
                except UnobservableError:
                    continue


def _no_macro(_name: str) -> bool:
    return False


def _literal(text: str) -> str:
    return '"' + re.sub(r"[^\w/.-]", lambda match: f"\\u{{{ord(match[0]):x}}}", text, flags=re.ASCII) + '"'


def _probed(
    snapshot: Snapshot, arguments: Mapping[Probe, str], helper: str
) -> tuple[Snapshot, Callable[[Path, Span], Span]]:
    """The snapshot with probes in it, and where a span of the original is in that."""
    by_path: dict[Path, dict[Site, str]] = {}
    for (path, site), given in arguments.items():
        by_path.setdefault(path, {})[site] = given
    edits = {path: probe_edits(sites, helper) for path, sites in by_path.items()}
    maps = {path: OffsetMap(edits[path]) for path in edits}
    probed = snapshot.with_texts({path: apply_edits(snapshot.texts[path], edits[path]) for path in edits})
    return probed, lambda path, span: maps[path].cover(span)


def _culprits(
    snapshot: Snapshot, build: Build, probes: Collection[Probe], placed: Callable[[Path, Span], Span]
) -> set[Probe]:
    """The probes in each item that has an error."""
    found = set()
    for path, site in probes:
        errors = [error.span for error in build.errors if error.path == path]
        item = items_of(parse(snapshot.texts[path])).at(site.span) if errors else None
        if item is not None and any(map(placed(path, item.span).touches, errors)):
            found.add((path, site))
    return found
