"""Findings stay out of the way: grouped, explained on demand, and silenced in one step."""

import pytest
from lsprotocol.types import CodeActionTriggerKind, DiagnosticSeverity

from tests.lsp.session import editing

HINT = DiagnosticSeverity.Hint
NO_PROGRAMS = {"PATH": "/nonexistent"}


def summing(name, loops=1):
    body = "".join(
        f"    let mut t{n} = 0;\n    for v{n} in all {{\n        t{n} += v{n}.len();\n    }}\n"
        for n in range(loops)
    )
    total = " + ".join(f"t{n}" for n in range(loops))
    return f"pub fn {name}(all: &[String]) -> usize {{\n{body}    {total}\n}}\n"


def codes(editor):
    return [hint.code for hint in editor.diagnostics(HINT)]


@pytest.mark.parametrize(
    ("functions", "loops", "hints", "ending"),
    [
        (3, 2, 6, "`sum`"),
        (20, 5, 20, "(and 4 more like it in this function)"),
        (1000, 5, 1, "4,999 more like it in this file)"),
    ],
)
async def test_the_more_findings_the_more_each_hint_stands_for(bench, functions, loops, hints, ending):
    bench.crate("".join(summing(f"f{n}", loops) for n in range(functions)))
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        shown = await editor.until(lambda: editor.diagnostics(HINT))
        assert len(shown) == hints
        assert shown[0].message.endswith(ending)
        # One that has no hint of its own can still be clicked.
        titles = await editor.titles("for v1 in")
        assert titles[0].startswith("Idiomize: ")
        assert titles[1] == f"Idiomize all {functions * loops:,} of sum-loop in this file"


async def test_a_large_file_s_actions_are_in_the_right_place_before_it_is_scanned_again(bench):
    bench.crate("".join(summing(f"f{n}", 2) for n in range(400)) + summing("last").replace("v0", "mine"))
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        await editor.until(lambda: editor.diagnostics(HINT))
        editor.type("pub fn f0", "// 🦀\n\n\npub fn f0")
        editor.type("pub fn f200", "\npub fn f200")
        actions = await editor.actions("for mine")
        line = editor.text().partition("for mine")[0].count("\n")
        assert actions[0].command.arguments[0]["range"]["start"] == {"line": line, "character": 4}
        assert "Idiomize function `last`" in [action.title for action in actions]


async def test_hover_explains_an_idiom_and_is_silent_elsewhere(bench):
    bench.crate(summing("total"))
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        text = await editor.hover("for v0")
        assert text.startswith("**reox: sum-loop**\n\nAdd up with `sum`")
        assert "words.iter().map(|word| word.len()).sum()" in text
        assert await editor.hover("total") is None


async def test_no_light_bulb_comes_unasked_away_from_a_finding(bench):
    bench.crate(summing("total"))
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        assert not await editor.titles("total", trigger=CodeActionTriggerKind.Automatic)
        assert "Idiomize file" in await editor.titles("total", trigger=CodeActionTriggerKind.Invoked)
        assert await editor.titles("for v0", trigger=CodeActionTriggerKind.Automatic)


async def test_silencing_by_a_comment_and_then_in_the_settings(bench):
    bench.crate((summing("one") + summing("two").replace("v0", "w")).replace("\n", "\r\n").encode())
    async with editing(bench, env=NO_PROGRAMS, own_client=True) as editor:
        editor.open()
        await editor.until(lambda: len(codes(editor)) == 2)
        await editor.click("Silence sum-loop here", "for v0")
        await editor.until(lambda: len(codes(editor)) == 1)
        assert "= 0;\r\n    // reox: allow(sum-loop)\r\n    for v0" in editor.text()

        await editor.click("Silence sum-loop everywhere", "for w")
        await editor.message("reox.toml ignores sum-loop.")
        await editor.until(lambda: not codes(editor))
    assert bench.read("reox.toml") == 'ignore = ["sum-loop"]\n'
    assert bench.reox("scan", "--format", "json").json["findings"] == []


async def test_settings_take_effect_at_once(bench):
    bench.crate(summing("total"))
    async with editing(bench, env=NO_PROGRAMS) as editor:
        editor.open()
        await editor.until(lambda: codes(editor))
        editor.configure({"editor": {"hints": False}})
        await editor.until(lambda: not codes(editor))
        editor.configure({})
        await editor.until(lambda: codes(editor))

        editor.tell("reox/userSettings", settings={"model": "mine", "base-url": "http://127.0.0.1:9/v1"})
        assert "Idiomize file with mine" in await editor.titles("total")
        assert await editor.ask("reox/model") == "mine"
        editor.tell("reox/userSettings", settings={})
        assert "Idiomize file" in await editor.titles("total")

        # No editor reports a change to the file in the home folder.
        (bench.config / "reox/reox.toml").write_text('ignore = ["sum-loop"]')
        assert not any(title.startswith("Idiomize: ") for title in await editor.titles("for v0"))


@pytest.mark.needs("cargo")
async def test_an_untrusted_workspace_shows_findings_and_runs_nothing(bench):
    bench.crate(summing("total"))
    async with editing(bench, {"editor": {"trusted": False, "preview": "perhaps"}}) as editor:
        editor.open()
        await editor.until(lambda: codes(editor))
        assert not any(title.startswith("Idiomize") for title in await editor.titles("for v0"))
        for command in ("reox.idiomize", "reox.idiomizeWorkspace"):
            await editor.command(command, {"uri": editor.uri("src/lib.rs")})
            await editor.message("not trusted")
        with pytest.raises(Exception, match="not trusted"):
            await editor.ask("reox/doctor")
        assert not (bench.home / "cache").exists()
        editor.configure({"editor": {"trusted": True}})
        assert "Idiomize file" in await editor.titles("for v0")
