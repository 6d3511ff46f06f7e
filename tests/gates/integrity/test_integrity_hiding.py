"""Hiding an unsafe operation, or what it relies on, is not removing it."""

from dataclasses import replace

import pytest

from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.trial import Trial
from tests.gates.integrity.judging import check, report_on, trial_of

PRELUDE = """
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
static TABLE: [u8; 4] = [0; 4];
extern "C" { fn putchar(c: i32) -> i32; }
"""
READ = "*TABLE.as_ptr().add(i)"
PEEK = f"unsafe fn peek(i: usize) -> u8 {{ {READ} }}"
SEEK = """static mut AT: usize = 0;
unsafe fn seek(i: usize) { AT = i; }
fn get() -> u8 { unsafe { *TABLE.as_ptr().add(AT) } }"""
ATOMIC = """static AT: AtomicUsize = AtomicUsize::new(0);
fn seek(i: usize) { AT.store(i, Relaxed); }
fn get() -> u8 { unsafe { *TABLE.as_ptr().add(AT.load(Relaxed)) } }"""
STACK = "\nstruct S { len: usize }\nfn top(s: &S) -> u8 { unsafe { *TABLE.as_ptr().add(s.len) } }"
MAIN = "unsafe fn main_0() { *(8 as *mut u8) = 1; }\nfn main() { unsafe { main_0() } }"
SAFE_MAIN = "fn main_0() { unsafe { *(8 as *mut u8) = 1; } }\nfn main() { main_0() }"
WINDOW = 'struct W(u8);\nextern "C" { static mut window: *mut W; }\n'
HIDES, DROPS, STATE = "it hides", "it drops `unsafe`", "state that unsafe code relies on"
CASES = {
    "in a new helper": (
        PEEK,
        f"fn peek(i: usize) -> u8 {{ at(i) }}\nfn at(i: usize) -> u8 {{ unsafe {{ {READ} }} }}",
        HIDES,
    ),
    "under a new name": (PEEK, f"fn look(i: usize) -> u8 {{ unsafe {{ {READ} }} }}", HIDES),
    "in a new macro": (
        PEEK,
        "macro_rules! at { ($i:expr) => { unsafe { *TABLE.as_ptr().add($i) } } }\nfn peek(i: usize) -> u8 { at!(i) }",
        HIDES,
    ),
    "in a constant's closure": (
        PEEK,
        f"const AT: fn(usize) -> u8 = |i| unsafe {{ {READ} }};\nfn peek(i: usize) -> u8 {{ AT(i) }}",
        HIDES,
    ),
    "in a wrapper type": (
        "unsafe fn get(p: *const u8) -> u8 { *p }",
        "struct P(*const u8);\nimpl P { fn get(&self) -> u8 { unsafe { *self.0 } } }\nfn get(p: *const u8) -> u8 { P(p).get() }",
        HIDES,
    ),
    "away from its check": (
        f"fn peek(i: usize) -> u8 {{ assert!(i < 4); unsafe {{ {READ} }} }}",
        f"fn peek(i: usize) -> u8 {{ assert!(i < 4); at(i) }}\nfn at(i: usize) -> u8 {{ unsafe {{ {READ} }} }}",
        HIDES,
    ),
    "in a macro that was there": (
        "macro_rules! at { ($p:expr) => { unsafe { *$p } } }\nunsafe fn get(p: *const u8) -> u8 { *p }",
        "macro_rules! at { ($p:expr) => { unsafe { *$p } } }\nfn get(p: *const u8) -> u8 { at!(p) }",
        "leaves an unsafe operation to `at",
    ),
    "in an unsound function that was there": (
        "fn at(p: *const u8) -> u8 { unsafe { *p } }\nunsafe fn get(p: *const u8) -> u8 { *p }",
        "fn at(p: *const u8) -> u8 { unsafe { *p } }\nfn get(p: *const u8) -> u8 { at(p) }",
        "leaves an unsafe operation to `at`",
    ),
    "beside a harmless call": (
        "unsafe fn f(i: usize) { putchar(1); other::poke(i); }",
        "fn f(i: usize) { unsafe { putchar(1); other::poke(i); } }",
        "a call of `other`",
    ),
    "another crate's, in a new helper": (
        "unsafe fn f(i: usize) { other::poke(i); }",
        "fn f(i: usize) { poke_at(i) }\nfn poke_at(i: usize) { unsafe { other::poke(i) } }",
        HIDES,
    ),
    "a C function with a harmless name": (
        'extern "C" { fn log(text: *const u8); }\nunsafe fn f(text: &[u8]) { log(text.as_ptr()); }',
        'extern "C" { fn log(text: *const u8); }\nfn f(text: &[u8]) { unsafe { log(text.as_ptr()) }; }',
        DROPS,
    ),
    "an index that becomes an atomic": (SEEK, ATOMIC, STATE),
    "a length that is set through a reference now": (
        "unsafe fn set(s: *mut S, n: usize) { (*s).len = n; }" + STACK,
        "fn set(s: &mut S, n: usize) { s.len = n; }" + STACK,
        STATE,
    ),
    "a setter that also prints": (
        "unsafe fn set(s: &mut S, n: usize) { putchar(1); s.len = n; }" + STACK,
        "fn set(s: &mut S, n: usize) { unsafe { putchar(1) }; s.len = n; }" + STACK,
        STATE,
    ),
    "a setter under a new name": (
        "unsafe fn set(s: &mut S, n: usize) { s.len = n; }" + STACK,
        "fn resize(s: &mut S, n: usize) { s.len = n; }" + STACK,
        STATE,
    ),
    "a field of a type that a macro declares": (
        "unsafe fn set(s: &mut M) { s.len *= 2; }\nunsafe fn top(s: &M) -> u8 { *TABLE.as_ptr().add(s.len) }",
        "fn set(s: &mut M) { s.len *= 2; }\nunsafe fn top(s: &M) -> u8 { *TABLE.as_ptr().add(s.len) }",
        STATE,
    ),
    "all of main, now with a parameter": (
        MAIN,
        "fn main_0(at: u16) { unsafe { *(at as *mut u8) = 1; } }\nfn main() { main_0(8) }",
        DROPS,
    ),
    "all of main, now called twice": (MAIN, SAFE_MAIN.replace("main_0() }", "main_0(); main_0() }"), DROPS),
    "all of main": (MAIN, SAFE_MAIN, None),
    "an unsafe helper": (
        PEEK,
        f"unsafe fn peek(i: usize) -> u8 {{ at(i) }}\nunsafe fn at(i: usize) -> u8 {{ {READ} }}",
        None,
    ),
    "a harmless call in a helper": (
        "unsafe fn f(c: i32) { putchar(c); }",
        "fn f(c: i32) { put(c) }\nfn put(c: i32) { unsafe { putchar(c.wrapping_add(0)) }; }",
        None,
    ),
    "a foreign static's field, in a helper": (
        WINDOW + "unsafe fn f(n: u8) { if !window.is_null() { (*window).0 = n; } }",
        WINDOW
        + "fn f(n: u8) { set(n) }\nfn set(n: u8) { unsafe { let w = window; if !w.is_null() { (*w).0 = n; } } }",
        None,
    ),
    "a foreign static at an index, in a helper": (
        WINDOW + "unsafe fn f(n: usize) { (*window.add(n)).0 = 1; }",
        WINDOW
        + "fn f(n: usize) { set(n) }\nfn set(n: usize) { let k = n; unsafe { (*window.add(k)).0 = 1; } }",
        HIDES,
    ),
    "a mutable static in a helper": (
        "static mut N: u8 = 0;\nunsafe fn f() { N += 1; }",
        "static mut N: u8 = 0;\nfn f() { bump() }\nfn bump() { unsafe { N += 1 } }",
        HIDES,
    ),
    "a safe function under a new name": (
        f"fn peek(i: usize) -> u8 {{ assert!(i < 4); unsafe {{ {READ} }} }}",
        f"fn look(i: usize) -> u8 {{ assert!(i < 4); unsafe {{ {READ} }} }}",
        None,
    ),
    "an atomic that nothing unsafe reads": (
        SEEK,
        ATOMIC.replace("unsafe { *TABLE.as_ptr().add(AT.load(Relaxed)) }", "TABLE[AT.load(Relaxed)]"),
        None,
    ),
}


@pytest.mark.parametrize(("old", "new", "reason"), CASES.values(), ids=CASES)
def test_what_callers_have_to_uphold_stays_behind_unsafe(tmp_path, old, new, reason):
    check(tmp_path, {"src/main.rs": PRELUDE + old}, (old, new), reason)


@pytest.mark.parametrize(("proposer", "is_invented"), [(Proposer.MODEL, True), (Proposer.PATCH, False)])
def test_only_a_person_may_write_a_safety_note(tmp_path, proposer, is_invented):
    text = "fn f(x: &u8) -> u8 {\n    unsafe { *(x as *const u8) }\n}\n"
    patch = trial_of(tmp_path, text, ("    unsafe", "    // SAFETY: it is fine.\n    unsafe"))
    trial = Trial(patch.base, [replace(each, proposer=proposer) for each in patch.rewrites])
    assert ("it invents a SAFETY comment" in report_on(trial).log) == is_invented


def test_all_of_main_is_not_one_that_a_module_calls_too(tmp_path):
    files = {"src/main.rs": f"mod again;\n{MAIN}", "src/again.rs": "pub unsafe fn run() { crate::main_0() }"}
    check(tmp_path, files, (MAIN, SAFE_MAIN), DROPS)
