"""From keystrokes in a real Neovim to an edit or a diagnostic, through a real server and real cargo."""

import os
import re

import pytest

from tests.editors.neovim import HINT, INFORMATION, neovim
from tests.model_loop.scripts import DIGITS, RIGHT, digits_as, last_words
from tests.model_server import ModelServer

pytestmark = pytest.mark.needs("nvim", "cargo", "cargo-clippy")

FROST = """
    pub fn had_frost(readings: &[i32]) -> bool {
        for reading in readings {
            if *reading < 0 {
                return true;
            }
        }
        false
    }

    #[test]
    fn frost() {
        assert!(had_frost(&[1, -1]) && !had_frost(&[1]));
    }
"""
FROST_REWRITTEN = "readings.iter().any(|reading| *reading < 0)"
WIND_FILE = "src/100% wind|gusts.rs"
WIND = """
    pub fn doubled(gusts: &[u32]) -> Vec<u32> {
        // vim: set shiftwidth=13 :
        let mut out = Vec::new();
        for gust in gusts {
            out.push(gust * 2);
        }
        out
    }

    #[test]
    fn doubles() {
        assert_eq!(doubled(&[2]), [4]);
    }
"""
WIND_REWRITTEN = "gusts.iter().map(|gust| gust * 2).collect()"
UNREACHED = """
pub struct Log(std::fs::File);

pub fn any_lost(logs: &[Log]) -> bool {
    for log in logs {
        if log.0.metadata().is_err() {
            return true;
        }
    }
    false
}
"""
ON_DEMAND = 'require("reox").setup({ settings = { editor = { verify_ahead = "never" } } })'


def two_files(bench):
    bench.crate(FROST + f'\n    #[path = "{WIND_FILE[4:]}"]\n    pub mod wind;\n', {WIND_FILE: WIND})


class Turnstile:
    """Holds a job in its tests for as long as a test likes."""

    def __init__(self, bench):
        folder = bench.folder / "turnstile"
        folder.mkdir()
        self._reached, self._open = folder / "reached", folder / "open"
        bench.set_user_settings(f'write = ["{folder}"]')
        wait = f"touch {self._reached}; until test -e {self._open}; do sleep 0.05; done"
        bench.write({"reox.toml": f'[test]\ncommand = "{wait}; cargo test"\n'})

    def is_reached(self):
        return self._reached.exists()

    def open(self):
        self._open.touch()


def test_a_click_ends_in_an_edit_that_one_u_undoes_and_the_journal_shows(bench):
    bench.crate(FROST)
    bench.write({"src/lib.rs": ("\ufeff// é🦀\n" + bench.read()).replace("\n", "\r\n").encode()})
    saved = bench.read()
    with neovim(bench, ON_DEMAND) as editor:
        editor.open()
        before = editor.text()
        editor.until(lambda: editor.diagnostics(HINT))
        editor.click("Idiomize: ", "for reading")
        assert "applied 1 verified rewrite. Evidence: " in editor.ending()
        assert f"-> bool {{\n    {FROST_REWRITTEN}\n}}\n" in editor.text()
        editor.until(lambda: editor.status() == "")
        editor.press("u")
        assert editor.text() == before
        editor.press("<C-r>")
        editor.run("silent write")
        assert FROST_REWRITTEN in editor.text()
        loop = saved[saved.index("for reading") : saved.index("\r\n}\r\n")]
        assert bench.read() == saved.replace(loop, FROST_REWRITTEN)

        editor.run("Reox last")
        editor.shows("1 verified")
        [last, run] = editor.completions("Reox diff ")
        assert (last, editor.name()) == ("last", f"reox://{run}/report.md")
        assert editor.completions(f"Reox log {run} ") == ["1"]
        editor.run(f"Reox diff {run} 1")
        editor.shows(f"+    {FROST_REWRITTEN}")
        editor.press("<Tab>")
        editor.shows("---- test ----")
        editor.press("<CR>")
        assert editor.name() == "src/lib.rs"
        editor.run("Reox runs")
        editor.pick(f"{run}  idiomize: 1 verified")
        editor.shows(f"reox run {run}")
        editor.press("q")
        editor.run("Reox diff 7")
        assert editor.message("no attempt 7")


