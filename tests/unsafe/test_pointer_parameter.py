from tests.unsafe.settling import LIB, MAIN, settle

RULE = ["pointer-parameter"]
BUMP = "unsafe fn bump(p: *mut i32) { *p += 1; }\n"
BUMPED = ("p: *mut i32) { *p += 1", "p: &mut i32) { *p += 1")
AT = "unsafe fn set(p: *mut i32, i: i32) { *p.offset(i as isize) = 1; }\n"
AT_SLICE = ("p: *mut i32, i: i32) { *p.offset(i as isize)", "p: &mut [i32], i: i32) { p[i as usize]")
BOTH = "unsafe fn add(a: *mut i32, b: *const i32) { *a += *b; *a += *b; }\n"
BOTH_REFERENCES = ("a: *mut i32, b: *const i32", "a: &mut i32, b: &i32")
SWAP = "unsafe fn swap(a: *mut i32, b: *mut i32) { let t = *a; *a = *b; *b = t; }\n"
POINT = "struct Point { x: i32, y: i32, near: [i32; 2], next: *mut Point }\n"
ORIGIN = "let mut point = Point { x: 0, y: 0, near: [0; 2], next: std::ptr::null_mut() };"


def program(items, body):
    return f"{items}fn main() {{ unsafe {{ {body} }} }}\n"


