"""What `reox fix` gives to other programs: its diff, JSON and SARIF."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from reox_lsp._cli.sarif import Remark, as_sarif
from reox_lsp._domain.diffs import diff_of
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._engine.events import Attempt
from reox_lsp._engine.gains import Gains
from reox_lsp._engine.journal import Journal
from reox_lsp._engine.result import ModelUse, Result


@dataclass(frozen=True)
class Skip:
    file: str
    line: int
    rule: str
    reason: str


@dataclass(frozen=True)
class Fixed:
    """One run over any number of workspaces. `root` is what file names are relative to."""

    journal: Journal
    root: Path
    results: Sequence[Result]
    is_written: bool
    patches: Sequence[Path]

    @property
    def changes(self) -> list[FileChange]:
        return [change for result in self.results for change in result.changes]

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for result in self.results for attempt in result.attempts]

    @property
    def gains(self) -> Gains:
        return sum((result.gains for result in self.results), Gains())

    @property
    def use(self) -> ModelUse | None:
        uses = [result.model for result in self.results if result.model]
        return sum(uses[1:], uses[0]) if uses else None

    @property
    def fault(self) -> str:
        return next((result.fault for result in self.results if result.fault), "")

    @property
    def is_finished(self) -> bool:
        return all(result.is_finished for result in self.results)

    @property
    def skipped(self) -> list[Skip]:
        lines = cache(Lines)
        return [
            Skip(
                os.path.relpath(path, self.root),
                lines(result.after.texts[path]).number(finding.span.start),
                finding.rule,
                finding.declined,
            )
            for result in self.results
            for path, finding in result.skipped
        ]

    def as_json(self) -> dict[str, object]:
        number_of, use = self.journal.number_of, self.use
        return {
            "run": self.journal.run,
            "root": str(self.root),
            "written": self.is_written,
            "finished": self.is_finished,
            "diff": diff_of(self.changes, self.root),
            "patches": [str(file.absolute()) for file in self.patches],
            "rewrites": [{**_as_json(each, self.root), "attempt": number_of(each)} for each in self.attempts],
            "skipped": list(map(asdict, self.skipped)),
            "measures": self.gains.as_json(),
            "model": _use_as_json(use) if use else None,
            "error": self.fault or None,
        }

    def as_sarif(self) -> dict[str, object]:
        lines = cache(Lines)
        remarks = [
            Remark(
                each.rule,
                f"{each.message.rstrip('.')}. `reox fix` has a verified rewrite ({each.evidence}).",
                each.path,
                lines(result.before.texts[each.path]),
                each.span,
                {"evidence": each.evidence, "diff": each.diff},
            )
            for result in self.results
            for each in sorted(result.verified, key=lambda each: (each.path, each.span))
        ]
        return as_sarif(remarks, self.root)


def _as_json(attempt: Attempt, root: Path) -> dict[str, object]:
    return {
        "file": os.path.relpath(attempt.path, root),
        "line": attempt.line,
        "rule": attempt.rule,
        "verdict": attempt.verdict,
        "evidence": attempt.evidence,
        "gate": attempt.gate,
        "reason": attempt.reason,
    }


def _use_as_json(use: ModelUse) -> dict[str, object]:
    return {"name": use.name, **asdict(use.spending), "patches": asdict(use.patches), "remarks": use.remarks}
