"""`select`, `ignore` and the folder of a user's own idioms."""

import re

import pytest
from lsprotocol.types import DiagnosticSeverity

from reox_lsp._domain.errors import ReoxError
from reox_lsp._idioms.choice import Choice
from reox_lsp._workspace.settings_layers import Overrides, load_settings
from tests.lsp.session import editing
from tests.workbench import REPOSITORY

PAGE = (REPOSITORY / "docs/settings.md").read_text(encoding="utf-8")
[EXAMPLE] = re.findall(r"```scheme\n(.*?)```", PAGE, re.DOTALL)
[(BEFORE, AFTER)] = re.findall(r"It turns `(.*?)` into `(.*?)`", PAGE)
OWN = {"reox.toml": 'idioms = "idioms"', "idioms/count-chars.scm": EXAMPLE}
COUNTING = f"pub fn width(text: &str) -> usize {{\n    {BEFORE}\n}}\n"
NAMES = [
    "static-mut",
    "count-chars",
    "index-loop",
    "let-else",
    "literal-cast",
    "clippy::len_zero",
    "unused_mut",
]
KNOWN = {"clippy::all": (), "clippy::style": ["clippy::len_zero"], "clippy::len_zero": (), "unused_mut": ()}


def choice(bench, **flags):
    return Choice(load_settings(bench.root, Overrides(flags=flags)))


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        ({}, NAMES),
        ({"select": ["written"], "ignore": ["let-else"]}, ["index-loop"]),
        ({"select": ["let-else"], "ignore": ["written"]}, ["let-else"]),
        ({"select": ["let-else"], "ignore": ["let-else"]}, []),
        ({"select": ["own", "rustc"]}, ["count-chars", "unused_mut"]),
        ({"select": ["clippy::style"]}, ["clippy::len_zero"]),
        ({"ignore": ["clippy", "transpiled", "own", "unsafe"]}, ["index-loop", "let-else", "unused_mut"]),
        ({"select": ["clippy::needless_range_loop"]}, ["index-loop"]),
    ],
)
def test_names_and_groups(bench, flags, wanted):
    bench.crate("", OWN)
    chosen = choice(bench, **flags)
    chosen.learn_lints({**KNOWN, "clippy::needless_range_loop": ()})
    assert list(filter(chosen.wants, NAMES)) == wanted


def test_ignored_names_add_up_and_a_flag_can_select_one_again(bench):
    bench.crate("", {"reox.toml": 'select = "written"\nignore = ["let-else", "index-loop"]'})
    assert not any(map(choice(bench, ignore=["sum-loop"]).wants, [*NAMES, "sum-loop"]))
    assert list(filter(choice(bench, select=["let-else"]).wants, [*NAMES, "sum-loop"])) == ["let-else"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("index-lop", "index-loop"),
        ("index_loop", "index-loop"),
        ("static-mutt", "static-mut"),
        ("writen", "written"),
        ("count-char", "count-chars"),
        ("len_zero", "clippy::len_zero"),
        ("clippy::len-zero", "clippy::len_zero"),
        ("clippy::len_zeros", "clippy::len_zero"),
    ],
)
def test_an_unknown_name_gets_a_suggestion(bench, name, meant):
    bench.crate("", OWN)
    with pytest.raises(ReoxError, match=f"`ignore` names `{name}`.*Did you mean `{meant}`"):
        choice(bench, ignore=[name]).learn_lints(KNOWN)


@pytest.mark.parametrize(
    ("files", "flags", "complaint"),
    [
        ({}, ["--select", ","], "--select is empty"),
        ({}, ["--select", "qqq"], "`reox rules` lists"),
        ({"reox.toml": 'idioms = "none"'}, [], "none, which is not a folder"),
        ({"idioms/let-else.scm": EXAMPLE}, [], "let-else.scm: `let-else` is the name of a built-in rule"),
        ({"idioms/My_rule.scm": EXAMPLE}, [], "My_rule.scm: an idiom's name has small letters"),
    ],
)
def test_bad_choices_are_errors(bench, files, flags, complaint):
    bench.crate("", OWN | files)
    reply = bench.reox("scan", *flags)
    assert (reply.code, complaint in " ".join(reply.err.split())) == (2, True), reply.err


def test_scan_and_rules_show_own_idioms_from_any_folder(bench):
    bench.crate(COUNTING * 3000, OWN)  # Large enough for a worker.
    inside = {"cwd": bench.root / "src"}
    first = bench.reox("scan", **inside).out.splitlines()[0]
    assert first == "lib.rs:2:5: count-chars: Count characters without collecting them."
    bench.crate(COUNTING)
    assert not bench.reox("scan", "--ignore", "let-else,own").out
    assert re.search(r"(?m)^count-chars +own +Count characters", bench.reox("rules", **inside).out)
    assert "$chars.count()" in bench.reox("rules", "count-chars").out


async def test_the_editor_shows_own_idioms(bench):
    bench.crate(COUNTING, OWN)
    async with editing(bench, env={"PATH": "/nonexistent"}) as editor:
        editor.open()
        [hint] = await editor.until(lambda: editor.diagnostics(DiagnosticSeverity.Hint))
        assert hint.code == "count-chars"


@pytest.mark.needs("cargo", "cargo-clippy")
def test_own_idioms_go_through_the_gates_and_need_more_than_a_built_in_rule(bench):
    swap = '((integer_literal) @match (#eq? @match "{}") (#set! replace "{}"))'
    lib = f"""{COUNTING}
pub fn step(n: u8) -> u8 {{
    n / 7
}}
pub fn pause() {{
    std::thread::sleep(std::time::Duration::from_nanos(11));
}}
pub fn is_blank(text: &str) -> bool {{
    text.len() == 0
}}
pub fn copies(all: &[u8]) -> Vec<u8> {{
    all.iter().rev().cloned().collect()
}}
#[test]
fn pauses() {{
    pause();
}}
"""
    bench.crate(lib, OWN | {"idioms/wrong.scm": swap.format(7, 8), "idioms/weak.scm": swap.format(11, 12)})
    assert "Did you mean `clippy::len_zero`" in bench.reox("fix", "--select", "clippy::len_zer").err

    rewrites = bench.fix("--write", "--select", "own", "--select", "clippy::cloned_instead_of_copied")

    assert {each["rule"]: (each["verdict"], each["evidence"] == "reached") for each in rewrites} == {
        "count-chars": ("verified", False),
        "wrong": ("rejected", False),
        "weak": ("unverified", True),
        "clippy::cloned_instead_of_copied": ("verified", False),
    }
    assert bench.read() == lib.replace(BEFORE, AFTER).replace("cloned", "copied")
