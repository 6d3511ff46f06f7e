"""Reads pass rates, test results and times out of a run's journal."""

from collections import Counter, defaultdict
from collections.abc import Collection

from reox_lsp._engine.past_runs import PastRun, Record
from reox_lsp._workspace.libtest import read_results


def tests_in(output: str) -> dict[str, str]:
    results = read_results(output)
    outcomes = {**dict.fromkeys(results.passed, "passed"), **dict.fromkeys(results.failed, "failed")}
    return {f"{check.suite}: {check.name}": outcomes[check] for check in sorted(outcomes) if check.name}


def outcomes_of(run: PastRun, proposers: Collection[str]) -> Record:
    """Only those proposers' goals count, but the tests are those of all that the run delivers."""
    everyones = run.of_kind("attempt")
    attempts = [attempt for attempt in everyones if attempt["proposer"] in proposers]
    verdicts = defaultdict(list)
    for attempt in attempts:
        verdicts[attempt["goal"]].append(attempt["verdict"])
    first, final = (sum(each[at] == "verified" for each in verdicts.values()) for at in (0, -1))
    delivered = [attempt for attempt in everyones if attempt["verdict"] == "verified"]
    return {
        "goals": len(verdicts),
        "first_try": first,
        "final": final,
        "first_try_rate": round(first / len(verdicts), 3) if verdicts else None,
        "final_rate": round(final / len(verdicts), 3) if verdicts else None,
        "attempts": [_attempt(run, attempt) for attempt in attempts],
        "tests": _tests_of(run, delivered[-1]) if delivered else None,
    }


def seconds_by_gate(run: PastRun) -> dict[str, float]:
    """The attempts of a batch each carry its times, so equal ones count once."""
    gates = (gate for attempt in run.of_kind("attempt") for gate in attempt["gates"])
    total: Counter[str] = Counter()
    for name, seconds in dict.fromkeys((gate["gate"], gate["seconds"]) for gate in gates):
        total[name] += seconds
    return {name: round(seconds, 3) for name, seconds in total.items()}


def _attempt(run: PastRun, attempt: Record) -> Record:
    failed = [name for name, outcome in _tests_of(run, attempt).items() if outcome == "failed"]
    plain = ("number", "goal", "rule", "verdict", "evidence", "gate", "reason")
    return {**{name: attempt[name] for name in plain}, "failed_tests": failed}


def _tests_of(run: PastRun, attempt: Record) -> dict[str, str]:
    logs = [gate["log"] for gate in attempt["gates"] if gate["gate"] == "test" and gate["log"]]
    return tests_in((run.folder / logs[-1]).read_text(encoding="utf-8")) if logs else {}
