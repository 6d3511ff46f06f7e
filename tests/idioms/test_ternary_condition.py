APPLIES = [
    (
        "fn f(n: u8) -> bool { (if n >= 4 { 1 } else { next() }) == 0 }",
        "fn f(n: u8) -> bool { n < 4 && next() == 0 }",
    ),
    (
        "fn f(a: bool, b: bool) -> bool { (if a || b { next() } else { 0 }) != 0 }",
        "fn f(a: bool, b: bool) -> bool { (a || b) && next() != 0 }",
    ),
    (
        "fn f(a: bool, b: bool) { if if a { 1 } else if b { next() } else { 0 } != 0 { show(a); } }",
        "fn f(a: bool, b: bool) { if a || b && next() != 0 { show(a); } }",
    ),
    (
        "fn f(n: u8) -> bool { (if n > 1 { 0 as c_int } else { 1 as c_int }) != 0 }",
        "fn f(n: u8) -> bool { n <= 1 }",
    ),
]
LEAVES = {
    "no constant branch": "fn f(a: bool, n: u32) -> bool { (if a { n } else { next() }) != 0 }",
    "a branch with a statement": "fn f(a: bool) -> bool { (if a { next(); 1 } else { next() }) != 0 }",
    "a branch that takes its type from the other": 'fn f(a: bool) -> bool { (if a { 1 as u8 } else { "300".parse().unwrap() }) != 0 }',
    "a pattern": "fn f(o: Option<u32>) -> bool { (if let Some(n) = o { n } else { 0 }) != 0 }",
    "both branches true": "fn f() -> bool { (if next() > 1 { 1 } else { 2 }) != 0 }",
    "a guard that would live longer": "fn f(m: &Mutex<bool>) -> bool { (if *m.lock().unwrap() { 1 } else { 0 }) != 0 }",
}
