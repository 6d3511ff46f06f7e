APPLIES = [
    (
        "fn f(a: u8, b: u8) -> u8 { (a as c_int & 0xf | b as c_int) as u8 }",
        "fn f(a: u8, b: u8) -> u8 { (a & 0xf) | b }",
    ),
    (
        "fn f(c: c_char) -> c_char { (c as c_int + 32) as c_char }",
        "fn f(c: c_char) -> c_char { c.wrapping_add(32) }",
    ),
    (
        "fn f(a: u8) -> u8 { ((a as c_int) << 4) as u8 }",
        "fn f(a: u8) -> u8 { a << 4 }",
    ),
    (
        "fn f(a: u16, v: &[u8]) -> u8 { v[(a as c_int % 7) as usize] }",
        "fn f(a: u16, v: &[u8]) -> u8 { v[(a % 7) as usize] }",
    ),
]
LEAVES = {
    "a sum that is kept whole": "fn f(a: u8, b: u8) -> u16 { (a as c_int + b as c_int) as u16 }",
    "a product that overflows the wide type": "fn f(a: u16, b: u16) -> u16 { (a as c_int * b as c_int) as u16 }",
    "a difference that overflows the wide type": "fn f(a: u8, b: u8) -> u8 { (a as u32 - b as u32) as u8 }",
    "a carry that is shifted back": "fn f(a: u8, b: u8) -> u8 { ((a as c_int + b as c_int) >> 1) as u8 }",
    "a shift beyond the narrow type": "fn f(a: u8) -> u8 { ((a as c_int) << 8) as u8 }",
    "a division that can overflow": "fn f(a: i8, b: i8) -> i8 { (a as c_int / b as c_int) as i8 }",
    "a mask that needs the sign's extension": "fn f(a: i8) -> u32 { (a as c_int & 0xff) as u32 }",
}
