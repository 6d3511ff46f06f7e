"""The doctest gate: each example that a rewrite adds to a doc comment is run, and passes."""

from collections import Counter
from pathlib import Path

from reox_lsp._domain.gate import Report
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, failed
from reox_lsp._syntax.comments import doc_examples
from reox_lsp._syntax.source import parse
from reox_lsp._workspace import manifests, process
from reox_lsp._workspace.libtest import doctests_run
from reox_lsp._workspace.project import Project


class DoctestGate:
    name = "doctest"

    def __init__(self, project: Project) -> None:
        self._project = project

    async def check(self, trial: Trial) -> Report:
        passes, log = await self.passes(trial)
        return Report(PASSED if all(passes) else failed("an example does not pass", log[-2000:]), log=log)

    async def passes(self, trial: Trial) -> tuple[list[bool], str]:
        """For each new example, in the order of the text, and cargo's output."""
        found, log = [], ""
        for path in trial.paths:
            lines = _lines_of_new_examples(trial, path)
            home = manifests.nearest_manifest_folder(path.parent)
            output = await self._run(trial, home) if lines and home else ""
            passed = {line for file, line in doctests_run(output) if path.match(file)}
            found += [line in passed for line in lines]
            log += output
        return found, log

    async def _run(self, trial: Trial, package: Path) -> str:
        """Also where the project's own test command leaves doctests out."""
        shadow, seconds = self._project.shadow, self._project.settings.build.timeout
        await shadow.lay(trial.result)
        manifest = trial.base.name(package / manifests.MANIFEST)
        command = shadow.command(["cargo", "test", "--doc", f"--manifest-path={manifest}"], seconds)
        return (await process.run(command, merged=True)).output


def _lines_of_new_examples(trial: Trial, path: Path) -> list[int]:
    known, source = (
        Counter(text for _, text in doc_examples(parse(trial.old_text(path)))),
        parse(trial.new_text(path)),
    )
    lines = []
    for span, text in doc_examples(source):
        known[text] -= 1
        lines += [source.lines.number(span.start)] * (known[text] < 0)
    return lines
