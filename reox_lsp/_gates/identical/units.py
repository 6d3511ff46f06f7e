"""Which crates of a workspace compile a file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.invocations import Invocation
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
    # How the build command compiles it, where that was seen.
    invocation: Invocation | None = None


async def units_of(project: Project, snapshot: Snapshot) -> list[Unit]:
    invoked = list(_as_invoked(project.invocations(snapshot)))
    # A guess at a kernel's target and flags would speak for another program.
    if project.boots and project.command is not None:
        return invoked
    roots = {unit.root for unit in invoked}
    return invoked + [unit for unit in await _as_declared(project, snapshot) if unit.root not in roots]


async def _as_declared(project: Project, snapshot: Snapshot) -> list[Unit]:
    entry = project.workspace.entry
    if entry is not None:
        text = snapshot.texts.get(entry, b"")
        kind = "bin" if "main" in items_of(parse(text)).by_key else "lib"
        return [Unit(entry, edition_of(text, project.settings.edition), (f"--crate-type={kind}",))]
    packages = await project.packages(snapshot)
    libraries = {
        package["name"]: project.shadow.original_of(target["src_path"])
        for package in packages
        for target in package["targets"]
        if target["kind"][0] not in (*_PROGRAMS, *_NOT_DELIVERED, _BUILD_SCRIPT)
    }
    return [unit for package in packages for unit in _units_in(project, package, libraries)]


def _as_invoked(invocations: Sequence[Invocation]) -> Iterator[Unit]:
    roots: dict[str, list[Path]] = defaultdict(list)
    for each in invocations:
        roots[each.name].append(each.root)
    for each in invocations:
        names = (Path(file).stem.removeprefix("lib").partition("-")[0] for file in each.libraries)
        yield Unit(
            each.root,
            each.edition,
            (),
            is_build_script=each.name.startswith("build_script_"),
            libraries=tuple(root for name in names for root in roots[name]),
            invocation=each,
        )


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
