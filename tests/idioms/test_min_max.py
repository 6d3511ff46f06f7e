from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "min-max"
APPLIES = [
    ("fn f(a: u8, b: u8) -> u8 { if a < b { a } else { b } }", "fn f(a: u8, b: u8) -> u8 { a.min(b) }"),
    ("fn f(a: u8, b: u8) -> u8 { if a <= b { b } else { a } }", "fn f(a: u8, b: u8) -> u8 { a.max(b) }"),
    (
        "fn f(a: i32, b: i32) -> i32 { 2 * (if 0 > a - b { 0 } else { a - b }) }",
        "fn f(a: i32, b: i32) -> i32 { 2 * (a - b).max(0) }",
    ),
    (
        "fn f(b: &mut Bag, n: usize) { if n >= b.size { b.size = n }; }",
        "fn f(b: &mut Bag, n: usize) { b.size = b.size.max(n); }",
    ),
    (
        "fn f(m: &mut [i8], v: i8) { if v < m[0] { m[0] = v; } }",
        "fn f(m: &mut [i8], v: i8) { m[0] = m[0].min(v); }",
    ),
    (
        "fn f(v: &[u8]) -> u8 { let mut m = 0; if v[0] > m { m = v[0]; } m }",
        "fn f(v: &[u8]) -> u8 { let mut m = 0; m = m.max(v[0]); m }",
    ),
]
LEAVES = {
    "floats": "fn f(a: f64, b: f64) -> f64 { if a < b { a } else { b } }",
    "any ordered type": "fn f<T: Ord>(a: T, b: T) -> T { if a < b { a } else { b } }",
    "a call": "fn f(a: u32) -> u32 { if a < next() { a } else { next() } }",
    "another value": "fn f(a: u8, b: u8) -> u8 { if a < b { a } else { b + 1 } }",
    "no value": "fn f(a: u8, b: u8) { if a < b { a; } else { b; } }",
    "a static": "static mut M: u8 = 0; unsafe fn f(a: u8) { if a > M { M = a; } }",
    "a raw pointer": "unsafe fn f(m: *mut (u8,), a: u8) { if a > (*m).0 { (*m).0 = a; } }",
    "either may panic": "fn f(v: &mut [u8], a: u8) { if a + 1 > v[0] { v[0] = a + 1; } }",
    "the end of a ladder": "fn f(mut a: u8) { if a == 1 { show(1); } else if a > 9 { a = 9; } show(a); }",
    "a constant function": "const fn f(a: u8, b: u8) -> u8 { if a < b { a } else { b } }",
}


def test_an_older_rust_gets_nothing():
    check(RULE, APPLIES[0][0], dialect=Dialect(2018, (1, 20)))


def test_a_trait_of_the_crate_may_have_the_method():
    check(RULE, APPLIES[0][0], elsewhere="trait Least { fn min(self, other: u8) -> u8; }")
