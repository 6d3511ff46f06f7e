"""The measures of some files before and after a run."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._semantics.measures import Measures, measure
from reox_lsp._semantics.packages import by_package, package_of

_SHOWN = {
    "unsafe_operations": "unsafe operations",
    "unsafe_lines": "lines inside unsafe",
    "raw_pointers": "raw pointers",
    "casts": "casts",
    "nesting": "nesting",
}


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    before: int
    after: int

    def __str__(self) -> str:
        return f"{self.label} {self.before:,} -> {self.after:,}"


@dataclass(frozen=True)
class Gains:
    before: Measures = field(default_factory=Measures)
    after: Measures = field(default_factory=Measures)
    findings: tuple[int, int] = (0, 0)
    # Lines that left unsafe, in items that have none left, and in items that still have some.
    # The rest of the fall is unsafe code that only got shorter.
    removed_lines: int = 0
    narrowed_lines: int = 0

    def __add__(self, other: "Gains") -> "Gains":
        return Gains(
            self.before + other.before,
            self.after + other.after,
            (self.findings[0] + other.findings[0], self.findings[1] + other.findings[1]),
            self.removed_lines + other.removed_lines,
            self.narrowed_lines + other.narrowed_lines,
        )

    @property
    def rows(self) -> list[Row]:
        sides = self.before, self.after
        measured = [Row(key, label, *(getattr(side, key) for side in sides)) for key, label in _SHOWN.items()]
        return [*measured, Row("findings", "findings", *self.findings)]

    @property
    def ways_out_of_unsafe(self) -> dict[str, int]:
        """They add up to the fall in lines inside unsafe."""
        rest = self.before.unsafe_lines - self.after.unsafe_lines - self.removed_lines - self.narrowed_lines
        return {"removed": self.removed_lines, "narrowed": self.narrowed_lines, "shortened": rest}

    def as_json(self) -> dict[str, dict[str, int]]:
        shown = {row.key: {"before": row.before, "after": row.after} for row in self.rows}
        shown["unsafe_lines"] |= self.ways_out_of_unsafe
        return shown

    def __str__(self) -> str:
        """On one line, the measures that moved."""
        return ", ".join(str(row) for row in self.rows if row.before != row.after)


def gains_in(before: Snapshot, after: Snapshot, paths: Collection[Path], findings: tuple[int, int]) -> Gains:
    old, new = dict(_measured(before, paths)), dict(_measured(after, paths))
    removed = narrowed = 0
    for key, was in old.items():
        now = new.get(key, Measures())
        fall = was.unsafe_lines - now.unsafe_lines
        if not now.unsafe_tokens:
            removed += fall
        elif fall > 0 and (fewer := was.unsafe_tokens - now.unsafe_tokens) > 0:
            moved_out = fewer + now.tokens - was.tokens
            narrowed += round(fall * max(0, min(1, moved_out / fewer)))
    return Gains(sum(old.values(), Measures()), sum(new.values(), Measures()), findings, removed, narrowed)


def _measured(snapshot: Snapshot, paths: Collection[Path]) -> Iterator[tuple[tuple[Path, str], Measures]]:
    for folder, own in by_package(paths).items():
        package, _ = package_of(snapshot, folder)
        for entry in (entry for path in own for entry in package.files.get(path, ()) if not entry.is_test):
            yield (entry.path, entry.key), measure(package, entry)
