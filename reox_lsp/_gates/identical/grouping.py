"""Guesses which changes to try together. The rewrites of one rule tend to fare alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from reox_lsp._domain.gate import Change

_SUSPECT = 0.8
_ENOUGH_TRIES = 8


class Record:
    """How the groups with each rule in them have fared, in all items and all searches of a run."""

    def __init__(self) -> None:
        self._tries: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()
        self._alone: dict[str, Counter[bool]] = defaultdict(Counter)

    def note(self, group: Sequence[Change], *, is_alike: bool) -> None:
        rules = _by_rule(group).keys()
        self._tries.update(rules)
        self._failures.update([] if is_alike else rules)
        for rule in rules if len(rules) == 1 else ():
            self._alone[rule][is_alike] += 1

    def first_groups(self, changes: Sequence[Change]) -> list[list[Change]]:
        """All together, but for the rules that have mostly failed by themselves."""
        apart = {rule: own for rule, own in _by_rule(changes).items() if self._is_hopeless(rule)}
        together = [change for change in changes if change.rewrite.rule not in apart]
        return [together] * bool(together) + list(apart.values())

    def parts(self, group: Sequence[Change]) -> list[list[Change]]:
        """Of a group that failed: the likeliest culprits apart from the rest, or else its halves."""
        by_rule, middle = _by_rule(group), len(group) // 2
        if len(by_rule) == 1:
            return [] if self._is_hopeless(min(by_rule)) else [list(group[:middle]), list(group[middle:])]
        least = min(_SUSPECT, max(map(self._suspicion, by_rule)))
        suspects = [rule for rule in by_rule if self._suspicion(rule) >= least]
        rest = [change for change in group if change.rewrite.rule not in suspects]
        return [rest] * bool(rest) + [by_rule[rule] for rule in suspects]

    def promise(self, group: Sequence[Change]) -> float:
        """About how many changes a try of it can be expected to gain."""
        return len(group) * (1 - max(map(self._suspicion, _by_rule(group)))) ** 2

    def _suspicion(self, rule: str) -> float:
        return self._failures[rule] / (self._tries[rule] + 1)

    def _is_hopeless(self, rule: str) -> bool:
        alone = self._alone[rule]
        return alone.total() >= _ENOUGH_TRIES and alone[False] >= _SUSPECT * alone.total()


def _by_rule(changes: Sequence[Change]) -> dict[str, list[Change]]:
    found: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        found[change.rewrite.rule].append(change)
    return found
