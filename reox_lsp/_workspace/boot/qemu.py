"""What reox knows of QEMU: whether it is installed, how to tame its flags, and why it ended."""

import os
import re
import shutil
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.mirror import remove
from reox_lsp._workspace.shadow import Shadow

_PROGRAM = re.compile(r"(?<![\w/.$}-])qemu-system-\w+(?![\w${/.-])")
_NOT_FOUND = re.compile(r"(qemu-system-\w+)\W*: (?:(?:command )?not found|No such file)", re.IGNORECASE)
_DEBIAN_PACKAGES = {"x86_64": "x86", "i386": "x86", "arm": "arm", "aarch64": "arm"}
_RESETS = "resets.log"


def require_qemu(arguments: Sequence[str], shadow: Shadow) -> None:
    """For a command that names it, so that nobody waits for a build first."""
    for program in _PROGRAM.findall(" ".join(arguments)):
        if shutil.which(program, path=_search_path(shadow)) is None:
            raise _missing(program)


def complain_if_missing(transcript: str) -> None:
    """For a command that starts it indirectly."""
    if found := _NOT_FOUND.search(transcript):
        raise _missing(found[1])


class StandIn:
    """Puts `qemu.sh` in the place of every QEMU on PATH, and of one that the command names by its path."""

    def __init__(self, shadow: Shadow, arguments: Sequence[str]) -> None:
        self._folder = shadow.scratch / "qemu"
        remove(self._folder)
        self._folder.mkdir()
        path = _search_path(shadow)
        names = {file.name for folder in path.split(":") for file in Path(folder).glob("qemu-system-*")}
        self.env = {"PATH": f"{self._folder}:{path}"}
        self.arguments = list(arguments)
        program = Path(arguments[0]).name
        if program != arguments[0] and _PROGRAM.fullmatch(program):
            names.add(program)
            self.env["REOX_QEMU"], self.arguments[0] = arguments[0], program
        script = resources.files(__package__).joinpath("qemu.sh").read_bytes()
        for name in names:
            (self._folder / name).write_bytes(script)
            (self._folder / name).chmod(0o700)

    def saw_triple_fault(self) -> bool:
        """QEMU exits with 0 after one, just as it does when the machine is switched off."""
        log = self._folder / _RESETS
        return log.is_file() and b"Triple fault" in log.read_bytes()


def _search_path(shadow: Shadow) -> str:
    """As a command has it."""
    return f"{shadow.env.get('PATH', '')}:{os.defpath}".lstrip(":")


def _missing(program: str) -> ReoxError:
    package = _DEBIAN_PACKAGES.get(program.removeprefix("qemu-system-"), "misc")
    return ReoxError(
        f"the boot check needs QEMU, and {program} was not found on PATH. "
        f"Install it: `apt install qemu-system-{package}`, or `brew install qemu`."
    )
