"""Code actions on the example kernel, through a real server and real QEMU."""

from lsprotocol.types import DiagnosticSeverity

from tests.boot.kernels import (
    DRIVER,
    LOST,
    NEEDS_QEMU,
    NO_TRANSMISSION,
    NO_VOLATILE_READ,
    UNREACHED,
    edit,
    emulators,
    example_kernel,
)
from tests.lsp.session import editing
from tests.model_loop.scripts import patch
from tests.model_server import ModelServer

pytestmark = NEEDS_QEMU


async def test_a_models_wrong_rewrites_become_diagnostics(bench):
    example_kernel(bench)
    with ModelServer() as server:
        (bench.config / "reox/reox.toml").write_text(
            f"model = 'scripted'\nbase-url = '{server.url}'\n"
            f"[loop]\nplan = false\nrepairs = 0\nattempts = 1\n[sandbox]\n{'enabled = false' * bench.plain}\n"
        )
        async with editing(bench) as editor:
            editor.open(DRIVER)

            async def refusal(replacement, severity):
                old, new = replacement
                server.script = lambda _: patch({"file": DRIVER, "old": old, "new": new})
                known = [each.message for each in editor.diagnostics(severity, DRIVER)]
                actions = await editor.actions(old.strip(), old.strip(), name=DRIVER)
                [to_a_goal] = [each for each in actions if each.command.arguments[0].get("askGoal")]
                [target] = to_a_goal.command.arguments
                await editor.command(
                    to_a_goal.command.command, target | {"askGoal": False, "goal": "Tidy it."}
                )
                assert "nothing changed" in await editor.ending()
                [diagnostic] = await editor.until(
                    lambda: [
                        each for each in editor.diagnostics(severity, DRIVER) if each.message not in known
                    ]
                )
                return diagnostic.message

            lost = await refusal(NO_TRANSMISSION, DiagnosticSeverity.Warning)
            assert lost.startswith("Rewrite rejected by the boot gate")
            assert f"> ping 10.0.2.2 20\n{LOST}" in lost
            dropped = await refusal(NO_VOLATILE_READ, DiagnosticSeverity.Warning)
            assert "integrity gate: it removes or merges `read_volatile`" in dropped
            assert "no check runs the changed code" in await refusal(
                UNREACHED, DiagnosticSeverity.Information
            )
            assert not editor.edits


async def test_cancelling_ends_the_emulator(bench):
    example_kernel(bench)
    edit(bench, "reox.toml", '{ expect = ">" }', '{ expect = "a line that never comes", timeout = 600 }')
    async with editing(bench) as editor:
        editor.open(DRIVER)
        await editor.click("Idiomize: ", "while i < length", name=DRIVER)
        await editor.until(lambda: emulators(bench))
        await editor.command("reox.cancel")
        assert await editor.ending() == "reox: cancelled."
        assert not emulators(bench)
