"""Makes small crates, and runs the installed `reox` on them as a person would."""

import difflib
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

REPOSITORY = Path(__file__).parents[1]
SCRIPTS = Path(sys.executable).parent
OLD_CARGO = REPOSITORY / ".tools/rust-1.75/bin/cargo"


@dataclass
class Reply:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def manifest(name="sample", extra="", edition="2021"):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "{edition}"\n{dedent(extra)}'


def contents(folder):
    """Everything in a tree, to show that nothing touched it."""
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


class Workbench:
    def __init__(self, folder: Path, plain: bool):
        self.folder = folder
        self.plain = plain
        self.home = folder / "reox-home"
        self.config = folder / "config"
        self.root = folder / "sample"

    def set_user_settings(self, sandbox=""):
        file = self.config / "reox/reox.toml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"[sandbox]\n{'enabled = false' * self.plain}\n{dedent(sandbox)}")

    def write(self, files):
        """Paths are relative to `root`. Text is dedented; bytes are written as they are."""
        for name, text in files.items():
            path = Path(os.path.normpath(self.root / name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return self.root

    def crate(self, lib, files=None):
        return self.write({"Cargo.toml": manifest(), "src/lib.rs": lib, **(files or {})})

    def example(self):
        shutil.copytree(REPOSITORY / "examples/weather", self.root, ignore=shutil.ignore_patterns("target"))
        return self.root

    def read(self, name="src/lib.rs"):
        return (self.root / name).read_bytes().decode()

    def reox(self, *arguments, cwd=None, env=None):
        done = subprocess.run(
            [SCRIPTS / "reox", *map(str, arguments)],
            cwd=cwd or (self.root if self.root.exists() else self.folder),
            env={**os.environ, "PYTHONPATH": str(REPOSITORY), **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        reply = Reply(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert "Traceback" not in reply.err, reply.err
        return reply

    def fix(self, *arguments, **options):
        """Each rewrite's JSON."""
        reply = self.reox("fix", "--format", "json", *arguments, **options)
        assert reply.code == 0, reply.err
        return reply.json["rewrites"]

    def patch(self, *replacements, file="src/lib.rs"):
        """A patch file that makes each (old, new) replacement, or (file, old, new)."""
        texts = {}
        for *name, old, new in replacements:
            name = name[0] if name else file
            text = texts.get(name) or self.read(name)
            assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times"
            texts[name] = text.replace(old, new)
        diffs = (
            difflib.unified_diff(
                self.read(name).splitlines(True), text.splitlines(True), f"a/{name}", f"b/{name}"
            )
            for name, text in texts.items()
        )
        path = self.folder / "change.diff"
        path.write_text("".join(line for diff in diffs for line in diff))
        return path

    def verify(self, *replacements, flags=("--min-evidence", "reached"), file="src/lib.rs", env=None):
        """The JSON verdict on those replacements, once its exit code has been checked."""
        patch = self.patch(*replacements, file=file)
        reply = self.reox("verify", "--patch", patch, "--format", "json", *flags, env=env)
        assert reply.code == {"verified": 0, "rejected": 1, "unverified": 3}[reply.json["verdict"]]
        return reply.json

    def git(self, *arguments, cwd=None):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = ["git", *identity, *arguments]
        return subprocess.run(
            command, cwd=cwd or self.root, check=True, capture_output=True, text=True
        ).stdout

    def commit(self, cwd=None):
        for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "state"]):
            self.git(*arguments, cwd=cwd)
