"""Unsafe operations: how many there are, where they hide, and which running cannot vouch for."""

import pytest

from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.integrity.undefined_behaviour import new_reference_from_pointer
from tests.gates.integrity.judging import check, trial_of

PRELUDE = """
use std::{mem, ptr, slice};
type Link = *mut Node;
struct Node { value: u8, next: Link, items: [u8; 4] }
union Bits { whole: u32, real: f32 }
static mut TOTAL: u8 = 0;
extern "C" { fn strlen(text: *const u8) -> usize; }
unsafe fn risky() -> u8 { TOTAL }
"""


def in_unsafe(old, new):
    """A change to the body of an unsafe function."""
    return (
        f"{PRELUDE}unsafe fn f(p: *mut u8, n: Link, v: &[u8], r: &u8, b: Bits, i: usize) -> u8 {{ {old} }}",
        (f"{{ {old} }}", f"{{ {new} }}"),
    )


def whole(old, new):
    return PRELUDE + old, (old, new)


MORE = "it adds an unsafe operation in `f`"
REJECTED = [
    (*in_unsafe("v[i]", "*v.get_unchecked(i)"), f"{MORE}: `get_unchecked`"),
    (*in_unsafe("*p", "*p + *p"), f"{MORE}: a dereference of a raw pointer"),
    (*in_unsafe("(*n).value", "(*(*n).next).value"), MORE),
    (*in_unsafe("*r", "let q = r as *const u8; *q"), MORE),
    (*in_unsafe("v[0]", "*v.as_ptr()"), MORE),
    (*in_unsafe("*p.wrapping_add(i)", "*p.add(i)"), f"{MORE}: `add`"),
    (*in_unsafe("0", "p.read()"), f"{MORE}: `read`"),
    (*in_unsafe("0", "use std::ptr::read as get; get(p)"), f"{MORE}: `read`"),
    (*in_unsafe("0", "assert_eq!(*p, 0); 0"), MORE),
    (*in_unsafe("0", "TOTAL"), "the mutable static `TOTAL`"),
    (*in_unsafe("0", "b.whole as u8"), "the union field `whole`"),
    (*in_unsafe("0", "strlen(p) as u8"), f"{MORE}: `strlen`"),
    (*in_unsafe("0", "risky()"), f"{MORE}: `risky`"),
    (*in_unsafe("0", "mem::transmute::<i8, u8>(0)"), f"{MORE}: `transmute`"),
    (*in_unsafe("unreachable!()", "std::hint::unreachable_unchecked()"), MORE),
    (
        *whole("fn f(v: &[u8]) -> u8 { v[0] }", "fn f(v: &[u8]) -> u8 { unsafe { other::peek(v) } }"),
        "it adds an `unsafe` block in `f`",
    ),
    (
        *whole(
            "fn f(v: &[u8]) -> u8 { v[1] + unsafe { *v.get_unchecked(0) } }",
            "fn f(v: &[u8]) -> u8 { at(v, 1) + at(v, 0) }\nfn at(v: &[u8], i: usize) -> u8 { unsafe { *v.get_unchecked(i) } }",
        ),
        "in `at`: `get_unchecked`",
    ),
    (
        *whole(
            "fn f(v: &[u8]) -> u8 { v[0] }",
            "macro_rules! at { ($v:expr) => { unsafe { *$v.get_unchecked(0) } }; }\nfn f(v: &[u8]) -> u8 { at!(v) }",
        ),
        "`get_unchecked`",
    ),
    (
        *whole("unsafe fn f(p: *const u8) -> u8 { *p }", "fn f(p: *const u8) -> u8 { unsafe { *p } }"),
        "the safe function `f` dereferences `p`",
    ),
    (
        *whole(
            "unsafe fn f(n: Link) -> u8 { (*n).value }",
            "fn f(n: Link) -> u8 { let m = n.cast::<Node>(); unsafe { (*m).value } }",
        ),
        "dereferences `n`",
    ),
    (
        *whole(
            "unsafe fn f(p: *const u8) -> u8 { *p }",
            "unsafe fn f(p: *const u8) -> u8 { get(p) }\nfn get(q: *const u8) -> u8 { unsafe { q.read() } }",
        ),
        "the safe function `get` dereferences `q`",
    ),
    (
        *whole(
            "unsafe fn f(p: *const u8) -> usize { strlen(p) }",
            "fn f(p: *const u8) -> usize { unsafe { strlen(p) } }",
        ),
        "dereferences `p`",
    ),
    (
        *whole(
            "unsafe fn f(at: usize) -> u8 { *(at as *const u8) }",
            "fn f(at: usize) -> u8 { unsafe { *(at as *const u8) } }",
        ),
        "dereferences `at`",
    ),
    (
        *whole(
            "unsafe fn f(v: &[u8]) -> u8 { *v.get_unchecked(9) }",
            "fn f(v: &[u8]) -> u8 { unsafe { *v.get_unchecked(9) } }",
        ),
        "it drops `unsafe` from `f`",
    ),
    (
        *whole(
            "impl Node { unsafe fn link(&mut self, n: Link) { self.next = n; } }",
            "impl Node { fn link(&mut self, n: Link) { self.next = n; } }",
        ),
        "state that unsafe code relies on",
    ),
    (
        *whole(
            'unsafe extern "C" fn f(p: *const u8) -> u8 { 0 }',
            'unsafe extern "C" fn f(p: *const u8) -> u8 { g(*p, *p.add(1)) }\nfn g(a: u8, b: u8) -> u8 { 0 }',
        ),
        MORE,
    ),
]
TIDYING = [
    whole(
        "unsafe fn getOne(p: *const u8) -> u8 { *p }\nunsafe fn f(p: *const u8) -> u8 { getOne(p) }",
        "unsafe fn get_one(p: *const u8) -> u8 { *p }\nunsafe fn f(p: *const u8) -> u8 { get_one(p) }",
    ),
    in_unsafe("*p.offset(0 as i32 as isize)", "*p"),
    in_unsafe("*p.offset(i as isize)", "*p.add(i)"),
    in_unsafe("*(p as *const u8)", "*p.cast_const()"),
    in_unsafe("*p = *p + 1; 0", "*p += 1; 0"),
    in_unsafe("(*p == 1 || *p == 2) as u8", "u8::from(matches!(*p, 1 | 2))"),
    in_unsafe("let ref mut slot = (*n).value; *slot = 1; 0", "(*n).value = 1; 0"),
    in_unsafe("((*n).next == ptr::null_mut()) as u8", "(*n).next.is_null() as u8"),
    in_unsafe("ptr::read(p)", "p.read()"),
    in_unsafe("ptr::read(p)", "*p"),
    in_unsafe("*p + v[0] + v[1]", "let mut s = *p; for x in &v[..2] { s += *x } s"),
    in_unsafe("*p + v[0]", "*p + *v.iter().map(|x| x).next().unwrap()"),
    in_unsafe("r.clone() * 2", "*r * 2"),
    in_unsafe("(i + 1) as u8", "i.add(1) as u8"),
    in_unsafe("v[0]", "v.as_ref()[0]"),
    in_unsafe("return *v.get_unchecked(0 as usize);", "*v.get_unchecked(0_usize)"),
    in_unsafe(
        "let s = slice::from_raw_parts(p, i); return s[0];", "let s = slice::from_raw_parts(p, i); s[0]"
    ),
    in_unsafe("*v.get_unchecked(i)", "v[i]"),
    in_unsafe("*p", "unsafe { *p }"),
    in_unsafe("risky() as u8", "risky()"),
    whole("unsafe fn f(x: u8) -> u8 { x }", "fn f(x: u8) -> u8 { x }"),
    whole("unsafe fn f(p: *const u8) -> bool { p.is_null() }", "fn f(p: *const u8) -> bool { p.is_null() }"),
    whole("fn f(p: *const u8) -> u8 { unsafe { return *p; } }", "fn f(p: *const u8) -> u8 { unsafe { *p } }"),
]
# These pass the gate, and are left for stronger evidence than running.
DOUBTFUL = [
    (
        *whole(
            "unsafe fn f(port: &Port) { libc::putchar(port.receive()); }",
            "fn f(port: &Port) { unsafe { libc::putchar(port.receive()) }; }",
        ),
        "a call of `receive` inside `unsafe`",
    ),
    (*in_unsafe("*p + *p.add(1)", "*(p as *const u16) as u8"), "newly cast to `u16`"),
    (
        *in_unsafe(
            "let len = i; slice::from_raw_parts(p, len)[0]",
            "let len = i + 1; slice::from_raw_parts(p, len)[0]",
        ),
        "`from_raw_parts`",
    ),
    (
        *in_unsafe("(*n).value", "let node = &*n; node.value"),
        "a new reference from a raw pointer in `f`: `&*n`",
    ),
    (*in_unsafe("(*n).value = 1; 0", "let value = &mut (*n).value; *value = 1; 0"), "a new reference"),
    (*in_unsafe("(*n).value = 1; 0", "let ref mut value = (*n).value; *value = 1; 0"), "a new reference"),
    (*in_unsafe("(*n).items[0]", "(*n).items.iter().sum()"), "a new reference"),
    (*in_unsafe("*p.add(i)", "slice::from_raw_parts(p, i + 1)[i]"), "`from_raw_parts`"),
    (*in_unsafe("slice::from_raw_parts(p, i)[0]", "slice::from_raw_parts(p, i + 1)[0]"), "`from_raw_parts`"),
    (*in_unsafe("if p.is_null() { 0 } else { *p }", "p.as_ref().map_or(0, |x| *x)"), "`as_ref`"),
    (*in_unsafe("*p", "*Box::from_raw(p)"), "`from_raw`"),
    (*in_unsafe("strlen(p) as u8", "CStr::from_ptr(p.cast()).count_bytes() as u8"), "`from_ptr`"),
    (*in_unsafe("b.whole as u8", "mem::transmute::<Bits, u32>(b) as u8"), "`transmute`"),
    (*in_unsafe("TOTAL += 1; 0", "let total = &mut TOTAL; *total += 1; 0"), "a new reference"),
    (
        *in_unsafe("*v.as_ptr().add(i)", "*v.get_unchecked(i)"),
        "altered unsafe operation in `f`: `get_unchecked`",
    ),
    (*in_unsafe("*v.get_unchecked(i & 3)", "*v.get_unchecked(i)"), "`get_unchecked`"),
    (*in_unsafe("ptr::copy(r, p, 1); 0", "ptr::copy_nonoverlapping(r, p, 1); 0"), "`copy_nonoverlapping`"),
    (*in_unsafe("p.cast::<u32>().read_unaligned() as u8", "*p.cast::<u32>() as u8"), "a dereference"),
    (
        *in_unsafe("*p + p.cast::<u32>().read_unaligned() as u8", "*p + *p.cast::<u32>() as u8"),
        "a dereference",
    ),
    (
        *whole("fn f() { unsafe { other::poke(1) } }", "fn f() { unsafe { other::poke(2) } }"),
        "whose operation is not known",
    ),
    (
        *whole(
            "unsafe fn f(p: *mut u8) -> u8 { *p + *p.add(1) }",
            "unsafe fn f(p: *mut u8) -> u8 { at(p) + at(p.add(1)) }\nunsafe fn at(p: *mut u8) -> u8 { *p }",
        ),
        "unsafe operation",
    ),
    (
        *whole(
            'unsafe extern "C" fn f(p: *const u8, q: *const u8) -> u8 { *p }',
            'unsafe extern "C" fn f(p: *const u8, q: *const u8) -> u8 { g(&*p, q.as_ref()) }\nfn g(a: &u8, b: Option<&u8>) -> u8 { *a }',
        ),
        "a new reference",
    ),
]


def doubts(folder, text, change):
    trial = trial_of(folder, text, change)
    return [reason for each in changes_of(trial) if (reason := new_reference_from_pointer(trial, each))]


@pytest.mark.parametrize(("text", "change", "reason"), REJECTED, ids=[case[1][1] for case in REJECTED])
def test_more_or_hidden_unsafety_is_rejected(tmp_path, text, change, reason):
    check(tmp_path, text, change, reason)


@pytest.mark.parametrize(("text", "change"), TIDYING, ids=[case[1][1] for case in TIDYING])
def test_tidying_passes_and_raises_no_doubt(tmp_path, text, change):
    check(tmp_path, text, change, None)
    assert doubts(tmp_path, text, change) == []


@pytest.mark.parametrize(("text", "change", "reason"), DOUBTFUL, ids=[case[1][1] for case in DOUBTFUL])
def test_running_cannot_vouch_for_a_new_reference_or_promise(tmp_path, text, change, reason):
    check(tmp_path, text, change, None)
    assert reason in " ".join(doubts(tmp_path, text, change))
