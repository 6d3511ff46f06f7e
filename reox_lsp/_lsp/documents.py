"""The texts that the editor has open."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from reox_lsp._lsp.positions import Positions


@dataclass(frozen=True)
class Document:
    """`version` is None for a file that the editor does not have open."""

    uri: str
    path: Path
    version: int | None
    text: bytes
    encoding: str

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.text, self.encoding, hides_bom=self.version is None)


class Documents:
    def __init__(self) -> None:
        self.encoding = "utf-16"
        # It grows whenever something changes that a verdict may depend on, and the listeners are then told.
        self.generation = 0
        self.listeners: list[Callable[[], None]] = []
        # Through links, a file can be open under several URIs. The one that was last changed counts.
        self._by_uri: dict[str, Document] = {}
        self._open: dict[Path, Document] = {}
        self._changed = asyncio.Event()

    def put(self, uri: str, version: int, text: str) -> Document | None:
        """None for what is no Rust file on disk."""
        path = path_of(uri)
        if path is None or path.suffix != ".rs":
            return None
        self._by_uri.pop(uri, None)
        self._by_uri[uri] = Document(uri, path, version, text.encode(errors="replace"), self.encoding)
        self._index()
        return self._open[path]

    def close(self, uri: str) -> Document | None:
        closed = self._by_uri.pop(uri, None)
        self._index()
        return closed

    def get(self, path: Path) -> Document:
        """The open text, or else the saved one. A missing file is empty."""
        if path in self._open:
            return self._open[path]
        text = b""
        with suppress(OSError):
            text = path.read_bytes()
        return Document(path.as_uri(), path, None, text, self.encoding)

    def sources(self) -> list[Path]:
        return list(self._open)

    def buffers(self) -> dict[Path, bytes]:
        return {path: self._open[path].text for path in self.sources()}

    async def next_change(self, generation: int, seconds: float) -> bool:
        """Waits for a later generation, and says whether one came."""
        if generation != self.generation:
            return True
        try:
            await asyncio.wait_for(self._changed.wait(), seconds)
        except TimeoutError:
            return False
        return True

    def announce(self) -> None:
        self.generation += 1
        for listener in self.listeners:
            listener()
        self._changed.set()
        self._changed = asyncio.Event()

    def _index(self) -> None:
        self._open = {document.path: document for document in self._by_uri.values()}
        self.announce()


def path_of(uri: str) -> Path | None:
    parts = urlsplit(uri)
    name = unquote_to_bytes(parts.path)
    is_local = parts.scheme == "file" and parts.netloc.lower() in (
        "",
        "localhost",
        os.uname().nodename.lower(),
    )
    return Path(os.path.realpath(os.fsdecode(name))) if is_local and name and b"\0" not in name else None
