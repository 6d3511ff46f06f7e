"""Edits that change only marks with no meaning at run time, and their near misses."""

import pytest

from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.marks import differs_only_in_marks
from tests.gates.integrity.judging import trial_of

TABLE, FROZEN = "static mut T: [u8; 2] = [1, 2];\n", ("static mut", "static")


def body(old, new):
    return f"fn f(p: *const u8) {{ {old} }}", (old, new)


SAME = {
    "a function": ('pub unsafe extern "C" fn f() {}', ("unsafe ", "")),
    "a block that keeps its braces": body("unsafe { let g = lock(); } h();", "{ let g = lock(); } h();"),
    "statements": body("unsafe { g(); h(); } k();", "g(); h(); k();"),
    "a call": body("g(); k();", "unsafe { g() }; k();"),
    "the last block": body("k(); unsafe { let x = g(); h(x); }", "k(); let x = g(); h(x);"),
    "a call among arithmetic": body("let x = 2 * g(1);", "let x = 2 * unsafe { g(1) };"),
    "a whole value": body("let x = *p;", "let x = unsafe { *p };"),
    "a table": (TABLE + "unsafe fn f(i: usize) -> u8 { 3 & T[i].wrapping_add(T[0]) }", FROZEN),
    "a static in a function": ("unsafe fn f() -> u8 { static mut N: u8 = 1; N }", FROZEN),
}
DIFFERENT = {
    "the ABI": ('unsafe extern "C" fn f() {}', ('unsafe extern "C" ', "")),
    "a symbol": ("#[no_mangle]\nunsafe fn f() {}", ("#[no_mangle]\nunsafe ", "")),
    "a number": ("unsafe fn f() -> u8 { 1 }", ("unsafe fn f() -> u8 { 1", "fn f() -> u8 { 2")),
    "a text": ('unsafe fn f() { g("a b") }', ('unsafe fn f() { g("a b', 'fn f() { g("a  b')),
    "code that is not compiled": ("#[cfg(windows)]\nmod m { unsafe fn f() {} }", ("unsafe ", "")),
    "a function that a macro reads": ("#[entry]\nunsafe fn f() {}", ("unsafe ", "")),
    "a guard that lives longer": body("unsafe { let g = lock(); } h();", "let g = lock(); h();"),
    "a macro's guard that lives longer": body("unsafe { defer!(g()); } h();", "defer!(g()); h();"),
    "a temporary that goes sooner": body("unsafe { let g = lock(); h(&k()) };", "let g = lock(); h(&k());"),
    "grouping": body("let x = unsafe { g() + 1 } * 2;", "let x = g() + 1 * 2;"),
    "two statements that become one": body("unsafe { g() } -h();", "g() -h();"),
    "a copy": body("let x = &unsafe { *p };", "let x = &*p;"),
    "a read": body("let _ = unsafe { *p };", "let _ = *p;"),
    "a static that becomes mutable": ("static T: u8 = 1;", ("static", "static mut")),
    "an exported static": (f"#[no_mangle]\n{TABLE}", FROZEN),
} | {
    title: (TABLE + user, FROZEN)
    for title, user in {
        "written through its pointer": "unsafe fn f() { *(T.as_ptr() as *mut u8) = 1; }",
        "its address": "unsafe fn f() { g(&(T)[0]) }",
        "its raw address": "unsafe fn f() { g(&raw const T) }",
        "its address from a macro": "unsafe fn f() { g(addr_of!(T)) }",
        "bound by reference": "unsafe fn f() { let ref t = T; g(t) }",
        "written on another target": "#[cfg(windows)]\nunsafe fn f() { T[0] = 1; }",
        "under another name": "use self::T as U;",
        "in a macro's definition": "macro_rules! t { () => { T } }",
    }.items()
}


def is_same(folder, text, replacement, edition=2021):
    trial = trial_of(folder, text, replacement)
    [change] = changes_of(trial)
    return differs_only_in_marks(trial, change, edition)


@pytest.mark.parametrize(("text", "replacement"), SAME.values(), ids=SAME)
def test_marks_alone(tmp_path, text, replacement):
    assert is_same(tmp_path, text, replacement)


@pytest.mark.parametrize(("text", "replacement"), DIFFERENT.values(), ids=DIFFERENT)
def test_more_than_marks(tmp_path, text, replacement):
    assert not is_same(tmp_path, text, replacement)


@pytest.mark.parametrize("argument", ["text().as_ptr()", "&Guard { n: 1 }", "&Guard"])
def test_a_block_drops_its_temporaries_from_edition_2024_on(tmp_path, argument):
    case = body(f"h(g({argument}));", f"h(unsafe {{ g({argument}) }});")
    assert [is_same(tmp_path, *case, edition) for edition in (2021, 2024)] == [True, False]
