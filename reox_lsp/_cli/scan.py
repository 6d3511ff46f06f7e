"""`reox scan`"""

import os
from collections.abc import Sequence
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import Format
from reox_lsp._cli.targets import common_root, subjects
from reox_lsp._domain.lines import Lines
from reox_lsp._engine.survey import Survey
from reox_lsp._idioms.choice import is_lint
from reox_lsp._workspace.settings import Overrides
from reox_lsp._workspace.text_files import is_utf8


async def scan(paths: Sequence[Path], flags: Overrides, form: Format, *, check: bool) -> int:
    targets = subjects(paths, flags)
    root = common_root([subject.workspace.root for subject, _ in targets])
    listed = []
    for subject, files in targets:
        texts = {file: file.read_bytes() for file in files}
        found = await Survey(subject.workspace, subject.settings).findings_on_disk(files, texts)
        if lints := [
            name for name in subject.settings.select if is_lint(name) or name in ("clippy", "rustc")
        ]:
            terminal.say(
                ("note: ", "bold cyan"), f"scan runs no linter. Only `reox fix` checks {', '.join(lints)}."
            )
        for file in sorted(files):
            if not is_utf8(texts[file]):
                terminal.say(
                    ("note: ", "bold cyan"), f"{terminal.near(file)} is not UTF-8, so it was skipped"
                )
            lines = Lines(texts[file])
            listed += [
                (file, lines.number(each.span.start), lines.column(each.span.start), each)
                for each in found[file]
            ]
    if form is Format.JSON:
        findings = [
            {
                "file": os.path.relpath(file, root),
                "line": line,
                "column": column,
                "rule": finding.rule,
                "message": finding.message,
                "declined": finding.declined or None,
            }
            for file, line, column, finding in listed
        ]
        terminal.show_json({"root": str(root), "findings": findings})
    else:
        for file, line, column, finding in listed:
            why_not = f" (no rewrite: {finding.declined})" if finding.declined else ""
            place = f"{terminal.near(file)}:{line}:{column}: "
            terminal.show((place, "bold"), (finding.rule, "cyan"), f": {finding.message}", (why_not, "dim"))
        hint = " `reox fix` rewrites what it can verify." if listed else " `reox fix` also asks clippy."
        terminal.say(f"{terminal.counted(len(listed), 'finding')}.{hint}")
    return int(check and bool(listed))
