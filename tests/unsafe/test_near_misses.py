"""Programs on which a tempting removal of `unsafe` compiles, passes simple tests, and is wrong."""

import pytest

from tests.unsafe.settling import settle

GET = "unsafe fn get(p: *const u8, k: usize) -> u8 { *p.add(k) }\n"
BUFFER = """pub struct Buf { at: usize, data: [u8; 4] }
impl Buf { pub fn last(&self) -> u8 { unsafe { *self.data.get_unchecked(self.at) } } }
"""
COUNTER = "static mut N: u32 = 0;\nfn bump() -> bool { unsafe { N += 1; N > 5 } }\n"
HASH = "let mut h = 1; for _ in 0..rounds { h = h * 31 % 1000000007; }"

# Each has the part that has to stay.
KEPT = {
    "a step that alone makes a number an isize": (
        f"unsafe fn pick(p: *const u8, rounds: u32) -> u8 {{ {HASH} *p.offset(h % 4) }}\n"
        "pub fn run(rounds: u32) -> u8 { let a = [1u8, 2, 3, 4]; unsafe { pick(a.as_ptr(), rounds) } }",
        "offset(h % 4)",
    ),
    "the same in a swap": (
        f"pub fn mix(a: &mut [u8; 4], rounds: u32) {{ {HASH}\n"
        "unsafe { std::ptr::swap(a.as_mut_ptr(), a.as_mut_ptr().offset(h % 4)); } }",
        "offset(h % 4)",
    ),
    "a wrapping step, which may go past the end": (
        "unsafe fn sum(p: *const u8, n: usize) -> u8 { let mut t = 0; for i in 0..n { t += *p.add(i); } t }\n"
        "pub fn tail(k: usize) -> u8 { let a = [1u8, 2, 3];\n"
        "unsafe { sum(a.as_ptr().wrapping_add(k), 3usize.saturating_sub(k)) } }",
        "wrapping_add(k)",
    ),
    "room that a library's user has reserved": (
        "pub unsafe fn put(v: &mut Vec<u8>, s: &[u8]) { let at = v.len();\n"
        "std::ptr::copy_nonoverlapping(s.as_ptr(), v.as_mut_ptr().add(at), s.len()); }",
        "copy_nonoverlapping",
    ),
    "a wipe of the whole capacity": (
        "pub fn wipe(v: &mut Vec<u8>) { let n: usize = v.capacity();\n"
        "unsafe { std::ptr::write_bytes(v.as_mut_ptr(), 0, n); } }",
        "write_bytes",
    ),
    "an element that was popped": (
        GET
        + "pub fn f() -> u8 { let mut v: Vec<u8> = vec![1, 2, 3]; v.pop(); unsafe { get(v.as_ptr(), 2) } }",
        "*p.add(k)",
    ),
    "an ABI that is there to abort": (
        'extern "C" fn or_abort<F: FnOnce()>(f: F) { f() }\nfn main() { or_abort(|| ()) }',
        'extern "C"',
    ),
    "a panic that is meant to abort": (
        'extern "C" fn stop() -> ! { panic!("broken") }\nfn main() { stop() }',
        'extern "C"',
    ),
    "a panic that a library's user could catch": (
        'extern "C" fn half(n: u32) -> u32 { 2 / n }\npub fn f(n: u32) -> u32 { half(n) }',
        'extern "C"',
    ),
    "a thread that nothing joins": (
        'extern "C" fn half(n: u32) -> u32 { 2 / n }\nfn main() { std::thread::spawn(|| half(1)); }',
        'extern "C"',
    ),
    "a guard that changes what is matched": (
        COUNTER + "pub fn f() -> u32 { unsafe { match N { 0 if bump() => 0, n => n } } }",
        "static mut",
    ),
    "a receiver that is borrowed": (
        COUNTER + "pub fn f() -> bool { unsafe { N.cmp(&(bump() as u32)).is_eq() } }",
        "static mut",
    ),
    **{
        f"a pointer that is read only {title}": (
            f'#[no_mangle]\npub unsafe extern "C" fn f(p: *const u32, n: i32) -> u32 {{ {check}\n'
            "if n > 0 { *p + *p } else { 0 } }",
            "{ " + check + "\nif n > 0 { *p + *p } else { 0 } }",
        )
        for title, check in {
            "for a message": 'assert!(n >= 0, "bad {}", *p);',
            "in a debug build": "debug_assert!(*p < 9);",
        }.items()
    },
    **{
        f"an invariant that is set {title}": (f'{BUFFER}pub unsafe extern "C" fn {rest}', "pub unsafe extern")
        for title, rest in {
            "in a tuple": "seek(b: &mut Buf, n: usize) { (b.at, _) = (n, 0); }",
            "in an array": "seek(b: &mut Buf, n: usize) { [_, b.at] = [0, n]; }",
            "in brackets": "seek(b: &mut Buf, n: usize) { (b.at) = n; }",
            "by `ref mut`": "seek(b: &mut Buf, n: usize) { let ref mut at = b.at; at.clone_from(&n); }",
            "under an alias": "new(at: usize) -> B { B { at, data: [0; 4] } }\ntype B = Buf;",
            "under an import": "new(at: usize) -> B { B { at, data: [0; 4] } }\nuse self::Buf as B;",
        }.items()
    },
}


@pytest.mark.parametrize(("text", "part"), KEPT.values(), ids=KEPT)
def test_it_stays(tmp_path, text, part):
    fixed, _ = settle(tmp_path, text)
    assert part in fixed
    assert "_safe" not in fixed


@pytest.mark.parametrize(
    ("start", "copied"),
    [("at & 7", "at & 7..(at & 7) + n"), ("at >> 1", "at >> 1..(at >> 1) + n"), ("at", "at..at + n")],
)
def test_the_end_of_a_range_keeps_its_start_together(tmp_path, start, copied):
    call = f"std::ptr::copy(v.as_ptr().add({start}), v.as_mut_ptr(), n);"
    text = f"pub fn shift(v: &mut [u8; 16], at: usize, n: usize) {{ unsafe {{ {call} }} }}"
    assert f"v.copy_within({copied}, 0)" in settle(tmp_path, text)[0]
