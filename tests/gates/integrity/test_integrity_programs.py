"""What a program that was translated from C may shed: idle symbols, and `unsafe` around foreign calls."""

import pytest

from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.integrity.undefined_behaviour import new_reference_from_pointer
from tests.gates.integrity.judging import check, trial_of

MAIN = "src/main.rs"
PROGRAM = '#[no_mangle]\npub extern "C" fn NAME() {}\nfn main() { NAME() }\n'
UNMARK = (MAIN, '#[no_mangle]\npub extern "C" fn', "fn")


@pytest.mark.parametrize(
    ("name", "others", "is_idle"),
    [
        ("step", {}, True),
        ("step", {"original/step.c": "void step(void) {}"}, True),
        ("step", {"original/step.c": "void step(void);", "build.rs": "fn main() {}"}, False),
        ("step", {"src/other.rs": 'extern "C" { fn step(); }'}, False),
        ("step", {"src/other.rs": 'fn f() { extern { #[link_name = "step"] fn go(); } }'}, False),
        ("step", {"src/other.rs": 'core::arch::global_asm!("call step");'}, False),
        ("step", {"src/other.rs": "fn f() { libloading::open() }"}, False),
        ("step", {".cargo/config.toml": 'build.rustflags = ["-Clink-arg=-rdynamic"]'}, False),
        ("step", {"src/lib.rs": '#[path = "main.rs"] mod inner;'}, False),
        ("getenv", {}, False),
        ("_hook", {}, False),
    ],
)
def test_a_symbol_may_go_only_where_nothing_can_link_to_it(tmp_path, name, others, is_idle):
    files = {MAIN: PROGRAM.replace("NAME", name), **others}
    check(tmp_path, files, UNMARK, None if is_idle else f"it removes the symbol `{name}`")


def test_a_symbol_that_the_program_never_uses_is_there_for_others(tmp_path):
    program = PROGRAM.replace("{ NAME() }", "{}").replace("NAME", "step")
    check(tmp_path, {MAIN: program}, UNMARK, "it removes the symbol `step`")


FOREIGN = """
extern "C" { fn put(window: *mut u8, text: *const i8, x: i32); static mut window: *mut u8; static mut WIDTH: i32; }
extern "C" { fn print(format: *const i8, _: ...); }
static mut TOTAL: i32 = 0;
unsafe fn risky() -> i32 { TOTAL }
"""
HEAD = "fn draw(x: i32, name: &CStr, bytes: &[i8], first: &i8, at: usize)"


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ('put(window, c"a".as_ptr(), x * WIDTH & 3)', None),
        ('put(ptr::null_mut(), b"a\\0" as *const u8 as *const i8, x)', None),
        ("put(0 as *mut u8, name.as_ptr(), x)", None),
        ("put(window, bytes.as_ptr(), x)", "`put`"),
        ("put(window, &bytes[0], x)", "`put`"),
        ("let text = bytes.as_ptr(); put(window, text, x)", "`put`"),
        ('put(window, b"no end" as *const u8 as *const i8, x)', "`put`"),
        ("put(window, name.as_ptr().add(at), x)", "`put`"),
        ("put(window, first, x)", "`put`"),
        ("put(window, name.raw(), x)", "`put`"),
        ("put(at as _, name.as_ptr(), x)", "`put`"),
        ('put(window, c"a".as_ptr().wrapping_add(at), x)', "`put`"),
        ("let text = CStr::to_bytes(name); put(window, text.as_ptr().cast(), x)", "`put`"),
        ('let text = CString::new("a").unwrap(); put(window, text.as_ptr().cast(), name.width())', None),
        ('print(c"%d %d %d".as_ptr(), x, x + 1, at as i32)', None),
        ('print(c"%s".as_ptr(), name.raw())', "`print`"),
        ('print(c"%s".as_ptr(), first)', "`print`"),
        ("libc::abs(-1);", None),
        ("libc::puts(first);", "`puts`"),
        ("window = at as _", "a use of the mutable static `window`"),
        ("*window = 1", "a dereference"),
        ("TOTAL = x", "a use of the mutable static `TOTAL`"),
        ("risky();", "`risky`"),
    ],
)
def test_a_private_function_may_keep_only_foreign_calls_that_its_callers_cannot_spoil(tmp_path, body, kept):
    old, new = f"unsafe {HEAD} {{ {body} }}", f"{HEAD} {{ unsafe {{ {body} }} }}"
    check(
        tmp_path, FOREIGN + old, (old, new), kept and f"it drops `unsafe` from `draw`, which still has {kept}"
    )


def test_a_public_function_keeps_its_unsafe(tmp_path):
    old, new = "pub unsafe fn f() -> i32 { WIDTH }", "pub fn f() -> i32 { unsafe { WIDTH } }"
    check(tmp_path, FOREIGN + old, (old, new), "it drops `unsafe` from `f`")


@pytest.mark.parametrize(("moved", "is_vouched"), [("put(window, 0 as _, x)", True), ("risky();", False)])
def test_running_vouches_for_an_operation_that_only_moves_to_a_helper(tmp_path, moved, is_vouched):
    old = "unsafe fn draw(x: i32) { put(window, 0 as _, x) }"
    new = f"fn draw(x: i32) {{ show(x) }}\nfn show(x: i32) {{ unsafe {{ {moved} }} }}"
    trial = trial_of(tmp_path, FOREIGN + old, (old, new))
    reasons = [new_reference_from_pointer(trial, change) for change in changes_of(trial)]
    assert any(reasons) is not is_vouched


def test_a_function_that_takes_a_pointer_keeps_its_unsafe(tmp_path):
    old, new = (
        "unsafe fn f(p: *mut u8) { far::poke(p, WIDTH) }",
        "fn f(p: *mut u8) { unsafe { far::poke(p, WIDTH) } }",
    )
    check(tmp_path, FOREIGN + old, (old, new), "it drops `unsafe` from `f`")


@pytest.mark.parametrize(
    ("body", "helper", "why"),
    [
        ("let last = *p.add(40); free(p); last + 0", "", None),
        ("free(p); *p.add(40)", "", "a use of memory after `free`"),
        (
            "let last = wide(p.add(40) as usize); free(p); last",
            "fn wide(at: usize) -> u8 { unsafe { *(at as *const u64) as u8 } }",
            "newly cast to `u64`",
        ),
    ],
)
def test_running_does_not_vouch_for_an_operation_that_moves_into_harm(tmp_path, body, helper, why):
    old = "{ let last = *p.add(40); free(p); last }"
    lib = f'extern "C" {{ fn free(p: *mut u8); }}\nunsafe fn take(p: *mut u8) -> u8 {old}'
    trial = trial_of(tmp_path, lib, (old, f"{{ {body} }}\n{helper}"))
    reasons = "".join(new_reference_from_pointer(trial, change) or "" for change in changes_of(trial))
    assert why in reasons if why else not reasons
