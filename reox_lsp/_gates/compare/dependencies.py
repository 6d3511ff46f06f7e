"""Whether another crate is free of outside effects. Its code is not in the IR, so its text has to do."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.messages import Artifact

_COMMENT = re.compile(rb"^\s*//.*", re.MULTILINE)
_STATE = re.compile(rb"(?<!')\bstatic\s+(?:mut|ref)\b|Atomic|Mutex|RwLock|Cell\b|thread_local")
_EFFECT = re.compile(
    rb"\b(?:fs|net|process|env|os|thread|libc)::(?!\w*(?:Ip|Socket|Addr|exit|abort|panicking))"
    rb"|\bstd::(?:\{[^;]*)?\b(?:fs|env|os)\b|\b(?:Command|File|Tcp\w+|Udp\w+|Instant|SystemTime)::|\bstdin\b"
    rb"|\.(?:exists|is_file|is_dir|metadata|read_dir|canonicalize)\(\)|\bextern\s*(?:\"[\w-]+\"\s*)?\{"
    rb"|asm!|_volatile\b|\binclude!"
)


class Dependencies:
    def __init__(self, artifacts: Iterable[Artifact], snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._folders: dict[str, set[Path]] = {}
        self._built_last = ""
        for artifact in artifacts:
            self._built_last = artifact.name.replace("-", "_")
            if artifact.kind == "lib":
                self._folders.setdefault(artifact.name.replace("-", "_"), set()).add(artifact.manifest.parent)
        self._known: dict[str, bool] = {}

    def includes(self, crate: str) -> bool:
        return crate in self._folders and crate != self._built_last

    def is_harmless(self, crate: str) -> bool:
        if crate not in self._known:
            # While its own dependencies are judged, a mention of it counts for nothing.
            self._known[crate] = True
            texts = [text for folder in self._folders.get(crate, ()) for text in self._texts(folder)]
            self._known[crate] = (
                bool(texts)
                and not any(map(_EFFECT.search, texts))
                and all(self.is_harmless(other) for other in self._named_in(texts))
            )
        return self._known[crate]

    def is_stateless(self, crate: str) -> bool:
        texts = [text for folder in self._folders.get(crate, ()) for text in self._texts(folder)]
        return self.is_harmless(crate) and not any(map(_STATE.search, texts))

    def _named_in(self, texts: list[bytes]) -> list[str]:
        return [crate for crate in self._folders if any(crate.encode() in text for text in texts)]

    def _texts(self, folder: Path) -> list[bytes]:
        if folder / "Cargo.toml" not in self._snapshot.hashes:
            return _published(folder)
        sources = self._snapshot.sources()
        return [_COMMENT.sub(b"", text) for path, text in sources.items() if _is_library_file(path, folder)]


@lru_cache(maxsize=64)
def _published(folder: Path) -> list[bytes]:
    return [
        _COMMENT.sub(b"", path.read_bytes())
        for path in folder.rglob("*.rs")
        if _is_library_file(path, folder)
    ]


def _is_library_file(path: Path, folder: Path) -> bool:
    if not path.is_relative_to(folder):
        return False
    name = path.relative_to(folder).as_posix()
    return not name.startswith(("tests/", "benches/", "examples/", "src/bin/", "src/main.rs", "build.rs"))
