"""What is to be measured: the crates, the models and the axes of the matrix."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    model_validator,
)

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.text_files import read_toml

CARGO_TEST = "cargo test"


class _Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=lambda name: name.replace("_", "-")
    )


class KnownRewrite(_Table):
    """`text` replaces the first to the last of `lines`, so the plan need not quote the crate."""

    file: str
    lines: tuple[PositiveInt, PositiveInt]
    text: str


class Crate(_Table):
    name: Annotated[str, Field(pattern=r"^[\w-]+$")]
    version: Annotated[str, Field(pattern=r"^\d+\.\d+\.\d+[\w.+-]*$")] | None = None
    path: Path | None = None
    setup: str = "cargo fetch"
    test: str = CARGO_TEST
    good: KnownRewrite
    bad: KnownRewrite

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.version is None) == (self.path is None):
            raise ValueError("should have either a `version` or a `path`")
        return self


class Model(_Table):
    name: str
    base_url: str | None = None
    key_variable: str = "OPENAI_API_KEY"
    # As `[budget]` in reox.toml, for each cell.
    budget: dict[str, float] = Field(default_factory=dict)

    @property
    def cell_budget(self) -> dict[str, float]:
        return {"tokens": 100_000, **self.budget}


class Matrix(_Table):
    proposers: tuple[Literal["rules", "clippy", "model"], ...] = ("rules", "clippy", "model")
    gates: tuple[Literal["default", "builds", "reached", "tested", "compared", "identical"], ...] = (
        "default",
    )
    contexts: tuple[Literal["region", "file", "tools"], ...] = ("tools",)
    repairs: tuple[NonNegativeInt, ...] = (2,)


class Plan(_Table):
    matrix: Matrix = Matrix()
    crates: tuple[Crate, ...] = Field(alias="crate", min_length=1)
    models: tuple[Model, ...] = Field((), alias="model")

    @model_validator(mode="after")
    def _names_each_once(self) -> Self:
        for names in ([crate.label for crate in self.crates], [model.name for model in self.models]):
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"names {twice[0]} twice")
        return self


def load_plan(file: Path, axes: dict[str, list[str]], models: list[dict[str, Any]], only: list[str]) -> Plan:
    """`axes` and `models` replace the file's own. `only` picks crates by name."""
    table = read_toml(file)
    plan = _checked(table, str(file))
    flags = {"matrix": {**plan.matrix.model_dump(), **axes}, **({"model": models} if models else {})}
    plan = _checked(table | flags, "the command line")
    names = [crate.name for crate in plan.crates]
    if unknown := [name for name in only if name not in names]:
        raise ReoxError(f"{file} has no crate {unknown[0]}. It has {', '.join(names)}.")
    crates = tuple(
        crate.model_copy(update={"path": crate.path and (file.parent / crate.path).resolve()})
        for crate in plan.crates
        if crate.name in (only or names)
    )
    return plan.model_copy(update={"crates": crates})


def _checked(table: dict[str, Any], origin: str) -> Plan:
    try:
        return Plan.model_validate(table)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the plan"
        raise ReoxError(f"{origin}: {place}: {fault['msg'].removeprefix('Value error, ')}") from None
