"""Starts outside programs. A `Command` runs at low priority, within limits, and leaves nothing behind."""

import asyncio
import os
import pty
import signal
import subprocess
import tempfile
import termios
import threading
import time
import tty
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import IO, cast

import psutil

from reox_lsp._workspace.disk import require_room

_WATCH_SECONDS = 0.2
# Looking for descendants reads every process of the machine, and may take this part of the time at most.
_WATCH_SHARE = 0.05
_LAST_RITES = 'while read -r line; do ids=$line; done; [ -z "$ids" ] || kill -s KILL -- $ids'
TERMINAL_SIZE = (50, 500)


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int = 8192
    output_mb: int = 256


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str]
    cwd: Path
    env: Mapping[str, str]
    limits: Limits
    # Where it writes, if a full disk could pass for a failure of its own.
    shadow: Path | None = None


class Ending(StrEnum):
    EXITED = "exited"
    STOPPED = "stopped"
    TIME = "time"
    MEMORY = "memory"
    OUTPUT = "output"


@dataclass(frozen=True)
class Finished:
    """`code` is None unless the program ended by itself."""

    ending: Ending
    code: int | None
    stdout: str
    stderr: str
    seconds: float
    limits: Limits

    @property
    def succeeded(self) -> bool:
        return self.code == 0

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    @property
    def summary(self) -> str:
        """Completes a sentence that starts with the command's name."""
        return {
            Ending.EXITED: f"exited with code {self.code}",
            Ending.STOPPED: "was still running",
            Ending.TIME: f"did not end within {self.limits.seconds:.3g} s",
            Ending.MEMORY: f"used more than {self.limits.memory_mb} MB of memory",
            Ending.OUTPUT: f"printed more than {self.limits.output_mb} MB",
        }[self.ending]


async def run(command: Command, *, stdin: bytes = b"", merged: bool = False) -> Finished:
    """With `merged`, both streams come in `stdout`, in the order in which they were written."""
    async with start(command, stdin=stdin, merged=merged) as process:
        await process.wait()
    return process.finished()


class _Undertaker:
    """A shell that outlives this process, even after SIGKILL, to end what that left running."""

    def __init__(self) -> None:
        self._shell: subprocess.Popen[bytes] | None = None
        self._targets: dict[int, Collection[int]] = {}
        self._lock = threading.Lock()

    def note(self, leader: int, strays: Collection[int] | None) -> None:
        """A process group, and the descendants that have left it. None once they have all ended."""
        with self._lock:
            if strays is not None and self._targets.get(leader) == strays:
                return
            self._targets.pop(leader, None)
            self._targets |= {} if strays is None else {leader: strays}
            ids = (each for group, own in self._targets.items() for each in (-group, *own))
            if self._shell is None or self._shell.poll() is not None:
                quiet = subprocess.DEVNULL
                self._shell = subprocess.Popen(
                    ["/bin/sh", "-c", _LAST_RITES],
                    0,
                    stdin=subprocess.PIPE,
                    stdout=quiet,
                    stderr=quiet,
                    cwd="/",
                    env={},
                    start_new_session=True,
                )
            with suppress(OSError):
                cast("IO[bytes]", self._shell.stdin).write(f"{' '.join(map(str, ids))}\n".encode())


_undertaker = _Undertaker()


