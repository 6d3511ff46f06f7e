import os
import pty
import subprocess

import pytest

from tests.workbench import REPOSITORY, SCRIPTS, contents, manifest

LOOP = "pub fn has(v: &[u8]) -> bool {\n    /* é */ for x in v {\n        if *x == 0 {\n            return true;\n        }\n    }\n    false\n}\n"


def test_scan_lists_findings_outside_tests_and_runs_no_program(bench):
    lib = f"#[cfg(test)]\nmod checks;\nfn half_typed( {{}}\n{LOOP}"
    bench.crate(lib, {"src/checks.rs": LOOP, "tests/it.rs": LOOP, "src/latin.rs": LOOP.encode("latin-1")})
    reply = bench.reox("scan", bench.root, "--format", "json", cwd=bench.folder, env={"PATH": "/nonexistent"})
    [finding] = reply.json["findings"]
    assert [finding[key] for key in ("file", "line", "column", "rule")] == [
        "src/lib.rs",
        5,
        13,
        "search-loop",
    ]
    assert "latin.rs is not UTF-8" in reply.err
    assert bench.reox("scan").out.startswith("src/lib.rs:5:13: search-loop: ")
    assert (reply.code, bench.reox("scan", "--check").code) == (0, 1)


def test_a_large_file_is_scanned_in_a_worker_that_imports_nothing_from_the_workspace(bench):
    trap = "raise SystemExit('imported from the workspace')"
    bench.crate(LOOP * 1000, {"src/small.rs": LOOP, "multiprocessing.py": trap, "pickle.py": trap})
    assert len(bench.reox("scan", "--format", "json").json["findings"]) == 1001


def test_a_locale_without_a_name_s_characters_gets_escapes(bench):
    bench.crate("", {"src/café.rs": LOOP})
    assert bench.reox("scan", env={"PYTHONIOENCODING": "ascii"}).out.startswith(r"src/caf\xe9.rs:2")


def test_usage_has_one_pair_of_brackets_and_whole_words(bench):
    bench.crate("")
    shown = bench.reox("fix", "--help", env={"COLUMNS": "80"}).out
    assert "[[" not in shown
    assert "identical" in shown


def test_help_shows_no_value_after_a_flag_that_takes_none(bench):
    bench.crate("")
    rows = [row.strip("│ ").split() for row in bench.reox("scan", "--help").out.splitlines()]
    assert [row[1] for row in rows if row[:1] == ["--check"]] == ["Exit"]


def test_a_working_folder_without_rust_is_named_in_full(bench):
    bench.crate("", {"empty/x": ""})
    empty = bench.root / "empty"
    assert f"no Rust files in {empty}. Give" in bench.reox("scan", cwd=empty).err


@pytest.mark.needs("git")
def test_since_head_before_the_first_commit_says_to_commit(bench):
    bench.crate(LOOP)
    subprocess.run(["git", "init", "--quiet"], cwd=bench.root, check=True)
    assert "Commit first" in bench.reox("scan", "--since", "HEAD").err


@pytest.mark.needs("cargo")
def test_fix_says_how_to_verify_code_that_no_check_runs(bench):
    bench.crate(LOOP.replace("/* é */ ", "std::env::args();\n    "))
    assert "add a test for it" in bench.reox("fix", "--select", "search-loop").err


def test_rules_lists_and_explains(bench):
    names = [rule["name"] for rule in bench.reox("rules", "--format", "json").json["rules"]]
    assert [line.split()[0] for line in bench.reox("rules").out.splitlines()] == names
    assert "```rust" in bench.reox("rules", "index-loop").out


@pytest.mark.parametrize(
    ("files", "arguments", "complaint"),
    [
        ({}, ["fix", "nowhere"], "nowhere does not exist"),
        ({"notes.txt": ""}, ["scan", "notes.txt"], "not a Rust file"),
        ({"empty/x": ""}, ["fix", "empty"], "no Rust files in empty"),
        ({}, ["fix", "--write"], "cargo was not found on PATH. Install Rust"),
        ({"reox.toml": "[bild]"}, ["fix"], "Did you mean `build`?"),
        ({}, ["fix", "--run-timeout", "0"], "`run.timeout` should be greater than 0"),
        ({}, ["verify"], "--patch FILE or --since REV"),
        ({}, ["verify", "--patch", "gone.diff"], "cannot read gone.diff"),
        (
            {"p": "--- a/src/lib.rs\n+++ b/src/lib.rs\n@@ -1 +1 @@\n-x\n+y\n"},
            ["verify", "--patch", "p"],
            "does not apply",
        ),
        ({}, ["apply"], "Run `reox fix` first"),
        ({}, ["undo"], "written nothing"),
        ({}, ["log", "nonesuch"], "no run 'nonesuch'"),
        ({}, ["rules", "index_loop"], "Did you mean index-loop?"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(bench, files, arguments, complaint):
    bench.crate(LOOP, files)
    bench.set_user_settings()
    before = contents(bench.root)
    reply = bench.reox(*arguments, env={"PATH": "/nonexistent"})
    [line] = reply.err.splitlines()
    assert (reply.code, reply.out) == (2, "")
    assert complaint in line
    assert contents(bench.root) == before


@pytest.mark.needs("cargo")
@pytest.mark.parametrize(
    ("files", "complaint", "detail"),
    [
        (
            {"src/lib.rs": "pub fn f() -> u8 {\n    true\n}\n"},
            "mismatched types (src/lib.rs:2)",
            "expected `u8`, found `bool`",
        ),
        ({"Cargo.toml": manifest(extra="[dependencies")}, "cargo cannot load", "Cargo.toml:5"),
        ({"reox.toml": "run.expect = 'ready'"}, "Set `run.command` too", ""),
        ({"reox.toml": "test.command = 'no-such-program'"}, "cannot be started", "no-such-program"),
    ],
)
def test_a_broken_baseline_is_an_error_with_the_tool_s_own_words(bench, files, complaint, detail):
    bench.crate(LOOP, files)
    reply = bench.reox("fix")
    headline, _, rest = reply.err.partition("error: ")[2].partition("\n")
    assert (reply.code, complaint in headline, detail in rest) == (2, True, True), reply.err
    assert bench.reox("log", "--format", "json").json["runs"][0]["outcome"] == "error"


@pytest.mark.needs("cargo", "cargo-clippy")
def test_a_terminal_gets_progress_and_colour_but_no_escape_from_the_source(bench):
    bench.crate("// \x1b]0;title\x07 [red]\n" + LOOP.replace("/* é */ ", ""))
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "PYTHONPATH": str(REPOSITORY)}
    command = [SCRIPTS / "reox", "fix", "--min-evidence", "builds"]
    with subprocess.Popen(command, cwd=bench.root, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b"".join(iter(lambda: read(ours), b"")).decode()
    assert "untouched code" in shown
    assert "\x1b[32m+    v.iter().any(" in shown or "\x1b[32m+    v.contains(" in shown
    assert r"// \x1b]0;title\x07 [red]" in shown


def read(terminal):
    try:
        return os.read(terminal, 4096)
    except OSError:
        return b""
