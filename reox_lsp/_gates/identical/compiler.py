"""Has the project's own compiler write one crate's LLVM IR and MIR."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._gates.identical.units import Unit
from reox_lsp._workspace import process
from reox_lsp._workspace.builder import Build, first_complaint
from reox_lsp._workspace.messages import Message, read_output
from reox_lsp._workspace.project import Project

_FLAGS = ("-Ccodegen-units=1", "-Cdebuginfo=0", "--cap-lints=allow")
_SUFFIXES = {"llvm-ir": "ll", "mir": "mir"}


class Profile(Enum):
    CHECKED = "on"
    UNCHECKED = "off"


@dataclass(frozen=True)
class Emitted:
    ir: str
    mir: str


class BuildError(Exception):
    def __init__(self, complaint: str, snapshot: Snapshot, errors: Sequence[Message]) -> None:
        super().__init__(complaint)
        self.snapshot = snapshot
        self.errors = errors


async def emit(
    project: Project,
    unit: Unit,
    base: Snapshot,
    edited: Snapshot,
    profile: Profile,
    cargo_flags: Sequence[str],
) -> Emitted:
    """The crate as it is in `edited`. Raises BuildError."""
    flags = [f"-Cdebug-assertions={profile.value}", f"-Coverflow-checks={profile.value}", "-Copt-level=3"]
    return Emitted(*await _written(project, unit, base, edited, cargo_flags, flags, ("llvm-ir", "mir")))


async def emit_mir(
    project: Project, unit: Unit, base: Snapshot, edited: Snapshot, cargo_flags: Sequence[str]
) -> str:
    """Much quicker, since nothing is optimised. Raises BuildError."""
    [mir] = await _written(project, unit, base, edited, cargo_flags, ["-Copt-level=0"], ("mir",))
    return mir


async def _written(
    project: Project,
    unit: Unit,
    base: Snapshot,
    edited: Snapshot,
    cargo_flags: Sequence[str],
    options: Sequence[str],
    kinds: Sequence[str],
) -> list[str]:
    outputs = [project.shadow.scratch / f"identical.{_SUFFIXES[kind]}" for kind in kinds]
    for output in outputs:
        output.unlink(missing_ok=True)
    asked = (f"--emit={kind}={output}" for kind, output in zip(kinds, outputs, strict=True))
    flags = [*asked, *options, *_FLAGS]
    if unit.invocation is not None and project.command is not None:
        build = await project.command.compile(unit.invocation, base, edited, "rustc", flags)
    else:
        build = await _compile(project, unit, edited, cargo_flags, flags)
    if not build.succeeded:
        raise BuildError(build.complaint, edited, build.errors)
    if not all(output.is_file() for output in outputs):
        raise BuildError("the compiler wrote no LLVM IR", edited, ())
    most = project.settings.sandbox.output_mb
    if any(output.stat().st_size > most << 20 for output in outputs):
        for output in outputs:
            output.unlink()
        raise BuildError(f"the compiler wrote more than {most} MB", edited, ())
    return [output.read_text("utf-8", "surrogateescape") for output in outputs]


async def _compile(
    project: Project, unit: Unit, snapshot: Snapshot, cargo_flags: Sequence[str], flags: Sequence[str]
) -> Build:
    shadow = project.shadow
    # Cargo must never find the crate fresh. If it does even so, the outputs are missing, not stale.
    stamp = f"\n// {uuid.uuid4()}\n".encode()
    await shadow.lay(snapshot.with_texts({unit.root: snapshot.texts[unit.root] + stamp}))
    is_cargo = project.workspace.entry is None
    arguments = _cargo(unit, cargo_flags, flags) if is_cargo else _rustc(unit, snapshot, flags)
    command = shadow.command(arguments, project.settings.build.timeout, {"CARGO_INCREMENTAL": "0"})
    finished = await process.run(command)
    said = read_output(finished.stdout if is_cargo else finished.stderr, shadow.original_of)
    if finished.succeeded and (said.finished_well or not is_cargo):
        return Build(True)
    complaint = first_complaint(said.messages, finished.stderr, snapshot) if finished.code else ""
    return Build(False, "", complaint or f"the compiler {finished.summary}", said.messages)


def _cargo(unit: Unit, cargo_flags: Sequence[str], flags: Sequence[str]) -> list[str]:
    """Nothing is linked, and the `check` profile makes no machine code either."""
    profile = ["--profile=check"] * (not unit.has_dependencies)
    cargo = ["cargo", "rustc", *unit.selection, *profile, *cargo_flags, "--message-format=json"]
    return [*cargo, "--", *flags, "-Clinker=true"]


def _rustc(unit: Unit, snapshot: Snapshot, flags: Sequence[str]) -> list[str]:
    name = re.sub(r"\W", "_", unit.root.stem, flags=re.ASCII)
    rustc = ["rustc", f"--edition={unit.edition}", f"--crate-name={name}", "--error-format=json"]
    return [*rustc, *unit.selection, *flags, "--", snapshot.name(unit.root)]