def test_a_gate_failure_sits_on_its_code_with_hover_and_actions(bench):
    bench.example()
    with neovim(bench, ON_DEMAND) as editor:
        editor.open()
        before = editor.text()
        editor.go_to("before < after")
        editor.run("Reox")
        assert "nothing changed" in editor.ending()
        [warning] = editor.until(editor.diagnostics)
        assert warning["line"].strip() == "before < after || before > after"
        assert re.search("test gate.*a_failed_sensor_has_not_moved", warning["message"])
        assert editor.text() == before

        editor.press("K")
        editor.shows("+    before != after")
        editor.press("ggO<CR><Esc>")
        editor.until(lambda: [each["row"] for each in editor.diagnostics()] == [warning["row"] + 2])

        editor.click("diff", "before < after")
        editor.until(lambda: editor.name().endswith(".diff"))
        assert "rejected by the test gate" in editor.text()
        assert "\n+    before != after\n" in editor.text()
        editor.press("q")

        editor.click("Retry", "before < after")
        assert "rejected by the test gate" in editor.ending()
        editor.until(lambda: len(editor.diagnostics()) == 1)
        assert len(editor.completions("Reox runs ")) == 3

        editor.click("Dismiss", "before < after")
        editor.until(lambda: not editor.diagnostics())


def test_cancel_ends_the_latest_job_or_all_of_them(bench):
    bench.crate(FROST)
    turnstile = Turnstile(bench)
    statusline = """ vim.o.statusline = "[%{v:lua.require'reox'.status()}]" """
    with neovim(bench, ON_DEMAND + statusline) as editor:
        editor.open()
        before = editor.text()
        editor.run("Reox file")
        editor.until(turnstile.is_reached)
        editor.shows("[reox: building and testing")
        editor.run("Reox function")
        editor.shows("[reox (2 jobs): ")
        editor.until(
            lambda: editor.lua("return vim.tbl_count(vim.lsp.get_clients()[1].progress.pending)") == 2
        )
        editor.run("Reox cancel latest")
        assert editor.ending() == "reox: cancelled."
        editor.shows("[reox: ")
        editor.run("Reox cancel")
        assert editor.ending() == "reox: cancelled."
        editor.shows("[]")
        assert editor.text() == before
    assert {run["outcome"] for run in bench.reox("log", "--format", "json").json["runs"]} == {"cancelled"}


def test_typing_goes_on_through_a_job_and_its_edit(bench):
    bench.crate(FROST)
    turnstile = Turnstile(bench)
    with neovim(bench, ON_DEMAND) as editor:
        editor.open()
        before = editor.text()
        editor.press("jV5j:Reox<CR>")
        editor.until(turnstile.is_reached)
        editor.press("Go// Typed during")
        typed = editor.text()
        turnstile.open()
        assert "applied 1" in editor.ending()
        edited = editor.text()
        assert FROST_REWRITTEN in edited
        assert editor.mode() == "i"
        editor.press(" and after.<Esc>")
        assert editor.line() == "// Typed during and after."
        for text in (edited, typed, before):
            editor.press("u")
            assert editor.text() == text


def test_a_file_that_changes_on_disk_during_a_job_keeps_that_change(bench):
    bench.crate(FROST)
    turnstile = Turnstile(bench)
    with neovim(bench, ON_DEMAND) as editor:
        editor.open()
        editor.run("Reox file")
        editor.until(turnstile.is_reached)
        bench.write({"src/lib.rs": "// From a checkout.\n" + bench.read().replace("< 0", "<= -1")})
        os.utime(bench.root / "src/lib.rs", (1, 1))
        turnstile.open()
        assert "applied 1" in editor.ending()
        assert editor.text().startswith("// From a checkout.\n")
        assert "readings.iter().any(|reading| *reading <= -1)" in editor.text()


