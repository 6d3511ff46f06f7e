APPLIES = []
FINDS = [
    "fn f(a: u8) -> c_int { return (a > 1) as c_int; }",
    "fn f(a: bool) -> c_int { if a { return 0 as c_int; } 1 }",
]
LEAVES = {
    "a third value": "fn f(a: bool) -> c_int { if a { return -1; } 1 }",
    "always the same": "fn f() -> c_int { 0 }",
    "exported": '#[no_mangle] extern "C" fn is_set(a: bool) -> c_int { a as c_int }',
    "public": "pub fn f(a: bool) -> c_int { a as c_int }",
}
