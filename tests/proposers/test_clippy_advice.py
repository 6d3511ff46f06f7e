import pytest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")
ANY_THAT_BUILDS = ("--write", "--min-evidence", "builds")


def test_advice_in_several_parts_is_one_rewrite_in_the_file_s_own_form(bench):
    lib = "\ufeff// é🦀\npub fn double(x: u8) -> u8 {\n\tlet y = x * 2;\n\ty\n}\n\npub fn nothing() {\n\t;\n}"
    bench.crate(lib.replace("\n", "\r\n").encode())
    rewrites = bench.fix(*ANY_THAT_BUILDS)
    assert [(each["rule"], each["line"], each["verdict"]) for each in rewrites] == [
        ("clippy::let_and_return", 4, "verified"),
        ("redundant_semicolons", 8, "verified"),
    ]
    expected = "\ufeff// é🦀\npub fn double(x: u8) -> u8 {\n\tx * 2\n}\n\npub fn nothing() {\n}"
    assert bench.read() == expected.replace("\n", "\r\n")


def test_advice_that_may_be_incorrect_is_tried_and_tests_are_left_alone(bench):
    lib = """
        pub fn first(words: &[String]) -> Option<&String> {
            let mut found = None;
            found = words.iter().next();
            found
        }

        pub fn is_unset(value: Option<u8>) -> bool {
            match value {
                Some(1) | Some(2) => false,
                _ => true,
            }
        }

        #[test]
        fn untidy() {
            return assert!(is_unset(None));
        }
    """
    bench.crate(lib, {"tests/it.rs": "#[test]\nfn it() {\n    return;\n}\n"})
    rules = [each["rule"] for each in bench.fix(*ANY_THAT_BUILDS)]
    assert "clippy::match_like_matches_macro" in rules
    assert "clippy::needless_return" not in rules
    assert "!matches!(value, Some(1) | Some(2))" in bench.read()


# Each piece of code, and what is to become of it.
UNFINISHED = {
    "use std::io::{BufRead, Read};": "use std::io::Read;",
    "use std::fmt::Write;\n": "",
    "use std::u32;\n": "",
    "pub fn all(mut r: impl Read) -> bool { r.read_exact(&mut [0]).is_ok() }": None,
    "pub fn most() -> (u32, usize) { (u32::MAX, !0 as usize) }": "pub fn most() -> (u32, usize) { (u32::MAX, !0) }",
    'pub fn tail(s: &str) -> &str { if s.starts_with("--") { &s[2..] } else { s } }': 'pub fn tail(s: &str) -> &str { if let Some(rest) = s.strip_prefix("--") { rest } else { s } }',
    "pub fn twice(o: Option<u8>, n: &mut u8) { if o.is_some() { *n = o.unwrap() + o.unwrap(); } }": "pub fn twice(o: Option<u8>, n: &mut u8) { if let Some(o) = o { *n = o + o; } }",
    "pub fn fill(v: &mut [u8], s: &str) { let mut i = 0; for b in s.bytes() { v[i] = b; i += 1; } }": "pub fn fill(v: &mut [u8], s: &str) { for (i, b) in s.bytes().enumerate() { v[i] = b; } }",
    "pub fn down(n: &mut u8) { while !(*n == 0) { *n /= 2; } }": "pub fn down(n: &mut u8) { while *n != 0 { *n /= 2; } }",
    'pub fn unheeded() { "1".parse::<u8>(); }': None,
    "pub fn blocks(n: u32) -> u32 { (n + 7) / 8 }": None,
    "macro_rules! turn { ($x:expr, $n:expr) => { ($x << $n) | ($x >> (32 - $n)) } }": None,
    "pub fn mix(a: u32, b: u32) -> u32 { turn!(a, 3) ^ turn!(b, 5) }": None,
    "macro_rules! blank { ($s:expr) => { { let n: &'static [u8] = &[]; let m: u8 = 08; (n, m, $s) } } }": "macro_rules! blank { ($s:expr) => { { let n: &'static [u8] = &[]; let m: u8 = 8; (n, m, $s) } } }",
    "pub fn blanks() -> u8 { blank!(1).2 + blank!(2).2 }": None,
}


def test_advice_that_stops_short_is_completed_and_advice_that_misleads_is_not_tried(bench):
    bench.crate("\n".join(UNFINISHED) + "\n")
    rewrites = bench.fix(*ANY_THAT_BUILDS, "--ignore", "transpiled")
    assert {each["verdict"] for each in rewrites} == {"verified"}
    assert (
        bench.read().split()
        == " ".join(old if new is None else new for old, new in UNFINISHED.items()).split()
    )


def test_the_import_of_a_trait_stays_where_another_target_may_need_it(bench):
    bench.crate(
        "use std::io::Write;\n#[cfg(windows)]\npub fn f() {\n    std::io::stdout().flush().ok();\n}\n"
        + 'pub fn g(w: &mut dyn std::fmt::Write) -> bool {\n    w.write_str("").is_ok()\n}\n'
    )
    assert not [each for each in bench.fix() if each["verdict"] == "verified"]


@pytest.mark.parametrize(("first", "gap"), [("acegikmoqsuw", " "), ("acegikmoqsuwy13", "\n        ")])
def test_a_long_pattern_keeps_its_lines(bench, first, gap):
    rows = [" | ".join(f"'{letter}'" for letter in row) for row in (first, "ACEGIKMOQSUW")]
    pattern = f"{rows[0]} |\n        {rows[1]}"
    bench.crate(
        f"pub fn f(c: char) -> bool {{\n    match c {{\n        {pattern} => true,\n        _ => false\n    }}\n}}\n"
    )
    bench.fix(*ANY_THAT_BUILDS)
    assert f"matches!(c,{gap}{pattern})" in bench.read()


def test_the_last_rung_of_a_ladder_keeps_its_form(bench):
    rung = "if let Some(n) = b { Some(n + 2) } else { None }"
    bench.crate(
        f"pub fn ladder(a: Option<u8>, b: Option<u8>) -> Option<u8> {{ if let Some(n) = a {{ Some(n + 1) }} else {rung} }}\n"
        f"pub fn alone(b: Option<u8>) -> Option<u8> {{ {rung} }}\n"
    )
    rewrites = bench.fix(*ANY_THAT_BUILDS, "--select", "clippy::manual_map")
    assert [(each["rule"], each["line"]) for each in rewrites] == [("clippy::manual_map", 2)]
