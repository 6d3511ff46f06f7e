from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "rounded-division"
APPLIES = [
    (
        "fn f(a: u8) -> u32 { (a as u32 + 4 - 1) / 4 * 2 }",
        "fn f(a: u8) -> u32 { (a as u32).div_ceil(4) * 2 }",
    ),
    (
        "fn f(s: &str) -> usize { let n = s.len(); (n + 2) / 3 }",
        "fn f(s: &str) -> usize { let n = s.len(); n.div_ceil(3) }",
    ),
]
FINDS = [
    "fn f(a: u32) -> u32 { (a + 7) / 8 }",
    "fn f(a: u8, b: u8) -> u8 { (a + b - 1) / b }",
    "fn f(v: &[()]) -> usize { (v.len() + 7) / 8 }",
]
LEAVES = {
    "signed": "fn f(a: i8) -> i32 { (a as i32 + 7) / 8 }",
    "to the nearest": "fn f(s: &str) -> usize { (s.len() + 4) / 8 }",
}


def test_an_older_rust_gets_nothing():
    check(RULE, APPLIES[0][0], dialect=Dialect(2018, (1, 72)))
