"""What a git revision held. Only plumbing is used, which runs no filter or hook of the repository."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from reox_lsp._domain.errors import ReoxError
from reox_lsp._domain.lines import with_line_end
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._workspace.process import output_of

_REGULAR_MODES = ("100644", "100755")


def texts_at(revision: str, snapshot: Snapshot) -> dict[Path, bytes | None]:
    """Each file under the root that differs from `revision`, as it was there. None: it did not exist."""
    root = snapshot.root
    commit = _commit(revision, root)
    objects: dict[Path, str] = {}
    for entry in _git(root, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        description, _, name = entry.partition(b"\t")
        mode, _, name_of_object = description.decode().split()
        if mode in _REGULAR_MODES:
            objects[root / os.fsdecode(name)] = name_of_object
    listed = _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(b"\0")[:-1]
    present = {root / os.fsdecode(name) for name in listed} & snapshot.hashes.keys()
    # Cargo writes a lock file by itself; nobody changed anything by that.
    old: dict[Path, bytes | None] = dict.fromkeys(present - objects.keys() - {root / "Cargo.lock"})
    for path, name_of_object in objects.items():
        if path not in snapshot.hashes:
            if not path.exists():
                old[path] = _git(root, "cat-file", "blob", name_of_object)
            continue
        current = snapshot.texts[path] if path in snapshot.texts else path.read_bytes()
        # A checkout may have turned line ends into CRLF.
        if name_of_object not in _object_names([current, with_line_end(current, b"\n")], len(name_of_object)):
            old[path] = _git(root, "cat-file", "blob", name_of_object)
    return old


def _commit(revision: str, root: Path) -> str:
    if shutil.which("git") is None:
        raise ReoxError("--since needs git, which was not found on PATH. Install it, or use --patch.")
    if output_of(["git", "rev-parse", "--git-dir"], root).returncode != 0:
        raise ReoxError(f"{root} is not in a git repository, which --since needs. Use --patch instead.")
    found = output_of(
        ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"], root
    )
    if found.returncode != 0 and revision == "HEAD":
        raise ReoxError("git has no commit here yet, so there is nothing to compare with. Commit first.")
    if found.returncode != 0:
        raise ReoxError(f"git knows no revision {revision!r}. Give a commit, branch or tag, such as HEAD.")
    return found.stdout.decode().strip()


def _git(root: Path, *arguments: str) -> bytes:
    finished = output_of(["git", "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments], root)
    if finished.returncode != 0:
        complaint = " ".join(finished.stderr.decode(errors="replace").split())
        raise ReoxError(f"git {arguments[0]} failed: {complaint}. Mend the repository, or use --patch.")
    return finished.stdout


def _object_names(contents: Sequence[bytes], length: int) -> list[str]:
    algorithm = "sha1" if length == 40 else "sha256"
    return [hashlib.new(algorithm, b"blob %d\0" % len(content) + content).hexdigest() for content in contents]
