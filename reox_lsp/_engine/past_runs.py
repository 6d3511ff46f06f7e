"""Reads the journal."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import FileChange, content_hash
from reox_lsp._engine.events import Spending
from reox_lsp._engine.journal import FORMAT, RECORDS_FILE, runs_home
from reox_lsp._workspace.store import read_cache

Record = dict[str, Any]


@dataclass(frozen=True)
class PastRun:
    folder: Path
    header: Record

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_readable(self) -> bool:
        return bool(self.header["format"] <= FORMAT)

    @cached_property
    def records(self) -> list[Record]:
        if not self.is_readable:
            raise ReoxError(f"run {self.name} was written by a newer reox. Upgrade reox to read it.")
        return list(_records(self.folder))

    def of_kind(self, *kinds: str) -> list[Record]:
        return [record for record in self.records if record["kind"] in kinds]

    @property
    def outcome(self) -> str:
        return str(next((record["outcome"] for record in self.of_kind("end")), "unfinished"))

    @property
    def is_finished(self) -> bool:
        return self.outcome == "done" and not self.of_kind("model-stopped")

    @property
    def has_changed_code(self) -> bool:
        """An editor gets its edit with no record of a write."""
        has_diff = any(result["files"] for result in self.of_kind("result"))
        return self.written_at is not None or (has_diff and self.header["command"] == "idiomize")

    @property
    def spending(self) -> Spending:
        return sum(map(spending_of, self.of_kind("exchange")), Spending())

    def texts_of(self, exchange: Record) -> Record:
        """Its `request` and `reply`; empty when their file is damaged."""
        return read_cache(self.folder / exchange["file"])

    @property
    def standing_attempts(self) -> list[Record]:
        """Without those that a later attempt, or a rewrite of their code, has overtaken."""
        numbers = {number for result in self.of_kind("result") for number in result["attempts"]}
        # Those after the last result are of a workspace that was not finished.
        latest = takewhile(lambda each: each["kind"] == "attempt", self.of_kind("attempt", "result")[::-1])
        numbers.update(attempt["number"] for attempt in latest)
        return [attempt for attempt in self.of_kind("attempt") if attempt["number"] in numbers]

    @property
    def written_at(self) -> str | None:
        """When its diff was written, unless that was taken back."""
        last = self.of_kind("written", "undone")[-1:]
        return last[0]["time"] if last and last[0]["kind"] == "written" else None

    def changes(self) -> list[FileChange]:
        files = [file for result in self.of_kind("result") for file in result["files"]]
        return [
            FileChange(Path(file["path"]), self._text(file["old"]), self._text(file["new"])) for file in files
        ]

    def is_about(self, folder: Path) -> bool:
        roots = [Path(root) for root in self.header["roots"]]
        is_near = any(folder.is_relative_to(root) or root.is_relative_to(folder) for root in roots)
        return is_near or self.header["cwd"] == str(folder)

    def _text(self, name: str) -> bytes:
        file = self.folder / name
        if not file.is_file() or content_hash(text := file.read_bytes()) != file.name:
            raise ReoxError(
                f"the stored texts of run {self.name} are damaged, so nothing was written. Run it again."
            )
        return text


def past_runs(about: Path | None = None) -> list[PastRun]:
    """Newest first."""
    runs = [run for folder in runs_home().glob("*") if (run := run_named(folder.name))]
    runs.sort(key=lambda run: run.header["time"], reverse=True)
    return [run for run in runs if about is None or run.is_about(about)]


def runs_on(root: Path) -> list[PastRun]:
    """Those that this release can read, newest first."""
    return [run for run in past_runs() if str(root) in run.header["roots"] and run.is_readable]


def failed_goals(root: Path) -> set[str]:
    """The fingerprints of the goals that a model has failed at in that workspace.

    A run that can be resumed has its failures replayed instead. Without them the plan would be another,
    and every request after it would be paid for again.
    """
    settled = (run for run in runs_on(root) if run.is_finished or run.has_changed_code)
    return {record["fingerprint"] for run in settled for record in run.of_kind("goal-failed")}


def spending_of(exchange: Record) -> Spending:
    costs = {name: exchange[name] for name in ("input_tokens", "output_tokens", "money", "is_estimated")}
    return Spending(1, int(exchange["replay_of"] is not None), **costs)


def runs_matching(name: str) -> list[PastRun]:
    """Of every workspace: those whose name starts or ends so."""
    return [run for run in past_runs() if run.name.startswith(name) or run.name.endswith(name)]


def find_run(name: str, cwd: Path) -> PastRun:
    """By its name, the start or end of that, or `last`."""
    found = past_runs(cwd)[:1] if name == "last" else runs_matching(name)
    if len(found) != 1:
        problem = f"{len(found)} runs match {name!r}" if found else f"there is no run {name!r} for {cwd}"
        raise ReoxError(f"{problem}. `reox log --all` lists the runs.")
    return found[0]


def run_named(name: str) -> PastRun | None:
    header = next(_records(runs_home() / name), {})
    return PastRun(runs_home() / name, header) if header.get("kind") == "run" else None


def _records(folder: Path) -> Iterator[Record]:
    try:
        file = (folder / RECORDS_FILE).open("rb")
    except OSError:
        return
    with file:
        for line in file:
            try:
                record = json.loads(line)
            except ValueError:
                continue  # Cut short by a crash.
            if isinstance(record, dict) and "kind" in record:
                yield record
