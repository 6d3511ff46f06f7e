"""What goes to a worker and back, as JSON. Paths are those of the machine that asks."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from reox_lsp._domain.findings import Region
from reox_lsp._workspace.discovery import Workspace
from reox_lsp._workspace.layout import Layout
from reox_lsp._workspace.settings import Settings


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")


class Greeting(_Message):
    """The part of a request that every release can read."""

    release: str


class Request(Greeting):
    toolchain: str
    # How the untouched code fares here. Where it does not, other rewrites would be turned down.
    outcomes: str
    workspace: Workspace
    layout: Layout
    settings: Settings
    hashes: dict[Path, str]
    executables: frozenset[Path]
    links: dict[Path, str]
    folders: frozenset[Path]
    regions: tuple[Region, ...] = ()
    seconds: float | None = None
    uses_cache: bool = True
    # By hash, the contents that the worker has said it lacks.
    contents: dict[str, bytes] = {}


class Reply(_Message):
    """It has one of the three."""

    checkpoint: bytes = b""
    lacking: frozenset[str] = frozenset()
    refusal: str = ""
