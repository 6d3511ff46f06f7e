import json
from textwrap import dedent

import pytest

from reox_lsp._domain.chat import BadReplyError
from reox_lsp._proposers.model.patches import PATCH_FORM, PatchError, patched, read_patch
from tests.proposers.model.viewing import view

LIB = dedent("""\
    use std::fmt;

    /// Counts.
    ///
    /// ```
    /// assert_eq!(sample::count(), 2);
    /// ```
    #[inline]
    pub fn count() -> u32 {
        let mut hi = 0;
        let mut i = 0;
        hi += 1;
        i += 1;
        add(
            hi,
            i,
        )
    }

    fn add(a: u32, b: u32) -> u32 {
        let sum = a + b;
        sum
    }

    struct Pair;

    impl Pair {
        fn add(a: u32, b: u32) -> u32 {
            let sum = a + b;
            sum
        }
    }

    #[test]
    fn counts() {
        let mut i = 0;
    }
""")


def apply(bench, *replacements, lib=LIB, name="src/lib.rs"):
    seen = view(bench, lib, {"src/other.rs": "fn other() {}\n", "build.rs": "fn main() {}\n"})
    result = patched(seen, read_patch(json.dumps(replacements)), bench.root / "src/lib.rs")
    return result.texts[bench.root / name].decode()


@pytest.mark.parametrize(
    ("replacement", "old", "new"),
    [
        ({"old": "i += 1;", "new": "i += 2;"}, "    i += 1;", "    i += 2;"),
        ({"old": "let mut i = 0;", "new": "let i = 1;"}, "let mut i = 0;\n    hi", "let i = 1;\n    hi"),
        (
            {"old": "hi+=1 ;\n\t i += 1;", "new": "one();\ntwo();"},
            "hi += 1;\n    i += 1;",
            "one();\n    two();",
        ),
        ({"old": "add(hi, i)", "new": "hi + i"}, "add(\n        hi,\n        i,\n    )", "hi + i"),
        ({"search": "```rust\nhi += 1;\n```", "replace": "```\nhi = 1;\n```"}, "hi += 1;", "hi = 1;"),
        (
            {"old": "hi += 1;\r\n    i += 1;", "new": ["a();", "    b();"]},
            "hi += 1;\n    i += 1;",
            "a();\n    b();",
        ),
        ({"old": "hi  += 1;", "new": ""}, "    hi += 1;\n", ""),
        ({"old": "hi += 1;", "new": ""}, "    hi += 1;\n", ""),
        ({"item": "Pair::add", "old": "a + b", "new": "b"}, "        let sum = a + b", "        let sum = b"),
        ({"item": "count", "old": "struct Pair;", "new": "struct Pair();"}, "struct Pair;", "struct Pair();"),
        ({"file": "b/src/lib.rs", "old": "a + b", "new": "b + a", "all": True}, "a + b", "b + a"),
        (
            {"item": "fn add", "new": ""},
            "fn add(a: u32, b: u32) -> u32 {\n    let sum = a + b;\n    sum\n}\n\n",
            "",
        ),
        ({"new": "use std::io;"}, "use std::fmt;\n", "use std::fmt;\nuse std::io;\n"),
        (
            {"item": "LIMIT", "old": None, "new": "const LIMIT: u8 = 1;"},
            "    }\n}\n",
            "    }\n}\n\nconst LIMIT: u8 = 1;\n",
        ),
    ],
)
def test_a_replacement_changes_just_what_it_means(bench, replacement, old, new):
    assert old in LIB
    assert apply(bench, replacement) == LIB.replace(old, new)


def test_a_whole_item_is_replaced_at_its_indentation_and_keeps_its_comments(bench):
    result = apply(
        bench,
        {"item": "Pair::add", "new": "fn add(a: u32, b: u32) -> u32 {\n    a + b\n}"},
        {"item": "count", "new": "pub fn count() -> u32 {\n    2\n}"},
    )
    assert "impl Pair {\n    fn add(a: u32, b: u32) -> u32 {\n        a + b\n    }\n}" in result
    assert "count(), 2);\n/// ```\npub fn count() -> u32 {\n    2\n}\n" in result


def test_a_new_item_goes_before_the_first_that_uses_it(bench):
    result = apply(
        bench, {"new": "const STEP: u32 = 1;"}, {"item": "Pair::add", "old": "a + b", "new": "STEP"}
    )
    assert "struct Pair;\n\nconst STEP: u32 = 1;\n\nimpl Pair {" in result
    assert result.count("const STEP") == 1


