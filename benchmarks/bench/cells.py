"""The cells of the matrix. Each is one `reox fix` from cold."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from benchmarks.bench.copies import Original
from benchmarks.bench.outcomes import outcomes_of
from benchmarks.bench.plan import Model, Plan
from reox_lsp._domain.errors import ReoxError
from reox_lsp._engine.past_runs import Record
from reox_lsp._workspace.model_key import KEY_VARIABLE

# A model works on what the free proposers leave, as it does for a user, so its cells select everything.
_SELECTED = {"rules": ["transpiled", "written", "unsafe"], "clippy": ["clippy", "rustc"], "model": []}
_IN_THE_JOURNAL = {"rules": "rule", "clippy": "clippy", "model": "model"}
_COSTS = {"requests": 0, "input_tokens": 0, "output_tokens": 0, "money": None, "is_estimated": False}


@dataclass(frozen=True)
class Cell:
    proposer: str
    gates: str
    model: Model | None = None
    context: str | None = None
    repairs: int | None = None

    @property
    def axes(self) -> Record:
        model = self.model and self.model.name
        return {
            "proposer": self.proposer,
            "model": model,
            "context": self.context,
            "gates": self.gates,
            "repairs": self.repairs,
        }

    @property
    def settings(self) -> Record:
        """In the shape of reox.toml."""
        settings: Record = {"select": _SELECTED[self.proposer]}
        if self.gates != "default":
            settings["min-evidence"] = self.gates
        if self.model is not None:
            settings |= {"model": self.model.name, "budget": self.model.cell_budget}
            settings |= {"base-url": self.model.base_url} if self.model.base_url else {}
            settings["loop"] = {
                "context": "file" if self.context == "file" else "region",
                "tools": self.context == "tools",
                "repairs": self.repairs,
                # Fresh starts would hide what the repairs are worth.
                "attempts": 1 + (self.repairs or 0),
            }
        return settings


def cells_of(plan: Plan) -> Iterator[Cell]:
    matrix = plan.matrix
    for proposer, gates in product(matrix.proposers, matrix.gates):
        if proposer == "model":
            yield from (
                Cell(proposer, gates, *each) for each in product(plan.models, matrix.contexts, matrix.repairs)
            )
        else:
            yield Cell(proposer, gates)


def measure_cell(cell: Cell, original: Original) -> Record:
    with original.cold_copy() as copy:
        copy.configure(cell.settings)
        if cell.model is not None:
            copy.environment[KEY_VARIABLE] = os.environ.get(cell.model.key_variable, "")
        fixed = copy.reox("fix")
        shown = fixed.json
        run = copy.keep_run(shown["run"])
    # A dead server says nothing of a model.
    if shown["error"]:
        raise ReoxError(shown["error"])
    use = shown["model"] or _COSTS
    return {
        "run": run.name,
        **outcomes_of(run, [_IN_THE_JOURNAL[cell.proposer]]),
        **{name: use[name] for name in _COSTS},
        "patches": use.get("patches"),
        "is_over_budget": bool(run.of_kind("model-stopped")),
        "measures": shown["measures"],
        "seconds": fixed.seconds,
        "model_seconds": round(sum(exchange["seconds"] for exchange in run.of_kind("exchange")), 3),
    }
