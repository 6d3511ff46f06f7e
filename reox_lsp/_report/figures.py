"""The numbers that the charts show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from reox_lsp._domain.verdicts import Evidence, Verdict
from reox_lsp._engine.gains import Gains
from reox_lsp._engine.past_runs import PastRun, Record


@dataclass(frozen=True)
class Measure:
    """`ways` split a fall into its causes."""

    label: str
    before: int
    after: int
    ways: dict[str, int]

    @property
    def change(self) -> str:
        if self.before == self.after:
            return "no change"
        sign, amount = "+" if self.after > self.before else "\N{MINUS SIGN}", abs(self.after - self.before)
        share = f" ({sign}{amount / self.before:.0%})" if 0 < self.before <= 100 * amount else ""
        return f"{sign}{amount:,}{share}"


def measures_of(run: PastRun) -> list[Measure]:
    """Summed over the workspaces that changed. Empty if none of them was measured."""
    recorded = [result["measures"] for result in run.of_kind("result") if result.get("measures")]
    measures = []
    for row in Gains().rows if recorded else ():
        total: Counter[str] = Counter()
        for each in recorded:
            total.update(each.get(row.key, {}))
        before, after = total.pop("before", 0), total.pop("after", 0)
        measures.append(Measure(row.label, before, after, dict(+total)))
    return measures


def verdicts_of(attempts: Sequence[Record]) -> dict[str, int]:
    counts = Counter(attempt["verdict"] for attempt in attempts)
    return {verdict: counts[verdict] for verdict in Verdict}


def evidence_of(attempts: Sequence[Record]) -> dict[Evidence, int]:
    """Of those that were verified, strongest first."""
    counts = Counter(attempt["evidence"] for attempt in attempts if attempt["verdict"] == Verdict.VERIFIED)
    return {evidence: counts[evidence] for evidence in reversed(Evidence) if counts[evidence]}


def verdicts_by_rule(attempts: Sequence[Record]) -> dict[str, dict[str, int]]:
    """The busiest rule first."""
    by_rule = defaultdict(list)
    for attempt in attempts:
        by_rule[attempt["rule"]].append(attempt)
    busiest = sorted(by_rule, key=lambda rule: (-len(by_rule[rule]), rule))
    return {rule: verdicts_of(by_rule[rule]) for rule in busiest}
