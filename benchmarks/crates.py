"""Gets a crate from the registry, through cargo."""

import json
import shutil
import subprocess
from pathlib import Path


def fetch(crate: str, folder: Path) -> Path:
    """A fresh copy of `name@version` in `folder`."""
    name, _, version = crate.partition("@")
    getter = folder / "getter"
    (getter / "src").mkdir(parents=True, exist_ok=True)
    (getter / "src/lib.rs").touch()
    package = '[package]\nname = "getter"\nversion = "0.0.0"\nedition = "2021"\n[workspace]\n'
    (getter / "Cargo.toml").write_text(f'{package}[dependencies]\n{name} = "={version}"\n')
    command = ["cargo", "metadata", "--quiet", "--format-version=1"]
    packages = json.loads(subprocess.run(command, cwd=getter, stdout=subprocess.PIPE, check=True).stdout)[
        "packages"
    ]
    [manifest] = [
        each["manifest_path"] for each in packages if (each["name"], each["version"]) == (name, version)
    ]
    copy = folder / f"{name}-{version}"
    shutil.rmtree(copy, ignore_errors=True)
    return shutil.copytree(Path(manifest).parent, copy)
