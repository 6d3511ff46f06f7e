from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "equality-chain"
APPLIES = [
    (
        "fn f(n: u8) -> bool { !(n == 9 || 10 == n || n == b' ') }",
        "fn f(n: u8) -> bool { !matches!(n, 9 | 10 | b' ') }",
    ),
    (
        'fn f(s: &str, a: bool) -> bool { a && s != "a" && s != "b" && s != "c" }',
        'fn f(s: &str, a: bool) -> bool { a && !matches!(s, "a" | "b" | "c") }',
    ),
]
LEAVES = {
    "only two": "fn f(n: u8) -> bool { n == 1 || n == 2 }",
    "a name": "fn f(n: u8, m: u8) -> bool { n == 1 || n == m || n == 3 }",
    "a call": "fn f() -> bool { next() == 1 || next() == 2 || next() == 3 }",
    "a user's index": "fn f(r: &Ring) -> bool { r[0] == 1 || r[0] == 2 || r[0] == 3 }",
    "an owned string": 'fn f(s: String) -> bool { s == "a" || s == "b" || s == "c" }',
    "a repeated value": "fn f(n: u8) -> bool { n == 10 || n == 2 || n == b'\\n' }",
    "floats": "fn f(x: f32) -> bool { x == 1.0 || x == 2.0 || x == 3.0 }",
}


def test_needs_the_standard_macro():
    check(RULE, APPLIES[0][0], dialect=Dialect(2018, (1, 41)))
    check(RULE, APPLIES[0][0], elsewhere="macro_rules! matches { () => {} }")
