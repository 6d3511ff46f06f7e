APPLIES = [
    (
        "unsafe fn f(mut a: *mut u8, mut b: *mut u8) { let fresh0 = a; a = a.offset(1); let fresh1 = b; b = b.offset(1); *fresh1 = *fresh0; show((a, b)); }",
        "unsafe fn f(mut a: *mut u8, mut b: *mut u8) { *b = *a; a = a.offset(1); b = b.offset(1); show((a, b)); }",
    ),
    (
        "fn f(v: &mut [u32], mut n: usize) -> usize { let fresh0 = n; n = n.wrapping_add(1); v[fresh0] = next(); n }",
        "fn f(v: &mut [u32], mut n: usize) -> usize { v[n] = next(); n = n.wrapping_add(1); n }",
    ),
]
LEAVES = {
    "the value reads the variable": "unsafe fn f(mut p: *mut u8) { let fresh0 = p; p = p.add(1); *fresh0 = *p; }",
    "a format string reads the variable": 'fn f(mut n: u8) { let fresh0 = n; n = n.wrapping_add(1); show((fresh0, format!("{n}"))); }',
    "a second use": "unsafe fn f(mut p: *mut u8) { let fresh0 = p; p = p.add(1); *fresh0 = 1; show((fresh0, p)); }",
    "an alias sees the step": "unsafe fn f(mut n: u8) { let q = &raw mut n; let fresh0 = n; n = n.wrapping_add(1); show(fresh0 + *q); }",
    "a static": "static mut N: u8 = 0; unsafe fn f() { let fresh0 = N; N = N.wrapping_add(1); show(fresh0); }",
    "a jump would skip the step": "fn f(mut n: u8) -> u8 { loop { let fresh0 = n; n = n.wrapping_add(1); if fresh0 > 3 { break; }; } n }",
    "a step that may panic first": "fn f(mut n: u8) -> u8 { let fresh0 = n; n = n + 1; show(fresh0); n }",
    "a borrow of the copy": "fn f(mut n: u8) -> u8 { let fresh0 = n; n = n.wrapping_add(1); let r = &fresh0; *r + n }",
}
