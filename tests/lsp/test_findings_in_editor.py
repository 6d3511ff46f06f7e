"""What the server does before any click, which is to run no other program."""

from lsprotocol.types import DiagnosticSeverity

from tests.lsp.session import editing
from tests.workbench import contents

HINT = DiagnosticSeverity.Hint
NO_PROGRAMS = {"PATH": "/nonexistent"}


async def test_findings_are_hints_that_follow_the_typing(bench):
    bench.example()
    before = contents(bench.root)
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        hints = await editor.until(lambda: editor.diagnostics(HINT))
        assert {hint.source for hint in hints} == {"reox"}
        assert (hints[0].code, editor.underlined(hints[0])) == ("push-loop", "for celsius in readings")

        editor.type("converted.push(celsius * 1.8 + 32.0);", "converted.push(celsius * ")
        editor.type("    for reading in", "    /* 🦀é\x0c */ for reading in")
        await editor.until(lambda: "push-loop" not in [hint.code for hint in editor.diagnostics(HINT)])
        assert "for reading in readings" in [editor.underlined(hint) for hint in editor.diagnostics(HINT)]
    assert contents(bench.root) == before
    assert not bench.home.exists()


async def test_actions_for_a_finding_a_selection_a_function_and_the_file(bench):
    bench.example()
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        actions = await editor.actions("for reading in", through="return true")
        assert [action.title for action in actions] == [
            "Idiomize: search with `any`",
            "Idiomize all 2 of search-loop in this file",
            "Idiomize selection",
            "Idiomize function `had_frost`",
            "Idiomize file",
            "Silence search-loop here, with a comment",
            "Silence search-loop everywhere, in reox.toml",
        ]
        assert {(action.kind, action.command.command) for action in actions[:5]} == {
            ("refactor.rewrite.idiomize", "reox.idiomize")
        }
        assert [action.title for action in await editor.actions("//! A weather")] == ["Idiomize file"]
        assert len(await editor.actions("for reading in", only=["refactor.rewrite.idiomize"])) == 4
        assert not await editor.actions("for reading in", only=["quickfix"])


async def test_bad_input_gets_the_command_line_s_message_and_the_server_lives_on(bench):
    bench.example()
    bench.write({"reox.toml": "min-evidnce = 'reached'"})
    expected = bench.reox("fix").err.removeprefix("error: ").strip()
    async with editing(bench, options={"min-evidence": "lots", "model": None}, env=NO_PROGRAMS) as editor:
        assert "`min-evidence` should be" in await editor.message("editor's reox settings")
        editor.open()
        assert await editor.message("min-evidnce") == f"reox: {expected}"
        await editor.click("Idiomize file", "fn warmest")
        assert await editor.message("min-evidnce") == f"reox: {expected}"

        (bench.root / "reox.toml").unlink()
        await editor.click("Idiomize file", "fn warmest")
        assert "rustup" in await editor.message("cargo was not found")
        await editor.command("reox.idiomize", {"uri": editor.uri("src/gone.rs")})
        await editor.message("gone.rs does not exist")
        await editor.command("reox.idiomize", {"uri": editor.uri("src/lib.rs"), "range": "all"})
        await editor.message("no LSP range")
        await editor.command("reox.idiomize")
        await editor.message("needs the `uri`")
        assert editor.diagnostics(HINT)
        assert not editor.edits
