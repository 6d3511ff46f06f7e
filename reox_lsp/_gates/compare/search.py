"""Runs the runtime's search on one pair of harnesses, and reads its report."""

import json
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from reox_lsp._gates.compare.counterexample import Difference, difference_between
from reox_lsp._gates.compare.harness import Harness
from reox_lsp._gates.compare.literals import Literals
from reox_lsp._gates.compare.probes import Probe
from reox_lsp._gates.compare.refusals import Why
from reox_lsp._workspace import process
from reox_lsp._workspace.shadow import Shadow

# The search limits itself by steps. This is for a harness that is stuck.
_SECONDS = 300
_FEWEST_AGREEMENTS = 10
# On the tape, the first four code points stand for other things.
_CONTROLS = 0x110000
_DOUBTS = {
    "hidden-difference": Why.PRIVATE_STATE,
    "nondeterministic": Why.NONDETERMINISTIC,
    "unrepeatable": Why.NONDETERMINISTIC,
    "slow": Why.SLOW,
    "out-of-memory": Why.MEMORY,
}


@dataclass(frozen=True)
class Finding:
    """With an `obstacle` nothing was learnt. A `doubt` is a sign of a difference, and rules out a pass."""

    difference: Difference | None = None
    obstacle: tuple[Why, str] | None = None
    doubt: Why | None = None
    fired: frozenset[Probe] = frozenset()
    agreed: int = 0
    # Whether any run overflowed, and whether one did where the other side panicked for another cause.
    overflowed: bool = False
    overflow_differs: bool = False

    def joined(self, other: "Finding") -> "Finding":
        """One instance that can be compared is enough, if no other objects."""
        return Finding(
            self.difference or other.difference,
            self.obstacle and other.obstacle and self.obstacle,
            self.doubt or other.doubt,
            self.fired | other.fired,
            self.agreed + other.agreed,
            self.overflowed or other.overflowed,
            self.overflow_differs or other.overflow_differs,
        )


@dataclass(frozen=True)
class Plan:
    """Parts go by their numbers. The runtime's `plan.rs` explains the rest."""

    target: int
    allowed: Sequence[int]
    literals: Literals
    effort: int
    prints: bool
    keeps_state: bool
    vague_types: Collection[str] = ()
    wanted: Collection[Probe] = ()
    peers: Sequence[int] = field(default_factory=list)
    statics: Sequence[int] = field(default_factory=list)
    is_given: bool = False


async def sample(shadow: Shadow, harness: Harness, plan: Plan) -> str | None:
    """The transcript of one call on the simplest input, if it is the same every time."""
    report, _ = await _report(shadow, [harness, harness], replace(plan, effort=0, peers=[]))
    return report.get("sample")


async def search(shadow: Shadow, harnesses: Sequence[Harness], plan: Plan) -> Finding:
    report, finished = await _report(shadow, harnesses, plan)
    if "finished" not in report or not finished.succeeded:
        return Finding(obstacle=(Why.NO_RUN, finished.summary), doubt=Why.NO_RUN)
    if plan.is_given and "crashed" in report:
        return Finding(obstacle=(Why.CRASH, ""))
    if "transcript-old" in report:
        difference = difference_between(report["transcript-old"], report["transcript-new"])
        return Finding(difference, None if difference else (Why.SIGNATURE, ""))
    finding = Finding(
        doubt=next((why for key, why in _DOUBTS.items() if key in report), None),
        overflowed="overflow" in report,
        overflow_differs="overflow-differs" in report,
    )
    if "opaque" in report:
        return replace(finding, obstacle=(Why.OPAQUE, report["opaque"]))
    # One of a model's cases may well be meant to panic.
    is_meant = plan.is_given and "panicked" in report and int(report["entered"]) > 0
    if int(report["agreed"]) < _FEWEST_AGREEMENTS and not is_meant:
        obstacle = (Why.NO_INPUT, report["gave-up"]) if "gave-up" in report else (Why.NEVER_RETURNS, "")
        return replace(finding, obstacle=obstacle)
    return replace(finding, fired=_fired(report, harnesses), agreed=int(report["agreed"]))


async def _report(
    shadow: Shadow, harnesses: Sequence[Harness], plan: Plan
) -> tuple[dict[str, str], process.Finished]:
    # Searches run side by side, and in a sandbox they all have the same process ids to name files by.
    with tempfile.TemporaryDirectory(prefix="search-", dir=harnesses[0].program.parent) as folder:
        file = Path(folder, "plan")
        file.write_text(_written(plan, harnesses, folder))
        command = shadow.command([str(harnesses[0].program)], _SECONDS, {"REOX_PLAN": str(file)})
        finished = await process.run(command)
    return dict(line.split(" ", 1) for line in finished.stdout.split("\n") if " " in line), finished


def _fired(report: Mapping[str, str], harnesses: Sequence[Harness]) -> frozenset[Probe]:
    fired = set()
    for side, harness in zip(("old", "new"), harnesses, strict=True):
        for ending in ("returned", "stopped"):
            probes = (
                harness.probes[n] for n in json.loads(report[f"{ending}-{side}"]) if n in harness.probes
            )
            fired |= {probe for probe in probes if ending == "returned" or probe.ends_in_panic}
    return frozenset(fired)


def _written(plan: Plan, harnesses: Sequence[Harness], folder: str) -> str:
    lists: list[tuple[str, Sequence[object]]] = [
        *(("program", [harness.program]) for harness in harnesses),
        ("folder", [folder]),
        ("target", [plan.target]),
        ("allowed", plan.allowed),
        ("peers", plan.peers),
        ("statics", plan.statics),
        ("numbers", plan.literals.numbers),
        ("floats", plan.literals.floats),
        *(
            ("word", [code + _CONTROLS * (code < 4) for code in map(ord, word)])
            for word in plan.literals.words
        ),
        *(("vague-type", [f"::{name}"]) for name in plan.vague_types),
        ("prints", [int(plan.prints)]),
        ("keeps-state", [int(plan.keeps_state)]),
        ("is-given", [int(plan.is_given)]),
        ("effort", [plan.effort]),
    ]
    for side, harness in zip(("old", "new"), harnesses, strict=True):
        known = (harness.numbers[probe] for probe in plan.wanted if probe in harness.numbers)
        wanted = [number for number in known if not harness.probes[number].ends_in_panic]
        lists.append((f"wanted-{side}", sorted(wanted)))
    return "".join(f"{key} {' '.join(map(str, values))}\n" for key, values in lists)
