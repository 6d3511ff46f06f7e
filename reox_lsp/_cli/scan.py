"""`reox scan`"""

import os
from functools import cache
from pathlib import Path

from reox_lsp._cli import terminal
from reox_lsp._cli.options import FindingsFormat
from reox_lsp._cli.sarif import Remark, as_sarif
from reox_lsp._cli.scope import Scope
from reox_lsp._cli.targets import common_root
from reox_lsp._domain.findings import Finding, by_path
from reox_lsp._domain.lines import Lines
from reox_lsp._domain.wording import counted
from reox_lsp._engine.bulk_scan import scan_all
from reox_lsp._engine.survey import Survey
from reox_lsp._idioms.choice import is_lint
from reox_lsp._workspace.settings_layers import Overrides


async def scan(scope: Scope, flags: Overrides, form: FindingsFormat, *, check: bool) -> int:
    targets = await scope.targets(flags)
    root = common_root([subject.workspace.root for subject, _ in targets])
    listed: list[tuple[Path, Lines, Finding]] = []
    for subject, regions in targets:
        by_file, survey = by_path(regions), Survey(subject.workspace, subject.settings)
        texts = {file: file.read_bytes() for file in sorted(by_file)}
        found = await scan_all(survey, texts)
        if lints := [
            name for name in subject.settings.select if is_lint(name) or name in ("clippy", "rustc")
        ]:
            terminal.say(
                ("note: ", "bold cyan"), f"scan runs no linter. Only `reox fix` checks {', '.join(lints)}."
            )
        for notice in survey.skip_notices(texts, terminal.near):
            terminal.say(("note: ", "bold cyan"), notice)
        for file, text in texts.items():
            wanted = (
                it for it in found[file] if any(each.covers(it.rule, it.span) for each in by_file[file])
            )
            lines = Lines(text)
            listed += [(file, lines, finding) for finding in wanted]
    if form is FindingsFormat.JSON:
        terminal.show_json({"root": str(root), "findings": [_as_json(*each, root) for each in listed]})
    elif form is FindingsFormat.SARIF:
        remarks = [
            Remark(it.rule, it.message + _why_not(it), file, lines, it.span) for file, lines, it in listed
        ]
        terminal.show_json(as_sarif(remarks, root))
    else:
        near = cache(terminal.near)
        terminal.show_lines(_as_line(near(file), lines, finding) for file, lines, finding in listed)
        hint = " `reox fix` rewrites what it can verify." if listed else " `reox fix` also asks clippy."
        terminal.say(f"{counted(len(listed), 'finding')}.{hint}")
    return int(check and bool(listed))


def _as_json(file: Path, lines: Lines, finding: Finding, root: Path) -> dict[str, object]:
    return {
        "file": os.path.relpath(file, root),
        "line": lines.number(finding.span.start),
        "column": lines.column(finding.span.start),
        "rule": finding.rule,
        "message": finding.message,
        "declined": finding.declined or None,
    }


def _as_line(name: str, lines: Lines, finding: Finding) -> list[terminal.Part]:
    place = f"{name}:{lines.number(finding.span.start)}:{lines.column(finding.span.start)}: "
    return [(place, "bold"), (finding.rule, "cyan"), f": {finding.message}", (_why_not(finding), "dim")]


def _why_not(finding: Finding) -> str:
    return f" (no rewrite: {finding.declined})" if finding.declined else ""
