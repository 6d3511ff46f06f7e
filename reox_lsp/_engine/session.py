"""A leased shadow with its baseline taken: all that judging a rewrite needs."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.gate import FindingSource, Gate, Referee, Witness
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.events import Listener, Notice, Progress
from reox_lsp._engine.storage import keep_under_caps
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.better import BetterGate
from reox_lsp._gates.boot.gate import BootGate
from reox_lsp._gates.boot.observer import BootObserver
from reox_lsp._gates.boot.witness import BootWitness
from reox_lsp._gates.build import BuildGate
from reox_lsp._gates.compare.witness import CompareWitness
from reox_lsp._gates.evidence import EvidenceGate, Panel
from reox_lsp._gates.identical.witness import IdenticalWitness
from reox_lsp._gates.integrity.gate import IntegrityGate
from reox_lsp._gates.marks import MarksWitness
from reox_lsp._gates.narrowing import Narrowing
from reox_lsp._gates.patch import PatchGate
from reox_lsp._gates.question_mark import QuestionMarkWitness
from reox_lsp._gates.reach.blame import Blame
from reox_lsp._gates.reach.observer import Observer
from reox_lsp._gates.reach.witness import ReachWitness
from reox_lsp._gates.run import RunGate
from reox_lsp._gates.tested.witness import MutantWitness
from reox_lsp._gates.tests import TestGate
from reox_lsp._workspace.affected import PackageGraph
from reox_lsp._workspace.baseline import Baseline, BrokenBaselineError, cached_baseline
from reox_lsp._workspace.configuration import Configuration
from reox_lsp._workspace.discovery import Kind
from reox_lsp._workspace.homes import workspace_cache
from reox_lsp._workspace.layout import layout_of
from reox_lsp._workspace.project import Project, require_rust
from reox_lsp._workspace.sandbox import Mechanism, find_sandbox
from reox_lsp._workspace.shadow import lease


class Session:
    """Wires the gates to one project. `base` is the snapshot that the baseline was taken of."""

    def __init__(self, project: Project, base: Snapshot, baseline: Baseline, listener: Listener) -> None:
        self.project = project
        self.base = base
        self.baseline = baseline
        # Why no rewrite may edit a file, given its text.
        self.why_barred: Callable[[Path, bytes], str] = lambda *_: ""
        self._listener = listener
        self._tests = TestGate(project, baseline, lambda text: listener(Notice(text)))
        self.observer = Observer(project, baseline, self._tests)
        self._tests.blame = Blame(self.observer).sharpened
        self.boot_observer = BootObserver(project, baseline, self._tests)
        self._panels: dict[Configuration, Panel | str] = {project.configuration: self._panel([])}

    def gates(
        self,
        finder: FindingSource | None,
        *,
        allows_additions: bool = False,
        referee: Referee | None = None,
        extra_witness: Witness | None = None,
        is_sum: bool = False,
    ) -> list[Gate]:
        """Cheapest first. With a `finder`, a rewrite has to be a gain. A sum of such may add no warning."""
        return [
            PatchGate(self.why_barred),
            IntegrityGate(allows_additions=allows_additions),
            BuildGate(self.project),
            *([BetterGate(self.project, finder, referee)] if finder or is_sum else []),
            *self._own_checks(),
            EvidenceGate(self.project, self.panel, extra_witness=extra_witness),
        ]

    def own_gates(self) -> list[Gate]:
        """The project's build and checks, and nothing of reox's."""
        return [BuildGate(self.project), *self._own_checks()]

    @asynccontextmanager
    async def narrowed(self) -> AsyncIterator[None]:
        """Meanwhile only affected packages are tested, so what passes still has to `test` in full."""
        project = self.project
        if project.workspace.kind is Kind.CARGO and project.settings.test.command is None:
            graph = PackageGraph(await project.packages(self.base), project.shadow.original_of)
            self._tests.narrowing = Narrowing(graph, self.base) if graph.can_choose else None
        try:
            yield
        finally:
            self._tests.narrowing = None

    async def test(self, snapshot: Snapshot) -> None:
        await self._tests.check_whole(self.base, snapshot)

    def has_passed_in_full(self, snapshot: Snapshot) -> bool:
        return not self.project.test_commands() or self._tests.has_passed_in_full(snapshot)

    async def panel(self, configuration: Configuration) -> Panel | str:
        if configuration not in self._panels:
            self._listener(Progress(f"building and testing with {configuration}"))
            project = self.project.under(configuration, self.base)
            try:
                baseline = await cached_baseline(
                    project, self.base, workspace_cache(project.workspace.identity)
                )
            except ReoxError as error:
                why = error.complaint if isinstance(error, BrokenBaselineError) else error.message
                self._panels[configuration] = f"even the untouched code cannot be checked: {why}"
            else:
                other = Session(project, self.base, baseline, self._listener)
                self._panels[configuration] = other._panel(other.own_gates())
        return self._panels[configuration]

    def _own_checks(self) -> list[Gate]:
        checks: list[Gate] = [self._tests] if self.project.test_commands() else []
        checks += [RunGate(self.project, self.baseline.run)] if self.baseline.run else []
        return [*checks, BootGate(self.project, self.baseline.boot)] if self.baseline.boot else checks

    def _panel(self, gates: Sequence[Gate]) -> Panel:
        project, flags = self.project, self.project.configuration.flags
        witnesses: list[Witness] = [
            MarksWitness(project),
            QuestionMarkWitness(project),
            IdenticalWitness(project, flags),
            CompareWitness(project, flags),
        ]
        if self.observer.has_checks or not project.boots:
            witnesses.append(ReachWitness(self.observer))
        if project.boots:
            witnesses.append(BootWitness(self.boot_observer))
        return Panel(gates, witnesses, MutantWitness(project, self.baseline, self._tests))


@asynccontextmanager
async def open_project(subject: Subject, snapshot: Snapshot, listener: Listener) -> AsyncIterator[Project]:
    require_rust(subject.workspace)
    sandbox = find_sandbox(subject.settings.sandbox)
    if sandbox.mechanism is Mechanism.NONE:
        listener(Notice(f"builds and tests run without a sandbox, because {sandbox.lack}"))
    listener(Progress("copying the workspace"))
    layout = layout_of(subject.workspace, subject.settings, subject.buffers).with_files(snapshot.texts)
    async with lease(
        subject.cache, layout, sandbox, subject.settings.sandbox, gives_way=subject.is_ahead
    ) as shadow:
        await asyncio.to_thread(keep_under_caps, subject.settings.storage)
        project = Project(subject.workspace, subject.settings, shadow, snapshot)
        await project.prepare(snapshot)
        yield project


async def start_session(
    subject: Subject,
    project: Project,
    snapshot: Snapshot,
    listener: Listener,
    needed: Collection[Path] = (),
    *,
    afresh: bool = False,
) -> Session:
    """An unsaved buffer that does not build gives way to its saved text, unless it is `needed`."""
    listener(Progress("building and testing the untouched code"))
    # The compare gate's runtime builds on another core meanwhile, and is kept in the shadow.
    warming = asyncio.create_task(CompareWitness(project).warm_up())
    try:
        while True:
            try:
                baseline = await cached_baseline(project, snapshot, subject.cache, afresh=afresh)
                break
            except BrokenBaselineError as error:
                fallback = with_saved_texts(subject, snapshot, error.paths, needed, listener)
                if fallback is None:
                    raise
                snapshot = fallback
        await warming
    finally:
        warming.cancel()
        await asyncio.gather(warming, return_exceptions=True)
    for text in baseline.notices:
        listener(Notice(text))
    return Session(project, snapshot, baseline, listener)


def with_saved_texts(
    subject: Subject, snapshot: Snapshot, broken: set[Path], needed: Collection[Path], listener: Listener
) -> Snapshot | None:
    """None when no other buffer differs from its file. Those with errors go first, then the rest."""
    saved = {
        path: path.read_bytes() if path.is_file() else None for path in subject.buffers.keys() - set(needed)
    }
    unsaved = {path: text for path, text in saved.items() if snapshot.texts.get(path, text) != text}
    chosen = {path: text for path, text in unsaved.items() if path in broken} or unsaved
    for path in sorted(chosen):
        listener(
            Notice(
                f"the unsaved text of {snapshot.name(path)} does not build, so its saved text was used",
                is_passing=True,
            )
        )
    return snapshot.with_texts(chosen) if chosen else None
