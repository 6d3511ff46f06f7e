"""Faults that a person can mend. They are errors, never verdicts."""

from dataclasses import dataclass

from reox_lsp._domain.snapshot import Snapshot


@dataclass(frozen=True)
class Offer:
    """An edit that mends a fault. It changes behaviour, so it is made only if a person says so."""

    title: str
    before: Snapshot
    after: Snapshot


class ReoxError(Exception):
    """One line that names the cause and the mend; `detail` holds a tool's own words."""

    def __init__(self, message: str, detail: str = "", offer: Offer | None = None) -> None:
        super().__init__(message, detail)
        self.message = message
        self.detail = detail
        self.offer = offer

    def __str__(self) -> str:
        return self.message
