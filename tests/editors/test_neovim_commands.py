"""What the plugin does with no job: setup, roots, completion, bad input, health and help."""

import re
import shutil

import pytest
from pynvim import NvimError

from tests.editors.neovim import HINT, PLUGIN, neovim
from tests.workbench import manifest

pytestmark = pytest.mark.needs("nvim")

SUBCOMMANDS = "cancel diff doctor file function goal last log preview restart runs selection workspace"
FINDING = """
    pub fn any_zero(numbers: &[u8]) -> bool {
        for number in numbers {
            if *number == 0 {
                return true;
            }
        }
        false
    }
"""


def test_members_share_the_workspaces_server_and_dependencies_get_none(bench, monkeypatch):
    monkeypatch.setenv("CARGO_HOME", str(bench.root / "cargo"))
    packages = ["all/crates/a", "all/crates/b", "all/apart", "named", "cargo/registry/src/dependency"]
    bench.write(
        {
            "all/Cargo.toml": '[workspace] # Here.\nmembers = ["crates/*"]\nexclude = [\n  # "crates",\n  "apart",\n]\n',
            **{f"{package}/Cargo.toml": manifest() for package in packages},
            **{f"{package}/src/lib.rs": FINDING for package in packages},
            "named/Cargo.toml": manifest(extra='workspace = "../all"\n'),
            "100% a|b.rs": FINDING,
        }
    )
    with neovim(bench, 'vim.lsp.enable("reox")') as editor:
        editor.run("edit cargo/registry/src/dependency/src/lib.rs")
        servers = []
        for name in [*(f"{package}/src/lib.rs" for package in packages[:-1]), "100% a|b.rs"]:
            editor.open(name)
            servers += editor.servers()
        assert editor.until(lambda: editor.diagnostics(HINT))
        workspace, apart = str(bench.root / "all"), str(bench.root / "all/apart")
        assert [server.get("root") for server in servers] == [workspace, workspace, apart, workspace, None]
        assert editor.lua("return #vim.lsp.get_clients({ _uninitialized = true })") == 3


def test_settings_change_at_once_and_outlast_a_restart(bench):
    bench.crate(FINDING)
    with neovim(bench) as editor:
        editor.open()
        editor.until(lambda: editor.diagnostics(HINT))
        editor.lua('require("reox").configure({ editor = { hints = false } })')
        editor.until(lambda: not editor.diagnostics(HINT))
        editor.lua('require("reox").setup({ settings = { min_evidence = "plenty" } })')
        assert "min-evidence" in editor.message("plenty|min-evidence")
        editor.until(lambda: editor.diagnostics(HINT))

        [before] = editor.servers()
        editor.run("Reox restart")
        editor.until(lambda: editor.messages().count("min-evidence") == 2)
        editor.until(lambda: "restarted" in editor.messages())
        [after] = editor.servers()
        assert after["id"] != before["id"]
        editor.until(lambda: editor.lua("return #vim.lsp.get_clients()") == 1)
        editor.until(lambda: len(editor.diagnostics(HINT)) == 1)


def test_completion_and_errors_that_name_the_cause(bench):
    bench.crate(FINDING)
    with neovim(bench) as editor:
        assert editor.completions("Reox ") == SUBCOMMANDS.split()
        assert editor.completions("1,1Reox! f") == ["file", "function"]
        assert editor.completions("Reox cancel ") == ["all", "latest"]
        assert editor.completions("Reox cancel all ") == editor.completions("Reox goal f") == []
        editor.press(":Reox wo<Tab>")
        assert editor.lua("return vim.fn.getcmdline()") == "Reox workspace"
        editor.press("<C-c>")

        for command, cause in {
            "Reox fiel": "`fiel` is no subcommand. Choose from cancel, diff",
            "Reox file now": "too many arguments. Use :Reox file.",
            "%Reox workspace": "takes no range",
            "Reox selection": "nothing is selected",
            "Reox file": "no Rust file",
            "Reox diff last first": "`first` is no attempt's number",
            "Reox cancel some": "cannot cancel `some`",
            "Reox cancel latest": "nothing is running",
            "Reox preview": "no preview is waiting",
            "Reox runs": "no runs yet",
            "Reox last": "no runs",
        }.items():
            editor.run(command)
            assert editor.message(re.escape(cause)).startswith("reox: ")

        for options, cause in {
            "{ setings = {} }": "`setings` is no option",
            '{ cmd = "reox-lsp" }': "`cmd` has to be a table, not a string",
            "{ settings = { test = { command = print } } }": "`settings.test.command` is a function",
        }.items():
            with pytest.raises(NvimError, match=cause):
                editor.lua(f'require("reox").setup({options})')


def test_a_long_message_is_shown_whole_and_never_stops_the_editor(bench):
    bench.crate(FINDING)
    with neovim(bench, "") as editor:
        editor.press("ityping")
        editor.lua('require("reox.say").error(("many words "):rep(40) .. "\\nand 100% of a second line")')
        editor.shows("and 100% of a second line")
        editor.press(" on")
        assert (editor.mode(), editor.line()) == ("i", "typing on")
        editor.lua("vim.notify = function(text) vim.g.noted = text end require('reox.say').info('hello')")
        assert editor.lua("return vim.g.noted") == "reox: hello"


def test_health_says_which_server_runs_or_why_none_can(bench):
    bench.crate(FINDING)
    with neovim(bench) as editor:
        editor.open()
        assert f"is running for {bench.root}" in editor.health()
        assert "The server is " in editor.text()

        editor.lua('require("reox").setup({ cmd = { "no-such-server" } })')
        assert re.search("ERROR.*cannot find the server `no-such-server`", editor.health())
        editor.run("Reox restart")
        assert "give setup() its `cmd`" in editor.message("no-such-server")


def test_the_help_has_a_tag_for_each_subcommand_and_no_dead_link(bench):
    shutil.copytree(PLUGIN / "doc", bench.root / "doc")
    links = set(re.findall(r"(?<!\w)\|([^\s|]+)\|", (PLUGIN / "doc/reox.txt").read_text()))
    with neovim(bench, "") as editor:
        editor.run("helptags doc | set runtimepath+=.")
        for tag in [*links, *(f":Reox-{name}" for name in SUBCOMMANDS.split()), "reox.setup()"]:
            editor.lua("vim.cmd.help(...)", tag)
            assert f"*{tag}*" in editor.line()
