"""Verifying while the person is idle: when it may run, and that it is never in the way or out of date."""

import asyncio

import psutil
import pytest

from tests.end_to_end.test_clicks import LIB, REWRITTEN, name_of, rounds
from tests.lsp.session import PATIENCE, editing

pytestmark = pytest.mark.needs("cargo", "cargo-clippy", "bwrap")
ALWAYS = {"editor": {"verify-ahead": "always"}}
# Three times as long as the server waits before it starts.
A_WHILE = 4.5


@pytest.fixture
def frost(bench):
    bench.plain = False
    bench.set_user_settings()
    bench.crate(LIB, {"src/other.rs": "pub fn two() -> u8 {\n    2\n}\n"})
    return bench


async def noted(editor):
    async with asyncio.timeout(PATIENCE):
        while (title := (await editor.titles("for reading"))[0]).endswith("`any`"):
            await asyncio.sleep(2)  # Asking counts as moving the cursor.
    return title


def running(editor, name):
    children = psutil.Process(editor.client._server.pid).children(recursive=True)
    return [each for each in children if name_of(each).startswith(name)]


async def test_after_one_request_the_title_shows_the_evidence_and_the_click_runs_nothing(frost):
    async with editing(frost) as editor:
        editor.open()
        await editor.click("Idiomize function", "fn unrelated")
        await editor.ending()
        assert await noted(editor) in [
            f"Idiomize: search with `any` (verified: {each})" for each in ("identical", "compared")
        ]
        assert len(frost.reox("log", "--format", "json").json["runs"]) == 1
        assert not editor.edits
        assert not editor.client.messages

        await editor.click("Idiomize: ", "for reading")
        assert "applied 1 verified rewrite" in await editor.ending()
        assert REWRITTEN in editor.text()
        assert rounds(editor) == 0
    assert frost.reox("log", "--format", "json").json["runs"][0]["verified"] == 1


async def test_a_change_on_disk_that_nobody_reported_voids_it(frost):
    async with editing(frost) as editor:
        editor.tell("reox/userSettings", settings=ALWAYS)
        editor.open()
        await noted(editor)
        frost.write({"src/other.rs": "pub fn two() -> u8 {\n    3\n}\n"})
        await editor.click("Idiomize: ", "for reading")
        assert "applied 1" in await editor.ending()
        assert rounds(editor) == 1


@pytest.mark.parametrize("case", ["unasked", "workspace", "editor", "no sandbox", "untrusted"])
async def test_nothing_runs_without_the_person_s_leave_and_a_sandbox(frost, case):
    if case == "workspace":
        frost.write({"reox.toml": '[editor]\nverify-ahead = "always"'})
    if case == "no sandbox":
        frost.set_user_settings("enabled = false")
    async with editing(
        frost, {"editor": ALWAYS, "untrusted": {"editor": {"trusted": False}}}.get(case)
    ) as editor:
        if case in ("no sandbox", "untrusted"):
            editor.tell("reox/userSettings", settings=ALWAYS)
        editor.open()
        await editor.titles("for reading")
        await asyncio.sleep(A_WHILE)
        assert not frost.home.exists()


@pytest.mark.parametrize("work", ["typing", "a click", "the command line"])
async def test_it_gives_way(frost, work):
    frost.write({"src/lib.rs": frost.read().replace("assert!(", "std::thread::park(); assert!(")})
    async with editing(frost) as editor:
        editor.tell("reox/userSettings", settings=ALWAYS)
        editor.open()
        await editor.titles("for reading")
        [stuck] = await editor.until(lambda: running(editor, "sample-"))
        if work == "typing":
            editor.type("pub mod", " pub mod")
        elif work == "a click":
            await editor.click("Idiomize function", "fn unrelated")
        else:
            assert await asyncio.to_thread(frost.fix, "src/other.rs") == []
        await editor.until(lambda: not name_of(stuck))
    assert [path.name for path in frost.home.glob("cache/shadows/*/mounted-?")] == ["mounted-0"]


async def test_the_server_outlives_its_other_processes(frost):
    async with editing(frost) as editor:
        editor.open()
        await editor.click("Idiomize: ", "for reading")
        await editor.doing("untouched")
        for child in psutil.Process(editor.client._server.pid).children():
            child.kill()
        await editor.message("ended unexpectedly")
        editor.type("pub mod", "\npub mod")
        await editor.click("Idiomize: ", "for reading")
        assert "applied 1" in await editor.ending()
