APPLIES = [
    (
        "fn f(b: &mut Bag, c: bool) { if c { b.size = 1 } else { b.size = next() as usize } }",
        "fn f(b: &mut Bag, c: bool) { b.size = if c { 1 } else { next() as usize }; }",
    ),
    (
        "fn f(x: &mut bool, a: f32) { if a < 1.0 { *x = false; } else { *x = true; } }",
        "fn f(x: &mut bool, a: f32) { *x = !(a < 1.0); }",
    ),
]
LEAVES = {
    "two places": "fn f(v: &mut [u8], c: bool) { if c { v[0] = 1; } else { v[1] = 2; } }",
    "the pattern shadows the place": "fn f(mut x: u8, o: Option<u8>) { if let Some(mut x) = o { x = 1; } else { x = 2; } }",
    "a lock is held for the assignment": "fn f(x: &mut u8, m: &Mutex<u8>, c: bool) { if c { *x = *m.lock().unwrap(); } else { *x = 2; } }",
    "another operator": "fn f(x: &mut u8, c: bool) { if c { *x = 1; } else { *x += 2; } }",
    "more work": "fn f(x: &mut u8, c: bool) { if c { *x = 1; show(1); } else { *x = 2; } }",
    "the end of a ladder": "fn f(x: &mut u8, c: u8) { if c == 0 { show(1); } else if c > 3 { *x = 1; } else { *x = 2; } }",
    "long values": "fn f(x: &mut u64, c: bool) { if c { *x = 1_000_000_000_000_000_000; } else { *x = 2_000_000_000_000_000_000; } }",
}
