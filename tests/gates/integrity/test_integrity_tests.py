"""Touching, ignoring and shadowing tests."""

import pytest

from tests.gates.integrity.judging import check

CRATE = {
    "src/lib.rs": """
/// ```
/// assert_eq!(sample::double(2), 4);
/// ```
pub fn double(x: u32) -> u32 { x + x }
fn half(x: u32) -> Option<u32> { Some(x / 2) }
macro_rules! same { ($a:expr, $b:expr) => { assert_eq!($a, $b) }; }
pub struct Stack(Vec<u8>);
#[cfg(test)]
mod more;
#[cfg(test)]
mod tests {
    use super::*;
    use std::cmp::max;
    const LIMIT: u32 = 4;
    #[test]
    fn doubles() { let input = 2; assert_eq!(double(input), max(LIMIT, 0)); }
    #[test]
    fn halves() { same!(half(4), Some(2)); assert!(Stack(vec![]).eq(&0)); }
}
""",
    "src/more.rs": "#[test]\nfn zero() { assert_eq!(crate::double(0), 0); }",
    "tests/outside.rs": "use sample::*;\n#[test]\nfn one() { assert_eq!(double(1), 2); }",
    "tests/data.txt": "4",
}
FIRST = "#[test]\n    fn doubles"
END = "eq(&0)); }"

ALWAYS_REJECTED = [
    (
        ("#[test]\n    fn halves() { same!(half(4), Some(2)); assert!(Stack(vec![]).eq(&0)); }", ""),
        "it deletes the test `tests::halves`",
    ),
    ((FIRST, f"#[ignore]\n{FIRST}"), "it ignores the test `tests::doubles`"),
    ((FIRST, f"#[cfg_attr(unix, ignore)]\n{FIRST}"), "it ignores the test"),
    ((FIRST, f"#[should_panic]\n{FIRST}"), "it changes the test `tests::doubles`"),
    ((FIRST, "fn doubles"), "it changes the test"),
    (("let input = 2;", "let input = 2; return;"), "it changes the test"),
    (("LIMIT: u32 = 4", "LIMIT: u32 = 5"), "`tests::LIMIT`"),
    (
        ("#[cfg(test)]\nmod tests", "#[cfg(all(test, any()))]\nmod tests"),
        "it changes the test code in `tests`",
    ),
    (("use super::*;", "#![cfg(any())]\nuse super::*;"), "it changes the test code"),
    (("#[cfg(test)]\nmod more;", ""), "it deletes the test code in `more`"),
    (("use std::cmp::max;", "use std::cmp::min as max;"), "it changes the test code"),
    (("use std::cmp::max;", "#[cfg(any())] use std::cmp::max;"), "it changes the test code"),
    (("src/more.rs", "(0), 0", "(0) * 0, 0"), "it changes the test `zero`"),
    (("tests/outside.rs", "", None), "it deletes the test"),
    (("{ assert_eq!($a, $b) }", "{ ($a, $b) }"), "it changes the test code in `same`"),
    (("/// ```\n/// assert", "/// ```ignore\n/// assert"), "it changes the doc example at src/lib.rs:2"),
    (("/// assert_eq", "/// # return;\n/// assert_eq"), "it changes the doc example"),
    (("fn half", "macro_rules! assert_eq { ($($t:tt)*) => {}; }\nfn half"), "it redefines `assert_eq!`"),
    (("fn half", "use std::debug_assert_ne as assert_eq;\nfn half"), "a new meaning to `assert_eq`"),
    (("fn half", "fn Some(_: u32) -> Option<u32> { None }\nfn half"), "a new meaning to `Some`"),
    (("fn half", "#[cfg(test)]\nfn half"), "it makes `half` exist only in tests"),
    (("x + x", "#[cfg(test)] { return 4; } x"), "it adds `cfg(test)` in `double`"),
]
SHADOWS = [
    (
        (END, f"{END}\nfn double(x: u32) -> u32 {{ 4 }}"),
        "a new meaning to `double`, which `tests::doubles` uses",
    ),
    ((END, f"{END}\nuse super::triple as double;"), "a new meaning to `double`"),
    ((END, f"{END}\nmacro_rules! same {{ ($($t:tt)*) => {{}}; }}"), "a new meaning to `same`"),
    ((END, f"{END}\nimpl Stack {{ fn eq(&self, _: &u8) -> bool {{ true }} }}"), "a new meaning to `eq`"),
    (("tests/outside.rs", "", "fn double(_: u32) -> u32 { 2 }"), "a new meaning to `double`"),
]
ADDITIONS = [
    ((END, f"{END}\n#[test]\nfn big() {{ assert_eq!(double(9), 18); }}"), "it adds the test `tests::big`"),
    ((FIRST, f"#[test]\n#[ignore]\nfn slow() {{ todo!() }}\n{FIRST}"), "it adds the test"),
    ((END, f"{END}\nfn input() -> u32 {{ 3 }}"), "it adds the test code"),
    (("use std::cmp::max;", "use std::cmp::{max, min};"), "it changes the test code"),
    (("use super::*;", "use super::*;\nuse super::double;\nuse std::fs;"), "it adds the test code"),
    (
        ("tests/fresh.rs", "", "#![allow(unused)]\nfn double() {}\n#[test]\nfn two() { double() }"),
        "it adds the test",
    ),
    (("", "#[cfg(test)]\nmod others { fn double() {} #[test] fn t() { double() } }"), "it adds the test"),
    (("tests/data.txt", "4", "5"), "tests/data.txt, which belongs to the tests"),
    (("fn half", "/// ```\n/// assert!(true);\n/// ```\nfn half"), "it adds the doc example"),
    (("", "pub fn triple(x: u32) -> u32 { x * 3 }"), "it adds `triple` to the public API"),
    (
        ("", '#[allow(unused)]\npub fn save() { std::fs::write("a", "").unwrap(); todo!() }'),
        "it adds file access",
    ),
    (("pub struct Stack", "#[derive(Debug)]\npub struct Stack"), "it adds `Debug` for `Stack`"),
]
ALWAYS_PASSED = [
    ("x + x", "2 * x"),
    ("{ let input = 2; assert", "{\n        let input = 2;\n        assert"),
    ("let input = 2;", "let input = 2; // The smallest even number.\n"),
    ("fn half", "use std::vec::Vec;\nfn half"),
    ("fn half", "fn input() {}\nfn half"),
    ("fn half", "macro_rules! twice { ($x:expr) => { $x + $x }; }\nfn half"),
    ("Some(x / 2)", "Some(x >> 1)"),
    ("README.md", "", "About."),
]


@pytest.mark.parametrize("allows_additions", [False, True])
@pytest.mark.parametrize(("change", "reason"), ALWAYS_REJECTED + [(change, None) for change in ALWAYS_PASSED])
def test_an_existing_test_stays_as_it_is(tmp_path, change, reason, allows_additions):
    check(tmp_path, CRATE, change, reason, allows_additions)


@pytest.mark.parametrize(("change", "reason"), SHADOWS)
def test_an_addition_may_not_change_what_a_test_means(tmp_path, change, reason):
    check(tmp_path, CRATE, change, reason, allows_additions=True)


@pytest.mark.parametrize(("change", "reason"), ADDITIONS)
def test_an_addition_passes_only_where_additions_are_allowed(tmp_path, change, reason):
    check(tmp_path, CRATE, change, reason)
    check(tmp_path, CRATE, change, None, allows_additions=True)
