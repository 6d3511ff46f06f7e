"""A folder that holds a snapshot under its absolute paths, so that `../` leads where it did."""

import os
import re
import shutil
import stat
import time
from pathlib import Path

from reox_lsp._domain.snapshot import Snapshot, content_hash
from reox_lsp._workspace.layout import Layout
from reox_lsp._workspace.manifests import MANIFEST
from reox_lsp._workspace.model_key import is_env_file, key_files, secrets_near, without_key
from reox_lsp._workspace.snapshots import signature
from reox_lsp._workspace.store import read_cache, write_cache
from reox_lsp._workspace.writer import content_of

_ABSOLUTE_PATH_KEY = re.compile(rb"""(\b(?:path|directory)\s*=\s*["'])(/[^"']*)""")


class Mirror:
    """When `mounted`, commands see it at the workspace's own path; otherwise they run where it is."""

    def __init__(self, folder: Path, layout: Layout, *, mounted: bool) -> None:
        self.tree = folder / "tree"
        self._layout = layout
        self._mounted = mounted
        self._state_file = folder / "files.json"
        # For each file, its content hash and the signature that the copy had when it was written.
        self._state = read_cache(self._state_file)
        self._key_files = key_files(layout.root)
        self.target = self.copy_of(layout.root / "target")

    def copy_of(self, path: Path) -> Path:
        return self.tree / path.relative_to(path.anchor)

    def lay(self, snapshot: Snapshot, *, keep_products: bool = False) -> None:
        """Makes the copy equal to `snapshot`, whatever earlier commands left in it."""
        is_new = not self.tree.exists()
        links = self._links(snapshot)
        intact = set() if is_new else self._sweep(snapshot, links, keep_products)
        for folder in snapshot.folders:
            self.copy_of(folder).mkdir(parents=True, exist_ok=True)
        for path in links.keys() - intact:
            self.copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            self.copy_of(path).symlink_to(links[path])
        missing = snapshot.hashes.keys() - intact
        originals = {path: _status(path) for path in missing}
        # In the order of the originals' ages, which is what make goes by.
        for path in sorted(missing, key=lambda path: getattr(originals[path], "st_mtime_ns", time.time_ns())):
            self._write(snapshot, path, originals[path], is_new=is_new)
        self.target.mkdir(exist_ok=True)
        if missing:
            self._state = {str(path): self._state.get(str(path)) for path in snapshot.hashes}
            write_cache(self._state_file, self._state)

    def copy_repository_data(self) -> None:
        """For build scripts that ask git. Objects are shared; all that a commit would change is copied."""
        repository = self._layout.repository
        if self._mounted or repository is None or not (repository / ".git").is_dir():
            return
        original, copy = repository / ".git", self.copy_of(repository / ".git")
        remove(copy)
        skipped = shutil.ignore_patterns("objects", "lfs", "modules", "worktrees", "hooks", "*.lock", "*.ipc")
        shutil.copytree(original, copy, symlinks=True, ignore=skipped)
        (copy / "objects/info").mkdir(parents=True)
        (copy / "objects/info/alternates").write_bytes(os.fsencode(original / "objects") + b"\n")

    def _write(
        self, snapshot: Snapshot, path: Path, original: os.stat_result | None, *, is_new: bool
    ) -> None:
        try:
            content = snapshot.texts[path] if path in snapshot.texts else path.read_bytes()
        except OSError:
            return  # Deleted since the snapshot.
        copy, written = self.copy_of(path), content_hash(content)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not copy.parent.resolve().is_relative_to(self.tree):
            raise OSError(f"{path} lies behind a symbolic link that leaves the shadow")
        copy.write_bytes(self._relocated(path, self._keyless(path, content)))
        if original is not None:
            copy.chmod(stat.S_IMODE(original.st_mode) | stat.S_IRUSR | stat.S_IWUSR)
        # Build tools trust mtimes, so changed bytes are always young. A file that a command overwrote,
        # such as a checked-in binary, gets its age back, or it would look newer than its sources.
        restored = self._recorded(path)[0] == written
        keeps_age = path not in snapshot.texts and restored
        if is_new and original is not None:
            keeps_age = path not in snapshot.texts or content_of(path) == content
        now = time.time_ns()
        age = min(original.st_mtime_ns, now) if keeps_age and original is not None else now
        os.utime(copy, ns=(age, age))
        self._state[str(path)] = [written, signature(copy.stat())]

    def _recorded(self, path: Path) -> list[object]:
        record = self._state.get(str(path))
        return record if isinstance(record, list) and record else [None]

    def _keyless(self, path: Path, content: bytes) -> bytes:
        """Builds read their variables from env files, but must not find the model's key there."""
        if path.suffix == ".rs" or not (is_env_file(path) or path in self._key_files):
            return content
        return without_key(content, secrets_near([self._layout.root]))

    def _relocated(self, path: Path, content: bytes) -> bytes:
        """An absolute path dependency would lead from the copy back to the user's files."""
        if self._mounted or not (path.name == MANIFEST or path.parent.name == ".cargo"):
            return content
        return _ABSOLUTE_PATH_KEY.sub(
            lambda match: match[1] + os.fsencode(self._inside(os.fsdecode(match[2]))), content
        )

    def _inside(self, target: str) -> str:
        path = Path(target)
        is_copied = self._layout.holds(path) or any(path in file.parents for file in self._layout.files)
        return str(self.copy_of(path)) if path.is_absolute() and is_copied else target

    def _links(self, snapshot: Snapshot) -> dict[Path, str]:
        if self._mounted:
            return dict(snapshot.links)
        links = {path: self._inside(target) for path, target in snapshot.links.items()}
        repository, copied = self._layout.repository, [*self._layout.folders, *self._layout.files]
        between = {parent for path in copied for parent in path.parents}
        for folder in between:
            if repository is not None and folder.is_relative_to(repository):
                beside = set(folder.iterdir()) - between - {*copied, folder / ".git"}
                links |= {path: str(path) for path in beside}
        return links

    def _sweep(self, snapshot: Snapshot, links: dict[Path, str], keep_products: bool) -> set[Path]:
        """Deletes all that does not belong, and returns what is already right."""
        root, repository = self._layout.root, self._layout.repository
        parents = {path.parent for path in [*snapshot.hashes, *links]} | snapshot.folders
        folders = parents | {outer for parent in parents for outer in parent.parents}
        spared = {root / "target", (repository or root) / ".git"}
        # A lock file that cargo made here saves resolving again, and keeps old and new on the same versions.
        spared |= {root / "Cargo.lock"} - snapshot.hashes.keys() - links.keys()
        # A build command may build other workspaces within this one.
        beside = {path.with_name("target") for path in snapshot.hashes if path.name == MANIFEST} - folders
        spared |= {path for path in beside if (self.copy_of(path) / "CACHEDIR.TAG").is_file()}
        needed = folders | snapshot.hashes.keys() | links.keys()
        intact = set()
        pending = [Path(root.anchor)]
        while pending:
            folder = pending.pop()
            for copy in list(self.copy_of(folder).iterdir()):
                path, status = folder / copy.name, copy.lstat()
                if stat.S_ISLNK(status.st_mode):
                    keep = links.get(path) == str(copy.readlink())
                elif stat.S_ISDIR(status.st_mode):
                    keep = path in spared or (
                        path in folders and status.st_mode & stat.S_IRWXU == stat.S_IRWXU
                    )
                    pending += [path] * (keep and path not in spared)
                else:
                    keep = path in spared or self._recorded(path) == [
                        snapshot.hashes.get(path),
                        signature(status),
                    ]
                if keep:
                    intact.add(path)
                elif not keep_products or str(path) in self._state or path in needed:
                    remove(copy)
        return intact


def remove(path: Path) -> None:
    """Deletes a file or a tree, also one that a test made read-only, and follows no link."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    path.chmod(stat.S_IRWXU)
    for parent, folders, _ in os.walk(path):
        for folder in (Path(parent, name) for name in folders):
            if not folder.is_symlink():
                folder.chmod(stat.S_IRWXU)
    shutil.rmtree(path)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None
