"""How a build command ran rustc on each crate, so that reox can compile that crate in just the same way.

A Makefile may choose the target, the features, a standard library of its own and any flag. None of that can
be read from a manifest, so `record_rustc.sh` watches the build.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.mirror import remove
from reox_lsp._workspace.process import Command
from reox_lsp._workspace.shadow import Shadow
from reox_lsp._workspace.snapshots import signature
from reox_lsp._workspace.store import write_atomically

_TAKES_VALUE = re.compile(
    r"-[CZLloADWF]|--(?:cfg|check-cfg|crate-name|crate-type|edition|emit|out-dir|target|extern|sysroot|json"
    r"|error-format|cap-lints|color|codegen|allow|warn|deny|forbid|force-warn|remap-path-prefix"
    r"|diagnostic-width)"
)
# What the one who compiles again chooses: outputs, messages, and optimisation across crates.
_ABOUT_OUTPUT = re.compile(
    r"(?:-o|-g|--(?:emit|out-dir|json|error-format|cap-lints|color|diagnostic-width))(?: .*)?"
    r"|-C (?:incremental|lto|linker-plugin-lto|embed-bitcode|extra-filename|split-debuginfo)\b.*",
    re.DOTALL,
)
# The jobserver's descriptors are gone by then.
_AGAIN = '. "$0" && unset CARGO_MAKEFLAGS MAKEFLAGS MFLAGS && cd "$1" && shift && exec "$@"'


@dataclass(frozen=True)
class Invocation:
    """`flags` are pairs of an option and its value. `exports` is the environment, as a shell script."""

    root: Path
    folder: str
    flags: tuple[tuple[str, str], ...]
    exports: str

    def values(self, option: str) -> list[str]:
        return [value for name, value in self.flags if name == option]

    @property
    def name(self) -> str:
        return [self.root.stem, *self.values("--crate-name")][-1]

    @property
    def edition(self) -> int:
        return int(["2015", *self.values("--edition")][-1])

    @property
    def env(self) -> dict[str, str]:
        assignments = (word.partition("=") for word in shlex.split(self.exports))
        return {name: value for name, sign, value in assignments if sign}

    @property
    def libraries(self) -> list[str]:
        """The files that it was linked with."""
        return [value.partition("=")[2] for value in self.values("--extern") if "=" in value]


class Invocations:
    """They are kept in the shadow, since a crate that is up to date is not compiled again."""

    def __init__(self, shadow: Shadow) -> None:
        self._shadow = shadow
        self._folder = shadow.scratch / "rustc"
        self._file = shadow.scratch / "invocations.json"
        try:
            self._all = TypeAdapter(list[Invocation]).validate_json(self._file.read_bytes())
        except (OSError, ValidationError):
            self._all = []

    def of(self, snapshot: Snapshot) -> list[Invocation]:
        return [each for each in self._all if each.root in snapshot.texts]

    def watch(self, *, probed: bool) -> dict[str, str]:
        """The variables for a build command. With `probed`, lints are capped and nothing is noted."""
        self.collect()
        script = self._folder / "rustc"
        write_atomically(script, resources.files(__package__).joinpath("record_rustc.sh").read_bytes())
        script.chmod(0o700)
        path = self._shadow.env.get("PATH", os.defpath)
        return {"PATH": f"{self._folder}:{path}", "REOX_PROBED": "yes" * probed}

    def collect(self) -> None:
        """The ways in which one build compiled a crate take the place of all earlier ones."""
        notes = self._folder / "notes"
        files = sorted(notes.glob("*.env"), key=lambda file: file.stat().st_mtime_ns)
        fresh = [found for file in files if (found := self._read(file)) is not None]
        if fresh:
            roots = {each.root for each in fresh}
            self._all = [*(each for each in self._all if each.root not in roots), *fresh]
            write_atomically(self._file, TypeAdapter(list[Invocation]).dump_json(self._all))
        remove(notes)
        notes.mkdir(parents=True)

    def state_of_libraries(self, invocation: Invocation) -> list[str | None]:
        """It changes when one of them is built again or deleted."""
        paths = (
            self._shadow.original_of(str(Path(invocation.folder, name))) for name in invocation.libraries
        )
        copies = (self._shadow.mirror.copy_of(path) for path in paths)
        return [signature(copy.stat()) if copy.is_file() else None for copy in copies]

    def command(self, invocation: Invocation, compiler: str, flags: Sequence[str], seconds: float) -> Command:
        """Compiles the crate with more `flags`, and leaves the build's own output alone."""
        exports, output = self._folder / "exports.sh", self._folder / "output"
        exports.write_text(invocation.exports)
        remove(output)
        kept = [pair for pair in invocation.flags if not _ABOUT_OUTPUT.fullmatch(" ".join(pair).strip())]
        # `-O` is short for an `opt-level`, and old compilers refuse to be given both.
        spelled = (("-Copt-level=2",) if pair[0] == "-O" else pair for pair in kept)
        arguments = [compiler, *(part for pair in spelled for part in pair if part), *flags]
        arguments += ["--error-format=json", f"--out-dir={output}"]
        return self._shadow.command(
            ["sh", "-c", _AGAIN, str(exports), invocation.folder, *arguments], seconds
        )

    def _read(self, exports: Path) -> Invocation | None:
        """None for a crate from outside, for tests, and for a mere check, whose libraries hold no code."""
        folder, *arguments = exports.with_suffix("").read_text(errors="replace").split("\0")
        flags = tuple(_pairs(arguments))
        sources = [name for name, _ in flags if name.endswith(".rs") and not name.startswith("-")]
        emitted = ",".join(value for name, value in flags if name == "--emit")
        is_check = bool(emitted) and not re.search(r"link|obj|asm|llvm", emitted)
        if len(sources) != 1 or is_check or ("--test", "") in flags:
            return None
        root = self._shadow.original_of(str(Path(folder, sources[0]))).resolve()
        if not self._shadow.layout.holds(root):
            return None
        return Invocation(root, folder, flags, exports.read_text(errors="replace"))


def _pairs(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """`-Cx`, `-C x`, `--a=b` and `--a b` all become an option and a value."""
    rest = iter(arguments)
    for argument in filter(None, rest):
        name, _, value = (
            argument.partition("=") if argument.startswith("--") else (argument[:2], "", argument[2:])
        )
        if _TAKES_VALUE.fullmatch(name):
            yield name.replace("--codegen", "-C"), value or next(rest, "")
        else:
            yield argument, ""
