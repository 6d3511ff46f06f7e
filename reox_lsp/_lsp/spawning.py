"""Starts a backstage process. It imports little, so that the scanner can load while pygls does."""

import os
import socket
import sys
from typing import Literal, NamedTuple

Role = Literal["scanner", "engine"]


class Child(NamedTuple):
    pid: int
    connection: socket.socket


def spawn(role: Role) -> Child:
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.set_inheritable(True)
        # The server starts in the user's folder, and -P keeps their files from being imported.
        command = [sys.executable, "-P", "-m", "reox_lsp._lsp.backstage.main", role, str(theirs.fileno())]
        return Child(os.posix_spawn(sys.executable, command, os.environ), ours)
