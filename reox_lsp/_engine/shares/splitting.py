"""Deals files out to shards or workers."""

from collections.abc import Mapping
from pathlib import Path


def dealt(texts: Mapping[Path, bytes], count: int) -> list[list[Path]]:
    """In `count` parts of about as many lines, the same on every machine. Some may be empty."""
    lines = {path: text.count(b"\n") + 1 for path, text in texts.items()}
    parts: list[list[Path]] = [[] for _ in range(count)]
    sizes = [0] * count
    for path in sorted(lines, key=lambda path: (-lines[path], path)):
        smallest = sizes.index(min(sizes))
        parts[smallest].append(path)
        sizes[smallest] += lines[path]
    return parts
