"""One boot: starts the emulator, follows the script until the outcome is known, and ends the emulator."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from reox_lsp._workspace import process
from reox_lsp._workspace.boot import qemu
from reox_lsp._workspace.boot.console import Link, open_link
from reox_lsp._workspace.boot.cursor import Cursor
from reox_lsp._workspace.boot.script import Script
from reox_lsp._workspace.process import Ending, Finished, Process
from reox_lsp._workspace.settings import CONSOLE_PLACE, BootSettings
from reox_lsp._workspace.shadow import Shadow

_POLL_SECONDS = 0.01
# After the last line, so that a crash is seen; after a failure, since its cause is on the lines that follow.
_GRACE_SECONDS = 0.3
_TELLING_LINES = 25
# A line editor that gets a key between its question and the answer may crash, so it is left to settle.
_SETTLE_SECONDS = 0.5


@dataclass(frozen=True)
class Booted:
    """`failure` completes "the machine ...". `code` is set when the command ended by itself."""

    failure: str
    steps_done: int
    code: int | None
    seconds: float
    transcript: str
    signals: frozenset[int]

    @property
    def complaint(self) -> str:
        """One line, with the last thing that was printed unless that is the failure itself."""
        is_quoted = self.failure.startswith("printed ")
        last = [] if is_quoted else self.transcript.splitlines()[-1:]
        return f"the machine {self.failure}" + "".join(
            f"; its last line was {line.strip()[:160]!r}" for line in last
        )

    @property
    def telling_lines(self) -> str:
        return "\n".join(line[:300] for line in self.transcript.splitlines()[-_TELLING_LINES:])


async def boot(shadow: Shadow, settings: BootSettings, env: Mapping[str, str]) -> Booted:
    seconds = sum(step.timeout or settings.timeout for step in settings.steps) + settings.timeout
    with open_link(settings.console, shadow.sandbox) as link:
        place = str(link.place) if link else ""
        stand_in = qemu.StandIn(
            shadow, [part.replace(CONSOLE_PLACE, place) for part in settings.command or ()]
        )
        command = shadow.command(
            stand_in.arguments, seconds, {**env, **stand_in.env}, mounts=link.mounts if link else ()
        )
        async with process.start(command, terminal=True, raw=True) as running:
            talk = _Conversation(settings, running, link)
            await running.wait(until=talk.is_over, every=_POLL_SECONDS)
        finished = running.finished()
        if finished.ending is Ending.EXITED:
            talk.hear_the_rest()
        was_called = link is None or link.is_connected
    script = talk.script
    if not script.is_complete:
        qemu.complain_if_missing(script.transcript)
    failure = _failure(script, finished, is_triple_fault=stand_in.saw_triple_fault())
    if failure and not was_called:
        failure += ", and nothing connected to its console"
    return Booted(
        failure, script.done, finished.code, finished.seconds, script.transcript, frozenset(script.signals)
    )


def _failure(script: Script, finished: Finished, *, is_triple_fault: bool) -> str:
    if script.failure:
        return script.failure
    when = "after its last line" if script.is_complete else f"before it {script.awaited}"
    if is_triple_fault:
        return f"had a triple fault {when}"
    if finished.ending not in (Ending.EXITED, Ending.STOPPED):
        return finished.summary
    if script.is_complete:
        return ""
    if finished.code == 0:
        return f"reset or switched itself off {when}"
    return f"stopped {when}: the boot command {finished.summary}"


class _Conversation:
    def __init__(self, settings: BootSettings, running: Process, link: Link | None) -> None:
        self.script = Script(settings, time.monotonic())
        self._running = running
        self._link = link
        self._read = 0
        self._cursor = Cursor()
        self._printed_at = time.monotonic()
        self._known_at: float | None = None

    def is_over(self) -> bool:
        now = time.monotonic()
        self._listen(now)
        self.script.advance(now)
        is_settled = not self._cursor.was_asked_for or now - self._printed_at > _SETTLE_SECONDS
        if is_settled or self.script.is_typing:
            self._type(self.script.next_key(now))
        if self._known_at is None and (self.script.failure or self.script.is_complete):
            self._known_at = now
        return self._known_at is not None and now - self._known_at > _GRACE_SECONDS

    def hear_the_rest(self) -> None:
        while self._listen(time.monotonic()) and not self.script.failure:
            pass
        self.script.advance(time.monotonic(), at_end=True)

    def _listen(self, now: float) -> bool:
        log = bytes(self._running.stdout[self._read :])
        self._read += len(log)
        output = self._link.read() if self._link else log
        console, answers = self._cursor.follow(output)
        self._type(answers)
        self._printed_at = now if output else self._printed_at
        self.script.hear("log", log if self._link else b"", now)
        self.script.hear("console", console, now)
        return bool(log or output)

    def _type(self, keys: bytes) -> None:
        if keys:
            (self._link or self._running).write(keys)
