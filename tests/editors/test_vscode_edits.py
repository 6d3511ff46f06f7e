"""From a click in real VS Code to an edit or a diagnostic."""

import re

from playwright.sync_api import expect

from tests.editors.vscode_crates import FROST_REWRITTEN, WIND_REWRITTEN, held, write_frost
from tests.editors.vscode_host import NEEDS

pytestmark = NEEDS


def test_a_click_ends_in_an_edit_that_one_undo_takes_back_and_typing_meanwhile_is_kept(bench, vscode):
    write_frost(bench)
    before = bench.read()
    with vscode.window() as window:
        window.open()
        window.go_to(before, "for reading")
        with held(bench):
            window.act("Idiomize: search with")
            window.busy("untouched")
            window.keys.press("Control+Home")
            window.keys.insert_text("/* typed 🦀 */")
            window.keys.press("Enter")
            expect(window.code).to_contain_text("typed")
        window.notice("applied 1 verified rewrite. Evidence:")
        expect(window.code).to_contain_text(FROST_REWRITTEN)
        expect(window.code).to_contain_text("/* typed")
        assert bench.read() == before
        window.idle()

        window.keys.press("Control+z")
        expect(window.code).not_to_contain_text(FROST_REWRITTEN)
        window.save()
        assert bench.read() == f"/* typed 🦀 */\n{before}"

        window.go_to(bench.read(), "for reading")

        def change_the_diagnostics():
            bench.write({"reox.toml": 'ignore = ["search-loop"]\n'})
            expect(window.hints).to_have_count(0)
            bench.write({"reox.toml": ""})
            expect(window.hints).to_have_count(1)

        window.act("Silence search-loop everywhere", meanwhile=change_the_diagnostics)
        expect(window.hints).to_have_count(0)
        assert "search-loop" in bench.read("reox.toml")


def test_a_gate_failure_is_shown_inline_and_in_the_runs_view(bench, vscode):
    bench.example()
    before = bench.read()
    with vscode.window() as window:
        window.open()
        window.go_to(before, "before < after")
        window.command("reox: Idiomize Function")
        window.notice("nothing changed")
        expect(window.warnings).to_have_count(1)
        hover = window.hover("reox: rejected rewrite")
        expect(hover).to_contain_text("a_failed_sensor_has_not_moved")
        expect(hover).to_contain_text("before != after")
        window.keys.press("Escape")

        window.act("Show the rejected diff")
        expect(window.old_side).to_contain_text("before < after || before > after")
        expect(window.new_side).not_to_contain_text("before < after")
        expect(window.new_side).to_contain_text("pub fn has_moved")
        window.command("View: Close Editor")

        window.act("Retry the rewrite")
        window.busy("reox: ")
        window.idle()
        window.go_to(before, "pub fn has_moved")  # The bulb may still hold the earlier attempt's actions.
        expect(window.bulb).to_have_count(0)
        window.go_to(before, "before < after")
        window.act("Dismiss the rejected rewrite")
        expect(window.warnings).to_have_count(0)

        window.command("reox: Open Last Run")
        expect(window.webview().locator("body")).to_contain_text("Rejected (by the test gate)")
        expect(window.runs.get_by_role("treeitem").filter(has_text="1 rejected")).to_have_count(2)
        window.run_row(re.compile(r"src/lib\.rs:47")).click()
        attempt = window.run_row("rejected by the test gate")
        attempt.get_by_text("rejected by the test gate").click(position={"x": 5, "y": 5})
        expect(window.new_side).to_contain_text("pub fn has_moved")
        attempt.hover()
        attempt.get_by_role("button", name="Open Log").click()
        expect(window.tab).to_contain_text(".log")
        expect(window.code).to_contain_text("a_failed_sensor_has_not_moved")
    assert bench.read() == before


def test_cancel_ends_the_job_and_a_file_that_changes_on_disk_keeps_its_change(bench, vscode):
    write_frost(bench)
    with vscode.window() as window:
        window.open("wind.rs")
        with held(bench):
            window.command("reox: Idiomize File")
            window.busy("untouched")
            window.status.click()
            window.pick("Cancel")
            window.notice("cancelled")
            window.idle()
            assert bench.reox("log", "--format", "json").json["runs"][0]["outcome"] == "cancelled"
            expect(window.code).to_contain_text("for gust in gusts")

            window.command("reox: Idiomize File")
            window.busy("untouched")
            window.command("View: Close Editor")
            expect(window.tab).to_have_count(0)
            changed = "// From another program.\n" + bench.read("src/wind.rs")
            bench.write({"src/wind.rs": changed})
        window.notice("applied 1")
        window.save()
    loop = changed[changed.index("for gust") : changed.index("\n}\n\n#[test]")]
    assert bench.read("src/wind.rs") == changed.replace(loop, WIND_REWRITTEN)


def test_a_change_on_disk_that_vs_code_has_not_noticed_stops_the_edit(bench, vscode):
    write_frost(bench)
    vscode.configure({"files.watcherExclude": {"**/src/**": True}})
    with vscode.window() as window:
        window.open()
        with held(bench):
            window.command("reox: Idiomize File")
            window.busy("untouched")
            changed = "// From another program.\n" + bench.read()
            bench.write({"src/lib.rs": changed})
        window.notice("nothing changed")
        expect(window.code).not_to_contain_text(FROST_REWRITTEN)
        expect(window.page.locator(".tab.dirty")).to_have_count(0)
    assert bench.read() == changed
