"""What a person has silenced is not reported, and nothing else is hidden with it."""

import pytest

from reox_lsp._domain.edits import Span, apply_edits
from reox_lsp._idioms.silence import Silence, silencing_comment
from reox_lsp._syntax.source import parse
from reox_lsp._workspace.ignoring import ignoring
from tests.workbench import manifest

LINT = "clippy::needless_range_loop"
C2RUST = "#![allow(dead_code, non_camel_case_types, unused_assignments, unused_mut, clippy::all)]"


def is_silenced(tmp_path, text, rule="index-loop", files=None):
    """At `HERE`, in whichever file has it."""
    sources = {tmp_path / name: each.encode() for name, each in {"lib.rs": text, **(files or {})}.items()}
    [(path, at)] = [(path, text.index(b"HERE")) for path, text in sources.items() if b"HERE" in text]
    return Silence(sources, tmp_path).covers(path, rule, Span(at, at + 4))


@pytest.mark.parametrize(
    "text",
    [
        "fn f() {\n    // reox: allow(index-loop)\n    HERE;\n}",
        "fn f() {\r\n    //reox:allow( sum-loop , index-loop ) for speed\r\n    // More.\r\n    HERE;\r\n}",
        "fn f() {\n    HERE; // reox: allow(index-loop)\n}",
        "\ufeff// reox: allow(index-loop)\n/// Docs.\n#[inline]\nfn f() { if a { HERE } }",
        "fn f() { HERE }\n// reox: allow-file(index-loop)\n",
        f"#[allow({LINT})]\nfn f() {{ HERE }}",
        f'#[expect({LINT}, reason = "clearer")]\nimpl A {{ fn f() {{ HERE }} }}',
        f"fn f() {{ #[allow(\n unused,\n {LINT},\n)] for i in HERE {{}} }}",
        f"fn f() {{ match a {{ #[allow({LINT})] 1 => HERE, _ => 2 }} }}",
        f"mod m {{ #![allow({LINT})] fn f() {{ HERE }} }}",
        '#[cfg_attr(feature = "cargo-clippy", allow(needless_range_loop))]\nfn f() { HERE }',
        "#![allow(clippy::all)]\nfn f() { HERE }",
        f"{C2RUST}\n#[allow({LINT})]\nfn f() {{ HERE }}",
    ],
)
def test_silenced(tmp_path, text):
    assert is_silenced(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "fn f() {\n    // reox: allow(sum-loop)\n    HERE;\n}",
        "fn f() {\n    // reox: allow(index-loop)\n    other();\n    HERE;\n}",
        "fn f() {\n    other(); // reox: allow(index-loop)\n    HERE;\n}",
        'fn f() { g("// reox: allow-file(index-loop)"); HERE }',
        "/// Write // reox: allow-file(index-loop) for that.\nfn f() { HERE }",
        f"#[allow({LINT})]\nfn g() {{}}\nfn f() {{ HERE }}",
        f"// #[allow({LINT})]\nfn f() {{ HERE }}",
        f"#[warn({LINT})]\n#[allow(dead_code)]\nfn f() {{ HERE }}",
        f"{C2RUST}\nfn f() {{ HERE }}",
        "#![allow(non_camel_case_types)]\n#![allow(unused_assignments)]\n#![allow(unused_mut)]\n#![allow(clippy::all)]\nfn f() { HERE }",
    ],
)
def test_not_silenced(tmp_path, text):
    assert not is_silenced(tmp_path, text)


def test_a_module_s_file_inherits(tmp_path):
    files = {"a.rs": "mod inner;", "a/inner.rs": "fn f() { HERE }", "b.rs": ""}
    assert is_silenced(tmp_path, f"#![allow({LINT})]\nmod a;", files=files)
    assert is_silenced(tmp_path, f"#[allow({LINT})]\nmod a;\nmod b;", files=files)
    assert not is_silenced(tmp_path, f"mod a;\n#[allow({LINT})]\nmod b;", files=files)


def test_the_manifest(tmp_path):
    for level, silenced in (
        ('"allow"', True),
        ('{ level = "allow", priority = 1 }', True),
        ('"deny"', False),
    ):
        (tmp_path / "Cargo.toml").write_text(manifest(extra=f"[lints.clippy]\nneedless_range_loop = {level}"))
        assert is_silenced(tmp_path, "fn f() { HERE }") == silenced


@pytest.mark.parametrize(
    "text",
    [
        "fn f() {\n\tlet a = [\n\t\tHERE,\n\t];\n}\n",
        'fn f() {\n    g("two\nlines"); HERE;\n}\n',
        "#[inline]\nfn f() { HERE }",
        "/* A note. */ fn f() { HERE }",
        "fn f() {\n    match a {\n        1 => HERE,\n    }\n}\n",
    ],
)
def test_the_comment_that_an_action_adds_silences_and_changes_no_code(tmp_path, text):
    at = text.index("HERE")
    new = apply_edits(
        text.encode(), [silencing_comment(parse(text.encode()), "index-loop", Span(at, at + 4))]
    )
    assert is_silenced(tmp_path, new.decode())
    assert [line for line in new.decode().splitlines() if "reox:" not in line] == text.splitlines()
    assert ('"two\nlines"' in text) == (b'"two\nlines"' in new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[test]\nenabled = false", 'ignore = ["b"]\n\n[test]\nenabled = false'),
        ("\ufeff# Ours.\r\n", '\ufeffignore = ["b"]\r\n\r\n# Ours.\r\n'),
        ("ignore = ['a'] # Why.\r\n[test]\r\n", "ignore = ['a', \"b\"] # Why.\r\n[test]\r\n"),
        ('ignore = "a"\n', 'ignore = ["a", "b"]\n'),
        ('ignore = ["b"]\n', 'ignore = ["b"]\n'),
    ],
)
def test_ignoring_keeps_the_rest_of_the_settings_file(tmp_path, old, new):
    (tmp_path / "reox.toml").write_bytes(old.encode())
    assert ignoring(tmp_path / "reox.toml", "b").new.decode() == new


@pytest.mark.needs("cargo", "cargo-clippy")
def test_fix_leaves_what_is_silenced_and_the_lists_of_the_settings_add_up(bench):
    bench.crate(
        """
        // reox: allow(clippy::needless_return)
        pub fn a(x: u8) -> u8 { return x; }
        pub fn b(x: u8) -> u8 { return x; }
        pub fn c(x: &[u8]) -> bool { x.len() == 0 }
        pub fn d(x: bool) -> bool { x == true }
        """,
        {"reox.toml": 'ignore = ["clippy::len_zero"]'},
    )
    settings = bench.config / "reox/reox.toml"
    settings.write_text('ignore = "clippy::bool_comparison"\n' + settings.read_text())
    assert [(each["line"], each["rule"]) for each in bench.fix()] == [(3, "clippy::needless_return")]
