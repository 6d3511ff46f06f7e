APPLIES = [
    (
        "fn f(c: u8) -> bool { c as c_int == 'a' as i32 || 0x80 as c_int <= c as c_int }",
        "fn f(c: u8) -> bool { c == b'a' || 0x80 <= c }",
    ),
    (
        "unsafe fn f(p: *const c_char) -> bool { *p as c_int != '\\0' as i32 && *p as c_int >= '0' as i32 }",
        "unsafe fn f(p: *const c_char) -> bool { *p != 0 && *p >= b'0' as c_char }",
    ),
    (
        "fn f(a: u16, b: u16) -> bool { (a as c_int) < b as c_int }",
        "fn f(a: u16, b: u16) -> bool { a < b }",
    ),
    (
        "fn f(c: u8) -> bool { c as c_int >> 4 & 3 == 1 }",
        "fn f(c: u8) -> bool { (c >> 4) & 3 == 1 }",
    ),
    (
        "fn f(c: u8) -> bool { c as c_int == -87i32 as u8 as c_int }",
        "fn f(c: u8) -> bool { c == 0xa9 }",
    ),
    (
        "fn f(c: c_char) -> u8 { match c as c_int { 35 | 32 => 1, _ => 0 } }",
        "fn f(c: c_char) -> u8 { match c { 35 | 32 => 1, _ => 0 } }",
    ),
    (
        "#[derive(Clone, Copy, PartialEq)] enum Kind { A, B = 7 } use Kind::*; fn f(k: Kind) -> bool { k as c_uint == A as c_int as c_uint || k as u8 != Kind::B as u8 }",
        "#[derive(Clone, Copy, PartialEq)] enum Kind { A, B = 7 } use Kind::*; fn f(k: Kind) -> bool { k == A || k != Kind::B }",
    ),
]
LEAVES = {
    "a constant that the narrow type lacks": "fn f(c: u8) -> bool { c as c_int == -1 || c as c_int == 256 }",
    "c_char may be signed or not": "fn f(c: c_char) -> bool { c as c_int == 200 || c as c_int & 0x80 != 0 }",
    "a cast that loses bits": "fn f(n: u32, m: u32) -> bool { n as u8 == m as u8 }",
    "a cast that changes the order": "fn f(a: i32, b: i32) -> bool { (a as u32) < b as u32 }",
    "a cast that is narrow on some target": "fn f(a: usize, b: usize) -> bool { a as c_ulong == b as c_ulong }",
    "two narrow types": "fn f(a: u8, b: i8) -> bool { a as c_int == b as c_int }",
    "a sum that needs the room": "fn f(a: u8, b: u8) -> bool { a as c_int + b as c_int > 200 }",
    "a left shift that needs the room": "fn f(a: u8) -> bool { (a as c_int) << 1 == 2 }",
    "a shift beyond the narrow type": "fn f(a: u8) -> bool { a as c_int >> 8 == 0 }",
    "a comparison that rustc would call useless": "fn f(a: u8) -> bool { a as c_int >= 0 }",
    "an arm that binds the wide value": "fn f(c: u8) -> i32 { match c as i32 { 1 => 0, n => n * 300 } }",
    "an arm that the narrow type lacks": "fn f(c: u8) -> u8 { match c as i32 { 300 => 0, _ => 1 } }",
    "an enum with an equality of its own": "#[derive(Clone, Copy)] enum Kind { A } impl PartialEq for Kind { fn eq(&self, _: &Kind) -> bool { false } } fn f(k: Kind) -> bool { k as u8 == Kind::A as u8 }",
    "variants that the cast confuses": "#[derive(Clone, Copy, PartialEq)] enum Kind { A, B = 256 } fn f(k: Kind) -> bool { k as u8 == Kind::A as u8 }",
}
