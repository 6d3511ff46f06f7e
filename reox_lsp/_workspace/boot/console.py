"""A serial console that is apart from the command's own streams: a terminal, or a socket that it calls."""

import os
import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from reox_lsp._workspace.process import open_terminal
from reox_lsp._workspace.sandbox import Mount, Sandbox
from reox_lsp._workspace.settings import Console

_TERMINAL_IN_SANDBOX = Path("/dev/reox-console")


class Link:
    """`place` is the path by which the command knows it. Nothing here blocks."""

    def __init__(
        self, place: Path, mounts: Sequence[Mount], end: int | socket.socket, closing: ExitStack
    ) -> None:
        self.place = place
        self.mounts = mounts
        self._end = end
        self._closing = closing

    @property
    def is_connected(self) -> bool:
        if isinstance(self._end, socket.socket):
            with suppress(BlockingIOError):
                connection = self._closing.enter_context(self._end.accept()[0])
                connection.setblocking(False)
                self._end = connection.fileno()
        return isinstance(self._end, int)

    def read(self) -> bytes:
        if self.is_connected and isinstance(self._end, int):
            with suppress(OSError):
                return os.read(self._end, 1 << 16)
        return b""

    def write(self, keys: bytes) -> None:
        """As on a real line, what nobody takes is lost."""
        if self.is_connected and isinstance(self._end, int):
            with suppress(OSError):
                os.write(self._end, keys)


@contextmanager
def open_link(kind: Console, sandbox: Sandbox) -> Iterator[Link | None]:
    """Each boot gets its own, so that several can run at once."""
    with ExitStack() as closing:
        if kind is Console.PTY:
            ours, theirs = open_terminal(raw=True)
            closing.callback(os.close, ours)
            closing.callback(os.close, theirs)
            os.set_blocking(ours, False)
            device = Path(os.ttyname(theirs))
            place = _TERMINAL_IN_SANDBOX if sandbox.can_mount else device
            yield Link(place, [Mount(device, place, writable=True)], ours, closing)
        elif kind is Console.SOCKET:
            # A socket's path may be about 100 bytes long, which rules out the shadow.
            folder = Path(closing.enter_context(tempfile.TemporaryDirectory(prefix="reox-"))).resolve()
            listener = closing.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(str(folder / "console"))
            listener.listen(1)
            listener.setblocking(False)
            yield Link(folder / "console", [Mount(folder, folder, writable=True)], listener, closing)
        else:
            yield None
