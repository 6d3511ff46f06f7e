"""Builds one side of a crate into a program, with probes and parts in it."""

import asyncio
import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import resources
from pathlib import Path

from reox_lsp._domain.edits import Edit, OffsetMap, Span, apply_edits, in_order
from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._gates.compare.dependencies import Dependencies
from reox_lsp._gates.compare.effects import Conduct, Program
from reox_lsp._gates.compare.hosting import hosting_edits, hosting_environment, with_stock_library
from reox_lsp._gates.compare.outline import Kind, Outline
from reox_lsp._gates.compare.parts import Part, symbol
from reox_lsp._gates.compare.probes import Probe, probe_edits
from reox_lsp._gates.compare.targets import Target
from reox_lsp._gates.compare.type_text import RUNTIME
from reox_lsp._workspace import process
from reox_lsp._workspace.builder import first_complaint
from reox_lsp._workspace.messages import CompilerOutput, Message, read_output
from reox_lsp._workspace.mirror import remove
from reox_lsp._workspace.project import Project
from reox_lsp._workspace.store import read_sealed, write_sealed

_BUILD_ATTEMPTS = 8
_PROGRAM, _IR = "program", "program.ll"
_PLAIN = ("--cap-lints=allow", "-Copt-level=0", "-Cdebuginfo=0", "-Cpanic=unwind")
_RUNTIME_FLAGS = ("--edition=2021", "--crate-type=rlib", "--crate-name=__reox", "-Cembed-bitcode=no")
_COVERAGE = (
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-trace-pc-guard",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
)
# The harness brings std, which has these already.
_PANIC_HANDLER = re.compile(rb"^[ \t]*#\[(?:panic_handler|alloc_error_handler)\]", re.MULTILINE)
_ALLOCATOR = re.compile(rb"^[ \t]*#\[global_allocator\]", re.MULTILINE)
_BEFORE_LAZY_LOCK = re.compile(r"rustc 1\.[1-7]\d\.")
_LABEL = re.compile(r"\^+-* (expected .*)")
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:#!(?!\s*\[).*\n)?")


class UnbuildableError(Exception):
    """The message is the compiler's first complaint."""


@dataclass(frozen=True)
class Harness:
    """`conduct` has each part that was compiled, and `complaints` each that would not."""

    program: Path
    conduct: Mapping[str, Conduct]
    complaints: Mapping[str, str]
    probes: Mapping[int, Probe]

    @cached_property
    def numbers(self) -> Mapping[Probe, int]:
        return {probe: number for number, probe in self.probes.items()}


@dataclass
class _Contents:
    parts: dict[str, Part]
    probes: dict[Probe, int]
    complaints: dict[str, str] = field(default_factory=dict)
    barred: dict[str, Conduct] = field(default_factory=dict)


