"""Volatile, atomic and assembly operations stay as they are: as many, as often, in the same order."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from reox_lsp._gates.integrity.comparison import Comparison
from reox_lsp._gates.integrity.offence import Offence, in_new, in_old
from reox_lsp._semantics.ordered_operations import Step, Steps, may_have_steps
from reox_lsp._semantics.package import Package

_Label = Callable[[Step], tuple[str, str]]
# From the coarsest way to tell two operations apart to the finest.
_LABELS: tuple[_Label, ...] = (
    lambda step: (step.operation, ""),
    lambda step: (step.operation, step.target),
    lambda step: (step.operation, step.spelling),
)


def disturbed_operations(comparison: Comparison) -> Iterator[Offence]:
    if not any(
        may_have_steps(entry.text) for side in (comparison.old, comparison.new) for entry in side.entries
    ):
        return
    yield from disturbed_steps(comparison, Steps(comparison.old), Steps(comparison.new))


def disturbed_steps(comparison: Comparison, before: Steps, after: Steps) -> Iterator[Offence]:
    reshaped = {old for old, new in comparison.affected if len(old.parameters) != len(new.parameters)}
    # Their plain reads and writes had no order that another thread could rely on.
    made_atomic = {
        old.name
        for old, new in comparison.changed
        if old.kind == "static"
        and old.is_unsafe
        and not new.is_unsafe
        and len(comparison.new.named(old.name, "static")) == 1
    }
    for old, new in comparison.affected:
        # Work may move between a function with other parameters and its callers, so they answer for it.
        has_callers = old in reshaped and any(
            callee is old for caller, _ in comparison.affected for _, callee in comparison.old.callees(caller)
        )
        steps = before.of(old)
        known = {step.target for step in steps}
        later = [step for step in after.of(new) if step.target in known or step.target not in made_atomic]
        if not has_callers and (problem := _difference(steps, later, comparison.new)):
            yield in_new(f"it {problem} in {new.label}", new)
    # These run without being named.
    for entry in (each for each in comparison.removed if each.trait or each.kind == "invocation"):
        if not entry.is_test and (steps := before.of(entry)):
            yield in_old(f"it removes {_shown(steps[0])} in {entry.label}", entry)


def _difference(old: Sequence[Step], new: Sequence[Step], package: Package) -> str | None:
    if not old and all("(" in step.operation and "!" not in step.operation for step in new):
        return None  # An atomic may take the place of a `static mut` or a lock.
    before, after = (Counter(step.operation for step in side) for side in (old, new))
    lost = [step for step in old if after[step.operation] < before[step.operation]]
    gained = [step for step in new if before[step.operation] < after[step.operation]]
    if lost and gained:
        return f"turns {_shown(lost[0])} into {_shown(gained[0])}"
    if before.keys() != after.keys():
        return f"removes {_shown(lost[0])}" if lost else f"adds {_shown(gained[0])}"
    by_name, by_target, _ = _LABELS
    left, come = (
        [
            step
            for step in side
            if _is_named(package, step) and by_target(step) not in set(map(by_target, other))
        ]
        for side, other in ((old, new), (new, old))
    )
    if left and come:
        return f"turns {_shown(left[0], with_target=True)} into {_shown(come[0], with_target=True)}"
    label = by_target if set(map(by_target, old)) == set(map(by_target, new)) else by_name
    for key in dict.fromkeys(map(label, old)):
        if problem := _frequency(*([step for step in side if label(step) == key] for side in (old, new))):
            return problem
    for label in _LABELS:
        if list(map(label, old)) != list(map(label, new)) and (pair := _inversion(old, new, label)):
            return f"reorders {_shown(pair[0], with_target=True)} and {_shown(pair[1], with_target=True)}"
    return None


def _is_named(package: Package, step: Step) -> bool:
    """Whether it acts on a field or a static that is still there, and so was not just renamed."""
    return step.target in package.field_types or bool(package.named(step.target, "static"))


def _frequency(old: Sequence[Step], new: Sequence[Step]) -> str | None:
    """Compares operations of one kind."""
    shown = _shown(old[0])
    before, after = ([step.surroundings for step in side] for side in (old, new))
    if len(old) != len(new):
        # The same operation in every branch may be written once, outside them.
        is_hoisted = max(each.count("branch") for each in after) < max(
            each.count("branch") for each in before
        )
        if _longest_run(old) != _longest_run(new) or (len(new) < len(old) and not is_hoisted):
            return f"removes or merges {shown}" if len(new) < len(old) else f"repeats {shown}"
    elif _longest_run(old) != _longest_run(new) and not any(before):
        return f"changes when {shown} happens"
    elif sum(not each for each in before) != sum(not each for each in after):
        is_repeated = [any("loop" in each for each in side) for side in (before, after)]
        if is_repeated[0] == is_repeated[1]:
            return f"changes when {shown} happens"
    for first, second, way in ((before, after, "out of"), (after, before, "into")):
        least = max(each.count("loop") for each in first)
        is_fewer = len(old) == len(new) and sum("loop" in each for each in first) > sum(
            "loop" in each or "perhaps loop" in each for each in second
        )
        if is_fewer or least > max(each.count("loop") + each.count("perhaps loop") for each in second):
            return f"moves {shown} {way} a loop"
    return None


def _longest_run(steps: Sequence[Step]) -> int:
    """The most of them on one way through the code."""
    lengths: list[int] = []
    for step in steps:
        earlier = (length for length, other in zip(lengths, steps, strict=False) if not other.excludes(step))
        lengths.append(1 + max(earlier, default=0))
    return max(lengths)


def _inversion(old: Sequence[Step], new: Sequence[Step], label: _Label) -> tuple[Step, Step] | None:
    before, after = (
        Counter(
            (label(first), label(second))
            for first, second in combinations(side, 2)
            if not first.excludes(second)
        )
        for side in (old, new)
    )
    for first, second in combinations(old, 2):
        pair = label(first), label(second)
        if before[pair] > after[pair] and before[pair[::-1]] < after[pair[::-1]]:
            return first, second
    return None


def _shown(step: Step, *, with_target: bool = False) -> str:
    return f"`{step.operation[:80]}`" + (f" of `{step.target}`" if with_target and step.target else "")
