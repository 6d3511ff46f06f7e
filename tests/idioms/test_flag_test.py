APPLIES = [
    (
        "const F: u32 = 0x40; fn f(s: u32) -> bool { F & s != F }",
        "const F: u32 = 0x40; fn f(s: u32) -> bool { F & s == 0 }",
    ),
]
LEAVES = {
    "two bits": "const F: u8 = 3; fn f(s: u8) -> bool { s & F == F }",
    "no bit": "const F: u8 = 0; fn f(s: u8) -> bool { s & F == F }",
    "another constant": "const F: u8 = 1; const G: u8 = 2; fn f(s: u8) -> bool { s & F == G }",
    "a nearer constant": "const F: u8 = 1; fn f(s: u8) -> bool { const F: u8 = 3; s & F == F }",
    "an import": "const F: u8 = 1; mod m { pub const F: u8 = 3; } fn f(s: u8) -> bool { use m::*; s & F == F }",
    "another module's": "const F: u8 = 1; mod a { pub const F: u8 = 3; } mod m { use super::a::F; fn f(s: u8) -> bool { s & F == F } }",
    "a cfg": "#[cfg(unix)] const F: u8 = 1; #[cfg(not(unix))] const F: u8 = 3; fn f(s: u8) -> bool { s & F == F }",
    "a parameter": "const F: u8 = 1; fn f<const F: u8>(s: u8) -> bool { s & F == F }",
}
