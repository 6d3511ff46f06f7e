from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "pointer-reborrow"
APPLIES = [
    (
        "unsafe fn f(p: *mut Bag, i: isize) { show(&mut *p.offset(i) as *mut Bag); }",
        "unsafe fn f(p: *mut Bag, i: isize) { show(p.offset(i)); }",
    ),
    (
        "unsafe fn f(p: *mut Bag, n: u8) { show(&mut (*p).size as *mut usize as *mut u8); show(&n as *const u8); }",
        "unsafe fn f(p: *mut Bag, n: u8) { show(&raw mut (*p).size as *mut u8); show(&raw const n); }",
    ),
]
LEAVES = {
    "an array's first element": "fn f(a: [u8; 2]) { show(&a as *const u8); }",
    "a temporary": "fn f() { show(&next() as *const u32); }",
    "a constant, which is copied": "const N: u8 = 1; fn f() { show(&N as *const u8); }",
    "a unique borrow as a const pointer": "fn f(mut n: u8) { show(&mut n as *const u8); }",
    "an unsizing": "fn f(a: [u8; 2]) { show(&a as *const [u8]); }",
}


def test_old_rust_has_no_raw_borrow():
    check(RULE, "fn f(n: u8) { show(&n as *const u8); }", dialect=Dialect(2021, (1, 81)))
