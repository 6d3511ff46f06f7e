APPLIES = [
    (
        "unsafe fn f(mut p: *mut Bag) { (*p).size += 1; (*p).grow(); show(p.is_null()); }",
        "unsafe fn f(p: *mut Bag) { (*p).size += 1; (*p).grow(); show(p.is_null()); }",
    ),
    (
        'fn f() { let mut n: u32 = next(); println!("{}", n); show(&n); }',
        'fn f() { let n: u32 = next(); println!("{}", n); show(&n); }',
    ),
]
LEAVES = {
    "assigned": "fn f(mut n: u8) { n += 1; show(n); }",
    "stepped": "unsafe fn f(mut p: *mut u8) { p = p.add(1); *p = 0; }",
    "borrowed": "fn f(mut n: u8) { show(&raw mut n); }",
    "borrowed by a macro": "fn f(mut n: u8) { show(std::ptr::addr_of_mut!(n)); }",
    "an unknown method": "trait Bump { fn bump(&mut self); } impl Bump for u8 { fn bump(&mut self) {} } fn f(mut n: u8) { n.bump(); }",
    "written under a cfg": "fn f(mut n: u8) { #[cfg(windows)] { n = 1; } show(n); }",
}
