"""The settings that there are, with their types and defaults."""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reox_lsp._domain.verdicts import Evidence
from reox_lsp._workspace.presets.tables import Preset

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


class WrittenSettings(_Table):
    """Those that a file, an editor or a flag may hold."""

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


class Settings(WrittenSettings):
    # The settings in the workspace's file that only the user may make, and that were left out.
    passed_over: tuple[str, ...] = ()
    # False when the editor chose `base_url`, since an editor's settings can come from the workspace.
    is_base_url_trusted: bool = True
    is_model_trusted: bool = True
