"""Where cargo's output goes when a kernel's build command builds more than one workspace."""

import pytest

from reox_lsp._engine.session import open_project
from reox_lsp._engine.subject import Subject
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.settings_layers import Overrides, load_settings
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


async def build_twice(bench, command):
    settings = f"build.command = '{command}'\n[boot]\ncommand = 'true'\nsteps = [{{ expect = 'up' }}]"
    tool = {"tool/Cargo.toml": manifest("tool", "[workspace]"), "tool/src/lib.rs": ""}
    bench.crate("", {"reox.toml": settings, **tool})
    subject = Subject(workspace_of(bench.root / "src/lib.rs"), load_settings(bench.root, Overrides()))
    snapshot = await subject.snapshot()
    async with open_project(subject, snapshot, lambda _: None) as project:
        return [await project.build(snapshot) for _ in range(2)]


async def test_a_tool_has_a_target_folder_of_its_own_that_stays_warm(bench, monkeypatch):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(bench.folder / "shared"))
    builds = await build_twice(bench, "cd tool && cargo build && test -f target/debug/libtool.rlib")
    assert [(each.succeeded, "Compiling" in each.log) for each in builds] == [(True, True), (True, False)]


async def test_a_configured_target_folder_is_never_written(bench):
    bench.write({"tool/.cargo/config.toml": f"build.target-dir = '{bench.folder}/shared'"})
    builds = await build_twice(bench, "cd tool && cargo build && test -f ../target/debug/libtool.rlib")
    assert [each.succeeded for each in builds] == [True, True]
    assert not (bench.folder / "shared").exists()
