APPLIES = [
    (
        "fn f(c: &char) -> bool { 'a' <= *c && *c <= 'z' }",
        "fn f(c: &char) -> bool { c.is_ascii_lowercase() }",
    ),
    (
        "fn f(v: &[u8]) -> bool { !v.is_empty() && v[0] > 64 && v[0] < b'[' }",
        "fn f(v: &[u8]) -> bool { !v.is_empty() && v[0].is_ascii_uppercase() }",
    ),
    (
        "fn f(s: &str) -> bool { s.chars().any(|c| c < '0' || c > '9') }",
        "fn f(s: &str) -> bool { s.chars().any(|c| !c.is_ascii_digit()) }",
    ),
]
LEAVES = {
    "off by one": "fn f(c: char) -> bool { c >= 'a' && c < 'z' }",
    "two subjects": "fn f(c: char, d: char) -> bool { c >= 'a' && d <= 'z' }",
    "a wider integer": "fn f(c: u32) -> bool { c >= 48 && c <= 57 }",
    "a call": "fn f() -> bool { next() as u8 >= b'0' && next() as u8 <= b'9' }",
    "the wrong joint": "fn f(c: char) -> bool { c >= 'a' || c <= 'z' }",
    "split by precedence": "fn f(a: bool, c: char) -> bool { a && c < 'a' || c > 'z' }",
    "a trait's method would come first": "trait T { fn is_ascii_digit(self) -> bool; } impl T for u8 { fn is_ascii_digit(self) -> bool { self >= b'0' && self <= b'9' } }",
}
