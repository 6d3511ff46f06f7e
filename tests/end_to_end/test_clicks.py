"""From a click to an edit or a diagnostic, through a real server and real cargo."""

import psutil
import pytest
from lsprotocol.types import DiagnosticSeverity, WorkDoneProgressCancelParams

from tests.lsp.session import editing

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")

LIB = """
    pub mod other;

    fn is_cold(reading: i32) -> bool {
        reading < 0
    }

    pub fn had_frost(readings: &[i32]) -> bool {
        for reading in readings {
            if is_cold(*reading) {
                return true;
            }
        }
        false
    }

    pub fn unrelated() -> u8 {
        1
    }

    #[test]
    fn frost() {
        assert!(had_frost(&[1, -1]) && !had_frost(&[1]));
    }
"""
REWRITTEN = "readings.iter().any(|reading| is_cold(*reading))"


@pytest.fixture
def frost(bench):
    bench.crate(LIB, {"src/other.rs": "pub fn two() -> u8 {\n    2\n}\n"})
    return bench


async def test_a_click_on_a_finding_rewrites_the_unsaved_buffer_and_names_the_evidence(frost):
    saved = frost.read()
    async with editing(frost) as editor:
        editor.open(text=saved.replace("\n", "\r\n"))
        editor.type("pub mod other;", "pub mod other; // 🦀")
        await editor.click("Idiomize: ", "for reading")
        assert "applied 1 verified rewrite. Evidence: " in await editor.ending()
        loop = saved[saved.index("for reading") : saved.index("\n}\n\npub fn unrelated")]
        expected = saved.replace(loop, REWRITTEN).replace("other;", "other; // 🦀").replace("\n", "\r\n")
        assert editor.text() == expected
        await editor.until(lambda: editor.progress()[-1].kind == "end")
        assert editor.progress()[0].cancellable
    assert frost.read() == saved
    assert frost.reox("log", "--format", "json").json["runs"][0]["verified"] == 1


async def test_a_rejected_attempt_is_a_diagnostic_that_follows_its_code_and_goes_with_it(bench):
    bench.example()
    async with editing(bench) as editor:
        editor.open()
        await editor.click("Idiomize function", "before < after")
        assert "nothing changed" in await editor.ending()
        [warning] = await editor.until(lambda: editor.diagnostics(DiagnosticSeverity.Warning))
        assert "test gate" in warning.message
        assert "a_failed_sensor_has_not_moved" in warning.message
        assert editor.underlined(warning) == "before < after || before > after"
        assert not editor.edits

        editor.type("//! A weather", "\n\n//! A weather")
        [moved] = await editor.until(
            lambda: [w for w in editor.diagnostics(DiagnosticSeverity.Warning) if w != warning]
        )
        assert moved.range.start.line == warning.range.start.line + 2
        editor.type("before < after", "before <= after")
        await editor.until(lambda: not editor.diagnostics(DiagnosticSeverity.Warning))


async def test_a_click_with_nothing_to_propose_says_why_and_how_to_name_a_model(frost):
    async with editing(frost) as editor:
        editor.open()
        await editor.click("Idiomize function", "fn unrelated")
        message = await editor.ending()
        assert "no built-in rule or clippy suggestion applies" in message
        assert 'model = "NAME"' in message


def rounds(editor):
    return sum(report.message == "building and testing the untouched code" for report in editor.progress())


async def test_typing_elsewhere_moves_the_rewrite_and_only_builds_again(frost):
    async with editing(frost) as editor:
        editor.open()
        await editor.click("Idiomize: ", "for reading")
        await editor.doing("untouched")
        editor.type("pub mod other;", "// A new first line.\npub mod other;")
        editor.type("    1\n", "    1 + 2\n")
        assert "applied 1" in await editor.ending()
        assert all(part in editor.text() for part in ("// A new first line.", "1 + 2", REWRITTEN))
        assert rounds(editor) == 1
        await editor.doing("building again")


@pytest.mark.parametrize(
    ("old", "new"), [("is_cold(*reading) {", "is_cold(*reading + 0) {"), ("reading < 0", "reading <= -1")]
)
async def test_typing_in_the_region_or_in_what_it_calls_verifies_afresh(frost, old, new):
    async with editing(frost) as editor:
        editor.open()
        await editor.click("Idiomize: ", "for reading")
        await editor.doing("untouched")
        editor.type(old, new)
        assert "applied 1" in await editor.ending()
        assert new.removesuffix(" {") in editor.text()
        assert ".any(" in editor.text()
        assert (rounds(editor), len(editor.edits)) == (2, 1)


async def test_a_region_that_keeps_changing_is_dropped(frost):
    async with editing(frost) as editor:
        editor.open()
        await editor.click("Idiomize: ", "for reading")
        for count in (1, 2):
            await editor.until(lambda count=count: rounds(editor) == count)
            editor.type("is_cold(*reading", "is_cold(*reading + 0")
        assert "kept changing" in await editor.ending()
        assert not editor.edits


async def test_another_buffer_that_does_not_build_gives_way_to_its_saved_text(frost):
    async with editing(frost) as editor:
        editor.open()
        editor.open("src/other.rs", "pub fn two() -> u8 {\n    half_typed\n}\n")
        await editor.click("Idiomize: ", "for reading")
        assert "src/other.rs does not build" in await editor.message("saved text")
        assert "applied 1" in await editor.ending()
        assert "half_typed" in editor.text("src/other.rs")


async def test_an_edit_that_the_editor_declines_is_not_called_applied(frost):
    async with editing(frost) as editor:
        editor.open()
        editor.accepts_edits = False
        await editor.click("Idiomize: ", "for reading")
        assert "did not apply" in await editor.ending()


async def test_a_workspace_run_edits_files_that_are_not_open(frost):
    frost.write({"src/lib.rs": b"\xef\xbb\xbf" + frost.read().encode()})
    async with editing(frost) as editor:
        await editor.command("reox.idiomizeWorkspace")
        assert "applied 1" in await editor.ending()
        assert f"-> bool {{\n    {REWRITTEN}\n}}" in editor.text()
    assert REWRITTEN not in frost.read()


@pytest.mark.parametrize("way", ["command", "progress", "shutdown"])
async def test_cancelling_ends_the_running_tests(bench, way):
    bench.crate(LIB.replace("assert!(", "std::thread::park(); assert!("), {"src/other.rs": ""})
    async with editing(bench) as editor:
        editor.open()
        await editor.click("Idiomize: ", "for reading")
        server = psutil.Process(editor.client._server.pid)
        stuck = await editor.until(
            lambda: [each for each in server.children(recursive=True) if name_of(each).startswith("sample-")]
        )
        if way == "command":
            await editor.command("reox.cancel")
        elif way == "progress":
            editor.client.window_work_done_progress_cancel(
                WorkDoneProgressCancelParams(*editor.client.progress_reports)
            )
        if way != "shutdown":
            assert await editor.ending() == "reox: cancelled."
    await editor.until(lambda: not name_of(stuck[0]))
    assert not editor.edits
    assert bench.reox("log", "--format", "json").json["runs"][0]["outcome"] == "cancelled"


def name_of(process):
    try:
        return process.name() if process.is_running() and process.status() != psutil.STATUS_ZOMBIE else ""
    except psutil.Error:
        return ""
