APPLIES = [
    ("fn f(x: u32) -> u32 { x >> (32 as c_int - 13 as c_int) }", "fn f(x: u32) -> u32 { x >> (32 - 13) }"),
    (
        "type Size = c_ulong; fn f(n: Size) -> bool { n == 3 as c_int as Size }",
        "type Size = c_ulong; fn f(n: Size) -> bool { n == 3 }",
    ),
    (
        "fn f() -> c_int { let a: c_int = -(1 as c_int); return(2 as c_int) * a; }",
        "fn f() -> c_int { let a: c_int = -1; return 2 * a; }",
    ),
    (
        "unsafe fn f(p: *mut Bag) { (*p).size = 0 as c_int as usize; show(p.offset(-(1 as c_int) as isize)); }",
        "unsafe fn f(p: *mut Bag) { (*p).size = 0; show(p.offset(-1)); }",
    ),
    (
        "fn g(_: c_uint, _: [u8; 2]) {} fn f(a: c_uint, v: [u8; 2]) -> c_int { g(a << 2 as c_int, [v[0 as c_int as usize], 1 as u8]); if a > 1 { 1 as c_int } else { 0 as c_int } }",
        "fn g(_: c_uint, _: [u8; 2]) {} fn f(a: c_uint, v: [u8; 2]) -> c_int { g(a << 2, [v[0], 1]); if a > 1 { 1 } else { 0 } }",
    ),
    (
        "fn f() -> u64 { ((1 as u64) << 31) as u64 }",
        "fn f() -> u64 { 1 << 31 }",
    ),
    (
        "fn f() { let mut x = 0; show(x); x = 5 as u64; show(x); }",
        "fn f() { let mut x = 0; show(x); x = 5_u64; show(x); }",
    ),
    (
        "fn f() { show(2 as u64 * 3 as u64); show((-1 as i64).abs()); }",
        "fn f() { show(2_u64 * 3); show((-1_i64).abs()); }",
    ),
    (
        "fn f() { show(0x10 as c_int as c_ulong); show(255 as c_int as u8 as i8); }",
        "fn f() { show(0x10 as c_ulong); show(255_u8 as i8); }",
    ),
    (
        "use std::convert::*; fn g(_: u64) {} fn f() { g(identity(1)); g(1 as u64); }",
        "use std::convert::*; fn g(_: u64) {} fn f() { g(identity(1)); g(1); }",
    ),
    (
        "fn f(p: &mut [u8; 3], c: &mut c_char) { *p = ['a' as i32 as u8, -87i32 as u8, '\\0' as i32 as u8]; *c = '-' as i32 as c_char; }",
        "fn f(p: &mut [u8; 3], c: &mut c_char) { *p = [b'a', 0xa9, 0]; *c = b'-' as c_char; }",
    ),
    (
        "fn f(n: c_int) -> u64 { let k: c_uint = (1 as c_uint) << n; show(k); (16 as c_int * 3 as c_int) as u64 }",
        "fn f(n: c_int) -> u64 { let k: c_uint = 1 << n; show(k); 16 * 3 }",
    ),
    (
        "fn f(c: bool) -> isize { (if c { 1_i32 } else { 2_i32 }) as isize }",
        "fn f(c: bool) -> isize { if c { 1 } else { 2 } }",
    ),
    (
        'extern "C" { fn log(n: c_int, ...); } unsafe fn f() { log(0, 27 as c_int, 2 as c_uint); }',
        'extern "C" { fn log(n: c_int, ...); } unsafe fn f() { log(0, 27, 2_u32); }',
    ),
    (
        "fn f() -> f64 { show(2 as c_int as f32); 3 as c_int as f64 }",
        "fn f() -> f64 { show(2.0_f32); 3.0 }",
    ),
    (
        "fn f() -> c_uint { 0xffffffff as c_ulong as c_uint }",
        "fn f() -> c_uint { 0xffffffff }",
    ),
    (
        'fn f(n: u8) { println!("{}", n + 1 as u8); assert!(n > 1 as u8, "small"); show(vec![n + 2 as u8; 3]); }',
        'fn f(n: u8) { println!("{}", n + 1); assert!(n > 1, "small"); show(vec![n + 2; 3]); }',
    ),
    (
        "fn f(c: bool) { show((1 as u64) + (2 as u64 * 3 as u64)); show(if c { 1 as u64 } else { 2 as u64 } + 3 as u64); }",
        "fn f(c: bool) { show(1_u64 + (2 * 3)); show(if c { 1_u64 } else { 2_u64 } + 3); }",
    ),
]
LEAVES = {
    "an assertion that prints its text": "fn f(n: u8) { assert!(n > 1 as u8); }",
    "a macro that prints its text": "fn f(n: u8) { show(stringify!(n + 1 as u8)); dbg!(n + 1 as u8); }",
    "a named argument, which is no assignment": 'fn f(n: c_ulong) { println!("{n}", n = 1 as c_ulong); show(n); }',
    "a step that does not fit": "fn f() -> u8 { (200_i32 * 2_i32 / 4_i32) as u8 }",
    "a shift beyond the narrow type": "fn f() -> u8 { (128_i32 >> 9) as u8 }",
    "a shift that overflows its own type": "fn f() -> i64 { (3_i32 << 31) as i64 }",
    "a division that rounds towards zero": "fn f() -> u8 { (-7_i32 / 2 + 4) as u8 }",
    "a character that is not ASCII": "fn f() -> c_char { 'é' as c_char }",
    "an alias that says more than a suffix": "type Port = u16; fn f() { show(80 as Port); }",
    "a branch that is no literal": "fn f(c: bool, n: i32) -> u8 { (if c { 1 } else { n }) as u8 }",
    "the left side of a shift": "fn f() { show(((1 as c_ulong) << 31) as u64) }",
    "a middle cast that wraps": "fn f() -> c_ulong { -1_i32 as c_uint as c_ulong }",
    "a middle cast that changes the sign": "fn f() -> c_int { 200u8 as c_char as c_int }",
    "a let with no type": "fn f() { let x = 1 as c_ulong; show(x); }",
    "a generic argument": "fn f() { show(1 as c_ulong); }",
    "a variadic argument": 'extern "C" { fn log(n: c_int, ...); } unsafe fn f() { log(0, 1 as c_ulong); }',
    "a receiver": "fn f() -> c_ulong { (1 as c_ulong).wrapping_neg() }",
    "a closure's result": "fn f() -> c_ulong { let g = || { return 1 as c_ulong; }; g() as _ }",
    "a shadowed function": "fn g(_: c_ulong) {} fn f() { let g = show; g(1 as c_ulong); }",
    "an alias that depends on the target": "#[cfg(unix)] type W = u64; #[cfg(not(unix))] type W = u8; fn f() -> u64 { 256_u32 as W as u64 }",
    "a float": "fn f() -> f64 { 1 as f64 }",
    "a pointer": "fn f() -> *const u8 { 0 as *const u8 }",
    "a comparison that rustc would call useless": "fn f(n: c_uint) -> bool { n >= 0 as c_uint }",
    "a glob import in a block": "mod m { use std::os::raw::c_ulong; pub fn identity(_: c_ulong) {} } fn f() { use std::convert::*; identity(1 as c_ulong); }",
    "a glob import hides an outer function": "fn identity(_: c_ulong) {} fn f() { use std::convert::*; identity(1 as c_ulong); }",
    "a glob import by way of a module": "mod m { use std::os::raw::c_ulong; pub fn identity(_: c_ulong) {} } mod n { pub use std::convert::*; } use n::*; fn f() { identity(1 as c_ulong); }",
    "a path to a glob import": "mod m { use std::os::raw::c_ulong; pub fn identity(_: c_ulong) {} } mod n { pub use std::convert::*; } fn f() { n::identity(1 as c_ulong); }",
    "a function of the prelude": "mod m { use std::os::raw::c_ulong; pub fn drop(_: c_ulong) {} } fn f() { drop(1 as c_ulong); }",
    "a function that a macro declares": "mod m { use std::os::raw::c_ulong; pub fn identity(_: c_ulong) {} } macro_rules! make { ($f:ident) => { fn $f<T>(_: T) {} } } make!(identity); fn f() { identity(1 as c_ulong); }",
    "a type from a glob import": "mod m { struct Range { start: std::os::raw::c_ulong } } use std::ops::*; fn f() { show(Range { start: 1 as c_ulong, end: 2 }); }",
    "a trait's method comes first": "struct S; impl S { fn put(&self, _: c_ulong) {} } trait T: Sized { fn put<N>(self, _: N) {} } impl T for S {} fn f(s: S) { s.put(1 as c_ulong); }",
}
