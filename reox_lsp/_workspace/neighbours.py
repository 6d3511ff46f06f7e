"""Files outside a workspace that its sources and links lead to."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from reox_lsp._syntax.modules import inclusions
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.layout import Layout

# Each one is a mount of its own.
_MOST_NEIGHBOURS = 500
_LEADS_OUT = re.compile(rb'(?:include\w*\s*!\s*[(\[{]|path\s*=)\s*"(?:/|[^"]*\.\./)')
_PUBLIC_SUFFIXES = (".rs", ".md")


def neighbours(layout: Layout, sources: Mapping[Path, bytes], links: Mapping[Path, str]) -> list[Path]:
    pending = [file for link in links for file in _behind(link, layout)]
    pending += [
        file for path, text in sources.items() if _LEADS_OUT.search(text) for file in _named(path, text)
    ]
    found: dict[Path, None] = {}
    while pending and len(found) < _MOST_NEIGHBOURS:
        file = pending.pop()
        if file not in found and not layout.holds(file) and _may_be_copied(file):
            found[file] = None
            pending += _named(file, file.read_bytes()) if file.suffix == ".rs" else []
    return sorted(found)


def _behind(link: Path, layout: Layout) -> Iterator[Path]:
    target = Path(os.path.realpath(link))
    if not layout.holds(target):
        yield target
        files = (Path(parent, name) for parent, _, names in islice(os.walk(target), 200) for name in names)
        yield from (file for file in files if file.suffix in _PUBLIC_SUFFIXES)


def _named(path: Path, text: bytes) -> list[Path]:
    files = (next(filter(os.path.isfile, each.candidates), None) for each in inclusions(parse(text), path))
    return [file.resolve() for file in files if file]


def _may_be_copied(file: Path) -> bool:
    """A workspace must not be able to bring a secret into its sandbox just by naming it."""
    if not os.access(file, os.R_OK) or not file.is_file() or file.is_symlink():
        return False
    private = (Path.home().resolve(), *map(Path, ("/home", "/Users", "/run", "/proc", "/sys", "/etc")))
    is_private = any(map(file.is_relative_to, private)) or any(part.startswith(".") for part in file.parts)
    return file.suffix in _PUBLIC_SUFFIXES or not is_private
