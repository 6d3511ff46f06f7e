"""The model's loop from a click."""

import pytest
from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity

from tests.editors.neovim import neovim
from tests.lsp.session import editing
from tests.model_loop.scripts import BROKEN, DIFFERS, DIGITS, RIGHT, declined, digits_as, last_words, set_up
from tests.model_server import ModelServer

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")


async def test_two_wrong_replies_are_two_diagnostics_and_the_right_one_is_the_edit(bench):
    bench.crate(DIGITS)
    with ModelServer([digits_as(BROKEN), digits_as(DIFFERS), digits_as(RIGHT)]) as server:
        set_up(bench, top=f'model = "scripted"\nbase-url = "{server.url}"')
        async with editing(bench) as editor:
            editor.open()
            await editor.click("Idiomize function `leading_digits` with scripted", "while count")
            assert "applied 1 verified rewrite" in await editor.ending()
            await editor.until(lambda: editor.client.diagnostics and editor.progress()[-1].kind == "end")
            built, compared = await editor.until(
                lambda: len(found := editor.diagnostics(DiagnosticSeverity.Warning)) == 2 and found
            )
            assert len(editor.edits) == 1
            assert "text.iter().take_while(|byte| byte.is_ascii_digit()).count()" in editor.text()
            assert "rejected by the build gate: error[E0599]" in built.message
            assert "rejected by the compare gate: leading_digits(" in compared.message
            assert "leading_digits" in editor.underlined(compared)
    assert "no method named `is_a_numeral_at_all`" in last_words(server.requests[1])
    assert "returned 0, now returns 1" in last_words(server.requests[2])


async def test_an_editor_with_no_text_prompt_offers_goals_to_choose_from(bench):
    bench.crate(DIGITS)
    with ModelServer([declined("There is no other way.")]) as server:
        async with editing(bench, {"model": "scripted", "base-url": server.url}) as editor:
            editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: params.actions[0])
            editor.open()
            await editor.command("reox.idiomize", {"uri": editor.uri("src/lib.rs")})
            assert "only the editor's settings name scripted" in await editor.message("nothing was sent")
            await editor.click("Idiomize function `leading_digits` with scripted, to a goal", "while count")
            assert "There is no other way." in await editor.ending()
    [request] = server.requests
    assert "Remove the unsafe code." in last_words(request)


# The lines of docs/editors.md, for a Neovim with no plugin.
ASK_GOAL = """
    vim.lsp.config("reox", {
      capabilities = { experimental = { reoxAskGoal = true } },
      handlers = { ["reox/askGoal"] = function(_, params) return vim.fn.input(params.prompt .. " ") end },
    })
"""


@pytest.mark.needs("nvim")
def test_in_neovim_a_typed_goal_lands_in_the_buffer(bench):
    bench.crate(DIGITS)
    with ModelServer([digits_as(RIGHT)]) as server:
        set_up(bench, top=f'model = "scripted"\nbase-url = "{server.url}"')
        with neovim(bench, ASK_GOAL, plugin=False) as editor:
            editor.open()
            editor.click("with scripted, to a goal…", "while count")
            editor.answer("What should change?", "Use an iterator.")
            assert "applied 1 verified rewrite" in editor.ending()
            assert RIGHT in editor.text()
    assert "# Goal\n\nUse an iterator." in last_words(server.requests[0])
