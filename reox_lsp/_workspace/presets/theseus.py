"""How to know a checkout of the Theseus OS, what it needs, and why its ping fails as published."""

import re
import shutil
from pathlib import Path

from reox_lsp._domain.diffs import unified_diff
from reox_lsp._domain.errors import Offer, ReoxError
from reox_lsp._domain.lines import line_end_at
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._syntax.nodes import COMMENTS, descendants
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.presets.tables import MAKE

_DRIVER = "kernel/e1000/src/lib.rs"
_MARKS = ("cfg/x86_64-unknown-theseus.json", "kernel/nano_core/Cargo.toml", "Makefile")
_MISSING_CALL = "e1000_pci_dev.pci_enable_intx(true);"
# Each program under any of its names, and its Debian package.
_PROGRAMS = {
    (MAKE,): "make",
    ("nasm",): "nasm",
    ("grub-mkrescue", "grub2-mkrescue"): "grub-pc-bin grub-common",
    ("xorriso",): "xorriso",
    ("qemu-system-x86_64",): "qemu-system-x86",
}


def is_checkout(root: Path) -> bool:
    return all((root / name).is_file() for name in _MARKS)


def require_tools(root: Path, path: str | None) -> None:
    if not is_checkout(root):
        raise ReoxError(f'`preset = "theseus"` is set, but {root} is not a checkout of Theseus. Remove it.')
    missing = [names for names in _PROGRAMS if not any(shutil.which(name, path=path) for name in names)]
    if missing:
        programs = ", ".join(names[0] for names in missing)
        raise ReoxError(
            f"Theseus needs programs that were not found on PATH: {programs}. "
            f"On Debian: `apt install {' '.join(_PROGRAMS[names] for names in missing)}`."
        )


def with_mend(error: ReoxError, snapshot: Snapshot) -> ReoxError:
    """For a ping that fails. The driver waits for an interrupt that it never lets the card raise."""
    old = snapshot.texts.get(snapshot.root / _DRIVER, b"")
    source = parse(old)
    nodes = [node for node in descendants(source.root) if node.type not in COMMENTS]
    has_call = any(node.type == "field_identifier" and source.of(node) == "pci_enable_intx" for node in nodes)
    places = [
        node
        for node in nodes
        if node.type == "let_declaration" and re.match(r"let\s+interrupt_num\b", source.of(node))
    ]
    if has_call or len(places) != 1:
        return error
    start, end = places[0].start_byte, old.index(b"\n", places[0].end_byte) + 1
    indent = old[old.rfind(b"\n", 0, start) + 1 : start]
    new = old[:end] + indent + _MISSING_CALL.encode() + line_end_at(old, start) + old[end:]
    return ReoxError(
        "Theseus boots, but its ping fails even untouched, and its e1000 driver never turns the card's "
        f"interrupt on. Add `{_MISSING_CALL}` after line {source.lines.number(end - 1)} of {_DRIVER}; "
        "`reox doctor` prints that as a patch for `git apply`.",
        f"{error.message}\n\n{unified_diff(_DRIVER, old, new)}",
        Offer("Add the line", snapshot, snapshot.with_texts({snapshot.root / _DRIVER: new})),
    )
