"""Adds a name to `ignore` in a settings file, and keeps all else in it as it is."""

from pathlib import Path

import tomlkit

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.lines import BOM, line_end_at
from reox_lsp._domain.snapshot import FileChange
from reox_lsp._workspace.text_files import is_utf8, read_toml


def ignoring(file: Path, name: str) -> FileChange:
    """Nothing is written. A file that does not exist counts as empty."""
    listed = read_toml(file).get("ignore") if file.exists() else None
    old = file.read_bytes() if file.exists() else b""
    if not is_utf8(old):
        raise ReoxError(f"{file} is not UTF-8. Add `{name}` to `ignore` in it by hand.")
    mark, text = BOM * old.startswith(BOM), old.removeprefix(BOM).decode()
    if listed is None:
        # At the very top it cannot land in a table, or between a comment and what that is about.
        line = f"ignore = [{tomlkit.string(name).as_string()}]".encode()
        return FileChange(file, old, mark + line + line_end_at(old, 0) * (2 if text else 1) + text.encode())
    document = tomlkit.parse(text)
    if not isinstance(names := document["ignore"], list):
        document["ignore"] = list(dict.fromkeys([listed, name]))
    elif name not in names:
        names.append(name)
    return FileChange(file, old, mark + document.as_string().encode())
