APPLIES = [
    (
        "type Size = usize; fn f(n: u8) -> Size { n as Size as Size }",
        "type Size = usize; fn f(n: u8) -> Size { n as Size }",
    ),
    (
        "fn f(n: c_int, v: &[u8]) -> i32 { show(v[v.len() as usize - 1]); (n + 1) as i32 * (n as i32) }",
        "fn f(n: c_int, v: &[u8]) -> i32 { show(v[v.len() - 1]); (n + 1) * n }",
    ),
    (
        "fn f(n: u8, m: u32) -> u64 { show(m as u16 as u8); n as c_int as c_ulong as u64 }",
        "fn f(n: u8, m: u32) -> u64 { show(m as u8); n as u64 }",
    ),
    (
        "fn f(m: u64) -> c_uint { m.trailing_zeros() as i32 as c_uint >> 3 }",
        "fn f(m: u64) -> c_uint { m.trailing_zeros() >> 3 }",
    ),
    (
        "fn f(m: u32) -> u64 { m as u8 as u8 as u64 }",
        "fn f(m: u32) -> u64 { m as u8 as u64 }",
    ),
    (
        "fn f(k: c_uint) -> bool { k as c_int as c_uint == 3 }",
        "fn f(k: c_uint) -> bool { k == 3 }",
    ),
    (
        "fn f(n: c_int) -> u64 { (n & 0xff) as u8 as u64 }",
        "fn f(n: c_int) -> u64 { (n & 0xff) as u64 }",
    ),
    (
        "fn f(a: u8, b: u32) -> bool { (a as u16 as u32) < b }",
        "fn f(a: u8, b: u32) -> bool { (a as u32) < b }",
    ),
    (
        "fn g(_: *const Bag) {} fn f(p: *mut Bag, q: *mut u8) { g(p as *const Bag); show(q as *mut u16 as *mut u32); }",
        "fn g(_: *const Bag) {} fn f(p: *mut Bag, q: *mut u8) { g(p); show(q as *mut u32); }",
    ),
    (
        "#[derive(Clone, Copy)] enum Kind { A, B } fn f() -> c_ulong { show(Kind::A); Kind::B as c_int as c_ulong }",
        "#[derive(Clone, Copy)] enum Kind { A, B } fn f() -> c_ulong { show(Kind::A); Kind::B as c_ulong }",
    ),
    (
        "fn f() -> usize { std::mem::size_of::<u32>() as usize }",
        "fn f() -> usize { std::mem::size_of::<u32>() }",
    ),
    (
        "trait Gap { fn gap(self) -> isize; } impl<T> Gap for *mut T { fn gap(self) -> isize { 0 } } fn f(p: *mut u8) -> isize { p.gap() as i64 as isize }",
        "trait Gap { fn gap(self) -> isize; } impl<T> Gap for *mut T { fn gap(self) -> isize { 0 } } fn f(p: *mut u8) -> isize { p.gap() }",
    ),
]
LEAVES = {
    "a middle cast that wraps": "fn f(n: c_int) -> c_ulong { n as c_uint as c_ulong }",
    "a middle cast that changes the sign": "fn f(n: u8) -> c_int { n as c_char as c_int }",
    "a middle cast that is narrow on some target": "fn f(n: usize) -> u64 { n as c_ulong as u64 }",
    "the same width only on this target": "fn f(n: c_ulong, c: c_char) -> u64 { show(c as i8); n as u64 }",
    "a float saturates": "fn f(x: f64) -> u8 { x as i32 as u8 }",
    "a copy that is borrowed": "fn f(n: u8) { let r = &mut (n as u8); *r = 1; show(n); }",
    "a copy that a pattern borrows": "fn f(n: u8) { let ref mut r = n as u8; *r = 1; }",
    "a copy that a method changes": "trait Bump { fn bump(&mut self); } impl Bump for u8 { fn bump(&mut self) {} } fn f(mut n: u8) { (n as u8).bump(); n = 1; show(n); }",
    "a copy that a macro borrows": 'static mut N: u8 = 0; unsafe fn f() { println!("{}", N as u8); }',
    "a type that is left to inference": "fn f() -> u8 { let n = 300; n as i32 as _ }",
    "an alias that depends on the target": "#[cfg(unix)] type W = u64; #[cfg(not(unix))] type W = u8; fn f(n: u64) -> u64 { n as W as u64 }",
    "a pointer that changes its mutability": "fn f(p: *const u8) { show(p as *mut u8); }",
    "a pointer that unsizes": "fn f(p: *mut u8) -> *mut [u8] { p as *mut [u8; 2] as *mut [u8] }",
    "a reference has to become a pointer first": "fn f(r: &u8) -> *const u16 { r as *const u8 as *const u16 }",
    "two types of one name": "mod a { pub struct S(pub u8); } mod b { pub struct S(pub u8, pub u8); } unsafe fn f(p: *mut a::S) -> u8 { (*(p as *mut b::S)).0 }",
    "a negative discriminant": "enum Kind { A = -1 } fn f() -> u64 { Kind::A as u32 as u64 }",
}
