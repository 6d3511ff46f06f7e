APPLIES = []
FINDS = [
    "fn f(v: &[u8]) { let mut i = 0; while i < v.len() { show(v[i] + v[i+1]); i += 3; } }",
]
LEAVES = {
    "one element": "fn f(v: &[u8]) { for i in (0..v.len()).step_by(2) { show(v[i]); } }",
    "neighbours": "fn f(v: &[u8]) { let mut i = 0; while i < 9 { show(v[i] + v[i + 1]); i += 1; } }",
}
