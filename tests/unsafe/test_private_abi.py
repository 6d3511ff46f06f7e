GET = 'unsafe extern "C" fn get(p: *const u8) -> u8 { *p }\n'
CALL = "fn main() { unsafe { get(8 as _) }; }\n"
APPLIES = {
    "a private function": (GET + CALL, (' extern "C"', "")),
    "one that has become safe": (
        'extern "C" fn one() -> u8 { 1 }\nfn main() { one(); }',
        ('extern "C" ', ""),
    ),
    "a library's private function": (
        GET + 'pub unsafe extern "C" fn f(p: *const u8) -> u8 { get(p) }',
        (' extern "C" fn get', " fn get"),
    ),
    "the new spelling of the mark": (
        f"#[unsafe(no_mangle)]\n{GET}{CALL}",
        ('#[unsafe(no_mangle)]\nunsafe extern "C"', "unsafe"),
    ),
}
LEAVES = {
    "a library's symbol": (f"#[no_mangle]\n{GET}pub unsafe fn f(p: *const u8) -> u8 {{ get(p) }}", ""),
    "a callback": (GET + 'fn main() { let _f = get as unsafe extern "C" fn(*const u8) -> u8; }', ""),
    "a symbol that the program never calls": (f"#[no_mangle]\n{GET}fn main() {{}}", ""),
    "named in assembly": (GET + CALL + 'std::arch::global_asm!("/* {} */", sym get);', ""),
    "a thread that may end alone": (
        GET + "fn main() { let _ = std::thread::spawn(|| unsafe { get(8 as _) }).join(); }",
        "",
    ),
    "a program that catches panics": (
        GET + "fn main() { let _ = std::panic::catch_unwind(|| unsafe { get(8 as _) }); }",
        "",
    ),
}
