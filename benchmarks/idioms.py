"""What `reox fix --write` with no model makes of real crates, beside `cargo clippy --fix`.

    python benchmarks/idioms.py FOLDER (CRATE@VERSION | PATH) ...

Each tool gets its own copy in FOLDER, from cold, and the results stay there. Prints a Markdown table.
"""

import asyncio
import ctypes
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from crates import fetch

from reox_lsp._engine.gains import gains_in
from reox_lsp._engine.subject import Subject
from reox_lsp._workspace.discovery import discover
from reox_lsp._workspace.settings import Settings

TOOLS = {
    "clippy": ["cargo", "clippy", "--fix", "--allow-no-vcs", "--allow-dirty", "--lib", "--bins"],
    "reox": [str(Path(sys.executable).with_name("reox")), "fix", "--write", "--format=json"],
}
COLUMNS = ("crate", "tool", "casts", "unsafe lines", "unsafe operations", "clippy warnings", "seconds", "CPU")
PR_SET_CHILD_SUBREAPER = 36


def measures(root: Path) -> list[int]:
    """As `reox fix` counts them, so test code is left out."""
    [(workspace, paths)] = discover([root]).items()
    snapshot = asyncio.run(Subject(workspace, Settings()).snapshot())
    counted = gains_in(snapshot, snapshot, paths, (0, 0)).before
    return [counted.casts, counted.unsafe_lines, counted.unsafe_operations, warnings(root)]


def warnings(root: Path) -> int:
    """Of rustc and clippy, in the library and the programs, under the crate's own `allow`s."""
    command = ["cargo", "clippy", "--message-format=json", "--", "--cap-lints=warn"]
    said = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if said.returncode:
        sys.exit(f"{root} does not build:\n{said.stderr}")
    messages = (json.loads(line).get("message") for line in said.stdout.splitlines())
    return len({each["rendered"] for each in messages if each and each["code"]})


def rewrite(tool: str, root: Path) -> tuple[int, int]:
    """The seconds that it took, and its CPU seconds. What the tool printed goes beside the copy."""
    command = [word for word in TOOLS[tool] if word != "--lib" or has_library(root)]
    # A lint that is denied would stop `--fix` before it has fixed the others.
    command += ["--", "--cap-lints=warn"] * (tool == "clippy")
    with Path(f"{root}.out").open("w") as out, Path(f"{root}.err").open("w") as err:
        started, cpu_seconds = time.monotonic(), 0.0
        with subprocess.Popen(command, cwd=root, stdout=out, stderr=err) as running:
            ended = status = 0
            while ended != running.pid:
                ended, status, usage = os.wait4(-1, 0)
                cpu_seconds += usage.ru_utime + usage.ru_stime
        if status:
            sys.exit(f"{tool} failed: see {err.name}")
        return round(time.monotonic() - started), round(cpu_seconds)


def adopt_orphans() -> None:
    """Nobody waits for a sandbox's first process, so its builds would count for nothing."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def has_library(root: Path) -> bool:
    return (root / "src/lib.rs").exists() or "[lib]" in (root / "Cargo.toml").read_text(encoding="utf-8")


def copied(original: Path, copy: Path) -> Path:
    shutil.rmtree(copy, ignore_errors=True)
    return shutil.copytree(original, copy, ignore=shutil.ignore_patterns("target", ".git"))


def show(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def main(folder: Path, crates: list[str]) -> None:
    home = folder / "reox-home"
    shutil.rmtree(home, ignore_errors=True)
    os.environ["REOX_HOME"] = str(home)
    adopt_orphans()
    show(*COLUMNS)
    show(*["---"] * len(COLUMNS))
    for crate in crates:
        original = Path(crate).resolve() if Path(crate).is_dir() else fetch(crate, folder)
        show(
            original.name,
            "untouched",
            *measures(copied(original, folder / "untouched" / original.name)),
            "",
            "",
        )
        for tool in TOOLS:
            copy = copied(original, folder / tool / original.name)
            seconds = rewrite(tool, copy)
            show("", tool, *measures(copy), *seconds)


if __name__ == "__main__":
    if len(sys.argv) < 3 or not all("@" in each or Path(each).is_dir() for each in sys.argv[2:]):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
