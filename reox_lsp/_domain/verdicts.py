"""What the gates conclude."""

from dataclasses import dataclass
from enum import StrEnum

from reox_lsp._domain.rewrite import Proposer


class Verdict(StrEnum):
    VERIFIED = "verified"
    REJECTED = "rejected"
    UNVERIFIED = "unverified"


class Evidence(StrEnum):
    """Weakest first."""

    BUILDS = "builds"
    REACHED = "reached"
    TESTED = "tested"
    COMPARED = "compared"
    IDENTICAL = "identical"

    @property
    def strength(self) -> int:
        return list(Evidence).index(self)

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Evidence.BUILDS: "it builds, and nothing more is known",
    Evidence.REACHED: "the project's checks ran all of the changed code, and pass",
    Evidence.TESTED: "the project's checks ran the changed code, and fail when it is damaged",
    Evidence.COMPARED: "old and new agreed on generated inputs that reached all of the changed code",
    Evidence.IDENTICAL: "it compiles to the same thing as before",
}
# What `reached` means when a boot is the check.
SMOKE_TESTED = "smoke-tested: the boot check ran all of the changed code, and passes"


def required_evidence(proposer: Proposer, setting: Evidence | None) -> Evidence:
    """A rule's precondition already argues its case, so it needs less."""
    return setting or (Evidence.REACHED if proposer is Proposer.RULE else Evidence.TESTED)


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one gate says. `reason` is one line; `detail` is a tool's own words."""

    status: Status
    reason: str = ""
    detail: str = ""


PASSED = Outcome(Status.PASSED)


def failed(reason: str, detail: str = "") -> Outcome:
    return Outcome(Status.FAILED, reason, detail)


def unknown(reason: str, detail: str = "") -> Outcome:
    return Outcome(Status.UNKNOWN, reason, detail)
