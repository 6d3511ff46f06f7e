from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "pointer-offset"
APPLIES = [
    (
        "unsafe fn f(p: *mut *mut u8) -> u8 { *(*p).wrapping_offset(0_isize) }",
        "unsafe fn f(p: *mut *mut u8) -> u8 { **p }",
    ),
    (
        "unsafe fn f(p: *mut u8) -> u8 { *p.offset(0) + *p.offset(1 as c_int as isize) }",
        "unsafe fn f(p: *mut u8) -> u8 { *p.add(0) + *p.add(1) }",
    ),
    (
        "fn f(p: *mut u8, n: usize) { show(p.wrapping_offset(-2)); show(p.wrapping_offset(n as isize)); }",
        "fn f(p: *mut u8, n: usize) { show(p.wrapping_sub(2)); show(p.wrapping_add(n)); }",
    ),
    (
        "unsafe fn f(p: *mut u8, c: u8, n: c_int, v: &[u8]) { show(p.offset(c as isize)); show(p.offset((n & 7) as isize)); show(p.offset(v.len() as isize)); }",
        "unsafe fn f(p: *mut u8, c: u8, n: c_int, v: &[u8]) { show(p.add(c as usize)); show(p.add((n & 7) as usize)); show(p.add(v.len())); }",
    ),
]
LEAVES = {
    "a signed distance": "unsafe fn f(p: *mut u8, n: c_int) -> u8 { *p.offset(n as isize) }",
    "a c_char may be negative": "unsafe fn f(p: *mut u8, c: c_char) -> u8 { *p.offset(c as isize) }",
    "a usize that may have wrapped": "unsafe fn f(p: *mut u8, n: usize) -> u8 { *p.offset(n.wrapping_sub(1) as isize) }",
    "a u32 wraps where pointers have 32 bits": "unsafe fn f(p: *mut u8, n: u32) -> u8 { *p.offset(n as isize) }",
    "not a pointer": "struct At; impl At { fn offset(self, _: isize) {} } fn f(a: At) { a.offset(1); }",
}


def test_old_rust_has_no_add():
    check(RULE, "unsafe fn f(p: *mut u8) -> u8 { *p.offset(1) }", dialect=Dialect(2015, (1, 25)))
