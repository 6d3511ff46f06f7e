APPLIES = [
    (
        "fn f() -> u32 { let mut a: u32 = 0; let mut p: *mut u8 = 0 as *mut u8; a = next(); a += 1; p = a as _; show(p); a }",
        "fn f() -> u32 { let mut a: u32 = next(); a += 1; let p: *mut u8 = a as _; show(p); a }",
    ),
    (
        "fn f(n: u8) { let mut t: u32 = 0 as u32; for _ in 0..n { t = next(); show(t); } }",
        "fn f(n: u8) { for _ in 0..n { let t: u32 = next(); show(t); } }",
    ),
    (
        "struct At { x: u8 } fn f(o: At) { let mut a: At = At { x: 0 }; a = o; show(a.x); }",
        "struct At { x: u8 } fn f(o: At) { let a: At = o; show(a.x); }",
    ),
]
LEAVES = {
    "the dummy is read": "fn f() { let mut a: u32 = 0; a = a + next(); show(a); }",
    "the assignment may be skipped": "fn f(c: bool) { let mut a: u32 = 0; if c { a = next(); } show(a); }",
    "a first value with a side effect": "fn f() { let mut a: u32 = next(); a = 1; show(a); }",
    "a destructor": "fn f() { let mut a: Option<Guard> = None; let _b = Guard; a = Some(Guard); show(&a); }",
    "a struct with a destructor": "struct Loud { x: u8 } impl Drop for Loud { fn drop(&mut self) {} } fn f(o: Loud) { let mut a: Loud = Loud { x: 0 }; a = o; show(a.x); }",
    "a pointer outlives the inner block": "unsafe fn f() -> u32 { let mut a: u32 = 0; let p; { a = next(); p = &raw const a; } *p }",
    "a format string reads the dummy": 'fn f() { let mut a: u32 = 0; println!("{a}"); a = 1; show(a); }',
    "no written type": "fn f() { let mut a = 0_u64; a = 1; show(a); }",
    "a comment about it": "fn f() {\n    // The size.\n    let mut a: u32 = 0;\n    next();\n    a = 1;\n    show(a);\n}",
}
