"""Which findings become hints. The more a file has, the more each hint stands for."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from reox_lsp._lsp.contracts import Hint, Scan

_MOST_SINGLE = 50
_MOST_GROUPS = 200
_MOST_NAMED = 3


def grouped(scan: Scan) -> list[tuple[Hint, str]]:
    """The first finding of each group, with the message for them all."""
    if len(scan.hints) <= _MOST_SINGLE:
        return [(hint, message_of(hint)) for hint in scan.hints]
    starts = [function.start for function in scan.functions]

    def function_of(hint: Hint) -> int | None:
        index = bisect_right(starts, hint.start) - 1
        return index if index >= 0 and hint.start < scan.functions[index].end else None

    keys: list[Callable[[Hint], Hashable]] = [lambda hint: (function_of(hint), hint.rule), function_of]
    for key in keys:
        if len(groups := _by(scan, key)) <= _MOST_GROUPS:
            places = (
                "outside functions" if function_of(group[0]) is None else "in this function"
                for group in groups
            )
            return [(group[0], _summary(group, place)) for group, place in zip(groups, places, strict=True)]
    return [(group[0], _summary(group, "in this file")) for group in _by(scan, lambda hint: hint.rule)]


def message_of(hint: Hint) -> str:
    return hint.message + (f" (no rewrite: {hint.declined})" if hint.declined else "")


def _by(scan: Scan, key: Callable[[Hint], Hashable]) -> list[list[Hint]]:
    groups = defaultdict(list)
    for hint in scan.hints:
        groups[key(hint)].append(hint)
    return list(groups.values())


def _summary(group: list[Hint], place: str) -> str:
    rules = Counter(hint.rule for hint in group)
    if len(rules) == 1:
        return message_of(group[0]) + f" (and {len(group) - 1:,} more like it {place})" * (len(group) > 1)
    named = ", ".join(f"{count:,} {rule}" for rule, count in rules.most_common(_MOST_NAMED))
    return f"{len(group):,} findings {place}: {named}{', and others' * (len(rules) > _MOST_NAMED)}"
