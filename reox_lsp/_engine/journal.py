"""The stored record of runs. docs/journal.md gives the format, which every later release has to open."""

import json
import os
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.snapshot import content_hash
from reox_lsp._engine.events import Attempt, Event, Exchange, GoalFailed, ModelStopped, Notice, Spending
from reox_lsp._engine.result import Result
from reox_lsp._workspace.homes import state_home
from reox_lsp._workspace.model_key import redact, secrets_near
from reox_lsp._workspace.store import write_atomically

FORMAT = 1
RECORDS_FILE = "run.jsonl"
_MOST_LOG_CHARACTERS = 1_000_000
_current: ContextVar["Journal | None"] = ContextVar("journal", default=None)


def runs_home() -> Path:
    return state_home() / "runs"


def spent_in_this_run() -> Spending:
    """A run has one budget, however many workspaces or tries it takes."""
    journal = _current.get()
    return journal.spending if journal else Spending()


class Journal:
    """Writes one run. Records are only ever appended, so a crash costs the last line at most."""

    def __init__(self, folder: Path, keys: Collection[str] = (), *, is_for_editor: bool = False) -> None:
        self.folder = folder
        self.run = folder.name
        self.spending = Spending()
        self._keys = keys
        self._is_for_editor = is_for_editor
        self._numbers: dict[int, int] = {}
        self._attempts: list[Attempt] = []
        self._logs: dict[str, str] = {}

    def hear(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.append("notice", text=event.text)
        elif isinstance(event, Attempt):
            self._attempts.append(event)
            self._numbers[id(event)] = len(self._attempts)
            self.append("attempt", number=len(self._attempts), **self._fields(event))
        elif isinstance(event, Exchange):
            self._record_exchange(event)
        elif isinstance(event, GoalFailed):
            self.append("goal-failed", fingerprint=event.fingerprint, goal=event.goal)
        elif isinstance(event, ModelStopped):
            self.append("model-stopped", cause=event.cause, message=event.message)

    def number_of(self, attempt: Attempt) -> int:
        return self._numbers[id(attempt)]

    def record_result(self, result: Result) -> None:
        files = [
            {"path": str(change.path), "old": self._store(change.old), "new": self._store(change.new)}
            for change in result.changes
        ]
        standing = sorted(map(self.number_of, result.attempts))
        measures = self._measures(result) if files else None
        self.append("result", root=str(result.before.root), files=files, attempts=standing, measures=measures)

    def append(self, kind: str, **fields: object) -> None:
        line = self._json({"kind": kind, "time": datetime.now(UTC).isoformat(), **fields})
        with (self.folder / RECORDS_FILE).open("a+b") as file:
            # A line that a crash cut short must not swallow this one.
            size = file.seek(0, os.SEEK_END)
            is_cut = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
            file.write(b"\n" * is_cut + line + b"\n")

    def _measures(self, result: Result) -> dict[str, dict[str, int]] | None:
        # Measuring here would hold up the editor's other jobs. It has measured an edit that was applied.
        if self._is_for_editor and "gains" not in vars(result):
            return None
        return result.gains.as_json()

    def _json(self, value: object) -> bytes:
        return redact(json.dumps(value), [json.dumps(key)[1:-1] for key in self._keys]).encode()

    def _record_exchange(self, exchange: Exchange) -> None:
        self.spending += exchange.spending
        number = self.spending.requests
        file = f"exchanges/{number}.json"
        texts = {"request": asdict(exchange.request), "reply": asdict(exchange.reply)}
        write_atomically(self.folder / file, self._json(texts))
        plain = ("model", "endpoint", "digest", "outcome", "problem", "replay_of")
        costs = ("input_tokens", "output_tokens", "money", "is_estimated")
        self.append(
            "exchange",
            number=number,
            root=str(exchange.root),
            purpose=exchange.request.purpose,
            **{name: getattr(exchange, name) for name in plain},
            **{name: getattr(exchange.spending, name) for name in costs},
            seconds=round(exchange.seconds, 3),
            file=file,
        )

    def _fields(self, attempt: Attempt) -> dict[str, Any]:
        plain = (
            "goal",
            "proposer",
            "rule",
            "message",
            "line",
            "verdict",
            "evidence",
            "gate",
            "reason",
            "detail",
            "diff",
        )
        gates = [
            {
                "gate": run.gate,
                "status": run.status,
                "reason": run.reason,
                "seconds": round(run.seconds, 3),
                "log": self._store_log(run.log),
            }
            for run in attempt.gates
        ]
        return {"path": str(attempt.path), **{name: getattr(attempt, name) for name in plain}, "gates": gates}

    def _store_log(self, log: str) -> str | None:
        if log and log not in self._logs:
            half = _MOST_LOG_CHARACTERS // 2
            clean = redact(log, self._keys)
            kept = clean if len(clean) <= 2 * half else f"{clean[:half]}\n[cut]\n{clean[-half:]}"
            self._logs[log] = f"logs/{len(self._logs) + 1}.log"
            write_atomically(self.folder / self._logs[log], kept.encode(errors="replace"))
        return self._logs.get(log)

    def _store(self, text: bytes) -> str:
        name = f"texts/{content_hash(text)}"
        write_atomically(self.folder / name, text)
        return name


@contextmanager
def journaled(command: str, roots: Sequence[Path], cwd: Path | None = None) -> Iterator[Journal]:
    """Starts a run's record, and ends it with how the run ended."""
    folder = runs_home() / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    try:
        folder.mkdir(parents=True, mode=0o700)
    except OSError as error:
        raise ReoxError(
            f"cannot write {folder}: {error.strerror}. Set REOX_HOME to a folder of yours."
        ) from None
    journal = Journal(folder, secrets_near(roots), is_for_editor=command == "idiomize")
    places = {"cwd": str(cwd) if cwd else None, "roots": [str(root) for root in roots]}
    journal.append("run", format=FORMAT, version=version("reox-lsp"), command=command, **places)
    outer = _current.set(journal)
    try:
        yield journal
    except Exception as error:
        journal.append("end", outcome="error", message=str(error), detail=getattr(error, "detail", ""))
        raise
    except BaseException:
        journal.append("end", outcome="cancelled")
        raise
    finally:
        _current.reset(outer)
    journal.append("end", outcome="done")
