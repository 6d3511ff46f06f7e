"""Confines a command: no network, no writes outside the shadow, no sight of the home folder."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib import resources
from pathlib import Path

from reox_lsp._workspace.homes import cache_home, cargo_home, state_home, user_settings_file
from reox_lsp._workspace.process import output_of
from reox_lsp._workspace.settings import SandboxSettings

_ISOLATION = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session")
_SYSTEM = ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc")


class Mechanism(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    SANDBOX_EXEC = "sandbox-exec"
    NONE = "none"


@dataclass(frozen=True)
class Mount:
    """`source` appears at `place`. Only bubblewrap can make the two differ."""

    source: Path
    place: Path
    writable: bool = False


@dataclass(frozen=True)
class Sandbox:
    """With no mechanism, `lack` says why, and how to get one."""

    mechanism: Mechanism
    lack: str = ""

    @property
    def can_mount(self) -> bool:
        return self.mechanism is Mechanism.BUBBLEWRAP

    def wrap(
        self, arguments: Sequence[str], cwd: Path, mounts: Sequence[Mount], *, network: bool
    ) -> list[str]:
        if self.mechanism is Mechanism.BUBBLEWRAP:
            return [*_bubblewrap(cwd, mounts, network=network), "--", *arguments]
        if self.mechanism is Mechanism.SANDBOX_EXEC:
            return [*_sandbox_exec(mounts, network=network), *arguments]
        return list(arguments)


def find_sandbox(settings: SandboxSettings) -> Sandbox:
    if not settings.enabled:
        return Sandbox(Mechanism.NONE, "your settings turn it off")
    program = shutil.which("sandbox-exec" if sys.platform == "darwin" else "bwrap")
    if program is None:
        return Sandbox(Mechanism.NONE, "bubblewrap is not installed (apt install bubblewrap)")
    return _tried(program)


@cache
def _tried(program: str) -> Sandbox:
    """Containers and some distributions have the program, but forbid what it needs."""
    if Path(program).name == "bwrap":
        mechanism, arguments = Mechanism.BUBBLEWRAP, [program, *_ISOLATION, *_SYSTEM, "/bin/sh", "-c", ":"]
    else:
        mechanism, arguments = (
            Mechanism.SANDBOX_EXEC,
            [*_sandbox_exec([], network=False), "/bin/sh", "-c", ":"],
        )
    trial = output_of(arguments, Path("/"))
    if trial.returncode == 0:
        return Sandbox(mechanism)
    complaint = " ".join(trial.stderr.decode(errors="replace").split())
    return Sandbox(Mechanism.NONE, f"{mechanism} cannot start here ({complaint})")


def _private_folders() -> list[Path]:
    return [Path.home(), cargo_home(), cache_home(), state_home(), user_settings_file().parent]


def _bubblewrap(cwd: Path, mounts: Sequence[Mount], *, network: bool) -> list[str]:
    # A socket on a read-only mount can still be connected to, so the usual places for them are hidden.
    shared = [Path(name) for name in ("/run", "/tmp", "/var/tmp", "/home", tempfile.gettempdir())]
    hidden = {folder.resolve() for folder in [*shared, *_private_folders()] if folder.is_dir()} - {Path("/")}
    if network:
        resolver = Path("/etc/resolv.conf").resolve()
        mounts = [*mounts, Mount(resolver, resolver)]
    steps = [(folder, ["--tmpfs", str(folder)]) for folder in sorted(hidden)]
    covered = hidden | {mount.place for mount in mounts if mount.source != mount.place}
    for mount in mounts:
        # A path that is reached through a link in sight is mounted where the link leads.
        is_covered = not covered.isdisjoint([mount.place, *mount.place.parents])
        place = mount.place if is_covered else mount.place.resolve()
        if is_covered or mount.writable:
            option = "--dev-bind" if mount.source.is_char_device() else "--bind"
            steps.append(
                (place, [option if mount.writable else "--ro-bind-try", str(mount.source), str(place)])
            )
    steps.sort(key=lambda step: len(step[0].parts))
    return [
        shutil.which("bwrap") or "bwrap",
        *_ISOLATION,
        *(["--share-net"] if network else []),
        *_SYSTEM,
        *(argument for _, step in steps for argument in step),
        *("--chdir", str(cwd)),
    ]


def _sandbox_exec(mounts: Sequence[Mount], *, network: bool) -> list[str]:
    """Paths go in as parameters, so that none of them can be read as part of the profile."""
    rules = [resources.files(__package__).joinpath("sandbox.sb").read_text()]
    paths: list[Path] = []
    grants = [("deny file-read-data", folder) for folder in _private_folders()]
    grants += [("allow file-read*" + " file-write*" * mount.writable, mount.place) for mount in mounts]
    for grant, path in sorted(grants, key=lambda grant: len(grant[1].parts)):
        rules.append(f'({grant} (subpath (param "P{len(paths)}")))')
        paths.append(path)
    if network:
        rules.append("(allow network*)")
    parameters = [
        part for index, path in enumerate(paths) for part in ("-D", f"P{index}={os.path.realpath(path)}")
    ]
    return ["sandbox-exec", "-p", "\n".join(rules), *parameters]
