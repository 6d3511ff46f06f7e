APPLIES = [
    (
        "fn f(a: u8, b: u8) -> bool { (a > b) as c_int as c_ulong != 0 as c_ulong }",
        "fn f(a: u8, b: u8) -> bool { a > b }",
    ),
    (
        "fn f(a: bool, b: bool, c: bool) -> bool { (a || b) as c_int != 0 && c }",
        "fn f(a: bool, b: bool, c: bool) -> bool { (a || b) && c }",
    ),
    (
        "fn f(x: f64) -> bool { (x < 1.0) as c_int == 0 }",
        "fn f(x: f64) -> bool { !(x < 1.0) }",
    ),
    (
        "fn f() { show(1 as c_int != 0); show(0 as c_int != 0); }",
        "fn f() { show(true); show(false); }",
    ),
]
LEAVES = {
    "an integer": "fn f(n: u8) -> bool { n as c_int != 0 }",
    "a constant that a cast cuts off": "fn f() -> bool { 256_i32 as u8 != 0 }",
    "a sum of two": "fn f(a: bool, b: bool) -> bool { (a as c_int + b as c_int) != 0 }",
    "another number": "fn f(a: bool) -> bool { a as c_int == 2 }",
    "a copy that is borrowed": "fn f(a: bool) { *&mut (a as c_int != 0) = true; }",
    "an endless loop": "fn f() { while 1 as c_int != 0 { next(); } }",
}
