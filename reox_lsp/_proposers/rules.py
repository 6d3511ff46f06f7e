"""Goals from the built-in rules."""

from collections.abc import Iterable
from pathlib import Path

from reox_lsp._domain.findings import Finding
from reox_lsp._domain.rewrite import FileEdits, Goal, Proposer, Rewrite


def goals_from_findings(path: Path, findings: Iterable[Finding]) -> list[Goal]:
    return [
        Goal(
            (
                Rewrite(
                    Proposer.RULE,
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
