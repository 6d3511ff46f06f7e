"""The libraries and programs of a project, and the command that builds each with a harness in it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.rustc import edition_of

_LIBRARIES = frozenset({"lib", "rlib", "dylib", "cdylib", "staticlib"})


@dataclass(frozen=True)
class Target:
    """`command` takes rustc's flags after it. A library is built as a program too."""

    root: Path
    is_library: bool
    command: tuple[str, ...]

    @property
    def uses_cargo(self) -> bool:
        return self.command[0] == "cargo"


async def targets_of(project: Project, snapshot: Snapshot, cargo_flags: Sequence[str]) -> list[Target]:
    entry = project.workspace.entry
    if entry is not None:
        return [_lone_file(project, snapshot, entry)]
    await project.shadow.lay(snapshot)
    answer = await project.ask(["cargo", "metadata", "--no-deps", "--format-version=1"])
    found = []
    for package in json.loads(answer.stdout)["packages"] if answer.succeeded else ():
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
