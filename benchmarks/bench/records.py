"""The results file: one JSON record a line, only ever appended, from which a run resumes."""

import hashlib
import json
import os
import platform
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import reox_lsp
from reox_lsp._engine.past_runs import Record

FORMAT = 1


class Records:
    """A record counts only for the reox and the toolchain that it was measured with."""

    def __init__(self, file: Path) -> None:
        self.file = file
        rustc = subprocess.run(["rustc", "-V"], capture_output=True, text=True, check=True).stdout.strip()
        machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
        self.build = {"reox": _digest_of_reox(), "rustc": rustc, "machine": machine}
        found = _read(file)
        self._known = {record["key"]: record for record in found if record.get("build") == self.build}
        self.of_other_builds = sum(record.get("build") != self.build for record in found)

    def get(self, key: str) -> Record | None:
        return self._known.get(key)

    def add(self, key: str, fields: Record) -> None:
        stamp = {"format": FORMAT, "key": key, "time": datetime.now(UTC).isoformat(), "build": self.build}
        self._known[key] = stamp | fields
        # A line that an interruption cut short must not swallow this one.
        is_cut = self.file.exists() and self.file.read_bytes()[-1:] not in (b"", b"\n")
        with self.file.open("a", encoding="utf-8") as file:
            file.write("\n" * is_cut + json.dumps(self._known[key]) + "\n")


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def digest_of(*folders: Path) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for at, below, names in os.walk(folder):
            below[:] = sorted(set(below) - {"__pycache__", "target", ".git"})
            for file in filter(Path.is_file, (Path(at, name) for name in sorted(names))):
                digest.update(os.fsencode(file.relative_to(folder)) + b"\0" + file.read_bytes())
    return digest.hexdigest()[:16]


def _digest_of_reox() -> str:
    package = Path(reox_lsp.__file__).parent
    return digest_of(package, package.with_name("grammars"))


def _read(file: Path) -> list[Record]:
    records = []
    for line in file.read_bytes().splitlines() if file.exists() else ():
        try:
            record = json.loads(line)
        except ValueError:
            continue  # Cut short, so its step is measured again.
        if isinstance(record, dict) and record.get("format") == FORMAT:
            records.append(record)
    return records
