"""Which crates of a workspace compile a file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.rustc import edition_of

_PROGRAMS = ("bin", "example")
_NOT_DELIVERED = ("test", "bench")


@dataclass(frozen=True)
class Unit:
    """One crate. `selection` has the arguments that pick it out for cargo, or for rustc without Cargo."""

    root: Path
    edition: int
    selection: tuple[str, ...]
    is_build_script: bool = False
    # Checked dependencies lack the MIR that code generation needs.
    has_dependencies: bool = False


async def units_of(project: Project, snapshot: Snapshot) -> list[Unit]:
    entry = project.workspace.entry
    if entry is not None:
        text = snapshot.texts.get(entry, b"")
        kind = "bin" if "main" in items_of(parse(text)).by_key else "lib"
        return [Unit(entry, edition_of(text, project.settings.edition), (f"--crate-type={kind}",))]
    await project.shadow.lay(snapshot)
    answer = await project.ask(["cargo", "metadata", "--no-deps", "--format-version=1"])
    if not answer.succeeded:
        return []
    return [unit for package in json.loads(answer.stdout)["packages"] for unit in _units_in(project, package)]


def files_of(unit: Unit, snapshot: Snapshot) -> list[Path]:
    """Under any configuration."""
    found = [unit.root] * (unit.root in snapshot.texts)
    for path in found:
        for inclusion in inclusions(parse(snapshot.texts[path]), path):
            present = [file for file in inclusion.candidates if file in snapshot.texts]
            found += [file for file in present[:1] if file.suffix == ".rs" and file not in found]
    return found


def _units_in(project: Project, package: dict[str, Any]) -> Iterator[Unit]:
    manifest = ("--manifest-path", package["manifest_path"])
    kinds = [target["kind"][0] for target in package["targets"]]
    has_library = any(kind not in (*_PROGRAMS, *_NOT_DELIVERED, "custom-build") for kind in kinds)
    for kind, target in zip(kinds, package["targets"], strict=True):
        if kind in _NOT_DELIVERED:
            continue
        is_program = kind in _PROGRAMS
        choice: Sequence[str] = (f"--{kind}", target["name"]) if is_program else ("--lib",)
        used = (None, "dev") if kind == "example" else (None,)
        yield Unit(
            project.shadow.original_of(target["src_path"]),
            int(target["edition"]),
            (*manifest, *choice),
            is_build_script=kind == "custom-build",
            has_dependencies=(is_program and has_library)
            or any(dependency["kind"] in used for dependency in package["dependencies"]),
        )
