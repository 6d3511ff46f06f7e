"""The private, warm copy of a workspace, in which every command runs."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext
from functools import cached_property
from importlib import resources
from pathlib import Path

from filelock import FileLock, Timeout

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace import environment
from reox_lsp._workspace.disk import no_room
from reox_lsp._workspace.homes import cargo_home, shadows_home
from reox_lsp._workspace.layout import Layout
from reox_lsp._workspace.manifests import normal
from reox_lsp._workspace.mirror import Mirror, remove
from reox_lsp._workspace.process import Command, Limits
from reox_lsp._workspace.sandbox import Mount, Sandbox
from reox_lsp._workspace.settings import SandboxSettings
from reox_lsp._workspace.store import bytes_in, write_atomically

# Each one costs a target folder of its own.
_SHADOWS_PER_WORKSPACE = 2
_LEASE_POLL_SECONDS = 0.1
_GIVING_WAY_SECONDS = 5
_CAP_LINTS = "cap_lints.sh"
_TARGET_VARIABLES = ("CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "CARGO_BUILD_TARGET_DIR")


class Shadow:
    def __init__(self, folder: Path, layout: Layout, sandbox: Sandbox, settings: SandboxSettings) -> None:
        self.layout = layout
        self.sandbox = sandbox
        self.mirror = Mirror(folder, layout, mounted=sandbox.can_mount)
        # Writable by commands, at this same path, and no part of the workspace.
        self.scratch = folder / "scratch"
        self.root = self.seen_as(layout.root)
        self.lays = 0
        # Otherwise cargo's output lies beside each workspace that it builds, as a Makefile may expect.
        self.has_one_target = True
        self._folder = folder
        self._settings = settings
        self.env = environment.build_environment(layout.root, settings.env)
        self._toolchains = environment.toolchain_paths({**self.env, **environment.network_environment()})

    async def lay(self, snapshot: Snapshot, *, keep_products: bool = False) -> None:
        """With `keep_products`, the files that commands have added stay."""
        self.lays += 1
        laying = asyncio.ensure_future(asyncio.to_thread(self._lay, snapshot, keep_products))
        try:
            await asyncio.shield(laying)
        except asyncio.CancelledError:
            await laying  # The lease must outlast the writing.
            raise

    def seen_as(self, path: Path) -> Path:
        """The path by which commands know a file of the workspace."""
        return path if self.sandbox.can_mount else self.mirror.copy_of(path)

    def original_of(self, printed: str) -> Path:
        """The user's file that a command's output names."""
        path = normal(self.root / printed)
        if path.is_relative_to(self.mirror.tree):
            path = path.anchor / path.relative_to(self.mirror.tree)
        return path

    def command(
        self,
        arguments: Sequence[str],
        seconds: float,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        mounts: Sequence[Mount] = (),
    ) -> Command:
        network = self._settings.network
        extra = environment.network_environment() if network else {}
        return self._command(arguments, seconds, {**extra, **(env or {})}, cwd, mounts, network=network)

    def download_command(self, arguments: Sequence[str], seconds: float, env: Mapping[str, str]) -> Command:
        """With the network and a writable cache of crates, but still with no credentials."""
        caches = [cargo_home() / name for name in ("registry", "git")]
        for cache in caches:
            cache.mkdir(parents=True, exist_ok=True)
        lock = cargo_home() / ".package-cache"
        lock.touch()
        mounts = [Mount(path, path, writable=True) for path in [*caches, lock]]
        online = {"CARGO_NET_OFFLINE": os.environ.get("CARGO_NET_OFFLINE", "false")}
        env = {**environment.network_environment(), **online, **env}
        return self._command(arguments, seconds, env, None, mounts, network=True)

    def probed_environment(self) -> dict[str, str]:
        """Cargo keeps the units of each wrapper apart, so probed builds do not evict the others."""
        return {"RUSTC_WORKSPACE_WRAPPER": str(self.scratch / _CAP_LINTS)}

    def prepare(self) -> None:
        remove(self.scratch / "tmp")
        (self.scratch / "tmp").mkdir(parents=True)
        os.utime(self._folder)  # When it was last used.
        wrapper, script = (
            self.scratch / _CAP_LINTS,
            resources.files(__package__).joinpath(_CAP_LINTS).read_bytes(),
        )
        if not wrapper.is_file() or wrapper.read_bytes() != script:
            write_atomically(wrapper, script)
        wrapper.chmod(0o700)
        for file, content in environment.cargo_configs_without_secrets().items():
            write_atomically(self._folder / f"cargo-{file.name}", content)
        if self.mirror.tree.exists():
            self.mirror.copy_repository_data()

    def _lay(self, snapshot: Snapshot, keep_products: bool) -> None:
        is_new = not self.mirror.tree.exists()
        try:
            self.mirror.lay(snapshot, keep_products=keep_products)
            if is_new:
                self.mirror.copy_repository_data()
        except OSError as error:
            raise no_room(self._folder, str(error.strerror or error)) from None

    def _command(
        self,
        arguments: Sequence[str],
        seconds: float,
        env: Mapping[str, str],
        cwd: Path | None,
        mounts: Sequence[Mount],
        *,
        network: bool,
    ) -> Command:
        cwd = cwd or self.layout.root
        target = str(self.root / "target")
        own = {name: value for name, value in self.env.items() if name not in _TARGET_VARIABLES}
        own |= dict.fromkeys(_TARGET_VARIABLES[:2], target) if self.has_one_target else {}
        own["PWD"] = str(self.seen_as(cwd))
        own["TMPDIR"] = "/tmp" if self.sandbox.can_mount else str(self.scratch / "tmp")
        wrapped = self.sandbox.wrap(arguments, self.seen_as(cwd), [*self._mounts, *mounts], network=network)
        limits = Limits(seconds, self._settings.memory_mb, self._settings.output_mb)
        return Command(wrapped, self.mirror.copy_of(cwd), {**own, **env}, limits, self._folder)

    @cached_property
    def _mounts(self) -> list[Mount]:
        layout = self.layout
        readable = {path for path in self._toolchains if not layout.holds(path)}
        readable |= {Path(path).expanduser().resolve() for path in self._settings.read}
        readable |= {layout.repository} if layout.repository else set()
        writable = [Path(path).expanduser().resolve() for path in self._settings.write]
        mounts = [Mount(path, path) for path in sorted(readable) if readable.isdisjoint(path.parents)]
        mounts += [Mount(cargo_home() / name, cargo_home() / name) for name in ("bin", "registry", "git")]
        mounts += [Mount(path, path, writable=True) for path in [*writable, self.scratch] if path.exists()]
        configs = environment.cargo_configs_without_secrets()
        if not self.sandbox.can_mount:
            return [
                *mounts,
                *(Mount(file, file) for file in configs),
                Mount(self._folder, self._folder, True),
            ]
        mounts += [Mount(self._folder / f"cargo-{file.name}", file) for file in configs]
        outside = [file for file in layout.files if not file.is_relative_to(layout.root)]
        copied = {layout.root, *layout.folders, *outside}
        mounts += [Mount(self.mirror.copy_of(path), path, writable=True) for path in sorted(copied)]
        git = (layout.repository or layout.root) / ".git"
        return [*mounts, Mount(git, git)] if layout.repository else mounts


@asynccontextmanager
async def lease(
    cache: Path, layout: Layout, sandbox: Sandbox, settings: SandboxSettings, *, gives_way: bool = False
) -> AsyncIterator[Shadow]:
    """The first free shadow of a workspace, so that the warmest is used most. Waits while all are busy.

    Work that `gives_way` takes only the first, and is cancelled when any process wants that for other work.
    """
    style = "mounted" if sandbox.can_mount else "plain"
    cache.mkdir(parents=True, exist_ok=True)
    while True:
        for number in range(1 if gives_way else _SHADOWS_PER_WORKSPACE):
            folder = cache / f"{style}-{number}"
            lock = locked(folder) or (None if gives_way else await _claimed(folder))
            if lock is None:
                continue
            try:
                with _giving_way(folder) if gives_way else nullcontext():
                    shadow = Shadow(folder, layout, sandbox, settings)
                    shadow.prepare()
                    yield shadow
                return
            finally:
                lock.release()
        await asyncio.sleep(_LEASE_POLL_SECONDS)


@contextmanager
def _giving_way(folder: Path) -> Iterator[None]:
    """Whoever wants the shadow deletes the file that offers it."""
    offer, holder = folder.with_suffix(".offered"), asyncio.current_task()

    async def watch() -> None:
        while offer.exists():
            await asyncio.sleep(_LEASE_POLL_SECONDS / 2)
        if holder is not None:
            holder.cancel()

    offer.touch()
    watching = asyncio.create_task(watch())
    try:
        yield
    finally:
        watching.cancel()
        offer.unlink(missing_ok=True)


async def _claimed(folder: Path) -> FileLock | None:
    try:
        folder.with_suffix(".offered").unlink()
    except FileNotFoundError:
        return None
    deadline = time.monotonic() + _GIVING_WAY_SECONDS
    while (lock := locked(folder)) is None and time.monotonic() < deadline:
        await asyncio.sleep(_LEASE_POLL_SECONDS / 5)
    return lock


def free_shadows(down_to: int = 0) -> tuple[int, int]:
    """Deletes idle shadows and caches, the oldest first. Gives the bytes freed, and how many were busy."""
    folders = [path for path in shadows_home().glob("*/*") if path.is_dir()]
    sizes = {folder: bytes_in(folder) for folder in folders}
    total, freed, busy = sum(sizes.values()), 0, 0
    for folder in sorted(folders, key=lambda folder: folder.stat().st_mtime):
        if down_to and total - freed <= down_to:
            break
        if lock := locked(folder):
            freed += sizes[folder]
            remove(folder)
            lock.release()
        busy += lock is None
    return freed, busy


def locked(folder: Path) -> FileLock | None:
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock
