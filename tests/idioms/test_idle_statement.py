APPLIES = [
    (
        "unsafe fn f(p: *mut Bag) { (*p).size -= 1; (*p).size; }",
        "unsafe fn f(p: *mut Bag) { (*p).size -= 1; }",
    ),
    (
        "unsafe fn f(mut p: *mut u8) { p = p.add(1); p; show(p); }",
        "unsafe fn f(mut p: *mut u8) { p = p.add(1); show(p); }",
    ),
    ("fn f() { next(); -(1 as c_int); }", "fn f() { next(); }"),
]
LEAVES = {
    "a number that is computed": "fn f() { next() as u8; }",
    "a number that overflows": "#[allow(arithmetic_overflow)] fn f() { (255_u8 + 1) as u8; }",
    "a number with an attribute": "fn f(a: bool) { if a { next(); } #[cfg(unix)] 1; next(); }",
    "it drops a value": "fn f(mut g: Guard) { g = Guard; g; next(); }",
    "it checks an index": "fn f(v: &mut [usize]) { v[v[0]] = 9; v[v[0]]; }",
    "the value of the block": "fn f(mut n: u8) -> u8 { n += 1; n }",
    "another place": "fn f(mut n: u8, m: u8) { n += 1; m; show(n); }",
}
