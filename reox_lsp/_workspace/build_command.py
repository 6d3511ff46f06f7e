"""Builds with the project's own command, and compiles single crates again as that command did."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace import process
from reox_lsp._workspace.build_log import errors_in
from reox_lsp._workspace.builder import Build, first_complaint
from reox_lsp._workspace.crate_files import files_of
from reox_lsp._workspace.invocations import Invocation, Invocations
from reox_lsp._workspace.messages import Message, read_output
from reox_lsp._workspace.shadow import Shadow


@dataclass(frozen=True)
class _Products:
    """What the last build left behind. `lay` is the shadow's count of lays at that time."""

    snapshot: Snapshot
    build: Build
    lay: int
    libraries: dict[Invocation, list[str | None]]


class BuildCommand:
    def __init__(self, shadow: Shadow, arguments: Sequence[str], seconds: float, *, is_image: bool) -> None:
        """An image may be made of whatever lies in the target folder, so its probed build must not add a
        second copy of each crate there, as cargo does for each wrapper."""
        self.invocations = Invocations(shadow)
        self._shadow = shadow
        self._arguments = arguments
        self._seconds = seconds
        self._is_image = is_image
        self._products: _Products | None = None

    async def build(self, snapshot: Snapshot, *, probed: bool = False) -> Build:
        shadow, self._products = self._shadow, None
        await shadow.lay(snapshot)
        is_apart = probed and not self._is_image
        env = self.invocations.watch(probed=probed) | (shadow.probed_environment() if is_apart else {})
        finished = await process.run(shadow.command(self._arguments, self._seconds, env), merged=True)
        self.invocations.collect()
        if not finished.succeeded:
            complaint = first_complaint((), finished.output, snapshot) if finished.code is not None else ""
            errors = errors_in(finished.output, snapshot, shadow.original_of)
            return Build(False, finished.output, complaint or f"the build command {finished.summary}", errors)
        build = Build(True, finished.output)
        if not is_apart:
            known = self.invocations.of(snapshot)
            libraries = {each: self.invocations.state_of_libraries(each) for each in known}
            self._products = _Products(snapshot, build, shadow.lays, libraries)
        return build

    async def built(self, snapshot: Snapshot, *, probed: bool = False) -> Build:
        """As `build`, but not twice in a row."""
        last = self._products
        if last is not None and (last.snapshot.digest, last.lay) == (snapshot.digest, self._shadow.lays):
            return last.build
        return await self.build(snapshot, probed=probed)

    async def compile(
        self, invocation: Invocation, base: Snapshot, edited: Snapshot, compiler: str, flags: Sequence[str]
    ) -> Build:
        """One crate of `edited`, against the other crates as they are in `base`."""
        if not self._has_libraries(invocation, base):
            build = await self.build(base)
            if not build.succeeded:
                return build
        last = self._products
        if last is None or (last.snapshot.digest, last.lay) != (edited.digest, self._shadow.lays):
            await self._shadow.lay(edited, keep_products=True)
        finished = await process.run(self.invocations.command(invocation, compiler, flags, self._seconds))
        messages = read_output(finished.stderr, self._locator(invocation)).messages
        log = "".join(message.rendered for message in messages) or finished.stderr
        if finished.succeeded:
            return Build(True, finished.stdout + log, "", messages)
        complaint = first_complaint(messages, finished.stderr, edited) if finished.code else ""
        return Build(False, log, complaint or f"{compiler} {finished.summary}", messages)

    async def lint(
        self, snapshot: Snapshot, focus: Collection[Path], compiler: str, levels: Sequence[str]
    ) -> Build | None:
        """The crates that hold a file in `focus`, or all. None when the build was not seen to compile any."""
        if not self._crates_with(snapshot, focus) and self._products is None:
            await self.build(snapshot)
        flags = ["--emit=metadata", "--cap-lints=warn", *levels]
        builds = [
            await self.compile(invocation, snapshot, snapshot, compiler, flags)
            for invocation in self._crates_with(snapshot, focus)
        ]
        if not builds:
            return None
        messages: dict[Message, None] = {message: None for build in builds for message in build.messages}
        complaint = next((build.complaint for build in builds if not build.succeeded), "")
        return Build(not complaint, "".join(build.log for build in builds), complaint, tuple(messages))

    def _crates_with(self, snapshot: Snapshot, focus: Collection[Path]) -> list[Invocation]:
        folders = {folder for path in focus for folder in path.parents}
        return [
            each
            for each in self.invocations.of(snapshot)
            if not focus
            or (each.root.parent in folders and not set(focus).isdisjoint(files_of(each.root, snapshot)))
        ]

    def _has_libraries(self, invocation: Invocation, base: Snapshot) -> bool:
        """Whether those in the shadow were built from `base`, and not from a rewrite or a mutant of them."""
        last = self._products
        return (
            last is not None
            and set(last.snapshot.paths_unlike(base)) <= set(files_of(invocation.root, base))
            and last.libraries.get(invocation) == self.invocations.state_of_libraries(invocation)
        )

    def _locator(self, invocation: Invocation) -> Callable[[str], Path]:
        return lambda printed: self._shadow.original_of(str(Path(invocation.folder, printed)))
