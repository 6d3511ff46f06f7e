"""Goals from the built-in rules, and from users' own."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from reox_lsp._domain.edits import Span, in_order
from reox_lsp._domain.findings import Finding
from reox_lsp._domain.rewrite import FileEdits, Goal, Proposer, Rewrite

if TYPE_CHECKING:
    from reox_lsp._idioms.unsafe.proposal import Proposal


def goals_from_findings(path: Path, findings: Iterable[Finding]) -> list[Goal]:
    return [
        Goal(
            (
                Rewrite(
                    Proposer.OWN if found.is_own else Proposer.RULE,
                    found.rule,
                    found.message,
                    path,
                    found.span,
                    (FileEdits(path, found.edits),),
                ),
            )
        )
        for found in findings
        if found.edits
    ]


def goal_from_proposal(rule: str, proposal: "Proposal", place: tuple[Path, Span]) -> Goal:
    """First with its tidying, then without."""
    about = tuple(dict.fromkeys((*proposal.places, *proposal.others)))
    versions = (
        tuple(
            FileEdits(path, tuple(in_order(edits)))
            for path in sorted({*proposal.edits, *tidying})
            if (edits := [*proposal.edits.get(path, ()), *tidying.get(path, ())])
        )
        for tidying in (proposal.tidying, {})
    )
    return Goal(
        tuple(
            Rewrite(Proposer.RULE, rule, proposal.message, *place, files, about, tuple(proposal.claims))
            for files in dict.fromkeys(versions)
        )
    )
