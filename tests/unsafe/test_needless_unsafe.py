from tests.unsafe.settling import settle

STACK = """
    pub struct Stack { items: [u8; 4], len: usize }
    impl Stack { pub fn top(&self) -> u8 { unsafe { *self.items.get_unchecked(self.len) } } }
"""
CHAIN = "unsafe fn inner() -> u8 { 1 }\nunsafe fn outer() -> u8 { inner() }\nfn main() { let _x = unsafe { outer() }; }\n"
APPLIES = {
    "its callers in turn": (
        CHAIN,
        ("unsafe fn inner", "fn inner"),
        ("unsafe fn outer", "fn outer"),
        ("unsafe { outer() }", "outer()"),
    ),
    "each calls the other": (
        "unsafe fn even(n: u8) -> bool { n == 0 || odd(n - 1) }\nunsafe fn odd(n: u8) -> bool { n != 0 && even(n - 1) }",
        ("unsafe fn even", "fn even"),
        ("unsafe fn odd", "fn odd"),
    ),
    "a block that two of them share": (
        "unsafe fn a() -> u8 { 1 }\nunsafe fn b() -> u8 { 2 }\nfn main() { let _x = unsafe { a() + b() } * 2; }",
        ("unsafe fn a", "fn a"),
        ("unsafe fn b", "fn b"),
        ("unsafe { a() + b() }", "(a() + b())"),
    ),
    "a block that is still needed stays": (
        "unsafe fn one() -> usize { 1 }\npub fn f(v: &[u8; 2]) -> u8 { unsafe { *v.get_unchecked(one()) } }",
        ("unsafe fn one", "fn one"),
    ),
    "a callback keeps its ABI": (
        'unsafe extern "C" fn on(_: i32) {}\nfn main() { let _f: Option<unsafe extern "C" fn(i32)> = Some(on); }',
        ('unsafe extern "C" fn on', 'extern "C" fn on'),
    ),
    "an exported symbol keeps it too": (
        '#[no_mangle]\npub unsafe extern "C" fn twice(n: i32) -> i32 { n * 2 }',
        ("pub unsafe extern", "pub extern"),
    ),
    "a struct that anyone can set": (
        "pub struct P { pub x: usize }\nunsafe fn set(p: &mut P) { p.x = 1; }\npub unsafe fn get(p: P, q: *const u8) -> u8 { *q.add(p.x) }",
        ("unsafe fn set", "fn set"),
    ),
    "a block, with its note": (
        "fn f(x: u8) -> u8 {\n    // SAFETY: it was a pointer once.\n    unsafe {\n        let y = x;\n        y\n    }\n}",
        (
            "// SAFETY: it was a pointer once.\n    unsafe {\n        let y = x;\n        y\n    }",
            "let y = x;\n    y",
        ),
    ),
    "a block whose variables end with it keeps its braces": (
        'fn f(x: u8) -> u8 { unsafe { let x = 1; println!("{}", x); } x }',
        ("unsafe {", "{"),
    ),
    "a block that makes a copy keeps them too": (
        "fn f(x: u8) { let _r = &unsafe { x }; }",
        ("unsafe {", "{"),
    ),
    "a block that is a statement": (
        "fn f(x: u8) { unsafe { f(x) }; unsafe { f(x) } f(x) }",
        ("unsafe { f(x) }; unsafe { f(x) }", "f(x); f(x);"),
    ),
}
LEAVES = {
    "a dereference": ("unsafe fn f(p: *const u8) -> u8 { *p }", ""),
    "a call of what stays unsafe": (
        "unsafe fn f(p: *const u8) -> u8 { *p }\nunsafe fn g() -> u8 { f(&1) }",
        "",
    ),
    "a call through a pointer": ("unsafe fn f(g: unsafe fn()) { g() }", ""),
    "a macro": ("macro_rules! get { ($p:expr) => { *$p } }\nunsafe fn f(p: *const u8) -> u8 { get!(p) }", ""),
    "a Safety section": ("/// # Safety\n///\n/// `n` is even.\nunsafe fn half(n: u8) -> u8 { n / 2 }", ""),
    "a comment about its callers": ("// Callers hold the lock.\nunsafe fn step(n: u8) -> u8 { n + 1 }", ""),
    "its name": ("unsafe fn half_unchecked(n: u8) -> u8 { n / 2 }", ""),
    "a target feature": (
        '#[cfg(target_arch = "x86_64")]\n#[target_feature(enable = "avx2")]\nunsafe fn fast() {}',
        "",
    ),
    "a method": (
        f"{STACK}    impl Stack {{ unsafe fn set_len(&mut self, n: usize) {{ self.len = n; }} }}",
        "",
    ),
    "a field that unsafe code trusts": (
        f"{STACK}    unsafe fn set(s: &mut Stack, n: usize) {{ s.len = n; }}",
        "sets `len`",
    ),
    "the same, through a safe function": (
        f"{STACK}    fn put(s: &mut Stack, n: usize) {{ s.len = n; }}\n    unsafe fn set(s: &mut Stack) {{ put(s, 9) }}",
        "sets `len`",
    ),
    "the same, by way of another field": (
        f"{STACK}    struct Plan {{ next: usize }}\n    fn go(s: &mut Stack, p: Plan) {{ s.len = p.next; }}\n    unsafe fn plan(p: &mut Plan) {{ p.next = 9; }}",
        "sets `next`",
    ),
    "a value that unsafe code trusts": (
        f"{STACK}    unsafe fn make(len: usize) -> Stack {{ Stack {{ items: [0; 4], len }} }}",
        "may rely on",
    ),
    "an atomic that unsafe code trusts": (
        """
        use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
        static AT: AtomicUsize = AtomicUsize::new(0);
        pub fn get(v: &[u8; 4]) -> u8 { unsafe { *v.get_unchecked(AT.load(Relaxed)) } }
        unsafe fn seek(at: usize) { AT.store(at, Relaxed) }
        """,
        "sets `AT`",
    ),
    "a length beside a pointer": (
        "pub struct B { pub at: *const u8, pub len: usize }\nunsafe fn grow(b: &mut B) { b.len += 1; }\npub unsafe fn last(b: &B) -> u8 { *b.at.add(b.len) }",
        "sets `len`",
    ),
    "a public Rust function": ("pub unsafe fn reserved() {}", "is public"),
    "tests call it": (
        "unsafe fn one() -> u8 { 1 }\n#[test]\nfn t() { unsafe { one() }; }",
        "tests use `one`",
    ),
    "a function that is spelled like a variant": (
        'macro_rules! link { ($f:ident) => { extern "C" { fn $f(); } } }\nlink!(Beep);\nfn f() { unsafe { Beep() } }',
        "",
    ),
    "a wrapper with the name of what it wraps": (
        'macro_rules! link { ($f:ident) => { mod ll { extern "C" { pub fn $f(); } } } }\nlink!(beep);\nfn beep() { unsafe { ll::beep() } }',
        "",
    ),
    "a static that a macro declares": (
        "macro_rules! count { ($n:ident) => { static mut $n: u8 = 0; } }\ncount!(N);\nfn f() -> u8 { unsafe { N } }",
        "",
    ),
    "a block that another configuration needs": (
        "fn f(_p: *const u8) { unsafe { #[cfg(any())] let _x = *_p; } }",
        "",
    ),
}


def test_a_request_for_one_function_takes_its_callees_along_and_leaves_its_callers(tmp_path):
    text = f"{CHAIN}unsafe fn above() -> u8 {{ outer() }}\nunsafe fn aside() {{}}\n"
    fixed, _ = settle(tmp_path, text, is_wanted=lambda _, path, span: span.start == text.index("outer"))
    assert [line.split("(")[0] for line in fixed.splitlines()] == [
        "fn inner",
        "fn outer",
        "fn main",
        "unsafe fn above",
        "unsafe fn aside",
    ]
