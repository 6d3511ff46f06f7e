"""Asks the project's own rustfmt, under the project's own settings."""

from pathlib import Path

from reox_lsp._domain.lines import BOM, with_line_end
from reox_lsp._workspace.project import Project


async def formatted(project: Project, path: Path, text: bytes, edition: int) -> bytes | None:
    """With LF line ends and no byte order mark. None when rustfmt is missing, refuses or is turned off."""
    # Text on standard input takes its settings from the working folder, and no other module is read.
    folder = path.parent if project.shadow.mirror.copy_of(path.parent).is_dir() else None
    arguments = ["rustfmt", "--edition", str(edition), "--config", "newline_style=Unix"]
    finished = await project.ask(arguments, with_line_end(text.removeprefix(BOM), b"\n"), folder)
    return finished.stdout.encode() if finished.succeeded and finished.stdout.strip() else None
