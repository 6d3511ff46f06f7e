import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reox_lsp._domain.chat import BadReplyError, ToolCall
from reox_lsp._domain.edits import Span, apply_edits
from reox_lsp._proposers.model.context import listing, surroundings
from reox_lsp._proposers.model.items import called
from reox_lsp._proposers.model.tools import answer
from reox_lsp._proposers.model.view import FileView
from tests.proposers.model.viewing import view

LIB = """
    //! ```
    //! assert_eq!(sample::double(1), SECRET);
    //! ```
    mod shapes;
    use shapes::Square;

    /// Doubles.
    ///
    /// ```
    /// assert_eq!(sample::double(2), SECRET);
    /// ```
    ///
    ///     assert_eq!(sample::double(3), SECRET);
    ///
    /// And that is all.
    pub fn double(n: u32) -> u32 { n * 2 }

    /** ~~~
     * SECRET
     * ~~~ */
    fn area(square: &Square) -> u32 { double(square.side) }

    /// ```
    /// never_closed(SECRET);
    pub fn total(squares: &[Square]) -> u32 { squares.iter().map(area).sum() }

    fn unrelated() {}

    // It should be SECRET.
    #[test]
    fn loose() { assert_eq!(double(4), SECRET); }

    macro_rules! case { ($name:ident, $n:expr) => { #[test] fn $name() { assert_eq!(double(1), $n); } }; }
    case!(five, SECRET);
    proptest::proptest! { #[test] fn any(n in 0..SECRET) {} }

    #[cfg(test)]
    mod checks;
    #[cfg(all(test, unix))]
    mod inline { const EXPECTED: u32 = SECRET; }
"""
FILES = {
    "src/shapes.rs": "pub struct Square { pub side: u32 }\npub struct Circle;\n",
    "src/checks.rs": "const EXPECTED: u32 = SECRET;\n",
    "tests/it.rs": "const EXPECTED: u32 = SECRET;\n",
    "tests/data.txt": "SECRET\n",
    ".env": "OPENAI_API_KEY=SECRET\n",
    "../outside.rs": "const OTHER: u32 = SECRET;\n",
}


@pytest.fixture
def seen(bench):
    return view(bench, LIB, FILES)


def use(seen, tool, room=10_000, **arguments):
    return answer(seen, ToolCall("1", tool, json.dumps(arguments)), room)


def test_every_kind_of_test_is_hidden_and_the_code_is_not(seen):
    shown = use(seen, "read_file", path="src/lib.rs")
    assert "SECRET" not in shown
    for kept in ("Doubles.", "And that is all.", "pub fn double", "fn area", "pub fn total", "fn unrelated"):
        assert kept in shown


def test_the_tools_see_only_sources(seen, bench):
    assert [line.split()[0] for line in use(seen, "list_files").splitlines()] == [
        "src/lib.rs",
        "src/shapes.rs",
    ]
    assert use(seen, "search", text="SECRET|EXPECTED") == "Nothing was found."
    for path in [*FILES.keys() - {"src/shapes.rs"}, "Cargo.toml", str(bench.root / ".env"), "src/../.env"]:
        assert use(seen, "read_file", path=path).startswith("That is none of the source files")


def test_search_says_where_and_reading_is_by_range(seen):
    assert use(seen, "search", text="struct Circle") == "src/shapes.rs:2 (in Circle): pub struct Circle;"
    assert use(seen, "read_file", path="./shapes.rs", first_line=2).splitlines()[1:] == ["pub struct Circle;"]
    assert "Cut after" in use(seen, "read_file", room=100, path="src/lib.rs")


def test_wrong_arguments_are_answered_and_an_unknown_tool_is_not(seen):
    assert "path Field required" in use(seen, "read_file", file="src/lib.rs")
    with pytest.raises(BadReplyError, match="'shell', which is no tool"):
        use(seen, "shell", command="ls")


def test_context_has_types_callees_and_callers_and_nothing_else(seen, bench):
    shown = surroundings(seen, called("area", seen.entries(bench.root / "src/lib.rs")), 10_000)
    for wanted in (
        "use shapes::Square;",
        "pub side: u32",
        "pub fn double(n: u32)",
        "squares.iter().map(area)",
    ):
        assert wanted in shown
    for unwanted in ("Circle", "unrelated", "SECRET", str(bench.root)):
        assert unwanted not in shown


def test_context_keeps_to_its_room(bench):
    table = "".join(f"    {n},\n" for n in range(5000))
    work = "    work();\n" * 50
    callers = "".join(f"fn user_{n}() -> u32 {{\n{work}    TABLE[{n}]\n}}\n" for n in range(200))
    seen = view(bench, f"static TABLE: [u32; 5000] = [\n{table}];\n{callers}".encode())
    entries = called("TABLE", seen.entries(bench.root / "src/lib.rs"))
    code, around = listing(seen, entries, 2000), surroundings(seen, entries, 2000)
    assert len(code) < 2600
    assert len(around) < 2600
    assert "4999,\n];" in code
    assert "TABLE[0]" in around
    assert "more users" in around


LINES = st.lists(st.sampled_from([b"a", b"b", b"", "é".encode()]), max_size=6)


@given(LINES, LINES, LINES, st.sampled_from([b"\n", b"\r\n"]), st.booleans(), st.booleans())
def test_an_edit_of_the_view_keeps_the_form_of_the_file(before, after, new, end, has_bom, goes_first):
    def text(*lines):
        return b"\xef\xbb\xbf" * has_bom + b"".join(line + end for line in lines)

    test = b"t" + end + b"u"
    real = text(*before, test, *after)
    file = FileView(real, [(Span(real.index(test), real.index(test) + len(test)), "<{}>")])
    lines = [*new, b"<1>", *after] if goes_first else [*before, b"<1>", *new]
    edits = file.edits_to(b"".join(line + b"\n" for line in lines))
    assert apply_edits(real, edits) == text(*(test if line == b"<1>" else line for line in lines))


@pytest.mark.parametrize(
    "test",
    [
        '#[cfg_attr(not(target_arch = "wasm32"), test)]\nfn check() { secret }',
        "mod checks { #![cfg(test)]\nconst WANTED: u8 = secret; }",
        '#[doc = "```"]\n#[doc = r#"secret"#]\n#[doc = "```"]',
        "/// > ```\n/// > secret\n/// > ```",
        "/// 1. ```\n///    secret\n///    ```",
    ],
)
def test_tests_in_unusual_forms_are_hidden(bench, test):
    [file] = view(bench, f"{test}\n#[cfg_attr(test, inline)]\npub fn shown() {{}}").files.values()
    assert b"secret" not in file.text
    assert b"pub fn shown" in file.text
