"""Saves a report where nothing else is lost by it."""

from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._report.page import OPENING


def save(page: str, file: Path) -> None:
    try:
        if file.is_dir():
            raise ReoxError(f"{file} is a folder. Name a file, such as {file / 'reox-report.html'}.")
        if file.exists() and not _is_report(file):
            raise ReoxError(f"{file} is no reox report, so it was left alone. Name another file with -o.")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(page.encode())
    except OSError as error:
        raise ReoxError(f"cannot write {file}: {error.strerror}. Name another file with -o.") from None


def _is_report(file: Path) -> bool:
    # Reading a pipe would wait for ever.
    if not file.is_file():
        return False
    with file.open(encoding="utf-8", errors="replace") as opened:
        return opened.read(len(OPENING)) == OPENING
