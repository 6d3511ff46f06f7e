"""Crates that cargo builds for another machine. No test needs that machine's standard library."""

import json
import subprocess
from importlib import resources

import pytest

from reox_lsp._engine.session import open_project
from reox_lsp._engine.subject import Subject
from reox_lsp._gates.compare.targets import targets_of
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.settings_layers import Overrides, load_settings

pytestmark = pytest.mark.needs("cargo")


@pytest.mark.parametrize(
    ("target", "is_alike"),
    [("aarch64-unknown-none", True), ("thumbv7m-none-eabi", False), ("powerpc64-unknown-linux-gnu", False)],
)
async def test_only_code_with_this_machines_pointers_and_byte_order_is_compared_here(bench, target, is_alike):
    bench.crate("#![no_std]\n", {".cargo/config.toml": f"build.target = {json.dumps(target)}"})
    subject = Subject(workspace_of(bench.root / "src/lib.rs"), load_settings(bench.root, Overrides()))
    snapshot = await subject.snapshot()
    async with open_project(subject, snapshot, lambda _: None) as project:
        [found] = await targets_of(project, snapshot, ())
    assert (found.is_hosted, found.is_alike) == (True, is_alike)


def test_a_probed_build_still_tells_cargo_what_a_bare_target_cannot_link():
    wrapper = resources.files("reox_lsp._workspace") / "cap_lints.sh"
    question = ["rustc", "-", "--print=file-names", "--crate-type=dylib", "--target=thumbv7m-none-eabi"]
    answer = subprocess.run(["sh", wrapper, *question], input="", capture_output=True, text=True, check=True)
    assert "unsupported crate type" in answer.stderr
