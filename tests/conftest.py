import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.workbench import OLD_CARGO, Workbench

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")

HOW_TO_INSTALL = {
    "cargo": "install Rust with rustup",
    "rustc": "install Rust with rustup",
    "cargo-clippy": "rustup component add clippy",
    "rustfmt": "rustup component add rustfmt",
    "bwrap": "apt install bubblewrap",
    "git": "apt install git",
    "make": "apt install make",
    "qemu-system-x86_64": "apt install qemu-system-x86",
    "nvim": "install Neovim 0.11 or later, such as conda-forge's `nvim`",
    "code-server": "install conda-forge's `code-server`, and put its bin folder last on PATH",
    "chromium": "apt install chromium",
    "npm": "install Node.js 20.19 or later",
    str(OLD_CARGO): "install conda-forge's `rust=1.75` there, as .ci/run does",
}


def pytest_addoption(parser):
    parser.addoption("--plain-shadow", action="store_true", help="run on the plain copy that macOS uses")
    parser.addoption("--no-skips", action="store_true", help="a missing outside program fails the test")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*programs): the outside programs that a test runs")


def pytest_runtest_setup(item):
    for program in (name for mark in item.iter_markers("needs") for name in mark.args):
        if shutil.which(program) is None:
            pytest.skip(f"needs {program}: {HOW_TO_INSTALL[program]}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.fixture
def bench(tmp_path: Path, monkeypatch, request):
    """A folder for crates, with a journal, shadows and user settings of its own."""
    workbench = Workbench(tmp_path.resolve(), plain=request.config.getoption("--plain-shadow"))
    monkeypatch.setenv("REOX_HOME", str(workbench.home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(workbench.config))
    # No test may reach the developer's own account or server.
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    workbench.set_user_settings()
    return workbench
