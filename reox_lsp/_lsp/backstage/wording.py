"""What the editor says when a job ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from reox_lsp._domain.verdicts import SMOKE_TESTED, Evidence, Verdict
from reox_lsp._domain.wording import counted
from reox_lsp._engine.events import Attempt
from reox_lsp._engine.gains import Gains
from reox_lsp._engine.result import Result

_NAME_A_MODEL = 'Deeper rewrites take a model, named with `model = "NAME"` in your own reox settings.'
KEPT_CHANGING = "the code kept changing, so the rewrite was dropped. Try again."
NO_LONGER_BUILDS = "the file no longer builds, so the verified rewrite was dropped. Try again once it does."
DECLINED = "the editor did not apply the verified edit, so nothing changed."
DISCARDED = "the preview was discarded, so nothing changed."
HALF_APPLIED = "the editor applied only a part of the verified edit. Undo it."
CHECKING_THE_PART = "only a part of the edit was taken, and that part is not verified yet. Checking it now."
PART_HOLDS = "the part that you applied is verified by itself."


def summed(results: Sequence[Result]) -> Result | None:
    """Several workspaces' results as one, for counting."""
    if not results:
        return None
    uses = [result.model for result in results if result.model]
    return replace(
        results[0],
        verified=tuple(each for result in results for each in result.verified),
        refused=tuple(each for result in results for each in result.refused),
        skipped=tuple(each for result in results for each in result.skipped),
        model=sum(uses[1:], uses[0]) if uses else None,
    )


def applied(result: Result | None, picked: int, gains: Gains) -> str:
    assert result is not None
    levels = Counter(attempt.evidence or Evidence.BUILDS for attempt in result.verified)
    is_by_boot = any(attempt.reason == SMOKE_TESTED for attempt in result.verified)
    if len(levels) == 1:
        [level] = levels
        evidence = f"Evidence: {level} ({SMOKE_TESTED if is_by_boot else level.meaning})."
    else:
        ranked = sorted(levels, key=lambda level: -level.strength)
        counts = ", ".join(f"{levels[level]} {level}" for level in ranked)
        evidence = f"Evidence: {counts}{' (smoke-tested by a boot)' * is_by_boot}."
    more = f" {_refusals(result)}: see the diagnostics." if result.refused else ""
    what = counted(
        picked or len(result.verified), "verified rewrite"
    ) + ", checked again as you picked" * bool(picked)
    measures = f" Measures: {gains}." * bool(str(gains))
    return f"applied {what}. {evidence}{more}{measures}{_cost(result)}"


def nothing_applied(result: Result | None) -> str:
    if result is None or result.verified:
        return "nothing changed."
    if len(result.refused) == 1:
        return f"nothing changed. {refusal(result.refused[0][0])}{_cost(result)}"
    if result.refused:
        return f"nothing changed. {_refusals(result)}: see the diagnostics.{_cost(result)}"
    if result.fault:
        return "nothing changed."
    if result.model is not None:
        why = "; ".join(result.model.remarks[:3]) or "nothing here is left for the model"
        return f"nothing changed: {why.rstrip('.')}.{_cost(result)}"
    why = "no built-in rule or clippy suggestion applies outside tests"
    for _, finding in result.skipped[:1]:
        why = f"{finding.rule} has no safe rewrite ({finding.declined})"
    return f"nothing to propose here: {why}. {_NAME_A_MODEL}"


def refusal(attempt: Attempt) -> str:
    if attempt.verdict is Verdict.REJECTED:
        return f"Rewrite rejected by the {attempt.gate} gate: {attempt.reason}"
    return f"Rewrite unverified: {attempt.reason}"


def subset_failed(attempt: Attempt) -> str:
    return f"what you picked does not pass without the rest, so choose again. {refusal(attempt)}"


def part_failed(attempt: Attempt) -> str:
    return f"the part that you applied is not verified by itself. Undo it. {refusal(attempt)}"


def _cost(result: Result) -> str:
    use = result.model
    return f" {use.name}: {use.spending}." if use and use.spending.requests else ""


def _refusals(result: Result) -> str:
    verdicts = Counter(attempt.verdict for attempt, _ in result.refused)
    return " and ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