class Process:
    """A running command. Leaving `start` ends it."""

    def __init__(self, child: asyncio.subprocess.Process, command: Command, streams: Sequence[int]) -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        self._child = child
        self._limits = command.limits
        self._shadow = command.shadow
        self._streams = dict(zip(streams, (self.stdout, self.stderr), strict=False))
        self._started = time.monotonic()
        self._next_look = self._started + _WATCH_SECONDS
        _undertaker.note(child.pid, ())
        self._seconds = 0.0
        self._ending: Ending | None = None
        self._descendants: set[psutil.Process] = set()
        self._news = asyncio.Event()
        self._exit = asyncio.ensure_future(child.wait())
        self._exit.add_done_callback(lambda _: self._news.set())
        for stream in streams:
            os.set_blocking(stream, False)
            asyncio.get_running_loop().add_reader(stream, self._read, stream)

    async def wait(
        self, until: Callable[[], bool] = lambda: False, every: float = _WATCH_SECONDS / 2
    ) -> None:
        """Returns when the command ends, passes a limit, or `until` holds. That is asked often."""
        while self._ending is None:
            if self._exit.done():
                self._ending = Ending.EXITED
            elif time.monotonic() - self._started > self._limits.seconds:
                self._ending = Ending.TIME
            elif until():
                return
            else:
                self._news.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(every):
                        await self._news.wait()
                self._watch_memory()

    def write(self, keys: bytes) -> None:
        """Types on its terminal. What it has no room for is lost."""
        with suppress(OSError):
            os.write(next(iter(self._streams)), keys)

    def finished(self) -> Finished:
        ending = self._ending or Ending.STOPPED
        stdout, stderr = (stream.decode(errors="replace") for stream in (self.stdout, self.stderr))
        code = self._child.returncode if ending is Ending.EXITED else None
        # A shell, and so the sandbox, reports a signal as 128 plus its number.
        code = 128 - code if code is not None and code < 0 else code
        if code and self._shadow is not None:
            require_room(self._shadow, stdout + stderr)
        return Finished(ending, code, stdout, stderr, self._seconds, self._limits)

    async def end(self) -> None:
        self._seconds = time.monotonic() - self._started
        # A descendant may have left the process group, so each one that was seen is killed by itself too.
        self._find_descendants()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        for descendant in self._descendants:
            with suppress(psutil.Error):
                descendant.kill()
        _undertaker.note(self._child.pid, None)
        for stream in self._streams:
            while self._read(stream):
                pass
            asyncio.get_running_loop().remove_reader(stream)
        await asyncio.shield(self._exit)

    def _read(self, stream: int) -> bool:
        try:
            chunk = os.read(stream, 1 << 16)
        except BlockingIOError:
            return False
        except OSError:
            chunk = b""  # How a terminal says that its other end closed.
        if len(self.stdout) + len(self.stderr) + len(chunk) > self._limits.output_mb << 20:
            self._ending, chunk = Ending.OUTPUT, b""
        if not chunk:
            asyncio.get_running_loop().remove_reader(stream)
        self._streams[stream] += chunk
        self._news.set()
        return bool(chunk)

    def _watch_memory(self) -> None:
        """Resident memory is watched, because a limit on address space breaks sanitizers and emulators."""
        if time.monotonic() < self._next_look:
            return
        started, strays = time.thread_time(), []
        for member in self._find_descendants():
            with suppress(psutil.Error):
                if member.memory_info().rss > self._limits.memory_mb << 20:
                    self._ending = self._ending or Ending.MEMORY
        for member in self._descendants:
            with suppress(OSError):
                strays += [member.pid] * (os.getpgid(member.pid) != self._child.pid)
        _undertaker.note(self._child.pid, tuple(sorted(strays)))
        self._next_look = time.monotonic() + max(
            _WATCH_SECONDS, (time.thread_time() - started) / _WATCH_SHARE
        )

    def _find_descendants(self) -> list[psutil.Process]:
        if self._exit.done():
            return []
        try:
            leader = psutil.Process(self._child.pid)
            family = [leader, *leader.children(recursive=True)]
        except psutil.Error:
            return []
        self._descendants = {known for known in self._descendants if known.is_running()} | set(family)
        return family


@asynccontextmanager
async def start(
    command: Command, *, stdin: bytes = b"", merged: bool = False, terminal: bool = False, raw: bool = False
) -> AsyncIterator[Process]:
    """On a `terminal`, programs flush each line, and input stays open after `stdin` was typed."""
    # With SIGCHLD ignored, as some parents leave it, a child's exit code is lost.
    if signal.getsignal(signal.SIGCHLD) is signal.SIG_IGN:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with ExitStack() as ours:
        with ExitStack() as theirs:
            # The pipes are ours, not asyncio's, which would wait for a daemon that inherited them.
            pairs = [open_terminal(raw=raw)] if terminal else [os.pipe() for _ in range(1 if merged else 2)]
            for reading, writing in pairs:
                ours.callback(os.close, reading)
                theirs.callback(os.close, writing)
            if terminal:
                source = pairs[0][1]
            else:
                file = theirs.enter_context(tempfile.TemporaryFile())
                file.write(stdin)
                file.seek(0)
                source = file.fileno()
            child = await asyncio.create_subprocess_exec(
                *("nice", "-n", "10", *command.arguments),
                cwd=command.cwd,
                env={**command.env, "PATH": f"{command.env.get('PATH', '')}:{os.defpath}".lstrip(":")},
                stdin=source,
                stdout=pairs[0][1],
                stderr=pairs[-1][1],
                start_new_session=True,
            )
        process = Process(child, command, [reading for reading, _ in pairs])
        try:
            if terminal and stdin:
                os.write(pairs[0][0], stdin)
            yield process
        finally:
            await process.end()


def output_of(arguments: Sequence[str], cwd: Path) -> subprocess.CompletedProcess[bytes]:
    """For a quick question to a trusted program, whose answer may be any bytes."""
    return subprocess.run(arguments, cwd=cwd, input=b"", capture_output=True, check=False)


def open_terminal(*, raw: bool) -> tuple[int, int]:
    """Our end, then theirs. A `raw` one passes each byte on at once and unchanged, as a serial line does."""
    ours, theirs = pty.openpty()
    if raw:
        tty.setraw(theirs)
    modes = termios.tcgetattr(theirs)
    modes[3] &= ~termios.ECHO  # Typed input must not pass for the program's output.
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    termios.tcsetwinsize(theirs, TERMINAL_SIZE)
    return ours, theirs
