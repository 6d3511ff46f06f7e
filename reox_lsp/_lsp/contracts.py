"""What the server's three processes say to each other. All of them import this, so it stays light."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from reox_lsp._domain.edits import Span
from reox_lsp._domain.findings import Region
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._domain.verdicts import Status, Verdict

Json = dict[str, Any]
Tone = Literal["info", "warning", "error"]


@dataclass(frozen=True)
class State:
    """The editor at one moment. `generation` grows whenever a text or a setting changes."""

    generation: int
    buffers: Mapping[Path, bytes]
    folders: Sequence[Path]
    settings: Json
    own_settings: Json
    # From the environment, and from the editor.
    keys: tuple[str, str] = field(repr=False)
    renames: Sequence[tuple[Path, Path]] = ()


class Hint(NamedTuple):
    """A finding without its edits. Thousands are sent at once, and a tuple is quickest to unpickle."""

    start: int
    end: int
    rule: str
    message: str
    declined: str
    has_rewrite: bool

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Function(NamedTuple):
    start: int
    end: int
    name: str


@dataclass(frozen=True)
class Scan:
    """All that is needed to answer questions about one text. Hints and functions are in order."""

    hints: Sequence[Hint] = ()
    functions: Sequence[Function] = ()
    # Markdown, for each rule among the hints.
    explanations: Mapping[str, str] = field(default_factory=dict)
    workspace: Path | None = None
    model: str | None = None
    shows_hints: bool = True
    verify_ahead: str = "never"
    # The files that the settings came from, and when each was last changed.
    settings_files: Mapping[Path, int | None] = field(default_factory=dict)
    complaint: str = ""


@dataclass(frozen=True)
class Order:
    """One request. With no `region`, it is for every folder."""

    region: Region | None
    # The region is a place in a function, and stands for that function.
    is_for_function: bool = False
    goal: str | None = None
    document: bool = False
    retry: bool = False
    # The name that the person was shown, or False when they were promised no model.
    model: str | bool | None = None


@dataclass(frozen=True)
class Mark:
    """An attempt that was turned down. `again` is the order to retry it, but for the region's span."""

    run: str
    number: int
    rule: str
    verdict: Verdict
    headline: str
    gate: str | None
    detail: str
    diff: str
    gates: Sequence[tuple[str, Status, str]]
    diff_file: Path
    gates_file: Path
    again: Order

    @property
    def id(self) -> str:
        return f"{self.run}/{self.number}"


@dataclass(frozen=True)
class Preview:
    """`rewrites` are as the protocol's `reox/preview` has them, but with a `path` for the `uri`."""

    title: str
    warning: str | None
    changes: Sequence[FileChange]
    rewrites: Sequence[Json]
    diff_file: Path
    # Otherwise an editor that cannot show one gets the edit.
    is_required: bool


class Delivery(Enum):
    APPLIED = auto()
    # The text moved on, and the rewrite was not applied.
    STALE = auto()
    DECLINED = auto()
    PARTIAL = auto()


class Scanner(Protocol):
    """It runs no outside program."""

    async def scan(self, path: Path, state: State) -> Scan: ...

    async def sifted(self, settings: Json, is_own: bool) -> tuple[Json, list[str]]:
        """The good settings, and why each of the others is bad."""

    async def model(self, state: State) -> str | None: ...

    async def silencing(self, region: Region, state: State) -> FileChange:
        """A comment for a region with a span; otherwise a line in reox.toml."""

    async def runs(self, folders: Sequence[Path], limit: int) -> list[Json]: ...

    async def run(self, folders: Sequence[Path], name: str) -> Json: ...

    async def attempt(self, name: str, number: int) -> Json: ...


class Engine(Protocol):
    async def carry_out(self, job: int, order: Order, state: State) -> None: ...

    async def offer_unverified(self, path: Path, mark: Mark, state: State) -> None: ...

    async def verify_ahead(self, region: Region, state: State) -> str:
        """What an action's title may say of that finding's rewrite, if anything."""

    async def doctor(self, path: Path | None, state: State) -> Json: ...


class Front(Protocol):
    """The editor, as a job sees it."""

    async def state(self) -> State: ...

    async def next_change(self, generation: int, seconds: float) -> bool: ...

    async def choose(self, preview: Preview) -> list[int] | None:
        """The `id`s of the rewrites that the person wants."""

    async def deliver(
        self, changes: Sequence[FileChange], generation: int, preview: Preview | None
    ) -> Delivery: ...

    async def agrees(self, message: str, button: str) -> bool: ...

    def say(self, text: str, tone: Tone, once: bool) -> None: ...

    def report(self, job: int, doing: str, share: int | None) -> None: ...

    def run_changed(self, run: str) -> None: ...

    def add_marks(self, path: Path, text: bytes, marks: Sequence[tuple[Mark, Span]]) -> None: ...

    def clear_marks(self, text: bytes, regions: Sequence[Region], ids: Sequence[str]) -> None:
        """Those in `regions`, which are in one file, and those with these ids."""


def changed_at(file: Path) -> int | None:
    try:
        return file.stat().st_ctime_ns
    except OSError:
        return None
