"""Whatever a person does in whatever order, the buffer holds only their typing and verified rewrites."""

import asyncio
import random

import pytest

from tests.batch.crates import WRONG_ADVICE, cast
from tests.lsp.session import editing

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
NAMES = [f"step_{number}" for number in range(4)]


@pytest.mark.parametrize("seed", [1, 2])
async def test_typing_clicks_and_cancels_in_any_order(bench, seed):
    chooser, factors, notes = random.Random(seed), dict.fromkeys(NAMES, 3), dict.fromkeys(NAMES, "")

    def function(name, *, is_rewritten):
        text = f"// {name}:{notes[name]}\n{cast(name, factors[name])}\n"
        return text.replace(" as u8 as u32", "") if is_rewritten else text

    def as_typed(text):
        for name in NAMES:
            text = text.replace(function(name, is_rewritten=True), function(name, is_rewritten=False))
        return text

    def expected():
        return "".join(function(name, is_rewritten=False) for name in NAMES) + WRONG_ADVICE

    saved = expected()
    bench.crate(saved)
    async with editing(bench, own_client=True) as editor:
        editor.open()
        for _ in range(30):
            name, step = (
                chooser.choice(NAMES),
                chooser.choice(["note", "edit", "click", "file", "cancel", "wait"]),
            )
            old = function(name, is_rewritten=function(name, is_rewritten=True) in editor.text())
            if step in ("note", "edit"):
                notes[name] += chooser.choice(["é", "🦀", " x"]) * (step == "note")
                factors[name] += step == "edit"
                editor.type(old, function(name, is_rewritten=step == "note" and " as " not in old))
            elif step == "click":
                actions = await editor.actions(f"fn {name}", "}")
                for action in [each for each in actions if each.title.startswith("Idiomize")][:1]:
                    await editor.command(action.command.command, *action.command.arguments)
            elif step == "file":
                await editor.command("reox.idiomize", {"uri": editor.uri("src/lib.rs")})
            elif step == "cancel":
                await editor.command("reox.cancel")
            else:
                await asyncio.sleep(chooser.uniform(0.1, 2.5))
            assert as_typed(editor.text()) == expected()
        await editor.actions("fn differs")  # By its answer, the last command has been taken up.
        await editor.until(
            lambda: all(
                reports[-1].kind == "end" for reports in editor.client.progress_reports.values() if reports
            )
        )
        await editor.command("reox.idiomize", {"uri": editor.uri("src/lib.rs")})
        await editor.until(lambda: " as " not in editor.text())
        assert as_typed(editor.text()) == expected()
    assert bench.read() == saved