class Builder:
    def __init__(self, project: Project) -> None:
        self.folder = project.shadow.scratch / "compare"
        self._project = project
        self._runtime: Path | None = None
        self._runtime_lock = asyncio.Lock()
        self._numbers: dict[str, int] = {}
        self._built: dict[str, Harness] = {}
        # By the text of a part and of the file that it went into, so that it costs one failed build at most.
        self._complaints: dict[tuple[str, str], str] = {}

    def number(self, key: str) -> int:
        """A part's, which is the same on both sides."""
        return self._numbers.setdefault(key, len(self._numbers))

    async def build(
        self,
        name: str,
        target: Target,
        side: tuple[Snapshot, Outline],
        parts: Collection[Part],
        probes: Collection[Probe],
        *,
        with_checks: bool,
        suspects: Collection[str] = (),
    ) -> Harness:
        """`suspects` did not build on the other side. The last program of each `name` is used again."""
        snapshot, outline = side
        contents = _Contents({part.key: part for part in parts}, {p: n for n, p in enumerate(sorted(probes))})
        for key, part in list(contents.parts.items()):
            known = self._complaints.get((part.text(0), snapshot.digest))
            if known is not None or key in suspects:
                contents.complaints[key] = known or "it does not build on the other side"
                del contents.parts[key]
        for _ in range(_BUILD_ATTEMPTS):
            probed, places = self._instrumented(target, snapshot, outline, contents)
            # It is named for all that goes into it, since other witnesses build in this folder too.
            identity = content_hash(f"{probed.digest} {target} {with_checks}".encode())
            program, last = self.folder / f"side-{identity[:24]}", self._built.get(name)
            if last is not None and last.program == program and program.is_file():
                return self._harness(program, contents, last.conduct)
            output, complaint = await self._compile(target, probed, with_checks=with_checks)
            conduct = await asyncio.to_thread(self._inspect, outline, contents, output, snapshot)
            if not complaint:
                if last is not None and all(last.program != kept.program for kept in self._others(name)):
                    last.program.unlink(missing_ok=True)
                (self.folder / _PROGRAM).replace(program)
                self._built[name] = self._harness(program, contents, conduct)
                return self._built[name]
            # With IR but no program, linking failed: a foreign function that a part calls may be missing.
            barred = {key: found for key, found in conduct.items() if found.effect}
            contents.barred |= barred
            contents.parts = {key: part for key, part in contents.parts.items() if key not in barred}
            if not self._drop_culprits(contents, output.messages, places, snapshot) and not barred:
                break
        raise UnbuildableError(complaint)

    def _others(self, name: str) -> list[Harness]:
        return [harness for other, harness in self._built.items() if other != name]

    def _harness(self, program: Path, contents: _Contents, conduct: Mapping[str, Conduct]) -> Harness:
        probes = {number: probe for probe, number in contents.probes.items()}
        return Harness(program, {**conduct, **contents.barred}, contents.complaints, probes)

    def _instrumented(
        self, target: Target, snapshot: Snapshot, outline: Outline, contents: _Contents
    ) -> tuple[Snapshot, list[tuple[Path, Span, str, bool]]]:
        """Also where each part and each probed function is, with its key and whether it is a part."""
        owned: dict[Path, dict[Edit, str]] = defaultdict(dict)
        edits: dict[Path, list[Edit]] = {
            path: list(_adaptations(snapshot.texts[path])) for path in outline.files
        }
        for path in outline.files if target.is_hosted else ():
            edits[path] += hosting_edits(snapshot.texts[path])
        by_function: dict[str, dict[Probe, int]] = defaultdict(dict)
        for probe, number in contents.probes.items():
            by_function[probe.function][probe] = number
        for key, numbers in by_function.items():
            edits[outline.by_key[key].module.path] += probe_edits(outline.by_key[key], numbers)
        for key, part in contents.parts.items():
            module = part.subject.module
            # In an inline module, a line break would move the lines after it.
            is_last = module.end == len(snapshot.texts[module.path])
            edit = Edit(
                module.end, module.end, (("\n" if is_last else " ") + part.text(self.number(key))).encode()
            )
            if part.body:
                edits[module.path].append(edit)
                owned[module.path][edit] = key
        root = snapshot.texts[outline.root]
        start = len(match[0]) if (match := _PREAMBLE.match(root)) else 0
        edits[outline.root].insert(0, Edit(start, start, b"#![no_main] "))
        edits[outline.root].append(
            Edit(len(root), len(root), f"\nextern crate __reox; {RUNTIME}entry_point!();".encode())
        )
        places = []
        for path in edits:
            offsets = OffsetMap(edits[path])
            for edit, span in zip(in_order(edits[path]), offsets.placed(), strict=True):
                places += [(path, span, owned[path][edit], True)] if edit in owned[path] else []
            for key in (key for key in by_function if outline.by_key[key].module.path == path):
                node = outline.by_key[key].node
                places.append((path, offsets.cover(Span(node.start_byte, node.end_byte - 1)), key, False))
        texts = {path: apply_edits(snapshot.texts[path], edits[path]) for path in edits if edits[path]}
        return snapshot.with_texts(texts), places

    def _drop_culprits(
        self,
        contents: _Contents,
        messages: Collection[Message],
        places: Collection[tuple[Path, Span, str, bool]],
        snapshot: Snapshot,
    ) -> bool:
        before = len(contents.parts), len(contents.probes)
        for error in (message for message in messages if message.is_error):
            blamed = [place for place in places if place[0] == error.path and place[1].overlaps(error.span)]
            # A clash with one of the crate's own impls is reported there.
            if not blamed and error.code == "E0119":
                blamed = [place for place in places if place[2].startswith("fake ")]
            for _, _, key, is_part in blamed:
                if not is_part:
                    contents.probes = {
                        probe: n for probe, n in contents.probes.items() if probe.function != key
                    }
                elif key in contents.parts:
                    text = contents.parts.pop(key).text(0)
                    contents.complaints[key] = self._complaints[text, snapshot.digest] = _told(error)
        return before != (len(contents.parts), len(contents.probes))

    async def _compile(
        self, target: Target, probed: Snapshot, *, with_checks: bool
    ) -> tuple[CompilerOutput, str]:
        shadow, runtime = self._project.shadow, await self.runtime_library()
        # Cargo never finds its own output, so it can never take a stale one for fresh.
        program, ir = self.folder / _PROGRAM, self.folder / _IR
        program.unlink(missing_ok=True)
        ir.unlink(missing_ok=True)
        flags = [
            *_PLAIN,
            *_COVERAGE,
            *_checks(with_checks),
            "-Ccodegen-units=1",
            "-Clto=off",
            "-Cstrip=debuginfo",
        ]
        flags += [f"--extern=__reox={runtime}", f"--emit=link={program},llvm-ir={ir}"]
        await shadow.lay(with_stock_library(probed) if target.is_hosted else probed)
        env = {
            **dict(target.env),
            "CARGO_PROFILE_DEV_PANIC": "unwind",
            **(hosting_environment(shadow) if target.is_hosted else {}),
        }
        seconds = self._project.settings.build.timeout
        command = shadow.command([*target.command, *flags], seconds, env)
        finished = await process.run(command)
        output = read_output(finished.stdout if target.uses_cargo else finished.stderr, shadow.original_of)
        if not (finished.succeeded and program.is_file() and ir.is_file()):
            return output, first_complaint(output.messages, finished.stderr, probed) or finished.summary
        return output, ""

    def _inspect(
        self, outline: Outline, contents: _Contents, output: CompilerOutput, snapshot: Snapshot
    ) -> dict[str, Conduct]:
        if not (self.folder / _IR).is_file():
            return {}
        promised = (found for found in outline.by_key.values() if found.kind is Kind.PROMISE)
        foreign = {found.name for found in promised if found.holder and found.holder.kind is Kind.OTHER}
        ir = (self.folder / _IR).read_text(errors="replace")
        program = Program(ir, foreign, Dependencies(output.artifacts, snapshot))
        if program.runs_code_at_start:
            raise UnbuildableError("it has code that runs before `main`")
        return {key: found for key in contents.parts if (found := program.conduct(symbol(self.number(key))))}

    async def runtime_library(self) -> Path:
        """Built once for each shadow and compiler."""
        async with self._runtime_lock:
            self._runtime = self._runtime or await self._build_runtime()
        return self._runtime

    async def _build_runtime(self) -> Path:
        folder = resources.files(__package__).joinpath("runtime")
        files = {file.name: file.read_bytes() for file in folder.iterdir() if file.name.endswith(".rs")}
        digest = content_hash(repr((sorted(files.items()), self._project.versions, _RUNTIME_FLAGS)).encode())
        library = self.folder / f"lib__reox-{digest[:16]}.rlib"
        for left_over in self.folder.glob("side-*"):
            left_over.unlink()
        seal = library.with_suffix(".seal")
        if not library.is_file() or read_sealed(seal) != content_hash(library.read_bytes()).encode():
            remove(self.folder)
            sources = self.folder / "runtime"
            sources.mkdir(parents=True)
            for name, text in files.items():
                (sources / name).write_bytes(text)
            arguments = ["rustc", *_RUNTIME_FLAGS, *_PLAIN, *_checks(False), f"--out-dir={sources}"]
            arguments += ["--cfg=has_lazy_lock"] * (not _BEFORE_LAZY_LOCK.match(self._project.versions))
            seconds = self._project.settings.build.timeout
            finished = await process.run(
                self._project.shadow.command([*arguments, str(sources / "lib.rs")], seconds)
            )
            if not finished.succeeded:
                raise UnbuildableError(finished.stderr.partition("\n")[0] or finished.summary)
            shutil.move(sources / "lib__reox.rlib", library)
            write_sealed(seal, content_hash(library.read_bytes()).encode())
        return library


def _told(error: Message) -> str:
    """With the words under its place, such as the types that do not match."""
    label = _LABEL.search(error.rendered)
    return f"{error.headline}: {label[1]}" if label else error.headline


def _checks(are_on: bool) -> list[str]:
    return [f"-C{flag}={'on' if are_on else 'off'}" for flag in ("debug-assertions", "overflow-checks")]


def _adaptations(text: bytes) -> list[Edit]:
    edits = [Edit(match.start(), match.start(), b"#[cfg(any())] ") for match in _PANIC_HANDLER.finditer(text)]
    return edits + [Edit(*match.span(), b"") for match in _ALLOCATOR.finditer(text)]