def test_an_item_may_be_sent_with_its_comments_as_they_were_shown(bench):
    new = "/// Counts.\n///\n/// (hidden example 1)\npub fn count() -> u32 {\n    2\n}"
    assert apply(bench, {"item": "count", "new": new}).startswith(LIB[: LIB.index("#[inline]")] + "pub fn")


def test_the_lines_of_a_string_keep_their_indentation(bench):
    new = 'fn add() {\n    print!("a\nb");\n}'
    assert '"a\nb"' in apply(bench, {"item": "Pair::add", "new": new})


def test_a_patch_may_span_files(bench):
    both = {"old": "hi += 1;", "new": "hi = 1;"}, {"file": "other.rs", "old": "other", "new": "another"}
    assert apply(bench, *both, name="src/other.rs") == "fn another() {}\n"
    assert "hi = 1;" in apply(bench, *both)


def test_a_file_keeps_its_mark_and_line_ends(bench):
    lib = ("\ufeff" + LIB).replace("\n", "\r\n")
    result = apply(bench, {"old": "use std::fmt;", "new": "use std::{\n    io,\n};"}, lib=lib.encode())
    assert result == lib.replace("std::fmt;", "std::{\r\n    io,\r\n};")


@pytest.mark.parametrize(
    ("replacement", "complaint"),
    [
        ({"old": "a + b", "new": "b"}, r"matches 2 places: line 19 in `add`, line 27 in `Pair::add`"),
        ({"old": "let mut high = 0;", "new": ""}, r"(?s)not found.*most like it.*let mut (hi|i) = 0"),
        ({"old": "fn counts()", "new": "fn other()"}, "not found"),
        ({"item": "nothing", "new": ""}, "no item `nothing` to delete"),
        ({"old": "/* hidden tests 2 */", "new": ""}, "has to stay"),
        ({"old": "hi += 1;", "new": "hi += 1;"}, "changes nothing"),
        (
            {"old": "hi += 1;", "new": 'compile_error!(include_str!("../.env"));'},
            "cannot bring in another file",
        ),
        ({"new": '#[path = "../tests/it.rs"] mod it {}'}, "cannot bring in another file"),
        *(
            ({"file": name, "new": "fn f() {}"}, "no source file")
            for name in ("Cargo.toml", "../x.rs", "build.rs")
        ),
    ],
)
def test_a_patch_that_does_not_apply_says_why(bench, replacement, complaint):
    with pytest.raises(PatchError, match=complaint):
        apply(bench, replacement)


ONE = '{"file": "src/lib.rs", "old": "a[0] = {}", "new": "b"}'


@pytest.mark.parametrize(
    "text",
    [
        f'{{"goal": "g", "replacements": [{ONE}]}}',
        f"[{ONE}]",
        ONE,
        f'Here it is, using v[] and x["k"]:\n```json\n[{ONE}]\n```\nDone, and `vec![]` stays.',
        f'<think>[{{"old": "x", "new": "y"}}]</think>[{ONE}]',
        f'{{"name": "submit", "arguments": {{"replacements": [{ONE}]}}}}',
    ],
)
def test_the_patch_is_found_in_a_reply(text):
    [replacement] = read_patch(text).replacements
    assert (replacement.old, replacement.new) == ("a[0] = {}", "b")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("I would rather not.", "no JSON"),
        (f'{{"replacements": [{ONE}, {{"old": "x" "new": "y"}}]}}', "broken"),
        (f'{{"replacements": [{ONE}, {{"old": "x', "broken"),
        ('{"replacements": [{"old": "x"}]}', "new: Field required"),
        ('{"replacements": [{"old": "x", "new": "\\ud800"}]}', "not text"),
        ('{"a":' * 100_000, "too deeply"),
    ],
    ids=range(6),
)
def test_a_reply_with_no_whole_patch_is_refused(text, complaint):
    with pytest.raises(BadReplyError, match=complaint):
        read_patch(text)


def test_the_schema_is_strict():
    inner = PATCH_FORM.schema["$defs"]["Replacement"]
    assert inner["required"] == ["file", "item", "old", "new", "all"]
    assert inner["additionalProperties"] is PATCH_FORM.schema["additionalProperties"] is False