APPLIES = {
    "two steps, and a check for null": (
        program(
            "unsafe fn after(p: *const i32, i: i32) -> i32 { if p.is_null() || i < -1 { return 0; } *p.offset(i as isize).add(1) }\n",
            "let a = [1, 2]; after(a.as_ptr(), -1);",
        ),
        ("p: *const i32", "p: &[i32]"),
        ("p.is_null() || ", ""),
        ("*p.offset(i as isize).add(1)", "p[(i as isize + 1) as usize]"),
        ("a.as_ptr()", "&a"),
    ),
    "a local": (
        program(BUMP, "let mut x = 0; bump(&mut x as *mut i32);"),
        BUMPED,
        ("&mut x as *mut i32", "&mut x"),
    ),
    "a raw borrow": (program(BUMP, "let mut x = 0; bump(&raw mut x);"), BUMPED, ("&raw mut x", "&mut x")),
    "addr_of_mut, with its import": (
        program(f"use std::ptr::addr_of_mut;\n{BUMP}", "let mut x = 0; bump(addr_of_mut!(x));"),
        BUMPED,
        ("addr_of_mut!(x)", "&mut x"),
        ("use std::ptr::addr_of_mut;\n", ""),
    ),
    "an array that decays": (
        program(AT, "let mut a: [i32; 2] = [0; 2]; set(&raw mut a as *mut i32, 1);"),
        AT_SLICE,
        ("&raw mut a as *mut i32", "&mut a"),
    ),
    "a slice parameter": (
        AT + "pub fn run(v: &mut [i32]) { unsafe { set(v.as_mut_ptr(), v.len() as i32 - 1) } }",
        AT_SLICE,
        ("v.as_mut_ptr()", "v"),
    ),
    "an argument that reads the vector": (
        AT
        + "fn main() {\n    let mut v = vec![1];\n    unsafe { set(v.as_mut_ptr(), v.len() as i32 - 1) };\n}",
        AT_SLICE,
        (
            "unsafe { set(v.as_mut_ptr(), v.len() as i32 - 1)",
            "let i = v.len() as i32 - 1;\n    unsafe { set(&mut v, i)",
        ),
    ),
    "a pointer with a name": (
        program(AT, "let mut v = vec![1]; let p = v.as_mut_ptr(); let n = v.len(); set(p, n as i32 - 1);"),
        AT_SLICE,
        ("let p = v.as_mut_ptr(); ", ""),
        ("set(p, n", "set(&mut v, n"),
    ),
    "only read, so not mutable": (
        program(
            "unsafe fn get(p: *mut u8, i: usize) -> u8 { *p.add(i) + *p }\n",
            "let mut a = [1]; get(a.as_mut_ptr(), 0);",
        ),
        ("p: *mut u8, i: usize) -> u8 { *p.add(i) + *p", "p: &[u8], i: usize) -> u8 { p[i] + p[0]"),
        ("let mut a = [1]; get(a.as_mut_ptr()", "let a = [1]; get(&a"),
    ),
    "fields, and a field handed on": (
        program(
            f"{POINT}{BUMP}{AT}unsafe fn go(q: *mut Point) {{ (*q).x = 1; bump(&mut (*q).y); set((*q).near.as_mut_ptr(), 0); }}\n",
            f"{ORIGIN} go(&mut point);",
        ),
        BUMPED,
        AT_SLICE,
        (
            "q: *mut Point) { (*q).x = 1; bump(&mut (*q).y); set((*q).near.as_mut_ptr()",
            "q: &mut Point) { q.x = 1; bump(&mut q.y); set(&mut q.near",
        ),
    ),
    "beside raw pointers that cannot lead to a local": (
        program(
            f"{POINT}unsafe fn go(q: *mut Point) {{ (*q).x = (*(*q).next).x; }}\n",
            f"{ORIGIN} go(&mut point);",
        ),
        ("q: *mut Point) { (*q).x = (*(*q).next).x", "q: &mut Point) { q.x = (*q.next).x"),
    ),
    "two variables": (program(BOTH, "let (mut x, y) = (0, 1); add(&mut x, &y);"), BOTH_REFERENCES),
    "two fields": (
        program(POINT + BOTH, f"{ORIGIN} add(&raw mut point.x, &raw const point.y);"),
        BOTH_REFERENCES,
        ("&raw mut point.x, &raw const point.y", "&mut point.x, &point.y"),
    ),
    "a swap of elements that may be the same, whose helper goes": (
        program(
            f"// Swaps two.\n{SWAP}unsafe fn turn(v: *mut i32, i: isize) {{ swap(v, &mut *v.offset(i)); }}\n",
            "let mut a = [1, 2]; turn(a.as_mut_ptr(), 0);",
        ),
        (f"// Swaps two.\n{SWAP}", ""),
        (
            "v: *mut i32, i: isize) { swap(v, &mut *v.offset(i))",
            "v: &mut [i32], i: isize) { v.swap(0, i as usize)",
        ),
        ("a.as_mut_ptr()", "&mut a"),
    ),
    "the rest of an array, indexed upwards": (
        program(
            "unsafe fn zero(p: *mut i32, n: i32) { let mut i: i32 = 0; while i < n { *p.offset(i as isize) = 0; i += 1; } }\n",
            "let mut a = [1; 4]; zero(a.as_mut_ptr().offset(2), 2);",
        ),
        ("p: *mut i32", "p: &mut [i32]"),
        ("*p.offset(i as isize)", "p[i as usize]"),
        ("a.as_mut_ptr().offset(2)", "&mut a[2..]"),
    ),
    "inside a macro, and its block goes": (
        program(
            'unsafe fn show(p: *const i32) { println!("{}", unsafe { *p.add(1) }); }\n',
            "let a = [1, 2]; show(a.as_ptr());",
        ),
        ("p: *const i32", "p: &[i32]"),
        ("unsafe { *p.add(1) }", "p[1]"),
        ("a.as_ptr()", "&a"),
    ),
    "lent to the C library": (
        program(
            'extern "C" { fn strlen(s: *const u8) -> usize; }\nunsafe fn last(s: *const u8) -> u8 { *s.add(strlen(s) - 1) }\n',
            "let a = [1, 0]; last(a.as_ptr());",
        ),
        (
            "last(s: *const u8) -> u8 { *s.add(strlen(s) - 1)",
            "last(s: &[u8]) -> u8 { s[strlen(s.as_ptr()) - 1]",
        ),
        ("a.as_ptr()", "&a"),
    ),
    "an idle symbol, whose name rustc would now object to": (
        program(
            '#[no_mangle]\npub unsafe extern "C" fn addOne(p: *mut i32) { *p += 1; }\n',
            "let mut x = 0; addOne(&mut x);",
        ),
        ('#[no_mangle]\npub unsafe extern "C" fn addOne(p: *mut i32)', "pub unsafe fn add_one(p: &mut i32)"),
        ("addOne(&mut", "add_one(&mut"),
    ),
}
# Each is given the rest of an array, so an index below zero would still be inside it.
REST = "let a = [1; 9]; at(a.as_ptr().add(4), N);"
READER = "unsafe fn at(p: *const i32, n: i32) -> i32 { BODY }\nfn less(n: i32) -> i32 { if n > 3 { return n; } n - 1 }\n"
APPLIES |= {
    f"the rest of an array: {title}": (
        program(READER.replace("BODY", body), REST.replace("N", given)),
        ("p: *const i32", "p: &[i32]"),
        (f"*p.offset({index} as isize)", f"p[{index} as usize]"),
        ("a.as_ptr().add(4)", "&a[4..]"),
    )
    for title, (body, index, given) in {
        "after a guard": ("if n < 2 { return 0; } *p.offset((n / 2 - 1) as isize)", "(n / 2 - 1)", "-1"),
        "under a condition": ("if n > 0 { *p.offset((n - 1) as isize) } else { 0 }", "(n - 1)", "-1"),
        "from callers and a result": ("let i: i32 = less(n); *p.offset(i as isize)", "i", "1"),
    }.items()
}
LEAVES = {
    f"the rest of an array: {title}": (
        program(READER.replace("BODY", body), REST.replace("N", given)),
        "may be negative",
    )
    for title, (body, given) in {
        "a guard that is one short": ("if n < 0 { return 0; } *p.offset((n - 1) as isize)", "0"),
        "a guard that goes on": ("if n < 1 { less(1); } *p.offset(n as isize)", "-1"),
        "the other branch": ("if n > 0 { 0 } else { *p.offset(n as isize) }", "-1"),
        "a result that is one less": ("let i: i32 = less(n); *p.offset(i as isize)", "0"),
        "a counter that goes down": ("let mut i: i32 = n; i -= 2; *p.offset(i as isize)", "1"),
        "a variable that changes after its check": (
            "let mut i: i32 = n; if i < 0 { return 0; } i = -1 * i; *p.offset(i as isize)",
            "1",
        ),
        "a caller further down": ("if n > 0 { return at(p, n - 2); } *p.offset(n as isize)", "1"),
    }.items()
} | {
    "a second step that goes back": (
        program(
            "unsafe fn before(p: *const i32) -> i32 { *p.add(0).sub(1) }\n",
            "let a = [1, 2]; before(a.as_ptr().add(1));",
        ),
        "may be negative",
    ),
    "a third step": (
        program(
            "unsafe fn at(p: *const i32) -> i32 { *p.add(1).add(1).add(1) }\n",
            "let a = [1; 4]; at(a.as_ptr());",
        ),
        "",
    ),
    "a vector that was cleared": (
        program(
            "unsafe fn put(p: *mut i32) { *p.add(1) = 1; }\n",
            "let mut v: Vec<i32> = vec![0; 4]; v.clear(); put(v.as_mut_ptr());",
        ),
        "spare capacity",
    ),
    "null": (program(BUMP, "bump(std::ptr::null_mut());"), "may be null or shared"),
    "a reference made from a raw pointer": (
        BUMP + "pub unsafe fn run(q: *mut i32) { bump(&mut *q) }",
        "stays raw",
    ),
    "a pointer from a field": (
        program(POINT + BUMP, f"{ORIGIN} bump(&mut (*point.next).x);"),
        "is not known",
    ),
    "the same variable twice": (
        program(BOTH, "let mut x = 1; add(&raw mut x, &raw const x);"),
        "two pointers",
    ),
    "two elements that may be the same": (
        program(BOTH, "let mut a = [1, 2]; let i = 0; add(a.as_mut_ptr(), a.as_ptr().add(i));"),
        "two pointers",
    ),
    "the same parameter twice": (
        program(f"{BOTH}unsafe fn twice(p: *mut i32) {{ add(p, p); }}\n", "let mut x = 1; twice(&mut x);"),
        "two pointers",
    ),
    "another pointer to it is kept": (
        program(BUMP, "let mut x = 0; let q = &raw mut x; bump(&raw mut x); *q = 2;"),
        "another raw pointer",
    ),
    "a pointer made by coercion": (
        program(BUMP, "let mut x = 0; let q: *mut i32 = &mut x; bump(&raw mut x); *q = 2;"),
        "another raw pointer",
    ),
    "a safe function keeps a pointer to it": (
        program(
            f"{BUMP}fn keep(r: &mut i32) -> *mut i32 {{ r }}\n",
            "let mut x = 0; let q = keep(&mut x); bump(&raw mut x); *q = 2;",
        ),
        "another raw pointer",
    ),
    "a struct that points to itself": (
        program(
            f"{POINT}unsafe fn go(q: *mut Point) {{ (*q).x = (*(*q).next).x; }}\n",
            f"{ORIGIN} point.next = &raw mut point; go(&raw mut point);",
        ),
        "another raw pointer",
    ),
    "a static, which the callee can name": (
        program(
            "static mut N: i32 = 0;\nunsafe fn go(p: *mut i32) { *p = 1; N = 2; *p += 1; }\n",
            "go(&raw mut N);",
        ),
        "no variable of the caller's",
    ),
    "a vector that the callee may reach by another pointer": (
        "unsafe fn go(p: *mut i32, q: usize) { *p.add(1) = *(q as *const i32); }\npub fn run(v: &mut Vec<i32>, q: usize) { unsafe { go(v.as_mut_ptr(), q) } }",
        "in another way",
    ),
    "a vector in a field": (
        AT + "pub struct S { v: Vec<i32> }\npub fn run(s: &mut S) { unsafe { set(s.v.as_mut_ptr(), 0) } }",
        "kept beside it",
    ),
    "spare capacity": (
        program(AT, "let mut v: Vec<i32> = Vec::with_capacity(1); set(v.as_mut_ptr(), 0); v.set_len(1);"),
        "spare capacity",
    ),
    "an index that may be negative": (
        program(AT, "let mut a = [1, 2]; set(a.as_mut_ptr().add(1), -1);"),
        "may be negative",
    ),
    "a row of a matrix": (
        program(AT, "let mut a: [[i32; 2]; 2] = [[0; 2]; 2]; set(a[0].as_mut_ptr(), 3);"),
        "row",
    ),
    "one value, indexed": (program(AT, "let mut x = 0; set(&mut x, 0);"), "length"),
    "an end that is never read": (
        program(
            "unsafe fn peek(p: *const i32, go: bool) -> i32 { if go { *p } else { 0 } }\n",
            "let a = [1]; peek(a.as_ptr().add(1), false);",
        ),
        "no element",
    ),
    "another type": (
        program(BUMP, "let mut x = 0_u32; bump(&mut x as *mut u32 as *mut i32);"),
        "may be null or shared",
    ),
    "uninitialised memory": (
        program(
            "unsafe fn put(p: *mut i32) { *p = 1; }\n",
            "let mut x = std::mem::MaybeUninit::uninit(); put(x.as_mut_ptr());",
        ),
        "may be null or shared",
    ),
    "it is kept": (
        program("unsafe fn keep(p: *mut i32) -> *mut i32 { *p = 1; p }\n", "let mut x = 0; keep(&mut x);"),
        "",
    ),
    "a part of it is kept": (
        program(
            f"{POINT}unsafe fn go(q: *mut Point) -> *mut i32 {{ &mut (*q).x }}\n", f"{ORIGIN} go(&mut point);"
        ),
        "",
    ),
    "it moves": (
        program(
            "unsafe fn back(mut p: *const i32) -> i32 { p = p.sub(1); *p }\n",
            "let a = [1, 2]; back(a.as_ptr().add(1));",
        ),
        "",
    ),
    "it is compared": (
        program(
            "unsafe fn get(p: *const i32) -> i32 { if p.is_null() { 0 } else { *p } }\n",
            "let x = 1; get(&x);",
        ),
        "",
    ),
    "a foreign function may keep it": (
        program(
            'extern "C" { fn watch(p: *mut i32); }\nunsafe fn go(p: *mut i32) { *p = 1; watch(p); }\n',
            "let mut x = 0; go(&mut x);",
        ),
        "",
    ),
    "a function pointer": (
        program(BUMP, "let f: unsafe fn(*mut i32) = bump; let mut x = 0; f(&mut x);"),
        "function pointer",
    ),
    "a call in a macro": (
        program(
            BUMP + "macro_rules! go { ($p:expr) => { bump(&mut *$p) } }\n",
            "let mut x = 0; bump(&mut x); go!(8 as *mut i32);",
        ),
        "a macro uses",
    ),
    "a call under another name": (
        program(BUMP + "use self::bump as go;\n", "let mut x = 0; bump(&mut x); go(&mut *(8 as *mut i32));"),
        "another name",
    ),
    "tests call it": (
        program(BUMP, "let mut x = 0; bump(&mut x);") + "#[test]\nfn t() { unsafe { bump(&mut 1) } }",
        "tests use `bump`",
    ),
    "the public API": (
        f"pub {BUMP}pub fn run() {{ let mut x = 0; unsafe {{ bump(&mut x) }} }}",
        "outside the crate",
    ),
}


def test_callers_in_other_files_change_too(tmp_path):
    files = {
        MAIN: program("mod util;\n", "let mut x = 0; util::bump(&raw mut x);"),
        "src/util.rs": f"pub {BUMP}",
    }
    fixed, _ = settle(tmp_path, files)
    assert fixed[MAIN] == "mod util;\nfn main() { let mut x = 0; util::bump(&mut x); }\n"
    assert fixed["src/util.rs"] == "pub fn bump(p: &mut i32) { *p += 1; }\n"


def test_a_symbol_that_another_file_declares_is_kept(tmp_path):
    files = {
        MAIN: program(f"mod other;\n#[no_mangle]\n{BUMP}", "let mut x = 0; bump(&mut x);"),
        "src/other.rs": 'extern "C" { fn bump(p: *mut i32); }',
    }
    assert settle(tmp_path, files, RULE)[0] == files


def test_a_signature_that_an_integration_test_calls_is_kept(tmp_path):
    files = {LIB: f"pub {BUMP}", "tests/it.rs": "#[test]\nfn t() { unsafe { sample::bump(&mut 1) } }"}
    assert settle(tmp_path, files, RULE) == (files, "tests use `bump`, and tests are never edited")
