"""The libraries and programs of a project, and the command that builds each with a harness in it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._gates.compare.hosting import Machines, variables_of
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.invocations import Invocation
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.rustc import edition_of

_LIBRARIES = frozenset({"lib", "rlib", "dylib", "cdylib", "staticlib"})
_FEATURE = re.compile(r'feature="(.*)"')


@dataclass(frozen=True)
class Target:
    """`command` takes rustc's flags after it. A library is built as a program too."""

    root: Path
    is_library: bool
    command: tuple[str, ...]
    # Whether it is meant for another machine, and whether that has this one's pointers and byte order.
    is_hosted: bool = False
    is_alike: bool = True
    env: tuple[tuple[str, str], ...] = ()

    @property
    def uses_cargo(self) -> bool:
        return self.command[0] == "cargo"


async def targets_of(project: Project, snapshot: Snapshot, cargo_flags: Sequence[str]) -> list[Target]:
    machines = Machines(project, snapshot)
    invocations: dict[Path, list[Invocation | None]] = defaultdict(list)
    for each in project.invocations(snapshot):
        invocations[each.root].append(each)
    # Under a kernel's build command, nothing else tells which machine a crate is for.
    unseen: list[Invocation | None] = [] if project.boots and project.command else [None]
    found: dict[Target, None] = {}
    for target in await _as_declared(project, snapshot, cargo_flags):
        for invocation in invocations.get(target.root, unseen):
            if machines.is_foreign(invocation):
                is_alike = await machines.is_like_host(invocation)
                command = _for_host(target, invocation, machines.host)
                env = tuple(variables_of(invocation).items())
                found[replace(target, command=command, is_hosted=True, is_alike=is_alike, env=env)] = None
            else:
                found[target] = None
    return list(found)


def _for_host(target: Target, invocation: Invocation | None, host: str) -> tuple[str, ...]:
    """With the edition, features and options of the real build."""
    options = invocation.values("--cfg") if invocation else []
    if not target.uses_cargo:
        edition = f"--edition={invocation.edition}" if invocation else target.command[1]
        return "rustc", edition, *target.command[2:], *(f"--cfg={option}" for option in options)
    features = [match[1] for option in options if (match := _FEATURE.fullmatch(option))]
    chosen = ["--no-default-features", f"--features={','.join(features)}"] if invocation else []
    others = [f"--cfg={option}" for option in options if not _FEATURE.fullmatch(option)]
    return *target.command[:-1], *chosen, f"--target={host}", "--", *others


async def _as_declared(project: Project, snapshot: Snapshot, cargo_flags: Sequence[str]) -> list[Target]:
    entry = project.workspace.entry
    if entry is not None:
        return [_lone_file(project, snapshot, entry)]
    found = []
    for package in await project.packages(snapshot):
        for target in package["targets"]:
            kind = target["kind"][0]
            if kind in _LIBRARIES or kind in ("bin", "example"):
                choice = (
                    ("--lib", "--crate-type=bin") if kind in _LIBRARIES else (f"--{kind}", target["name"])
                )
                place = f"--manifest-path={package['manifest_path']}"
                command = ("cargo", "rustc", place, *choice, *cargo_flags, "--message-format=json", "--")
                found.append(
                    Target(project.shadow.original_of(target["src_path"]), kind in _LIBRARIES, command)
                )
    return found


def _lone_file(project: Project, snapshot: Snapshot, entry: Path) -> Target:
    text = snapshot.texts.get(entry, b"")
    command = (
        "rustc",
        f"--edition={edition_of(text, project.settings.edition)}",
        f"--crate-name={re.sub(r'[^A-Za-z0-9]', '_', entry.stem)}",
        "--crate-type=bin",
        "--error-format=json",
        f"./{snapshot.name(entry)}",
    )
    return Target(entry, "main" not in items_of(parse(text)).by_key, command)
