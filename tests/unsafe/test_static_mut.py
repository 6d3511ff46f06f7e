PUTS = 'extern "C" { fn puts(s: *const u8) -> i32; }\n'
TEXT = 'static mut TEXT: *const u8 = b"hi\\0" as *const u8;\n'
APPLIES = {
    "a table of structs": (
        "struct Pair { a: u8, b: [u16; 2] }\nstatic mut ALL: [Pair; 1] = [Pair { a: 1, b: [2, 3] }];\nfn f(i: usize) -> u16 { unsafe { ALL[i].b[0] } }",
        ("static mut", "static"),
        ("unsafe { ALL[i].b[0] }", "ALL[i].b[0]"),
    ),
    "one inside a function": (
        "unsafe fn f(i: usize) -> u8 { static mut ORDER: [u8; 2] = [1, 0]; ORDER[i] }",
        ("static mut", "static"),
    ),
    "read through a pointer": (
        f"{PUTS}static mut NAME: [u8; 2] = [65, 0];\nunsafe fn f() -> u8 {{ puts(NAME.as_ptr()); *NAME.as_ptr().add(1) }}",
        ("static mut", "static"),
    ),
    "text that is only printed": (f"{PUTS}{TEXT}unsafe fn f() {{ puts(TEXT); }}", ("static mut", "const")),
    "two numbers in one function": (
        """
        // Steps so far.
        static mut N: i32 = 0;
        static mut ON: bool = false;
        unsafe fn f(by: i32) { N *= by + 1; N |= 1; ON = N > 2; println!("{}", ON); }
        """,
        ("// Steps", "use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};\n\n// Steps"),
        ("mut N: i32 = 0", "N: AtomicI32 = AtomicI32::new(0)"),
        ("mut ON: bool = false", "ON: AtomicBool = AtomicBool::new(false)"),
        ("N *= by + 1", "N.store(N.load(Ordering::Relaxed) * (by + 1), Ordering::Relaxed)"),
        ("N |= 1", "N.fetch_or(1, Ordering::Relaxed)"),
        ("ON = N > 2", "ON.store(N.load(Ordering::Relaxed) > 2, Ordering::Relaxed)"),
        ('", ON)', '", ON.load(Ordering::Relaxed))'),
    ),
    "beside another Ordering": (
        "use std::cmp::Ordering;\nstatic mut N: u8 = 0;\nunsafe fn f(o: Ordering) { N = o as u8; }",
        ("cmp::Ordering;", "cmp::Ordering;\nuse std::sync::atomic::AtomicU8;"),
        ("mut N: u8 = 0", "N: AtomicU8 = AtomicU8::new(0)"),
        ("N = o as u8", "N.store(o as u8, std::sync::atomic::Ordering::Relaxed)"),
    ),
}
LEAVES = {
    "an array that is written": ("static mut A: [u8; 2] = [0; 2];\nunsafe fn f() { A[0] = 1; }", ""),
    "written by a method": ("static mut A: [u8; 2] = [0; 2];\nunsafe fn f() { A.fill(1); }", ""),
    "written as a part of a tuple": (
        "static mut A: [u8; 2] = [0; 2];\nunsafe fn f() { (A[0], A[1]) = (1, 2); }",
        "",
    ),
    "written through a shared pointer": (
        "static mut A: [u8; 2] = [0; 2];\nunsafe fn f() { *(A.as_ptr() as *mut u8) = 1; }",
        "",
    ),
    "written by the C library": (
        'extern "C" { fn scanf(f: *const u8, ...) -> i32; }\nstatic mut N: i32 = 0;\nunsafe fn f() { scanf(b"%d\\0".as_ptr(), &raw const N); }',
        "",
    ),
    "its address is kept": ("static mut N: i32 = 0;\nunsafe fn f() -> *const i32 { &N }", ""),
    "bound by reference": ("static mut N: i32 = 0;\nunsafe fn f() { let ref mut n = N; *n = 1; }", ""),
    "written in a macro": (
        "static mut N: i32 = 0;\nmacro_rules! set { () => { N = 1 } }\nunsafe fn f() -> i32 { set!(); N }",
        "",
    ),
    "written by a test": (
        "static mut N: i32 = 0;\nunsafe fn f() -> i32 { N }\n#[test]\nfn t() { unsafe { N = 1 } }",
        "",
    ),
    "a cell": (
        "static mut C: Option<std::cell::Cell<u8>> = None;\nunsafe fn f() -> bool { matches!(C, None) }",
        "",
    ),
    "a pointer whose address is compared": (f"{TEXT}unsafe fn f(p: *const u8) -> bool {{ p == TEXT }}", ""),
    "placed by the linker": (
        '#[link_section = "__DATA,__x"]\nstatic mut N: i32 = 0;\nunsafe fn f() -> i32 { N }',
        "",
    ),
    "public": ("pub static mut N: i32 = 0;\nunsafe fn f() -> i32 { N }", "outside the crate"),
    "an index of a raw pointer": (
        "static mut N: usize = 0;\nunsafe fn f(p: *const u8) -> u8 { N = 1; *p.add(N) }",
        "",
    ),
    "a width that depends on the target": (
        "static mut N: std::ffi::c_long = 0;\nunsafe fn f() { N = 1; }",
        "",
    ),
    "printed after a later argument has changed it": (
        'static mut N: i32 = 0;\nunsafe fn g() -> i32 { N = 5; 1 }\nunsafe fn f() { println!("{} {}", N, g()); }',
        "",
    ),
    "an update whose right side may change it": (
        "static mut N: i32 = 0;\nunsafe fn g() -> i32 { N = 5; 1 }\nunsafe fn f() { N += g(); }",
        "",
    ),
}
