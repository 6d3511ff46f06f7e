"""The records as Markdown tables."""

from collections import defaultdict
from collections.abc import Sequence

from reox_lsp._engine.past_runs import Record

_AXES = ("proposer", "model", "context", "gates", "repairs")
_MOST_COLD_RATIO = 10
_MOST_SECOND_RATIO = 2


def summary_of(records: Sequence[Record]) -> str:
    by_axes = defaultdict(list)
    for record in (record for record in records if record["kind"] == "cell"):
        by_axes[tuple(record[axis] for axis in _AXES)].append(record)
    tables = (
        [_validation_row(record) for record in records if record["kind"] == "validation"],
        [_cells_row(cells) for cells in by_axes.values()],
        [_speed_row(record) for record in records if record["kind"] == "speed"],
    )
    return "\n\n".join(_table(rows) for rows in tables if rows)


def _validation_row(record: Record) -> Record:
    return {
        "crate": record["crate"],
        "untouched": f"{list(record['tests'].values()).count('passed')} tests pass",
        "good rewrite": f"verified, {record['good']['evidence']}",
        "bad rewrite": f"rejected by {record['bad']['gate']}",
    }


def _cells_row(cells: Sequence[Record]) -> Record:
    """One place in the matrix, summed over the crates."""

    def total(name: str) -> float:
        return sum(cell[name] or 0 for cell in cells)

    def share(name: str) -> str | None:
        return f"{total(name)} ({total(name) / total('goals'):.0%})" if total("goals") else None

    about = "~" * bool(total("is_estimated"))
    stopped = f", {total('is_over_budget')} over budget" * bool(total("is_over_budget"))
    return {
        **{axis: cells[0][axis] for axis in _AXES},
        "crates": f"{len(cells)}{stopped}",
        "goals": total("goals"),
        "first try": share("first_try"),
        "final": share("final"),
        "tokens": f"{about}{total('input_tokens') + total('output_tokens'):,}" if cells[0]["model"] else None,
        "money": None if cells[0]["money"] is None else f"{total('money'):.4f}",
        "time": _seconds(total("seconds")),
    }


def _speed_row(record: Record) -> Record:
    clippy = record["clippy_fix_seconds"] + record["clippy_test_seconds"]
    second, scan = record["second_seconds"], record["scan_seconds"]
    return {
        "crate": record["crate"],
        "verified": f"{record['verified']} of {record['attempts']}",
        "cold": _seconds(record["cold_seconds"]),
        "clippy and test": _seconds(clippy) + ", tests fail" * (not record["clippy_tests_pass"]),
        f"ratio (at most {_MOST_COLD_RATIO})": _ratio(record["cold_seconds"] / clippy, _MOST_COLD_RATIO),
        "one by one": record["one_by_one_seconds"] and _seconds(record["one_by_one_seconds"]),
        "second run": _seconds(second) + ", another diff" * (not record["second_is_same"]),
        "scan": _seconds(scan),
        f"ratio (at most {_MOST_SECOND_RATIO})": _ratio(second / scan, _MOST_SECOND_RATIO),
    }


def _seconds(seconds: float) -> str:
    return f"{seconds:.{1 if seconds >= 1 else 2}f} s"


def _ratio(ratio: float, target: float) -> str:
    return f"{ratio:.1f}" + ", missed" * (ratio > target)


def _table(rows: Sequence[Record]) -> str:
    """A column that is empty throughout is left out."""
    names = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    cells = [names, *(["" if row[name] is None else str(row[name]) for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in cells)
