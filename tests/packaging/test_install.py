"""reox as a user gets it: installed outside the checkout, with its dependencies from the index."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.workbench import REPOSITORY

pytestmark = pytest.mark.needs("cargo", "git")


def run(*command, cwd=None):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_idiomizes_the_example(bench, source):
    project = bench.folder / "project"
    for name in ("reox_lsp", "grammars"):
        shutil.copytree(REPOSITORY / name, project / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(REPOSITORY / name, project)
    bench.commit(cwd=project)
    requirement = f"git+{project.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", project)
        requirement = shutil.move(*project.glob("dist/*.whl"), bench.folder)
    run(sys.executable, "-m", "venv", bench.folder / "venv")
    run(bench.folder / "venv/bin/pip", "install", "--no-compile", requirement)
    shutil.rmtree(project)

    bench.example()
    reply = json.loads(
        run(bench.folder / "venv/bin/reox", "fix", "--write", "--format", "json", cwd=bench.root)
    )
    assert {"verified", "rejected"} <= {rewrite["verdict"] for rewrite in reply["rewrites"]}
    assert "readings.iter().any(|reading| *reading < 0.0)" in bench.read()
