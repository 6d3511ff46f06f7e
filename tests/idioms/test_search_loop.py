APPLIES = [
    (
        "fn f(v: &[u8]) -> bool { for &x in v { if x > 9 { return false; } } true }",
        "fn f(v: &[u8]) -> bool { v.iter().all(|&x| x <= 9) }",
    ),
    (
        "fn f(v: &[f32]) -> bool { for &x in v { if x > 9.0 { return false; } } true }",
        "fn f(v: &[f32]) -> bool { !v.iter().any(|&x| x > 9.0) }",
    ),
    (
        "fn f(v: &[u8]) -> Option<usize> { for (i, x) in v.iter().enumerate() { if *x == 0 { return Some(i); } } None }",
        "fn f(v: &[u8]) -> Option<usize> { v.iter().position(|x| *x == 0) }",
    ),
    (
        "fn f(v: &[String]) -> Option<&String> { for s in v { if s.is_empty() { return Some(s); } } return None; }",
        "fn f(v: &[String]) -> Option<&String> { v.iter().find(|&s| s.is_empty()) }",
    ),
    (
        "fn f(n: u32) -> bool { if n > 1 { for d in 2..n { if n % d == 0 { return true; } } return false; } true }",
        "fn f(n: u32) -> bool { if n > 1 { return (2..n).any(|d| n % d == 0); } true }",
    ),
    (
        "fn f(s: &str) { let mut found = false; for c in s.chars() { if c == 'x' { found = true; break; } } show(found); }",
        "fn f(s: &str) { let found = s.chars().any(|c| c == 'x'); show(found); }",
    ),
    (
        "fn f() -> Option<impl Copy> { let mut r: Option<u64> = None; for i in 0..9 { if i > 2 { r = Some(i); break; } } r }",
        "fn f() -> Option<impl Copy> { let r: Option<u64> = (0..9).find(|&i| i > 2); r }",
    ),
]
LEAVES = {
    "something comes between": "fn f(v: &[u8]) -> bool { for &x in v { if x > 9 { return true; } } show(1); false }",
    "the default is an inner block's value": "fn f(v: &[u8]) -> bool { let b = { for &x in v { if x > 9 { return true; } } false }; !b }",
    "the same answer twice": "fn f(v: &[u8]) -> bool { for &x in v { if x > 9 { return true; } } true }",
    "another exit": "fn f(v: &[Option<u8>]) -> Option<&Option<u8>> { for x in v { if (*x)? > 9 { return Some(x); } } None }",
    "an else": "fn f(v: &[u8]) -> bool { for &x in v { if x > 9 { return true; } else { break; } } false }",
    "a lock guard": "fn f(m: &Mutex<Vec<u8>>) -> bool { for &x in m.lock().unwrap().iter() { if x > 9 { return true; } } false }",
    "owned items with destructors": "fn f(v: Vec<Bag>) -> bool { for b in v { if b.size > 9 { return true; } } false }",
    "the condition needs the index": "fn f(v: &[usize]) -> Option<usize> { for (i, x) in v.iter().enumerate() { if *x == i { return Some(i); } } None }",
    "a flag with no break": "fn f() { let mut found = false; for i in 0..3 { if next() == i { found = true; } } show(found); }",
    "a zipped vector would be dropped later": "fn f(v: &[u8], g: Vec<Guard>) -> bool { let _h = Guard; for (x, _) in v.iter().zip(g) { if *x > 1 { return true; } } false }",
    "a trait's any": "trait T: Sized { fn any(self, _: fn(u8) -> bool) -> bool { true } } impl T for std::ops::Range<u8> {} fn f(n: u8) -> bool { for i in 0..n { if i > 1 { return true; } } false }",
}
