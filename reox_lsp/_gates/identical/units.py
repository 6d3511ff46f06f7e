"""Which crates of a workspace compile a file."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.nodes import attributes
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.messages import Json
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.rustc import edition_of

_PROGRAMS = ("bin", "example")
_BUILD_SCRIPT = "custom-build"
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
    # The roots of those that are in the workspace.
    libraries: tuple[Path, ...] = ()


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
    packages = json.loads(answer.stdout)["packages"]
    libraries = {
        package["name"]: project.shadow.original_of(target["src_path"])
        for package in packages
        for target in package["targets"]
        if target["kind"][0] not in (*_PROGRAMS, *_NOT_DELIVERED, _BUILD_SCRIPT)
    }
    return [unit for package in packages for unit in _units_in(project, package, libraries)]


def files_of(root: Path, snapshot: Snapshot) -> list[Path]:
    """Under any configuration."""
    found = [root] * (root in snapshot.texts)
    for path in found:
        source = parse(snapshot.texts[path])
        for inclusion in inclusions(source, path):
            present = [file for file in inclusion.candidates if file in snapshot.texts]
            marks = attributes(source, inclusion.module) if inclusion.module else []
            has_choice = any(mark.startswith("cfg_attr(") for mark in marks)
            found += [
                file
                for file in present[: None if has_choice else 1]
                if file.suffix == ".rs" and file not in found
            ]
    return found


def _units_in(project: Project, package: Json, libraries: Mapping[str, Path]) -> Iterator[Unit]:
    for target in package["targets"]:
        kind = target["kind"][0]
        if kind in _NOT_DELIVERED:
            continue
        choice = (f"--{kind}", target["name"]) if kind in _PROGRAMS else ("--lib",)
        used = (None, "dev") if kind == "example" else (None,)
        needs = [dependency["name"] for dependency in package["dependencies"] if dependency["kind"] in used]
        needs += [package["name"]] * (kind in _PROGRAMS and package["name"] in libraries)
        yield Unit(
            project.shadow.original_of(target["src_path"]),
            int(target["edition"]),
            (
                "--manifest-path",
                package["manifest_path"],
                "-p",
                f"{package['name']}@{package['version']}",
                *choice,
            ),
            is_build_script=kind == _BUILD_SCRIPT,
            has_dependencies=bool(needs),
            libraries=tuple(libraries[name] for name in needs if name in libraries),
        )
