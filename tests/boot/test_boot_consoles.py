"""Two boots at once, on each kind of console, with and without the sandbox."""

import asyncio

import pytest

from reox_lsp._engine.session import open_project
from reox_lsp._engine.subject import Subject
from reox_lsp._workspace.discovery import workspace_of
from reox_lsp._workspace.settings_layers import Overrides, load_settings
from tests.boot.kernels import DRIVER, NEEDS_QEMU, edit, emulators, example_kernel

pytestmark = NEEDS_QEMU


@pytest.mark.parametrize("is_confined", [True, False])
async def test_a_terminal_and_a_socket_serve_two_boots_at_once(bench, is_confined):
    example_kernel(bench)
    edit(bench, "Makefile", "-serial stdio", "-serial $(SERIAL)")
    both_built = asyncio.Barrier(2)

    async def boot(console, serial):
        table = {"console": console, "command": ["make", "run", f"SERIAL={serial}"]}
        flags = {"boot": table, "sandbox": {"enabled": is_confined}}
        subject = Subject(workspace_of(bench.root / DRIVER), load_settings(bench.root, Overrides(flags)))
        snapshot = await subject.snapshot()
        async with open_project(subject, snapshot, lambda _: None) as project:
            assert (await project.build(snapshot)).succeeded
            await both_built.wait()
            return await project.boot(snapshot)

    for booted in await asyncio.gather(boot("pty", "{console}"), boot("socket", "unix:{console}")):
        assert booted.failure == "", booted.transcript
        assert "> ping 10.0.2.2 20\n20 packets transmitted, 20 received" in booted.transcript
    assert not emulators(bench)
