"""What is unidiomatic, and where a person asked reox to look."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reox_lsp._domain.edits import Edit, Span


@dataclass(frozen=True, slots=True)
class Finding:
    """One match of an idiom. With no `edits`, `declined` says why its rule has no rewrite."""

    rule: str
    message: str
    span: Span
    edits: tuple[Edit, ...] = ()
    declined: str = ""
    # Of a user's own idiom, whose rewrite no precondition vouches for.
    is_own: bool = False


@dataclass(frozen=True, slots=True)
class Region:
    """A whole file, or the part in `span`. With a `rule`, its findings in the file, or its one there."""

    path: Path
    span: Span | None = None
    rule: str | None = None

    def covers(self, rule: str, span: Span) -> bool:
        if self.rule is not None:
            return rule == self.rule and (self.span is None or span.start == self.span.start)
        return self.span is None or self.span.overlaps(span)


def by_path(regions: Sequence[Region]) -> dict[Path, list[Region]]:
    found: dict[Path, list[Region]] = {}
    for region in regions:
        found.setdefault(region.path, []).append(region)
    return found
