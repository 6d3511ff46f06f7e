"""What every way of building Rust has to offer: Cargo, or rustc alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.libtest import Check
from reox_lsp._workspace.messages import Message


@dataclass(frozen=True)
class Build:
    """`complaint` is one line on why it failed. `sources` are the files compiled, where that is known."""

    succeeded: bool
    log: str = ""
    complaint: str = ""
    messages: tuple[Message, ...] = ()
    sources: frozenset[Path] | None = None

    @property
    def errors(self) -> list[Message]:
        return [message for message in self.messages if message.is_error]

    @property
    def detail(self) -> str:
        return "\n".join(error.rendered.rstrip() for error in self.errors[:5]) or self.log[-4000:].strip()


@dataclass(frozen=True)
class Plan:
    """What the untouched code taught about how to build it. It is cached with the baseline."""

    # The arguments that choose packages, and those of each test run that choose targets.
    scope: tuple[str, ...] = ()
    test_runs: tuple[tuple[str, ...], ...] = ()
    # Set when only some targets build: the ones that have to go on building.
    units: frozenset[str] | None = None
    notices: tuple[str, ...] = ()


class Builder(Protocol):
    """Each method works on what the shadow holds. `probed` code must build whatever lints it trips."""

    plan: Plan

    async def prepare(self, snapshot: Snapshot) -> None:
        """Gets what building needs. Raises ReoxError when it cannot."""

    async def survey(self, snapshot: Snapshot, *, with_tests: bool) -> Build:
        """Builds the untouched code, and sets `plan`."""

    async def check(self, snapshot: Snapshot) -> Build: ...

    async def lint(self, snapshot: Snapshot, levels: Sequence[str], *, with_clippy: bool) -> Build: ...

    async def build_tests(self, snapshot: Snapshot, *, probed: bool) -> Build: ...

    async def build_programs(self, snapshot: Snapshot, *, probed: bool) -> Build: ...

    def test_commands(self, only: "Selection | None") -> list[Sequence[str]]: ...

    def program(self, snapshot: Snapshot) -> Sequence[str] | None:
        """A program that can be run and compared with no settings."""


@dataclass(frozen=True)
class Selection:
    """The tests that may run, and those that must not."""

    wanted: Collection[Check]
    unwanted: Collection[Check]

    def names(self) -> list[str]:
        """A name that is unwanted in any suite is left out of all of them."""
        names = {check.name for check in self.wanted if not check.is_doctest}
        return sorted(names - {check.name for check in self.unwanted} - {""})


def first_complaint(messages: Sequence[Message], log: str, snapshot: Snapshot) -> str:
    for error in (message for message in messages if message.is_error):
        return error.headline + (f" ({snapshot.name(error.path)}:{error.line})" if error.path else "")
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    return next((line for line in lines if line.lower().startswith("error")), lines[-1] if lines else "")[
        :300
    ]
