"""Cold copies of a crate, and timed commands in them."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import tomlkit

from benchmarks.bench.plan import CARGO_TEST, Crate
from benchmarks.crates import fetch
from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.past_runs import PastRun
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.settings import SETTINGS_FILE
from reox_lsp._workspace.text_files import read_toml

# With any of these, a build would not be cold.
_SHARED_BUILDS = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "RUSTC_WRAPPER")
_AXES_SETTINGS = {"select", "min-evidence", "loop"}
_SHOWN_CHARACTERS = 2000


@dataclass(frozen=True)
class Timed:
    command: str
    code: int
    out: str
    err: str
    seconds: float

    def checked(self) -> "Timed":
        if self.code:
            raise self._failure()
        return self

    @cached_property
    def json(self) -> dict[str, Any]:
        """What reox printed, which is nothing after an error."""
        if not self.out:
            raise self._failure()
        return json.loads(self.out)

    def _failure(self) -> ReoxError:
        said = (self.out + self.err).strip()[-_SHOWN_CHARACTERS:]
        return ReoxError(f"`{self.command}` exited with {self.code}.", said)


class Copy:
    """It has no build output, and a reox home and user settings of its own."""

    def __init__(self, crate: Crate, folder: Path, journals: Path) -> None:
        self.crate = crate
        self.folder = folder
        self.root = folder / crate.name
        self._journals = journals
        # A crate's own commands run outside reox's sandbox, and have no business with keys.
        names = (name for name in os.environ if name not in _SHARED_BUILDS and not name.endswith("_KEY"))
        self.environment = {name: os.environ[name] for name in names}
        self.environment |= {"REOX_HOME": str(folder / "home"), "XDG_CONFIG_HOME": str(folder / "config")}
        self.configure({})

    def configure(self, settings: Mapping[str, Any]) -> None:
        """Of the user's own settings only the sandbox is kept: a model there must not join every cell."""
        own = read_toml(user_settings_file()) if user_settings_file().exists() else {}
        tests = {} if self.crate.test == CARGO_TEST else {"command": self.crate.test}
        file = self.folder / "config/reox/reox.toml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(tomlkit.dumps({**settings, "test": tests, "sandbox": own.get("sandbox", {})}))

    def shell(self, command: str) -> Timed:
        return self._timed(command, ["sh", "-c", command])

    def reox(self, *arguments: str) -> Timed:
        program = str(Path(sys.executable).with_name("reox"))
        return self._timed(f"reox {arguments[0]}", [program, *arguments, "--format=json"])

    def keep_run(self, name: str) -> PastRun:
        """Its journal outlasts the copy, for `reox log` and `reox report`."""
        folder = shutil.copytree(self.folder / "home/state/runs" / name, self._journals / name)
        with (folder / "run.jsonl").open("rb") as records:
            return PastRun(folder, json.loads(records.readline()))

    def _timed(self, label: str, arguments: list[str]) -> Timed:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started = time.monotonic()
        with subprocess.Popen(arguments, cwd=self.root, env=self.environment, **pipes) as process:
            try:
                out, err = (each.decode(errors="replace") for each in process.communicate())
            except KeyboardInterrupt:
                # Killed, reox could not end its builds.
                process.terminate()
                process.communicate()
                raise
        return Timed(label, process.returncode, out, err, round(time.monotonic() - started, 3))


class Original:
    """A crate, fetched and set up when it is first needed."""

    def __init__(self, crate: Crate, scratch: Path, journals: Path) -> None:
        self.crate = crate
        self._scratch = scratch
        self._journals = journals

    @contextmanager
    def cold_copy(self) -> Iterator[Copy]:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            yield self._copy(self._prepared, Path(folder))

    @cached_property
    def _prepared(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            source = self.crate.path or fetch(self.crate.label, folder / "fetched")
        except subprocess.CalledProcessError:
            raise ReoxError(f"cargo cannot fetch {self.crate.label}: see its words above.") from None
        if not (source / "Cargo.toml").is_file():
            raise ReoxError(f"{source} has no Cargo.toml. Mend the `path` of {self.crate.name}.")
        copy = self._copy(source, folder)
        copy.shell(self.crate.setup).checked()
        own = copy.root / SETTINGS_FILE
        if own.is_file() and (fixed := sorted(_AXES_SETTINGS & read_toml(own).keys())):
            raise ReoxError(
                f"its {SETTINGS_FILE} sets `{fixed[0]}`, which would override the matrix. Remove that."
            )
        return copy.root

    def _copy(self, source: Path, folder: Path) -> Copy:
        copy = Copy(self.crate, folder, self._journals)
        shutil.copytree(source, copy.root, ignore=lambda at, _: ["target", ".git"] * (Path(at) == source))
        return copy
