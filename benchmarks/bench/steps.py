"""Puts the measurements in order, and takes those that are not on record."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.bench.cells import cells_of, measure_cell
from benchmarks.bench.copies import Original
from benchmarks.bench.plan import Model, Plan
from benchmarks.bench.records import Records, digest_of, key_of
from benchmarks.bench.speed import measure_speed
from benchmarks.bench.validation import validate
from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.past_runs import Record


@dataclass(frozen=True)
class Step:
    """`key` stands for all that its result depends on, and `heading` starts its record."""

    key: str
    heading: Record
    measure: Callable[[], Record]
    model: Model | None = None

    def __str__(self) -> str:
        return " ".join(str(value) for value in self.heading.values() if value is not None)


def steps_of(plan: Plan, scratch: Path, journals: Path, *, with_speed: bool) -> list[Step]:
    """Every crate is validated before anything is measured, and what is free comes before what is not."""
    steps = []
    for crate in plan.crates:
        original = Original(crate, scratch, journals)
        identity = crate.model_dump_json(), crate.path and digest_of(crate.path)
        for kind, measure in [("validation", validate), *[("speed", measure_speed)] * with_speed]:
            steps.append(
                Step(key_of(identity, kind), {"kind": kind, "crate": crate.label}, partial(measure, original))
            )
        for cell in cells_of(plan):
            heading = {"kind": "cell", "crate": crate.label, **cell.axes}
            steps.append(
                Step(
                    key_of(identity, cell.settings),
                    heading,
                    partial(measure_cell, cell, original),
                    cell.model,
                )
            )
    distinct = {step.key: step for step in steps}.values()
    return sorted(distinct, key=lambda step: (step.heading["kind"] != "validation", step.model is not None))


def take(steps: Sequence[Step], records: Records) -> bool:
    """Whether all went well. A step that fails leaves no record, so the next run takes it again."""
    due = [step for step in steps if records.get(step.key) is None]
    say(f"{len(steps) - len(due)} of {len(steps)} steps are on record in {records.file}.")
    if paid := [step.model.cell_budget["tokens"] for step in due if step.model]:
        say(f"Cells that send source to a model: {len(paid)}, with at most {sum(paid):,.0f} tokens in all.")
    failed: list[Step] = []
    for number, step in enumerate(due, 1):
        if step.model is not None and any(each.model == step.model for each in failed):
            continue
        say(f"[{number}/{len(due)}] {step}")
        try:
            records.add(step.key, step.heading | step.measure())
        except ReoxError as error:
            say(f"error: {step}: {error.message}\n{error.detail}".rstrip())
            if step.heading["kind"] == "validation":
                say("Nothing more is measured until every crate is valid.")
                return False
            if step.model is not None:
                say(f"The other cells of {step.model.name} are left for the next run.")
            failed.append(step)
    return not failed


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
