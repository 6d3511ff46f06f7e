C = """extern "C" {
    fn printf(format: *const u8, ...) -> i32;
    fn fflush(stream: *mut u8) -> i32;
    fn sqrt(x: f64) -> f64;
    fn toupper(c: i32) -> i32;
    fn close(file: i32) -> i32;
    static mut stdout: *mut u8;
}
"""
STEPS = "".join(f"    n = n * 3 + {step};\n" for step in range(8))
DEEPER = STEPS.replace("    ", "        ")
MAIN_0 = f"unsafe fn main_0() -> i32 {{\n    let mut n = 1;\n{STEPS}    let p = &raw const n;\n    *p\n}}\n"
BLOCK = f"fn f(p: *mut u8, mut n: u8) {{\n    unsafe {{\n{DEEPER}        *p = n;\n        *p.add(1) = n;\n    }}\n}}\n"
APPLIES = {
    "neighbours share a block": (
        C
        + 'unsafe fn show(v: &[i32]) {\n    let n = v.len();\n    printf(b"%d %s\\0".as_ptr(), v[n - 1], b"a\\0".as_ptr());\n    fflush(stdout); // At once.\n}',
        ("unsafe fn show", "fn show"),
        ("    printf(b", "    unsafe {\n        printf(b"),
        ("    fflush(stdout); // At once.\n", "        fflush(stdout); // At once.\n    }\n"),
    ),
    "a call among arithmetic": (
        C
        + "unsafe fn side(x: f64) -> bool {\n    let y = sqrt(x) + 1.0;\n    if sqrt(y) > 2.0 {\n        return true;\n    }\n    false\n}",
        ("unsafe fn side", "fn side"),
        ("= sqrt(x)", "= unsafe { sqrt(x) }"),
        ("if sqrt(y)", "if unsafe { sqrt(y) }"),
    ),
    "all that main does": (
        MAIN_0 + "fn main() { unsafe { std::process::exit(main_0() as i32) } }",
        ("unsafe fn main_0", "fn main_0"),
        ("    *p\n", "    unsafe { *p }\n"),
        ("unsafe { std::process::exit(main_0() as i32) }", "std::process::exit(main_0() as i32)"),
    ),
    "a long block": (BLOCK, (f"    unsafe {{\n{DEEPER}", f"{STEPS}    unsafe {{\n")),
}
LEAVES = {
    title: (f"{C}unsafe fn f(n: i32, text: &[u8]) {{ {body}; }}", "")
    for title, body in {
        "text that may have no end": 'printf(b"%s\\0".as_ptr(), text.as_ptr())',
        "a format from the caller": "printf(text.as_ptr())",
        "a number used as text": 'printf(b"%s\\0".as_ptr(), n)',
        "a format that writes": 'printf(b"%n\\0".as_ptr(), n)',
        "too few arguments": 'printf(b"%*d\\0".as_ptr(), n)',
        "a format with no end": 'printf(b"%d".as_ptr(), n)',
        "a pointer moved past its literal": 'printf(b"a\\0".as_ptr().wrapping_add(n as usize))',
        "a function that is undefined for some numbers": "toupper(n)",
        "a file that someone else owns": "close(n)",
        "a stream from the caller": "fflush(n as _)",
    }.items()
} | {
    "another function under that name": (
        'extern "C" { #[link_name = "close"] fn putchar(c: i32) -> i32; }\nunsafe fn f(n: i32) { putchar(n); }',
        "",
    ),
    "a function of the project's own C code": (
        'extern "C" { fn log(text: *const u8); }\nunsafe fn f(text: &[u8]) { log(text.as_ptr()); }',
        "",
    ),
    "an unknown unsafe call that would share the block": (
        C + 'unsafe fn f(l: std::alloc::Layout) { printf(b"%d\\0".as_ptr(), std::alloc::alloc(l) as i32); }',
        "may need it",
    ),
    "a main that prepares for it": (
        MAIN_0 + "fn prepare() {}\nfn main() { prepare(); unsafe { main_0() }; }",
        "",
    ),
    "a block with a note": (BLOCK.replace("    unsafe", "    // Both bytes are ours.\n    unsafe"), ""),
    "a block in a method": (f"struct S;\nimpl S {{\n{BLOCK}}}", ""),
    "a block that is mostly unsafe": (
        BLOCK.replace("n * 3 + 2", "*p").replace("n * 3 + 5", "*p").replace("n * 3 + 0", "*p"),
        "",
    ),
    "the body of a function that stays unsafe": (
        f"unsafe fn f(p: *mut u8, mut n: u8) {{\n{STEPS}    *p = n;\n}}",
        "",
    ),
}
