"""The journal, in the shapes that docs/protocol.md gives."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._domain.wording import fenced
from reox_lsp._engine.journal import FORMAT
from reox_lsp._engine.past_runs import PastRun, Record, past_runs, runs_matching
from reox_lsp._lsp.contracts import Json
from reox_lsp._lsp.markdown import plain

# The report is for reading. The goals list every attempt.
_MOST_REPORTED = 200


def overviews(folders: Sequence[Path], limit: int) -> list[Json]:
    return [_overview(run) for run in _in(folders)[:limit]]


def in_full(folders: Sequence[Path], name: str) -> Json:
    run = next(iter(_in(folders)), None) if name == "last" else _named(name)
    if run is None:
        raise ReoxError("there are no runs in this workspace yet. Idiomize something first.")
    goals: dict[tuple[int, str], list[Record]] = defaultdict(list)
    for record in run.of_kind("attempt"):
        goals[record["goal"], f"{record['rule']} {record['path']}"].append(record)
    return {**_overview(run), "report": _report(run), "goals": [_goal(tries) for tries in goals.values()]}


def attempt(name: str, number: int) -> Json:
    run = _named(name)
    record = next((each for each in run.of_kind("attempt") if each["number"] == number), None)
    if record is None:
        raise ReoxError(f"run {run.name} has no attempt {number}. `reox log {run.name}` lists them.")
    title = f"{record['verdict'].capitalize()}: {record['message']} ({_place(run, record)})"
    parts = [title, record["reason"], record["detail"]]
    parts.append(
        "\n".join(f"{gate['gate']:11}{gate['status']:8}{gate['seconds']:7.2f} s" for gate in record["gates"])
    )
    # The gate that ended it comes first.
    for gate in (gate for gate in reversed(record["gates"]) if gate["log"]):
        with suppress(OSError):
            parts.append(
                f"---- {gate['gate']} ----\n{(run.folder / gate['log']).read_text(errors='replace')}"
            )
    return {
        "run": run.name,
        "title": " ".join(title.split()),
        "uri": Path(record["path"]).as_uri(),
        "log": "\n\n".join(filter(None, parts)) + "\n",
        **{
            key: record[key]
            for key in ("number", "line", "rule", "verdict", "evidence", "gate", "reason", "diff")
        },
    }


def _in(folders: Sequence[Path]) -> list[PastRun]:
    return [run for run in past_runs() if run.header["format"] <= FORMAT and any(map(run.is_about, folders))]


def _named(name: str) -> PastRun:
    found = runs_matching(name)
    if len(found) != 1:
        raise ReoxError(f"{len(found) or 'no'} runs match {name!r}. `reox log --all` lists the runs.")
    return found[0]


def _overview(run: PastRun) -> Json:
    verdicts = Counter(record["verdict"] for record in run.standing_attempts)
    return {
        "run": run.name,
        **{key: run.header[key] for key in ("time", "command")},
        "outcome": run.outcome,
        **{str(verdict): verdicts[verdict] for verdict in Verdict},
    }


def _goal(tries: Sequence[Record]) -> Json:
    last = tries[-1]
    return {
        "title": " ".join(last["message"].split()),
        "uri": Path(last["path"]).as_uri(),
        "line": last["line"],
        "verdict": last["verdict"],
        "attempts": [
            {key: record[key] for key in ("number", "verdict", "evidence", "gate", "reason")}
            for record in tries
        ],
    }


def _report(run: PastRun) -> str:
    overview = _overview(run)
    counts = [f"{overview[verdict]} {verdict}" for verdict in Verdict if overview[verdict]]
    counts += [run.outcome] * (run.outcome != "done")
    parts = [f"# reox run {run.name}", (", ".join(counts) or "Nothing to propose") + "."]
    said = (
        record.get("text") or record.get("message")
        for record in run.of_kind("notice", "model-stopped", "end")
    )
    parts += [f"> {plain(text)}" for text in dict.fromkeys(filter(None, said))]
    standing = sorted(run.standing_attempts, key=lambda record: record["verdict"] == Verdict.VERIFIED)
    for record in standing[:_MOST_REPORTED]:
        how = f"by the {record['gate']} gate" if record["verdict"] == Verdict.REJECTED else record["evidence"]
        where = plain(f"{_place(run, record)}: {record['reason']}")
        parts += [
            f"## {record['number']}. {plain(record['message'])}",
            f"**{record['verdict'].capitalize()}** ({how}), at {where}",
            fenced(record["diff"], "diff"),
        ]
    if len(standing) > _MOST_REPORTED:
        parts.append(f"`reox log {run.name}` lists the other {len(standing) - _MOST_REPORTED}.")
    return "\n\n".join(parts) + "\n"


def _place(run: PastRun, record: Record) -> str:
    return f"{os.path.relpath(record['path'], os.path.commonpath(run.header['roots']))}:{record['line']}"
