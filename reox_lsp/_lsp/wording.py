"""What the editor says when a job ends."""

from collections import Counter

from reox_lsp._domain.verdicts import SMOKE_TESTED, Evidence, Verdict
from reox_lsp._engine.result import Result
from reox_lsp._lsp.diagnostics import refusal

_NAME_A_MODEL = 'Deeper rewrites take a model, named with `model = "NAME"` in your own reox settings.'


def applied(result: Result) -> str:
    levels = Counter(attempt.evidence or Evidence.BUILDS for attempt in result.verified)
    is_by_boot = any(attempt.reason == SMOKE_TESTED for attempt in result.verified)
    if len(levels) == 1:
        [level] = levels
        evidence = f"Evidence: {level} ({SMOKE_TESTED if is_by_boot else level.meaning})."
    else:
        ranked = sorted(levels, key=lambda level: -level.strength)
        counts = ", ".join(f"{levels[level]} {level}" for level in ranked)
        evidence = f"Evidence: {counts}{' (smoke-tested by a boot)' * is_by_boot}."
    count = len(result.verified)
    more = f" {_refusals(result)}: see the diagnostics." if result.refused else ""
    return f"applied {count} verified rewrite{'s' * (count != 1)}. {evidence}{more}{_cost(result)}"


def nothing_applied(result: Result) -> str:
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
    if result.declined:
        why = f"{result.declined[0].rule} has no safe rewrite ({result.declined[0].declined})"
    return f"nothing to propose here: {why}. {_NAME_A_MODEL}"


def _cost(result: Result) -> str:
    use = result.model
    return f" {use.name}: {use.spending}." if use and use.spending.requests else ""


def _refusals(result: Result) -> str:
    verdicts = Counter(attempt.verdict for attempt, _ in result.refused)
    return " and ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
