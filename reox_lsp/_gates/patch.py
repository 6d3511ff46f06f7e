"""The patch gate: the rewritten files may be edited, are text, and parse."""

from collections.abc import Callable
from pathlib import Path

from reox_lsp._domain.gate import Report, Sureness
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, failed
from reox_lsp._syntax.nodes import span_of
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.text_files import is_utf8


class PatchGate:
    name = "patch"

    def __init__(self, why_barred: Callable[[Path, bytes], str] = lambda *_: "") -> None:
        """`why_barred` completes "the file is", or is empty."""
        self._why_barred = why_barred

    async def check(self, trial: Trial) -> Report:
        barred = {path: self._why_barred(path, trial.old_text(path)) for path in trial.paths}
        trespassers = {
            rewrite: failed(f"it also edits {trial.base.name(file.path)}, which is {barred[file.path]}")
            for rewrite in trial.rewrites
            for file in rewrite.files
            if barred[file.path]
        }
        if trespassers:
            return Report([*trespassers.values()][-1], culprits=trespassers, sureness=Sureness.CERTAIN)
        for path in (path for path in trial.paths if path.suffix == ".rs"):
            name = trial.base.name(path)
            if not is_utf8(trial.new_text(path)):
                return Report(failed(f"{name} would not be UTF-8"))
            old, new = parse(trial.old_text(path)), parse(trial.new_text(path))
            # What the grammar could not read before is no fault of the rewrite.
            known = {trial.span_after(path, span_of(error)) for error in old.errors()}
            errors = [span_of(error) for error in new.errors()]
            if len(errors) > len(known):
                fresh = [
                    error for error in errors if not any(span.contains(error) for span in known)
                ] or errors
                suspects = [found for error in fresh for found in trial.rewrites_at(path, error, new=True)]
                line = new.lines.number(fresh[0].start)
                return Report(failed(f"the result does not parse ({name}:{line})"), frozenset(suspects))
        return Report(PASSED)
