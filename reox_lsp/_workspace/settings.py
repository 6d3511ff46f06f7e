"""Settings: flags, then the editor, then the workspace's reox.toml, then the user's own."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Evidence
from reox_lsp._workspace.homes import user_settings_file
from reox_lsp._workspace.presets.tables import Preset, table_of
from reox_lsp._workspace.text_files import read_toml

SETTINGS_FILE = "reox.toml"
CONSOLE_PLACE = "{console}"
NOT_ABOUT_CHECKS = {
    "min_evidence",
    "model",
    "base_url",
    "budget",
    "loop",
    "select",
    "ignore",
    "exclude",
    "idioms",
    "editor",
    "storage",
    "passed_over",
    "is_base_url_trusted",
    "is_model_trusted",
}
# A workspace must not decide where its source and the user's key go, at what cost, what runs unasked,
# or what is deleted.
_USERS_OWN = ("model", "base-url", "budget", "editor", "storage")


def _as_arguments(value: object) -> object:
    if isinstance(value, str) and value.strip():
        return ("sh", "-c", value)
    if isinstance(value, list | tuple) and value and all(isinstance(part, str) for part in value):
        return tuple(value)
    raise ValueError("should be a shell command, or a list of a program and its arguments")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Arguments = Annotated[tuple[str, ...], BeforeValidator(_as_arguments)]
Texts = Annotated[tuple[Annotated[str, Field(pattern=r"\S")], ...], BeforeValidator(_as_list)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Count = Annotated[int, Field(gt=0)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=lambda name: name.replace("_", "-")
    )


class BuildSettings(_Table):
    command: Arguments | None = None
    timeout: Seconds = 1800
    products: Texts = ()


class CargoSettings(_Table):
    """For the commands that reox itself gives to cargo."""

    features: Texts = ()
    all_features: bool = False
    default_features: bool = True
    target: Annotated[str, Field(pattern=r"\S")] | None = None

    @property
    def feature_flags(self) -> tuple[str, ...]:
        named = [f"--features={','.join(self.features)}"] * bool(self.features)
        switches = {"--all-features": self.all_features, "--no-default-features": not self.default_features}
        return (*named, *(flag for flag, is_on in switches.items() if is_on))


class TestingSettings(_Table):
    enabled: bool = True
    command: Arguments | None = None
    # None: 30 minutes for the baseline, then five times what that took, and at least 20 seconds.
    timeout: Seconds | None = None


class RunSettings(_Table):
    command: Arguments | None = None
    expect: Texts = ()
    input: str = ""
    timeout: Seconds = 20


class Console(StrEnum):
    STDIO = "stdio"
    PTY = "pty"
    SOCKET = "socket"


class Step(_Table):
    """It types `send`, and then waits for the line `expect`."""

    send: str | None = None
    expect: Annotated[str, Field(pattern=r"\S")] | None = None
    timeout: Seconds | None = None
    resend: Seconds | None = None

    @property
    def keys(self) -> bytes:
        if self.send is None:
            return b""
        return self.send.encode() + b"\r" * (not self.send.endswith(("\r", "\n")))

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.send is None and self.expect is None:
            raise ValueError("should each have `send`, `expect` or both")
        if self.resend is not None and (self.send is None or self.expect is None):
            raise ValueError("should have `resend` only beside both `send` and `expect`")
        return self


class BootSettings(_Table):
    command: Arguments | None = None
    console: Console = Console.STDIO
    steps: tuple[Step, ...] = ()
    fail: Texts = ("panicked at",)
    timeout: Seconds = 30
    output_kb: Count = 256
    probe_port: Annotated[int, Field(ge=0, lt=1 << 16)] = 0x3F8
    probe_address: Annotated[int, Field(ge=0)] | None = None

    @property
    def lack(self) -> str:
        """What keeps the table from working. Each layer of the settings may hold a part of it."""
        if self.command is None:
            return "`boot.steps` is set, but nothing starts the machine. Set `boot.command`." * bool(
                self.steps
            )
        if not self.steps or self.steps[-1].expect is None:
            return "`boot.steps` should end with a line to `expect`, or no boot could fail."
        names_place = any(CONSOLE_PLACE in part for part in self.command)
        if names_place == (self.console is Console.STDIO):
            return (
                f"`boot.command` should hold {CONSOLE_PLACE} when `boot.console` is pty or socket, and only "
                f"then: `-serial {CONSOLE_PLACE}` or `-serial unix:{CONSOLE_PLACE}` for QEMU."
            )
        return ""


class SandboxSettings(_Table):
    enabled: bool = True
    network: bool = False
    env: Texts = ()
    read: Texts = ()
    write: Texts = ()
    memory_mb: Annotated[int, Field(gt=0)] = 8192
    output_mb: Annotated[int, Field(gt=0)] = 256


class BudgetSettings(_Table):
    """For one run. Prices are for a million tokens, in any currency; without them money is not counted."""

    tokens: Count = 500_000
    money: Amount = 2
    input_price: Amount | None = None
    output_price: Amount | None = None


class StorageSettings(_Table):
    shadows_gb: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 20
    journal_mb: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 1000


class LoopSettings(_Table):
    plan: bool = True
    tools: bool = True
    context: Literal["region", "file"] = "region"
    turns: Count = 24
    patch_retries: Annotated[int, Field(ge=0)] = 5
    repairs: Annotated[int, Field(ge=0)] = 2
    attempts: Count = 10
    failed_goals: Count = 3
    parallel: Count = 3
    context_tokens: Count = 12_000
    reply_tokens: Count = 16_000
    timeout: Seconds = 600


class VerifyAhead(StrEnum):
    """From the least that runs unasked to the most."""

    NEVER = "never"
    AFTER_FIRST = "after-first"
    ALWAYS = "always"


class EditorSettings(_Table):
    preview: bool = False
    hints: bool = True
    verify_ahead: VerifyAhead = VerifyAhead.AFTER_FIRST
    trusted: bool = True


class _Written(_Table):
    preset: Preset | None = None
    min_evidence: Evidence | None = None
    edition: Annotated[Literal["2015", "2018", "2021", "2024"], BeforeValidator(str)] | None = None
    select: Texts = ()
    ignore: Texts = ()
    exclude: Texts = ()
    # Folders. Once loaded, their paths are absolute.
    idioms: Texts = ()
    editor: EditorSettings = EditorSettings()
    model: str | None = None
    base_url: str | None = None
    budget: BudgetSettings = BudgetSettings()
    loop: LoopSettings = LoopSettings()
    cargo: CargoSettings = CargoSettings()
    build: BuildSettings = BuildSettings()
    test: TestingSettings = TestingSettings()
    run: RunSettings = RunSettings()
    boot: BootSettings = BootSettings()
    sandbox: SandboxSettings = SandboxSettings()
    storage: StorageSettings = StorageSettings()


class Settings(_Written):
    # The settings in the workspace's file that only the user may make, and that were left out.
    passed_over: tuple[str, ...] = ()
    # False when the editor chose `base_url`, since an editor's settings can come from the workspace.
    is_base_url_trusted: bool = True
    is_model_trusted: bool = True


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
        _Written.model_validate(table)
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
    for key, value in _Written().model_dump(by_alias=True).items():
        known += [key, *(f"{key}.{inner}" for inner in value)] if isinstance(value, dict) else [key]
    known += [f"boot.steps.{key}" for key in Step.model_fields]
    close = get_close_matches(name, known, 1, 0.75) or get_close_matches(name.rpartition(".")[2], known, 1)
    return f"Did you mean `{close[0]}`?" if close else "Remove it; `reox init` shows the known ones."
