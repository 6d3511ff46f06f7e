APPLIES = [
    (
        "fn f(mut n: u32) { loop { if !(n > 1) { break; } n /= 2; } }",
        "fn f(mut n: u32) { while n > 1 { n /= 2; } }",
    ),
    (
        "fn f(mut x: f32) { loop { if x < 1.0 { break } x /= 2.0; } }",
        "fn f(mut x: f32) { while !(x < 1.0) { x /= 2.0; } }",
    ),
    (
        "fn f(mut n: u8, v: &[u8]) { loop { if n as u32 >= 9 || v.is_empty() { break; } n += 1; } }",
        "fn f(mut n: u8, v: &[u8]) { while (n as u32) < 9 && !v.is_empty() { n += 1; } }",
    ),
]
LEAVES = {
    "not the first statement": "fn f() { loop { show(1); if next() > 1 { break; } } }",
    "a break with a value": "fn f() { loop { if next() > 1 { break; } break show(1); } }",
    "an outer loop's break": "fn f() { 'a: loop { show(1); loop { if next() > 1 { break 'a; } } } }",
    "more than a break": "fn f() { loop { if next() > 1 { show(1); break; } } }",
    "the condition names an inner item": "fn f() { loop { if next() > 1 { break; } fn next() -> u8 { 2 } } }",
    "an if let": "fn f(o: Option<u8>) { loop { if let None = o { break; } } }",
    "a comment on the test": "fn f() { loop { /* done? */ if next() > 1 { break; } show(1); } }",
}
