"""Deals files out to shards or workers."""

from collections.abc import Mapping
from pathlib import Path


def dealt(weights: Mapping[Path, int], count: int) -> list[list[Path]]:
    """In `count` parts of about the same weight, the same on every machine. Some may be empty."""
    parts: list[list[Path]] = [[] for _ in range(count)]
    totals = [0] * count
    for path in sorted(weights, key=lambda path: (-weights[path], path)):
        lightest = totals.index(min(totals))
        parts[lightest].append(path)
        totals[lightest] += weights[path] + 1
    return parts
