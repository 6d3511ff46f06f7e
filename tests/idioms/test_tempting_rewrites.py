"""Rewrites that compile and are wrong. Each input tells the two apart, and the rules get it right."""

import pytest

from tests.idioms.checking import settle
from tests.idioms.running import outputs

# The signature, the body, its wrong rewrite and the arguments.
CASES = [
    ("() -> String", "(((1 as u64) << 31) as u64).to_string()", "((1 << 31) as u64).to_string()", ""),
    ("() -> u64", "-1 as c_int as c_uint as u64", "-1 as c_int as u64", ""),
    ("(a: c_int) -> u64", "a as c_uint as u64", "a as u64", "-1"),
    ("() -> c_int", "200u8 as c_schar as c_int", "200u8 as c_int", ""),
    ("(a: u8) -> c_int", "a as c_schar as c_int", "a as c_int", "200"),
    ("(a: f64, b: f64) -> f64", "if a < b { a } else { b }", "a.min(b)", "1.0, f64::NAN"),
    (
        "(a: &[u8], b: &[u8]) -> u8",
        "let mut s = 0; for i in 0..a.len() { s ^= a[i] & b[i]; } s",
        "let mut s = 0; for (x, y) in a.iter().zip(b) { s ^= x & y; } s",
        "&[1, 2], &[1]",
    ),
    ("(v: &[f64]) -> f64", "let mut s: f64 = 0.0; for x in v { s += x; } s", "v.iter().sum()", "&[]"),
    (
        "(n: u32) -> u32",
        "let mut i = 0; while i < n { i += 1; } i",
        "let mut last = 0; for i in 0..n { last = i; } last",
        "3",
    ),
    (
        "(mut n: u32) -> u32",
        "let mut rounds = 0; let mut i = 0; while i < n { rounds += 1; n = 4; i += 1; } rounds",
        "let mut rounds = 0; for i in 0..n { rounds += 1; n = 4; } rounds",
        "2",
    ),
    ("(x: u8) -> bool", "x & 3 == 3", "x & 3 != 0", "1"),
    (
        "(v: &[u8]) -> u8",
        "let mut s = 0; for i in 0..v.len() - 1 { s ^= v[i] & v[i + 1]; } s",
        "let mut s = 0; for w in v.windows(2) { s ^= w[0] & w[1]; } s",
        "&[]",
    ),
]


@pytest.mark.needs("rustc")
def test_no_rule_makes_one(tmp_path):
    programs = []
    for signature, body, wrong, arguments in CASES:
        before, tempting = (f"fn f{signature} {{ {each} }}\n" for each in (body, wrong))
        programs += [(each, f"report(|| f({arguments}));") for each in (before, settle(before), tempting)]

    printed = outputs(tmp_path, programs)

    for case, before, fixed, tempting in zip(CASES, *(printed[start::3] for start in range(3)), strict=True):
        assert before == fixed != tempting, case