def test_a_workspace_run_is_previewed_and_can_be_discarded_or_taken_in_part_or_whole(bench):
    two_files(bench)
    lib, wind = bench.read(), bench.read(WIND_FILE)
    with neovim(bench, ON_DEMAND + " vim.o.modeline, vim.o.modelines = true, 99") as editor:

        def preview():
            editor.run("Reox workspace")
            editor.until(lambda: editor.name() == "reox://preview")

        preview()
        shown = editor.text()
        assert "2 verified rewrites in 2 files" in shown
        assert all(part in shown for part in (FROST_REWRITTEN, WIND_REWRITTEN, f"{WIND_FILE}:"))
        editor.run("doautocmd BufEnter")
        assert "shiftwidth=13" in shown
        assert editor.lua("return vim.bo.shiftwidth") != 13
        editor.run("close")
        assert "discarded" in editor.ending()

        preview()
        assert editor.message("earlier run").endswith("these are an earlier run's verdicts")
        editor.run("Reox cancel latest")
        assert editor.ending() == "reox: cancelled."
        editor.until(lambda: editor.name() != "reox://preview")

        preview()
        editor.press("Xa")
        assert editor.message("no rewrite is ticked")
        editor.go_to(WIND_REWRITTEN)
        editor.press("xa")
        assert "applied 1 verified rewrite, checked again" in editor.ending()
        assert WIND_REWRITTEN in editor.text(WIND_FILE)
        editor.open()
        assert editor.text() == lib
        editor.open(WIND_FILE)
        editor.press("u")
        assert editor.text() == wind

        # Whoever has gone on working keeps the cursor.
        editor.run("Reox workspace")
        editor.press("Go// Typed meanwhile.")
        assert editor.message("a preview is waiting")
        assert (editor.mode(), editor.name()) == ("i", WIND_FILE)
        editor.press("<Esc>")
        editor.run("Reox preview")
        editor.press("a")
        assert "applied 2 verified rewrites." in editor.ending()
        assert FROST_REWRITTEN in editor.text("src/lib.rs")
        assert WIND_REWRITTEN in editor.text()
        assert editor.text().endswith("// Typed meanwhile.\n")
    assert (bench.read(), bench.read(WIND_FILE)) == (lib, wind)


def test_an_unverified_rewrite_is_applied_only_through_a_preview_that_warns(bench):
    bench.crate(UNREACHED)
    with neovim(bench, ON_DEMAND) as editor:
        editor.open()
        editor.run("Reox! file")
        assert "nothing changed" in editor.ending()
        [note] = editor.until(lambda: editor.diagnostics(INFORMATION))
        assert "unverified" in note["message"]
        editor.click("Preview", "for log in")
        screen = editor.shows("UNVERIFIED")
        assert "Not verified: " in screen
        assert ".any(" not in editor.text("src/lib.rs")
        editor.press("a")
        assert "applied a rewrite that is not verified" in editor.ending()
        assert "logs.iter().any(" in editor.text("src/lib.rs")


def test_a_goal_goes_as_typed_to_the_model_that_setup_names(bench):
    bench.crate(DIGITS)
    goal = 'Use |byte| "closures", 100% of them.'
    with ModelServer([digits_as(RIGHT), digits_as(RIGHT)]) as server:
        options = f'settings = {{ model = "scripted", base_url = "{server.url}" }}'
        with neovim(
            bench, f'require("reox").setup({{ {options}, api_key = function() return "own-key\\n" end }})'
        ) as editor:
            editor.open()
            editor.go_to("while count")
            editor.run(f"Reox goal {goal}")
            assert "applied 1 verified rewrite" in editor.ending()
            assert RIGHT in editor.text()
            editor.press("u")
            editor.go_to("while count")
            editor.run("Reox goal")
            editor.answer("What should change?", "Use an iterator.")
            assert "applied 1 verified rewrite" in editor.ending()
    assert goal in last_words(server.requests[0])
    assert "Use an iterator." in last_words(server.requests[1])
    assert server.requests[0].headers["authorization"] == "Bearer own-key"


def test_silencing_a_rule_makes_and_saves_reox_toml(bench):
    bench.crate(FROST)
    with neovim(bench, ON_DEMAND) as editor:
        editor.open()
        editor.until(lambda: editor.diagnostics(HINT))
        editor.click("reox.toml", "for reading")
        editor.until(lambda: not editor.diagnostics(HINT))
    assert bench.read("reox.toml") == 'ignore = ["search-loop"]\n'


def test_the_resting_cursor_is_told_to_the_server(bench):
    bench.crate(FROST)
    with neovim(bench, ON_DEMAND + " vim.o.updatetime = 10") as editor:
        editor.lua("""
            vim.api.nvim_create_autocmd("LspNotify", { callback = function(event)
              vim.g.cursor = event.data.method == "reox/cursor" and event.data.params.position or vim.g.cursor
            end })
        """)
        editor.open()
        editor.press("jw")
        editor.until(lambda: editor.lua("return vim.g.cursor") == {"line": 1, "character": 4})


def test_doctor_reports_in_a_window(bench):
    bench.crate(FROST)
    with neovim(bench, ON_DEMAND) as editor:
        editor.run("Reox doctor")
        editor.until(lambda: editor.name() == "reox://doctor")
        assert "cargo" in editor.text()
