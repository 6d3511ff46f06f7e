import pytest

from tests.idioms.checking import findings

RULE = "counter-loop"
APPLIES = [
    (
        """
        fn f(v: &mut Vec<u8>) {
            let mut i = 0;
            show(0);

            'rows: while i < v.len() {
                // each row
                loop { v[i] = 1; if next() > 0 { continue; } break 'rows; }

                i += 1;
            }
        }
        """,
        """
        fn f(v: &mut Vec<u8>) {
            show(0);

            'rows: for i in 0..v.len() {
                // each row
                loop { v[i] = 1; if next() > 0 { continue; } break 'rows; }
            }
        }
        """,
    ),
    (
        "fn f(n: u8) { let mut i = 0; while n > i { show(1); i = i + 1; } }",
        "fn f(n: u8) { for _ in 0..n { show(1); } }",
    ),
    (
        'fn f(n: u8) { let mut i = 0; while i < n { println!("{i}"); i += 1 } }',
        'fn f(n: u8) { for i in 0..n { println!("{i}"); } }',
    ),
    (
        "fn f() { let mut i: u8 = 1; while i <= 200 { show(i); i += 1; } }",
        "fn f() { for i in 1_u8..=200 { show(i); } }",
    ),
    (
        "fn f(v: &[u8]) { let end = v.len() - v.len() % 2; let mut i = 0; while i < end { show(v[i + 1]); i += 2; } }",
        "fn f(v: &[u8]) { let end = v.len() - v.len() % 2; for i in (0..end).step_by(2) { show(v[i + 1]); } }",
    ),
    (
        "fn f(n: c_int) { let mut i: c_int; i = 0; while i < n { show(i); i += 1; } i = 1; while i < 9 { show(i); i = i.wrapping_add(1); } }",
        "fn f(n: c_int) { for i in 0..n { show(i); } for i in 1 as c_int..9 { show(i); } }",
    ),
    (
        "fn f(b: &mut Bag) { let mut i = 0; while i < b.size { b.items.push(b.peek() as u32); i += 1; } }",
        "fn f(b: &mut Bag) { for _ in 0..b.size { b.items.push(b.peek() as u32); } }",
    ),
    (
        "fn f(n: u8) { let mut i = 0; while i < n { show(n.reverse_bits()); i += 1; } }",
        "fn f(n: u8) { for _ in 0..n { show(n.reverse_bits()); } }",
    ),
    (
        "fn f(v: Vec<u8>) { let rem = v.len() % 3; let end = v.len() - rem; let mut i = 0; while i < end { show(i); i += 3; } }",
        "fn f(v: Vec<u8>) { let rem = v.len() % 3; let end = v.len() - rem; for i in (0..end).step_by(3) { show(i); } }",
    ),
]
LEAVES = {
    "read afterwards": "fn f(n: u8) -> u8 { let mut i = 0; while i < n { show(i); i += 1; } i }",
    "read afterwards by a format string": 'fn f(n: usize) { let mut i = 0; while i < n { show(i); i += 1; } println!("{:i$}", 1); }',
    "carried round an outer loop": "fn f(n: u8) { let mut i = 0; loop { while i < n { show(i); i += 1; } } }",
    "the bound changes": "fn f(mut n: u8) { let mut i = 0; while i < n { n -= 1; i += 1; } }",
    "the bound has a constant's name": "mod a { const N: u8 = 1; } fn f(mut N: u8) { let mut i = 0; while i < N { N -= 1; i += 1; } }",
    "the bound changes by destructuring": "fn f(mut n: u8) { let mut i = 0; while i < n { (n, _) = (1, 2); i += 1; } }",
    "the bound changes through a pattern": "fn f(mut n: u8) { let mut i = 0; while i < n { let ref mut r = n; *r = 1; i += 1; } }",
    "the bound changes in a macro": "fn f(mut n: u8) { let mut i = 0; while i < n { assert!({ n -= 1; true }); i += 1; } }",
    "the bound changes in a macro's body": "fn f(mut n: u8) { macro_rules! less { () => { n -= 1 } } let mut i = 0; while i < n { (|| less!())(); i += 1; } }",
    "the bound changes through a pointer": "unsafe fn f(mut n: u8) { let p = &mut n as *mut u8; let mut i = 0; while i < n { *p = 1; i += 1; } }",
    "the bound is behind a pointer": "unsafe fn f(p: *mut Bag) { let mut i = 0; while i < (*p).size { show(i); i += 1; } }",
    "the bound is a mutable static": "static mut N: u8 = 3; unsafe fn f() { let mut i = 0; while i < N { show(i); i += 1; } }",
    "the bound is a call": "fn f() { let mut i = 0; while i < next() { show(i); i += 1; } }",
    "a method changes the bound": "fn f(b: &mut Bag) { let mut i = 0; while i < b.size { b.grow(); i += 1; } }",
    "the vector grows": "fn f(v: &mut Vec<u8>) { let mut i = 0; while i < v.len() { v.push(1); i += 1; } }",
    "the vector is lent": "fn f(v: &mut Vec<u8>) { let mut i = 0; while i < v.len() { f(v); i += 1; } }",
    "a user's len": "fn f(r: &Ring) { let mut i = 0; while i < r.len() { show(i); i += 1; } }",
    "a continue": "fn f(n: u8) { let mut i = 0; while i < n { if next() > 1 { continue; } i += 1; } }",
    "a labelled continue": "fn f(n: u8) { let mut i = 0; 'a: while i < n { loop { continue 'a; } i += 1; } }",
    "a hidden continue": "fn f(n: u8) { let mut i = 0; while i < n { skip_if!(next() > 1); i += 1; } }",
    "a second step": "fn f(n: u8) { let mut i = 0; while i < n { if next() > 1 { i += 1; } i += 1; } }",
    "another variable is stepped": "fn f(n: u8) { let mut i = 0; while i < n { let mut i = 1; i += 1; } }",
    "a conditional step": "fn f(n: u8) { let mut i = 0; while i < n { show(i); #[cfg(unix)] { i += 1; } } }",
    "the start changes before the loop": "fn f(mut a: u8) { let mut i = a; a = 9; while i < a { show(i); i += 1; } }",
    "an inclusive bound may be the maximum": "fn f(n: u8) { let mut i = 0; while i <= n { show(i); i += 1; } }",
    "a step may overflow": "fn f() { let mut i: u8 = 0; while i < 255 { show(i); i += 2; } }",
    "a slice of nothing can be very long": "fn f(v: &[()]) { let mut i = 0; while i < v.len() { show(i); i += 2; } }",
    "only the step gives the type": "fn f() { let mut i = 0; while i < 9 { show(i); i += 1_u8; } }",
    "a constant function": "const fn f(n: u8) { let mut i = 0; while i < n { let _ = i; i += 1; } }",
    "a constant": "const A: u8 = { let mut i = 0; while i < 3 { let _ = i; i += 1; } 0 };",
    "a method advances the slice": "use std::io::Read; fn f(mut s: &[u8]) { let mut i = 0; while i < s.len() { s.read_exact(&mut [0]).unwrap(); i += 1; } }",
    "a method changes a scalar bound": "fn f(mut n: u8) { let mut i = 0; while i < n { n.make_ascii_lowercase(); i += 1; } }",
    "a method changes a scalar field": "fn f(p: &mut (u8, u8)) { let mut i = 0; while i < p.0 { p.0.make_ascii_lowercase(); i += 1; } }",
    "a method changes the counter": "fn f(n: u8) { let mut i = 0_u8; while i < n { i.make_ascii_lowercase(); i += 1; } }",
    "a method changes the bound in a macro": "fn f(mut n: u8) { let mut i = 0; while i < n { dbg!(n.make_ascii_lowercase()); i += 1; } }",
    "a method changes the bound in brackets in a macro": "fn f(mut n: u8) { let mut i = 0; while i < n { dbg!((n).make_ascii_lowercase()); i += 1; } }",
    "a field in a macro has a method's name": "struct S { n: u8 } impl S { fn n(&self) {} } fn f(s: &mut S) { let mut i = 0; while i < s.n { dbg!(s.n.make_ascii_lowercase()); i += 1; } }",
    "a trait's method has a harmless name": "trait T { fn reverse(&mut self); } impl T for &[u8] { fn reverse(&mut self) { *self = &[]; } } fn f(mut s: &[u8]) { let mut i = 0; while i < s.len() { s.reverse(); i += 1; } }",
    "a trait's len on an array": "trait T { fn len(&self) -> usize { next() as usize } } impl T for [u8; 2] {} fn f(a: [u8; 2]) { let mut i = 0; while i < a.len() { show(i); i += 1; } }",
    "a glob import hides the constant": "mod b { const MAX: u8 = 1; } use std::u8::*; fn f() { let mut i = 0; while i < MAX { show(i); i += 1; } }",
    "the bound may have wrapped": "fn f(v: &[u8], n: usize) { let mut i = 0; while i < v.len() - n { show(i); i += 2; } }",
    "the remainder is of another length": "fn f(v: &mut Vec<u8>) { let rem = v.len() % 3; v.clear(); let end = v.len() - rem; let mut i = 0; while i < end { show(i); i += 3; } }",
    "a temporary would outlive a variable": "fn f(m: &Mutex<u8>) { let mut i = 0; while i < 3 { let _g = Guard; match *m.lock().unwrap() { 0 => show(i), _ => {} } i += 1; } }",
}


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (LEAVES["an inclusive bound may be the maximum"], "overflow"),
        ("fn f(n: u8) { let mut i = 0; while i < n { show(i); i += 1; // on\n } }", "comment"),
    ],
)
def test_reports_and_declines(code, reason):
    [finding] = findings(code, RULE)
    assert not finding.edits
    assert reason in finding.declined
