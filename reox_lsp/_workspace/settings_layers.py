"""Loads the settings: flags, then the editor, then the workspace's reox.toml, then the user's own."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.presets.tables import Preset, table_of
from reox_lsp._workspace.settings import (
    SETTINGS_FILE,
    BudgetSettings,
    EditorSettings,
    Settings,
    Step,
    VerifyAhead,
    WrittenSettings,
)
from reox_lsp._workspace.text_files import read_toml

# A workspace must not decide where its source and the user's key go, at what cost, what runs unasked,
# or what is deleted.
_USERS_OWN = ("model", "base-url", "budget", "editor", "storage")


@dataclass(frozen=True)
class Overrides:
    """What a front adds to the files, in the shape of reox.toml."""

    flags: Mapping[str, Any] = field(default_factory=dict)
    editor: Mapping[str, Any] = field(default_factory=dict)
    # Those of the editor's settings that it knows to be the user's own.
    own: Mapping[str, Any] = field(default_factory=dict)


def load_settings(
    root: Path, overrides: Overrides, workspace_table: Mapping[str, Any] | None = None
) -> Settings:
    """`workspace_table` stands in for the workspace's own file."""
    user_file, workspace_file = user_settings_file(), root / SETTINGS_FILE
    user, shared = _read(user_file), _read(workspace_file) if workspace_table is None else workspace_table
    check_settings(str(workspace_file), shared, trusted=False)
    merged: dict[str, Any] = {}
    layers = [
        (str(user_file), user, True),
        ("your own reox settings in the editor", overrides.own, True),
        (str(workspace_file), {key: shared[key] for key in shared if key not in _USERS_OWN}, False),
        # An editor's settings can come from files in the workspace.
        ("the editor's reox settings", overrides.editor, False),
        ("the command line", overrides.flags, True),
    ]
    chosen: dict[str, Any] = {}
    for origin, table, trusted in layers:
        check_settings(origin, table, trusted=trusted)
        if "select" in table:
            # Asking for something by name outweighs ignoring it in a layer below.
            merged["ignore"] = [
                name for name in merged.get("ignore", ()) if name not in _listed(table["select"])
            ]
        preset = table_of(Preset(table["preset"])) if table.get("preset") else {}
        home = user_file.parent if table is user else root
        for key, value in [*preset.items(), *_with_full_paths(table, home).items()]:
            for into in (merged, chosen) if trusted else (merged,):
                into[key] = _laid_over(into.get(key), key, value)
    merged["storage"] = chosen.get("storage", {})
    merged["passed-over"] = [key for key in _USERS_OWN if key in shared and shared[key] != merged.get(key)]
    merged["is-base-url-trusted"] = merged.get("base-url") == chosen.get("base-url")
    merged["is-model-trusted"] = merged.get("model") == chosen.get("model")
    if "budget" in overrides.editor:
        merged["budget"] = _no_looser(merged["budget"], chosen.get("budget", {}))
    if "editor" in overrides.editor:
        modes = [
            EditorSettings.model_validate(each.get("editor", {})).verify_ahead for each in (merged, chosen)
        ]
        merged["editor"]["verify-ahead"] = min(modes, key=list(VerifyAhead).index)
    settings = Settings.model_validate(merged)
    if settings.boot.lack:
        raise ReoxError(settings.boot.lack)
    return settings


def _with_full_paths(table: Mapping[str, Any], home: Path) -> Mapping[str, Any]:
    # Unlike pathlib's, this one does not raise for a user who does not exist.
    expand = os.path.expanduser
    folders = [os.path.normpath(home / expand(each)) for each in _listed(table.get("idioms", ()))]
    return {**table, "idioms": folders} if folders else table


def _listed(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _laid_over(under: Any, key: str, value: Any) -> Any:
    if key in ("ignore", "exclude", "idioms"):
        return [*(under or ()), *_listed(value)]
    return {**(under or {}), **value} if isinstance(value, Mapping) else value


def _no_looser(budget: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """An editor may lower the user's limits, and give prices where they gave none."""
    wanted, most = BudgetSettings.model_validate(budget), BudgetSettings.model_validate(own)
    limits = {
        name: min(getattr(wanted, name), getattr(most, name)) for name in {"tokens", "money"} & {*budget}
    }
    return {**budget, **own, **limits}


def check_settings(origin: str, table: Mapping[str, Any], *, trusted: bool) -> None:
    if "sandbox" in table and not trusted:
        raise ReoxError(
            f"{origin}: a workspace cannot change the sandbox. Move [sandbox] to {user_settings_file()}."
        )
    try:
        WrittenSettings.model_validate(table)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(part for part in fault["loc"] if isinstance(part, str))
        if fault["type"] == "extra_forbidden":
            raise ReoxError(f"{origin}: unknown setting `{name}`. {_nearest(name)}") from None
        problem = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if name == "boot.steps" and fault["type"] in ("model_type", "tuple_type"):
            problem = 'should be a list of tables, such as [{ send = "ping", expect = "pong" }]'
        elif fault["type"] == "model_type":
            problem = f"should be a table: write [{name}], and `command = ...` or another key below it"
        elif fault["type"] == "string_pattern_mismatch":
            problem = "should hold no blank text"
        raise ReoxError(f"{origin}: `{name}` {problem}; it is {fault['input']!r}.") from None


def _read(path: Path) -> dict[str, Any]:
    return read_toml(path) if path.exists() else {}


def _nearest(name: str) -> str:
    known: list[str] = []
    for key, value in WrittenSettings().model_dump(by_alias=True).items():
        known += [key, *(f"{key}.{inner}" for inner in value)] if isinstance(value, dict) else [key]
    known += [f"boot.steps.{key}" for key in Step.model_fields]
    close = get_close_matches(name, known, 1, 0.75) or get_close_matches(name.rpartition(".")[2], known, 1)
    return f"Did you mean `{close[0]}`?" if close else "Remove it; `reox init` shows the known ones."
