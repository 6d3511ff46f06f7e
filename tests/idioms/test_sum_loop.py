APPLIES = [
    (
        "fn f(v: &[u32]) { let mut s = 0; for &x in v { s += x; } show(s); }",
        "fn f(v: &[u32]) { let s: u32 = v.iter().sum(); show(s); }",
    ),
    (
        "fn f(n: u64) { let mut s = 0_u64; for i in 0..n { s += i * i; } s /= 2; show(s); }",
        "fn f(n: u64) { let mut s: u64 = (0..n).map(|i| i * i).sum(); s /= 2; show(s); }",
    ),
    (
        "fn f(v: &[&str]) -> u8 { let mut s = 0; for x in v { s += x.parse::<u8>().unwrap(); } s }",
        "fn f(v: &[&str]) -> u8 { v.iter().map(|x| x.parse::<u8>().unwrap()).sum() }",
    ),
]
LEAVES = {
    "floats": "fn f(v: &[f64]) -> f64 { let mut s = 0.0; for x in v { s += x; } s }",
    "floats from a cast": "fn f(v: &[f64]) -> f64 { let mut s = 0 as f64; for x in v { s += x; } s }",
    "another start": "fn f(v: &[u8]) -> u8 { let mut s = 1; for x in v { s += x; } s }",
    "the term reads the total": "fn f(v: &[u8]) -> u8 { let mut s = 0; for x in v { s += x * s; } s }",
    "no declaration gives the type": "fn f() { let mut s = 0; for i in 0..9 { s += i; } show(s); }",
    "a term of the crate's own type": "struct W; impl std::ops::AddAssign<&W> for u8 { fn add_assign(&mut self, _: &W) {} } fn f(v: &[W]) -> u8 { let mut s = 0; for x in v { s += x; } s }",
    "a product": "fn f(v: &[u8]) -> u8 { let mut s = 0; for x in v { s *= x; } s }",
}
