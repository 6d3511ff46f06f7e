"""Reads files that people write by hand, in the forms that their editors save."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from reox_lsp._domain.errors import ReoxError


def read_as_utf8(path: Path) -> bytes:
    """Without a byte order mark. Windows tools redirect output as UTF-16."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise ReoxError(
            f"cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from None
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_as_utf8(path).decode())
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ReoxError(f"{path}: line {line} is not UTF-8. Save the file as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ReoxError(f"{path} is not valid TOML: {error}. Correct it and try again.") from None


def is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True
