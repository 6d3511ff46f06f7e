import re

import pytest

from reox_lsp._domain.errors import ReoxError
from reox_lsp._workspace.settings_layers import Overrides, load_settings


def load(bench, text, **overrides):
    bench.write({"reox.toml": text})
    return load_settings(bench.root, Overrides(**overrides))


def test_flags_beat_the_editor_which_beats_the_workspace_which_beats_the_user(bench):
    (bench.config / "reox/reox.toml").write_text(
        "[run]\ncommand = 'user'\nexpect = 'user'\ninput = 'user'\ntimeout = 1\n"
    )
    run = load(
        bench,
        "[run]\ncommand = 'workspace'\nexpect = ['workspace']\ninput = 'workspace'\n",
        editor={"run": {"command": "editor", "expect": ["editor"]}},
        flags={"run": {"command": ["flag"]}},
    ).run
    assert (run.command, run.expect, run.input, run.timeout) == (("flag",), ("editor",), "workspace", 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(bench, encoding):
    assert load(bench, 'min-evidence = "builds"\r\n'.encode(encoding)).min_evidence == "builds"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("min_evidence = 'builds'", "unknown setting `min_evidence`. Did you mean `min-evidence`?"),
        ("[run]\ncomand = 'x'", "Did you mean `run.command`?"),
        ("test-command = 'x'", "Did you mean `test.command`?"),
        ("min-evidence = 'lots'", "`min-evidence` should be 'builds', 'reached'"),
        ("test = 'make check'", "`test` should be a table: write [test]"),
        ("[build]\ncommand = []", "`build.command` should be a shell command"),
        ("[run]\ntimeout = -1", "`run.timeout` should be greater than 0"),
        ("[run]\nexpect = ['']", "`run.expect` should hold no blank text"),
        ("preset = 'linux'", "`preset` should be 'theseus'"),
        ("[boot]\nsteps = ['ping']", "`boot.steps` should be a list of tables"),
        ("[boot]\nsteps = [{ timeout = 1 }]", "should each have `send`, `expect` or both"),
        ("[boot]\nsteps = [{ expcet = 'x' }]", "Did you mean `boot.steps.expect`?"),
        ("[run", "is not valid TOML"),
        (b"# caf\xe9\n", "line 1 is not UTF-8"),
        ("[sandbox]\nnetwork = true", "a workspace cannot change the sandbox"),
    ],
)
def test_a_bad_file_is_one_line_that_names_the_cause(bench, text, complaint):
    with pytest.raises(ReoxError, match=re.escape(complaint)) as caught:
        load(bench, text)
    assert "reox.toml" in caught.value.message
    assert "\n" not in caught.value.message


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("steps = [{ expect = 'x' }]", "nothing starts the machine"),
        ("command = 'x'\nsteps = [{ send = 'x' }]", "should end with a line to `expect`"),
        ("command = 'x'\nconsole = 'pty'\nsteps = [{ expect = 'x' }]", "should hold {console}"),
    ],
)
def test_a_boot_check_that_cannot_work_is_refused(bench, table, complaint):
    with pytest.raises(ReoxError, match=re.escape(complaint)):
        load(bench, f"[boot]\n{table}")


def test_a_file_overrides_its_preset_key_by_key(bench):
    settings = load(bench, "preset = 'theseus'\n[boot]\ntimeout = 7")
    assert (settings.boot.timeout, settings.boot.console, settings.min_evidence) == (7, "socket", "reached")


def test_the_editor_cannot_loosen_the_sandbox(bench):
    with pytest.raises(ReoxError, match="cannot change the sandbox"):
        load(bench, "", editor={"sandbox": {"enabled": False}})


@pytest.mark.parametrize("files", [{"Cargo.toml": "[workspace]"}, {"main.rs": "fn main() {}"}])
def test_each_example_in_the_file_that_init_writes_is_valid(bench, files):
    bench.write(files)
    assert bench.reox("init").out == "wrote reox.toml\n"
    text = bench.read("reox.toml")
    assert "exists already" in bench.reox("init").err
    assert load(bench, text).run.command is None
    assert load(bench, re.sub(r"(?m)^# ([\w-]+ = )", r"\1", text)).run.expect == ("listening on *",)
