"""`reox log`"""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Verdict
from reox_lsp._domain.wording import counted
from reox_lsp._engine.past_runs import PastRun, Record, find_run, past_runs, spending_of

_MOST_RUNS = 20
_LABELS = {"notice": "note: ", "model-stopped": "stopped: ", "end": "error: "}
_STATUS_STYLES = {"passed": "green", "failed": "red", "unknown": "yellow"}


def log(name: str | None, number: int | None, form: Format, *, everywhere: bool, request: int | None) -> None:
    if request is not None:
        _show_exchange(find_run(name or "last", Path.cwd()), request, form)
        return
    if name is None:
        _list_runs(past_runs() if everywhere else past_runs(Path.cwd())[:_MOST_RUNS], form)
        return
    run = find_run(name, Path.cwd())
    attempts = [attempt for attempt in run.of_kind("attempt") if number in (None, attempt["number"])]
    if number is not None and not attempts:
        raise ReoxError(f"run {run.name} has no attempt {number}. `reox log {run.name}` lists them.")
    if form is Format.JSON:
        notices = [notice["text"] for notice in run.of_kind("notice")]
        records = {"notices": notices, "attempts": attempts, "requests": run.of_kind("exchange")}
        terminal.show_json({**_overview(run), "folder": str(run.folder), **records})
    elif number is not None:
        _show_attempt(attempts[0])
        _show_gates(run, attempts[0])
    else:
        _show_run(run)


def _overview(run: PastRun) -> Record:
    verdicts = Counter(attempt["verdict"] for attempt in run.standing_attempts)
    return {
        "run": run.name,
        **{key: run.header[key] for key in ("time", "command", "roots")},
        "outcome": run.outcome,
        "stopped": next((record["cause"] for record in run.of_kind("model-stopped")), None),
        "spending": asdict(run.spending),
        "written": run.written_at is not None,
        **{str(verdict): verdicts[verdict] for verdict in Verdict},
    }


def _list_runs(runs: list[PastRun], form: Format) -> None:
    if form is Format.JSON:
        terminal.show_json({"runs": [_overview(run) for run in runs]})
        return
    for run in runs:
        _show_overview(run)
    terminal.say(
        "`reox log RUN` shows one, and `reox log last` the newest." if runs else "There are no runs here yet."
    )


def _show_overview(run: PastRun) -> None:
    overview = _overview(run)
    notes = [f"{overview[verdict]} {verdict}" for verdict in Verdict if overview[verdict]]
    notes += [run.outcome] * (run.outcome != "done") + ["written"] * overview["written"]
    notes += [f"stopped by the {overview['stopped']}"] * bool(overview["stopped"])
    notes += [counted(run.spending.requests, "request")] * bool(run.spending.requests)
    roots = ", ".join(map(terminal.near, overview["roots"]))
    terminal.show(
        (run.name, "bold"), f"  {overview['command']} {roots}  ", ", ".join(notes) or "nothing to propose"
    )


def _show_run(run: PastRun) -> None:
    _show_overview(run)
    # One stop may be on record as a notice or an error too.
    said = {record.get("text") or record.get("message"): record["kind"] for record in run.of_kind(*_LABELS)}
    for text in filter(None, said):
        terminal.show((_LABELS[said[text]], "cyan"), text)
    _list_exchanges(run)
    standing = run.standing_attempts
    for attempt in (attempt for attempt in standing if attempt["verdict"] == Verdict.VERIFIED):
        _show_headline(attempt)
    for attempt in (attempt for attempt in standing if attempt["verdict"] != Verdict.VERIFIED):
        terminal.show("")
        _show_attempt(attempt)
    overtaken = len(run.of_kind("attempt")) - len(standing)
    more = f", also for the {counted(overtaken, 'attempt')} that later ones overtook" * (overtaken > 0)
    terminal.say(f"\n`reox log {run.name} ATTEMPT` shows a diff with its gates, times and logs{more}.")


def _show_headline(attempt: Record) -> None:
    verdict = attempt["verdict"]
    terminal.show(
        f"{attempt['number']:>4}  ",
        (f"{verdict:11}", terminal.VERDICT_STYLES.get(verdict, "")),
        (f"{terminal.near(attempt['path'])}:{attempt['line']}  ", "bold"),
        (attempt["rule"], "cyan"),
        f"  ({attempt['evidence']})" * (verdict == Verdict.VERIFIED),
    )


def _show_attempt(attempt: Record) -> None:
    _show_headline(attempt)
    terminal.show(f"      {attempt['gate']}: " if attempt["gate"] else "      ", attempt["reason"])
    terminal.show_diff(attempt["diff"])


def _show_gates(run: PastRun, attempt: Record) -> None:
    if attempt["detail"]:
        terminal.show(("\n" + attempt["detail"], "dim"))
    terminal.show("")
    for gate in attempt["gates"]:
        terminal.show(
            f"{gate['gate']:11}",
            (f"{gate['status']:8}", _STATUS_STYLES.get(gate["status"], "")),
            f"{gate['seconds']:7.2f} s",
            (f"  {run.folder / gate['log']}" if gate["log"] else "", "dim"),
        )


def _list_exchanges(run: PastRun) -> None:
    if not (exchanges := run.of_kind("exchange")):
        return
    terminal.show(f"\n{exchanges[0]['model']} at {exchanges[0]['endpoint']}: {run.spending}")
    for exchange in exchanges:
        _show_exchange_headline(exchange)
    terminal.say(f"`reox log {run.name} --request NUMBER` shows one with its reply.")
    terminal.show("")


def _show_exchange_headline(exchange: Record) -> None:
    cost = "replayed" if exchange["replay_of"] else f"{spending_of(exchange).tokens:,} tokens"
    terminal.show(
        f"{exchange['number']:>4}  {exchange['purpose']:9}{cost:>15}{exchange['seconds']:7.1f} s",
        (f"  {exchange['problem'] or exchange['outcome']}" * (exchange["outcome"] != "replied"), "yellow"),
    )


def _show_exchange(run: PastRun, number: int, form: Format) -> None:
    exchange = next((record for record in run.of_kind("exchange") if record["number"] == number), None)
    if exchange is None:
        raise ReoxError(f"run {run.name} has no request {number}. `reox log {run.name}` lists them.")
    if not (texts := run.texts_of(exchange)):
        raise ReoxError(f"{run.folder / exchange['file']} is missing or damaged, so it cannot be shown.")
    if form is Format.JSON:
        terminal.show_json({**exchange, **texts})
        return
    _show_exchange_headline(exchange)
    for turn in [*texts["request"]["turns"], {**texts["reply"], "role": "reply"}]:
        terminal.show((f"\n[{turn['role']}]", "bold cyan"))
        calls = [f"{call['name']}({call['arguments']})" for call in turn["calls"]]
        terminal.show("\n".join(filter(None, [turn["text"], *calls])))
