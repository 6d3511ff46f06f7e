"""Where `reox report` writes, and what the journal keeps for it."""

import os

import pytest

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._engine.journal import journaled
from reox_lsp._engine.past_runs import find_run
from reox_lsp._engine.result import Result
from reox_lsp._report.diff_lines import lines_of
from reox_lsp._report.figures import measures_of


@pytest.fixture
def run(bench):
    bench.crate("pub fn one() {}\n")
    with journaled("fix", [bench.root], bench.root) as journal:
        return journal.run


def test_it_replaces_a_report_and_nothing_else(bench, run):
    file = bench.root / "reox-report.html"
    for _ in range(2):
        assert bench.reox("report", "--format", "json").json == {"run": run, "file": str(file)}
    assert bench.reox("report", run, "-o", "-").out == file.read_text()
    assert "nothing to propose" in file.read_text()
    (bench.root / "link.html").symlink_to("src/lib.rs")
    os.mkfifo(bench.root / "pipe")
    causes = dict.fromkeys(["src/lib.rs", "link.html", "pipe"], "is no reox report")
    for name, cause in {**causes, "src": "is a folder", "Cargo.toml/a.html": "cannot write"}.items():
        reply = bench.reox("report", "-o", name)
        assert (reply.code, cause in reply.err) == (2, True), reply.err
    assert bench.read() == "pub fn one() {}\n"


def test_bad_requests_name_their_cause(bench):
    assert "there is no run 'last'" in bench.reox("report").err
    assert "cannot both" in bench.reox("report", "-o", "-", "--format", "json").err
    assert not (bench.folder / "reox-report.html").exists()


@pytest.mark.parametrize(
    ("command", "was_measured", "casts"),
    [("fix", False, [(2, 0)]), ("idiomize", True, [(2, 0)]), ("idiomize", False, [])],
)
def test_measures_add_up_and_an_editor_never_waits_for_them(bench, command, was_measured, casts):
    file = bench.crate("") / "src/lib.rs"
    before = Snapshot(bench.root, {}, {}).with_texts({file: b"pub fn one() -> u8 { 1 as u8 }\n"})
    result = Result(before, before, before.with_texts({file: b"pub fn one() -> u8 { 1 }\n"}))
    if was_measured:
        assert result.gains.before.casts == 1
    with journaled(command, [bench.root]) as journal:
        journal.record_result(result)
        journal.record_result(result)
    measures = measures_of(find_run("last", bench.root))
    assert [(each.before, each.after) for each in measures if each.label == "casts"] == casts


def test_a_diff_of_several_files_names_each():
    diff = (
        "--- a/gone.rs\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-x\n\\ No newline at end of file\n"
        "--- a/a b.rs\t\n+++ b/a b.rs\t\n@@ -7,1 +7,1 @@\n-f(a, b)\n+f(a, c)\n@@ -20,1 +20,2 @@\n y\n+++ b/z\n"
    )
    assert lines_of(diff) == [
        ("file", None, ["gone.rs"]),
        ("old", 1, ["x"]),
        ("file", None, ["a b.rs"]),
        ("old", 7, ["f(a, ", "b", ")"]),
        ("new", None, ["f(a, ", "c", ")"]),
        ("gap", None, []),
        ("same", 20, ["y"]),
        ("new", None, ["++ b/z"]),
    ]
