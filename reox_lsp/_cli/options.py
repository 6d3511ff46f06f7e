"""The flags that several commands share."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.verdicts import Evidence
from reox_lsp._workspace.settings_layers import Overrides

_CHECKS = "Checks"
_MODEL = "Model"
_SCOPE = "Which code"
_LARGE = "Large runs"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


class FindingsFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


Paths = Annotated[
    list[Path] | None,
    Argument(metavar="PATH", help="Workspaces, crates, folders or files.", show_default="."),
]
OnePath = Annotated[Path, Argument(metavar="PATH", help="A workspace, crate, folder or file.")]
FormatFlag = Annotated[Format, Option("--format", help="With json, one object goes to standard output.")]
FindingsFormatFlag = Annotated[
    FindingsFormat, Option("--format", help="With json or sarif, one object goes to standard output.")
]
LineRanges = Annotated[
    list[str] | None,
    Option(
        "--lines", metavar="FILE:FROM-TO", help="Only these lines; repeat for more.", rich_help_panel=_SCOPE
    ),
]
Packages = Annotated[
    list[str] | None,
    Option(
        "--package", "-p", metavar="NAME", help="Only this package; repeat for more.", rich_help_panel=_SCOPE
    ),
]
Since = Annotated[
    str | None,
    Option(metavar="REV", help="Only lines that changed since this git revision.", rich_help_panel=_SCOPE),
]
Shard = Annotated[
    str | None, Option(metavar="K/N", help="Only the Kth of N parts of the files.", rich_help_panel=_SCOPE)
]
Exclude = Annotated[
    list[str] | None,
    Option(
        metavar="PATTERN", help="Not these files, as in .gitignore; repeat for more.", rich_help_panel=_SCOPE
    ),
]
Features = Annotated[
    list[str] | None,
    Option("--features", "-F", metavar="NAMES", help="Build with these features.", rich_help_panel=_CHECKS),
]
AllFeatures = Annotated[
    bool, Option("--all-features", help="Build with every feature.", rich_help_panel=_CHECKS)
]
NoDefaultFeatures = Annotated[
    bool, Option("--no-default-features", help="Build without the default features.", rich_help_panel=_CHECKS)
]
Target = Annotated[
    str | None, Option(metavar="TRIPLE", help="Build for this target.", rich_help_panel=_CHECKS)
]
Interactive = Annotated[
    bool, Option("--interactive", "-i", help="Pick the rewrites one by one, and write those that you take.")
]
Patches = Annotated[
    Path | None, Option(metavar="FOLDER", help="Write a series of patches, one for each rule.")
]
TimeLimit = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Stop after this long, with what is verified.", rich_help_panel=_LARGE),
]
NoCache = Annotated[
    bool, Option("--no-cache", help="Use no verdict of an earlier run.", rich_help_panel=_LARGE)
]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs",
        "-j",
        metavar="N",
        min=1,
        max=256,
        help="Share the files among N private copies.",
        rich_help_panel=_LARGE,
    ),
]
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Share the files among a Dask scheduler's workers. Source code is sent to them.",
        rich_help_panel=_LARGE,
    ),
]
MinEvidence = Annotated[
    Evidence | None,
    Option(
        metavar="LEVEL",
        help=f"The least evidence that counts as verified: {', '.join(Evidence)}.",
        show_default="reached for rules, else tested",
    ),
]
Select = Annotated[
    list[str] | None,
    Option(metavar="NAMES", help="Only these rules, groups and lints. Separate them with commas."),
]
Ignore = Annotated[list[str] | None, Option(metavar="NAMES", help="Not these rules, groups and lints.")]
BuildCommand = Annotated[
    str | None, Option(metavar="COMMAND", help="Build with this.", rich_help_panel=_CHECKS)
]
TestCommand = Annotated[
    str | None, Option(metavar="COMMAND", help="Test with this.", rich_help_panel=_CHECKS)
]
RunCommand = Annotated[
    str | None, Option(metavar="COMMAND", help="A program to check.", rich_help_panel=_CHECKS)
]
RunExpect = Annotated[
    list[str] | None,
    Option(metavar="LINE", help="A line that it must print; repeat for more.", rich_help_panel=_CHECKS),
]
RunTimeout = Annotated[
    float | None, Option(metavar="SECONDS", help="The time limit of that program.", rich_help_panel=_CHECKS)
]
NoSandbox = Annotated[
    bool, Option("--no-sandbox", help="Use a plain copy and no sandbox.", rich_help_panel=_CHECKS)
]
Model = Annotated[
    str | None,
    Option(metavar="NAME", help="Also ask this model. Source code is sent to it.", rich_help_panel=_MODEL),
]
BaseUrl = Annotated[
    str | None,
    Option(metavar="URL", help="The model's server.", show_default="OpenAI", rich_help_panel=_MODEL),
]
GoalWords = Annotated[
    str | None,
    Option("--goal", metavar="TEXT", help="Seek this change, and no other.", rich_help_panel=_MODEL),
]
Document = Annotated[
    bool,
    Option("--document", help="Also write doc comments from observed behaviour.", rich_help_panel=_MODEL),
]
Retry = Annotated[
    bool, Option("--retry", help="Judge again what an earlier run turned down.", rich_help_panel=_LARGE)
]
BudgetTokens = Annotated[
    int | None, Option(metavar="COUNT", help="Stop before more tokens are used.", rich_help_panel=_MODEL)
]
BudgetMoney = Annotated[
    float | None,
    Option(metavar="AMOUNT", help="Stop before more is spent; needs prices.", rich_help_panel=_MODEL),
]


def overrides(
    build_command: str | None,
    test_command: str | None,
    run_command: str | None,
    run_expect: Sequence[str] | None,
    run_timeout: float | None,
    no_sandbox: bool,
    budget_tokens: int | None = None,
    budget_money: float | None = None,
    **top_level: object,
) -> Overrides:
    tables = {
        "build": {"command": build_command},
        "test": {"command": test_command, "enabled": True if test_command else None},
        "run": {"command": run_command, "expect": run_expect or None, "timeout": run_timeout},
        "budget": {"tokens": budget_tokens, "money": budget_money},
        "sandbox": {"enabled": False if no_sandbox else None},
    }
    flags = {name: _given(table) or None for name, table in tables.items()}
    return Overrides(
        flags=_given({**flags, **{name.replace("_", "-"): value for name, value in top_level.items()}})
    )


def cargo(
    features: Sequence[str] | None, all_features: bool, no_default_features: bool, target: str | None
) -> dict[str, Any] | None:
    table = {
        "features": " ".join(features or ()).replace(",", " ").split() or None,
        "all-features": all_features or None,
        "default-features": False if no_default_features else None,
        "target": target,
    }
    return _given(table) or None


def choices(
    select: Sequence[str] | None, ignore: Sequence[str] | None, exclude: Sequence[str] | None
) -> dict[str, Any]:
    """The settings that those three flags stand for."""
    chosen = {"exclude": list(exclude)} if exclude else {}
    for flag, values in _given({"select": select or None, "ignore": ignore or None}).items():
        chosen[flag] = " ".join(values).replace(",", " ").split()
        if not chosen[flag]:
            raise ReoxError(f"--{flag} is empty. Name a rule, a group or a lint; `reox rules` lists them.")
    return chosen


def _given(table: Any) -> dict[str, Any]:
    return {name: value for name, value in table.items() if value is not None}
