from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "byte-packing"
APPLIES = [
    (
        "fn f(b: &[u8]) -> u32 { b[0] as u32 + ((b[1] as u32) << 8) + ((b[2] as u32) << 16) + ((b[3] as u32) << 24) }",
        "fn f(b: &[u8]) -> u32 { u32::from_le_bytes([b[0], b[1], b[2], b[3]]) }",
    ),
    (
        "fn byte() -> u8 { 1 } fn f() -> i16 { (i16::from(byte()) << 8 | i16::from(byte())) / 2 }",
        "fn byte() -> u8 { 1 } fn f() -> i16 { i16::from_be_bytes([byte(), byte()]) / 2 }",
    ),
    (
        "fn f(a: u8, b: u8, c: u16) -> u16 { (a as u16) << 8 | (b as u16) << 0 | c }",
        "fn f(a: u8, b: u8, c: u16) -> u16 { u16::from_be_bytes([a, b]) | c }",
    ),
    (
        "fn f(x: &u16) -> [u8; 2] { [((*x >> 8) & 0xff) as u8, (*x & 0xff) as u8] }",
        "fn f(x: &u16) -> [u8; 2] { (*x).to_be_bytes() }",
    ),
    (
        "fn f(v: &mut Vec<u8>, x: i16) { v.push(x as u8); v.push((x >> 8) as u8); }",
        "fn f(v: &mut Vec<u8>, x: i16) { v.extend_from_slice(&x.to_le_bytes()); }",
    ),
    (
        "fn f(v: &mut [u8; 4], x: u16) { v[2] = (x >> 8) as u8; v[3] = x as u8; }",
        "fn f(v: &mut [u8; 4], x: u16) { v[2..4].copy_from_slice(&x.to_be_bytes()); }",
    ),
    (
        "fn f(b: &[u8], i: usize) -> u16 { (b[i + 1] as u16) << 8 | b[i] as u16 }",
        "fn f(b: &[u8], i: usize) -> u16 { u16::from_le_bytes([b[i], b[i + 1]]) }",
    ),
]
LEAVES = {
    "signed bytes spread their sign": "fn f(a: i8, b: i8) -> u16 { (a as u16) << 8 | b as u16 }",
    "wider parts overlap": "fn f(a: u8, b: u32) -> u16 { (a as u16) << 8 | b as u16 }",
    "an inferred type would become u8": "fn f(a: u8) -> u16 { let b = 300; (a as u16) << 8 | b as u16 }",
    "they do not fill it": "fn f(a: u8, b: u8) -> u32 { (a as u32) << 8 | b as u32 }",
    "a width that depends on the target": "fn f(b: &[u8]) -> usize { b[0] as usize | (b[1] as usize) << 8 | (b[2] as usize) << 16 | (b[3] as usize) << 24 }",
    "a mixed order": "fn f(b: &[u8]) -> u32 { b[0] as u32 | (b[1] as u32) << 16 | (b[2] as u32) << 8 | (b[3] as u32) << 24 }",
    "the sum is shifted": "fn f(a: u8, b: u8) -> u16 { (a as u16) << 8 + b as u16 }",
    "only some of the bytes": "fn f(x: u32) -> [u8; 2] { [x as u8, (x >> 8) as u8] }",
    "another mask": "fn f(x: u16) -> [u8; 2] { [(x & 0x7f) as u8, (x >> 8) as u8] }",
    "two calls": "fn g() -> u16 { 1 } fn f() -> [u8; 2] { [g() as u8, (g() >> 8) as u8] }",
    "a borrow that lives for ever": "const C: u16 = 1; fn f() -> &'static [u8] { &[C as u8, (C >> 8) as u8] }",
    "a store may panic half way": "fn f(v: &mut [u8], x: u16) { v[0] = x as u8; v[1] = (x >> 8) as u8; }",
    "a gap": "fn f(v: &mut [u8; 4], x: u16) { v[0] = x as u8; v[2] = (x >> 8) as u8; }",
    "the first push changes the number": "fn f(v: &mut Vec<u8>) { v.push(v.len() as u16 as u8); v.push((v.len() as u16 >> 8) as u8); }",
    "an attribute on the first": "fn f(v: &mut Vec<u8>, x: u16) { #[cfg(unix)] v.push(x as u8); v.push((x >> 8) as u8); }",
}


def test_an_older_rust_gets_nothing():
    check(RULE, APPLIES[0][0], dialect=Dialect(2018, (1, 31)))
