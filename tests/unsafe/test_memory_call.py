C = """use std::ffi::c_void;
extern "C" {
    fn memset(p: *mut c_void, c: i32, n: usize) -> *mut c_void;
    fn memcpy(p: *mut c_void, q: *const c_void, n: usize) -> *mut c_void;
    fn memmove(p: *mut c_void, q: *const c_void, n: usize) -> *mut c_void;
}
struct S { head: [u8; 4], tail: [u8; 4] }
const KEPT: usize = 0 * size_of_val(&(memset, memcpy, memmove));
"""


def within(body):
    return f"{C}unsafe fn f(a: &mut [i32; 4], b: &[i32], text: &mut [u8], s: &mut S, n: i32, p: *mut i32) {{ {body}; }}"


def case(old, new):
    return within(old), (old, new)


APPLIES = {
    "a whole array": case("memset(a.as_mut_ptr() as *mut c_void, 0, size_of::<[i32; 4]>())", "a.fill(0)"),
    "a number of bytes": case("memset(a.as_mut_ptr().cast(), 0 as i32, 8)", "a[..2].fill(0)"),
    "any byte": case("memset(text.as_mut_ptr().cast(), n, n as usize)", "text[..n as usize].fill(n as u8)"),
    "a field, within its length": case("memset(s.head.as_mut_ptr().cast(), 32, 4)", "s.head.fill(32)"),
    "a count of elements": case(
        "memcpy(a.as_mut_ptr().add(1).cast(), b.as_ptr().cast(), (n as usize).wrapping_mul(size_of::<i32>()))",
        "a[1..][..n as usize].copy_from_slice(&b[..n as usize])",
    ),
    "within one slice": case(
        "memmove(text.as_mut_ptr().cast(), text.as_ptr().add(1).cast(), 2)", "text.copy_within(1..1 + 2, 0)"
    ),
    "a swap": case(
        "std::ptr::swap(a.as_mut_ptr(), a.as_mut_ptr().offset(n as isize))", "a.swap(0, n as usize)"
    ),
    "the declaration, its import and the block go": (
        """
        use std::ffi::c_void;
        extern "C" {
            fn memset(p: *mut c_void, c: i32, n: usize) -> *mut c_void;
        }
        fn f(a: &mut [f32; 2]) {
            unsafe {
                memset(a.as_mut_ptr() as *mut c_void, 0, 2 * size_of::<f32>());
            }
        }
        """,
        (
            'use std::ffi::c_void;\nextern "C" {\n    fn memset(p: *mut c_void, c: i32, n: usize) -> *mut c_void;\n}\n',
            "",
        ),
        (
            "unsafe {\n        memset(a.as_mut_ptr() as *mut c_void, 0, 2 * size_of::<f32>());\n    }",
            "a.fill(0.0);",
        ),
    ),
}
LEAVES = {
    title: (within(body), "")
    for title, body in {
        "a byte that is not zero, in a wider element": "memset(a.as_mut_ptr().cast(), 1, 16)",
        "part of an element": "memset(a.as_mut_ptr().cast(), 0, 6)",
        "an unknown number of bytes": "memset(a.as_mut_ptr().cast(), 0, n as usize)",
        "the size of another type": "memset(a.as_mut_ptr().cast(), 0, 2 * size_of::<u16>())",
        "on into the next field": "memset(s.head.as_mut_ptr().cast(), 0, 8)",
        "the result is used": "let _q = memset(a.as_mut_ptr().cast(), 0, 16)",
        "a raw pointer": "memcpy(a.as_mut_ptr().cast(), p.cast(), 16)",
        "elements of two types": "memcpy(a.as_mut_ptr().cast(), text.as_ptr().cast(), 4)",
        "counted in another type": "std::ptr::write_bytes(a.as_mut_ptr() as *mut u8, 0, 4)",
        "a count with an effect": "memset(text.as_mut_ptr().cast(), 0, std::env::args().count())",
        "another pointer is kept": "let q = text.as_mut_ptr(); memset(text.as_mut_ptr().cast(), 0, 1); *q = 1",
        "spare capacity": "let mut v: Vec<i32> = Vec::with_capacity(4); std::ptr::copy(b.as_ptr(), v.as_mut_ptr(), 4); v.set_len(4)",
    }.items()
} | {
    "a function of the crate with that name": (
        "unsafe fn memset(p: *mut u8, _: i32, _: usize) { *p = 7 }\nunsafe fn f(a: &mut [u8; 2]) { memset(a.as_mut_ptr(), 0, 2); }",
        "",
    ),
}
