"""Reads texts, settings and the journal for the editor. It runs no outside program."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from reox_lsp._domain.edits import apply_edits
from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._engine.survey import Survey
from reox_lsp._idioms.catalog import rule_named
from reox_lsp._idioms.own import OwnIdiom, idiom_files
from reox_lsp._idioms.silence import silencing_comment
from reox_lsp._lsp.contracts import Function, Hint, Json, Scan, Scanner, State, changed_at
from reox_lsp._syntax.items import items_of
from reox_lsp._syntax.nodes import name_of
from reox_lsp._syntax.source import forget_trees, parse
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.settings import SETTINGS_FILE, Settings
from reox_lsp._workspace.settings_layers import Overrides, check_settings, load_settings

_SHOWN_SECTIONS = re.compile(r"^## (?:Why|Example)\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)


class ScannerService(Scanner):
    async def scan(self, path: Path, state: State) -> Scan:
        workspace, complaint = workspace_of(path), ""
        files = {file: changed_at(file) for file in (workspace.root / SETTINGS_FILE, user_settings_file())}
        try:
            settings = load_settings(workspace.root, Overrides(editor=state.settings, own=state.own_settings))
            watched = [*map(Path, settings.idioms), *idiom_files(settings.idioms)]
            files |= {file: changed_at(file) for file in watched}
            survey = Survey(workspace, settings, has_workers=False)
        except ReoxError as error:
            settings, complaint = Settings(), error.message
            survey = Survey(workspace, settings, has_workers=False)
        try:
            findings = (await survey.findings_on_disk([path], state.buffers, in_haste=True))[path]
            source = parse(state.buffers[path])
            functions = [item for item in items_of(source).all if item.is_function]
        finally:
            forget_trees()  # The next scan is of another text, and a large file's tree takes many megabytes.
        hints = [
            Hint(each.span.start, each.span.end, each.rule, each.message, each.declined, bool(each.edits))
            for each in findings
        ]
        return Scan(
            hints,
            [
                Function(item.span.start, item.span.end, name_of(source, item.node) or "")
                for item in functions
            ],
            {rule: _explanation(rule, survey.choice.own) for rule in {hint.rule for hint in hints}},
            workspace.identity,
            settings.model,
            settings.editor.hints,
            "never" if complaint else str(settings.editor.verify_ahead),
            files,
            complaint,
        )

    async def sifted(self, settings: Json, is_own: bool) -> tuple[Json, list[str]]:
        good: Json = {}
        faults = []
        for key, value in settings.items():
            is_table = isinstance(value, dict)
            for part in [{name: value[name]} for name in value] if is_table else [value]:
                try:
                    check_settings("the editor's reox settings", {key: part}, trusted=is_own)
                except ReoxError as error:
                    faults.append(error.message)
                else:
                    good[key] = good.get(key, {}) | part if is_table else part
        return good, list(dict.fromkeys(faults))

    async def model(self, state: State) -> str | None:
        """No workspace can name one, so it is the same for all."""
        return load_settings(Path(), Overrides(editor=state.settings, own=state.own_settings), {}).model

    async def silencing(self, region: Region, state: State) -> FileChange:
        assert region.rule is not None
        if region.span is None:
            from reox_lsp._workspace.ignoring import ignoring

            return ignoring(workspace_of(region.path).root / SETTINGS_FILE, region.rule)
        text = state.buffers[region.path]
        change = FileChange(region.path, text, text)
        return replace(
            change, new=apply_edits(text, [silencing_comment(parse(text), region.rule, region.span)])
        )

    # The journal's readers are imported late, since the first diagnostics wait for this module.
    async def runs(self, folders: Sequence[Path], limit: int) -> list[Json]:
        from reox_lsp._lsp.backstage import runs

        return runs.overviews(folders, limit)

    async def run(self, folders: Sequence[Path], name: str) -> Json:
        from reox_lsp._lsp.backstage import runs

        return runs.in_full(folders, name)

    async def attempt(self, name: str, number: int) -> Json:
        from reox_lsp._lsp.backstage import runs

        return runs.attempt(name, number)


def _explanation(rule: str, own: Mapping[str, OwnIdiom]) -> str:
    if rule in own:
        return own[rule].explanation
    if (entry := rule_named(rule)) is None:
        return ""
    parts = [entry.summary, *_SHOWN_SECTIONS.findall(entry.manual)]
    return "\n\n".join(part.strip() for part in parts)
