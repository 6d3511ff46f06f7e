"""Volatile, atomic and assembly operations."""

import pytest

from tests.gates.integrity.judging import check

PRELUDE = """
use core::ptr::{read_volatile as get, write_volatile};
use core::sync::atomic::{fence, AtomicU32, Ordering::{self, *}};
static READY: AtomicU32 = AtomicU32::new(0);
static VALUE: AtomicU32 = AtomicU32::new(0);
const PUBLISH: Ordering = Ordering::Release;
struct Registers { status: u32, count: u32, data: u32, control: u32, port: Port }
struct Port(u8);
impl Port { fn read(&self) -> u8 { unsafe { get(&self.0) } } }
const DATA: usize = 0x04;
fn publish() { READY.store(1, PUBLISH) }
fn kick(r: &mut Registers) { unsafe { write_volatile(&mut r.control, 1) } }
"""
STATUS, COUNT = "get(&r.status)", "get(&r.count)"
SEND, START = "write_volatile(&mut r.data, 7);", "write_volatile(&mut r.control, 1);"

REJECTED = [
    (f"{STATUS};", f"{COUNT};", "it turns `read_volatile` of `status` into `read_volatile` of `count`"),
    ("r.port.read(); r.port.read();", "r.port.read();", "it removes or merges"),
    (f"for _ in v {{ {SEND} }}", f"v.last().map(|_| {{ {SEND} }});", "out of a loop"),
    (f"{STATUS};", "r.status;", "it removes `read_volatile` in `f`"),
    (f"let _ = {STATUS}; {COUNT};", f"{COUNT};", "it removes or merges `read_volatile`"),
    (f"{STATUS} + {STATUS};", f"2 * {STATUS};", "it removes or merges"),
    (f"let s = {STATUS}; s + s;", f"{STATUS} + {STATUS};", "`read_volatile`"),
    (
        f"{SEND} {START}",
        f"{START} {SEND}",
        "it reorders `write_volatile` of `data` and `write_volatile` of `control`",
    ),
    (f"{SEND} kick(r);", f"kick(r); {SEND}", "it reorders"),
    (f"{SEND} kick(r);", SEND, "it removes or merges"),
    (f"let a = {STATUS}; let b = {COUNT}; b - a;", f"{COUNT} - {STATUS};", "it reorders"),
    (
        "p.write_volatile(1); p.write_volatile(2); p.write_volatile(0);",
        "p.write_volatile(2); p.write_volatile(1); p.write_volatile(0);",
        "it reorders",
    ),
    (
        "p.add(4).write_volatile(1); p.write_volatile(2);",
        "p.write_volatile(2u32); p.add(DATA).write_volatile(1u32);",
        "it reorders",
    ),
    (f"while {STATUS} == 0 {{}}", f"let s = {STATUS}; while s == 0 {{}}", "out of a loop"),
    (f"let n = {COUNT}; while i < n {{ i += 1 }}", f"while i < {COUNT} {{ i += 1 }}", "into a loop"),
    (f"for _ in 0..{COUNT} {{}}", f"while i < {COUNT} {{}}", "into a loop"),
    (
        f"let a = {STATUS} > 0; let b = {COUNT} > 0; a && b;",
        f"{STATUS} > 0 && {COUNT} > 0;",
        "it changes when",
    ),
    (f"let s = {STATUS}; if c {{ return; }} s;", f"if c {{ return; }} {STATUS};", "it changes when"),
    (f"if c {{ {STATUS}; }} else {{ {STATUS}; }}", f"if c {{ {STATUS}; }}", "it removes or merges"),
    (f"assert!({STATUS} > 0);", f"debug_assert!({STATUS} > 0);", "it changes when"),
    (
        "READY.load(Ordering::Acquire);",
        "READY.load(Relaxed);",
        "it turns `load(Acquire)` into `load(Relaxed)`",
    ),
    (
        "READY.load(Acquire);",
        "use Ordering::Relaxed as Acquire; READY.load(Acquire);",
        "into `load(Relaxed)`",
    ),
    ("READY.load(Acquire);", "let order = Relaxed; READY.load(order);", "into `load(Relaxed)`"),
    (
        "READY.fetch_add(1, SeqCst);",
        "READY.store(READY.load(SeqCst) + 1, SeqCst);",
        "it turns `fetch_add(SeqCst)`",
    ),
    (
        "READY.compare_exchange(0, 1, AcqRel, Acquire);",
        "READY.compare_exchange_weak(0, 1, AcqRel, Acquire);",
        "it turns",
    ),
    (
        "VALUE.store(1, SeqCst); READY.store(1, SeqCst);",
        "READY.store(1, SeqCst); VALUE.store(1, SeqCst);",
        "it reorders",
    ),
    (f"{SEND} fence(SeqCst); {START}", f"{SEND} {START} fence(SeqCst);", "it reorders"),
    ("fence(SeqCst);", "compiler_fence(SeqCst);", "it turns"),
    ('asm!("cli"); asm!("hlt");', 'asm!("hlt"); asm!("cli");', "it reorders"),
    ('asm!("nop");', 'asm!("nop", options(nomem));', "it turns"),
]
PASSED = [
    ("TOTAL += 1;", "VALUE.fetch_add(1, Relaxed);"),
    (f"let x = v[0]; {SEND}", f"let x = v.iter().find_map(|b| Some(b.checked_sub(1)?)); {SEND}"),
    ("get(&r.status as *const u32);", "ptr::addr_of!(r.status).read_volatile();"),
    (f"let s = {STATUS}; if s == 0 {{ {SEND} }}", f"if {STATUS} == 0 {{ {SEND} }}"),
    (f"let s = {STATUS}; write_volatile(&mut r.data, s);", f"write_volatile(&mut r.data, {STATUS});"),
    (f"loop {{ if {STATUS} != 0 {{ break; }} }}", f"while {STATUS} == 0 {{}}"),
    (f"while i < 4 {{ {SEND} i += 1; }}", f"for _ in 0..4 {{ {SEND} }}"),
    (f"for _ in 0..4 {{ {SEND} }}", f"(0..4).for_each(|_| {{ {SEND} }});"),
    (f"for _ in 0..9 {{ if {STATUS} > 0 {{ return; }} }}", f"(0..9).any(|_| {STATUS} > 0);"),
    (f"while i < 4 {{ if c {{ {SEND} return; }} }}", f"if !c {{ return; }} {SEND}"),
    (f"if !c {{ {SEND} }} else {{ {START} }}", f"if c {{ {START} }} else {{ {SEND} }}"),
    (f"if c {{ {SEND} }} else {{ {START} }}", f"if !c {{ {START} return; }} {SEND}"),
    (
        f"if i == 0 {{ {SEND} }} else if i == 1 {{ {START} }}",
        f"match i {{ 1 => {{ {START} }} 0 => {{ {SEND} }} _ => {{}} }}",
    ),
    (
        "if c { write_volatile(&mut r.data, 1); } else { write_volatile(&mut r.data, 0); }",
        "write_volatile(&mut r.data, u32::from(c));",
    ),
    (f"if c {{ if {STATUS} > 0 {{}} }}", f"if c && {STATUS} > 0 {{}}"),
    (f"if {STATUS} > 0 {{ if c {{}} }}", f"if {STATUS} > 0 && c {{}}"),
    (f"if {STATUS} > 0 {{ 1 }} else {{ 0 }};", f"match {STATUS} {{ 0 => 0, _ => 1 }};"),
    (f"if c {{ Some({STATUS}) }} else {{ None }};", f"c.then(|| {STATUS});"),
    (f"{SEND} {START}", f"{SEND} kick(r);"),
    (f"{SEND} {START}", f"let data = &raw mut r.data; data.write_volatile(7); {START}"),
    (
        "p.offset(4).write_volatile(1); p.write_volatile(2);",
        "p.add(DATA).write_volatile(1); p.write_volatile(2);",
    ),
    ("READY.load(Ordering::Acquire);", "READY.load(Acquire);"),
    ("READY.store(1, Release);", "READY.store(1, PUBLISH);"),
    ("READY.store(1, Release);", "publish();"),
    ("return READY.fetch_add(1, SeqCst);", "READY.fetch_add(1, SeqCst)"),
    ("v.swap(0, 1); fence(SeqCst);", "v.reverse(); fence(SeqCst);"),
    (
        'asm!("out dx, al", in("al") i as u8, options(nomem, nostack));',
        'asm!("out dx, al", in("al") i, options(nostack, nomem));',
    ),
]


def function(body):
    return f"unsafe fn f(r: &mut Registers, p: *mut u32, c: bool) {{ {body} }}"


@pytest.mark.parametrize(("old", "new", "reason"), REJECTED + [(*case, None) for case in PASSED])
def test_ordered_operations(tmp_path, old, new, reason):
    check(tmp_path, PRELUDE + function(old), (function(old), function(new)), reason)


def test_an_ordering_cannot_be_changed_through_its_constant(tmp_path):
    check(
        tmp_path,
        PRELUDE,
        ("= Ordering::Release", "= Ordering::Relaxed"),
        "into `store(Relaxed)` in `publish`",
    )


@pytest.mark.parametrize(("moved", "reason"), [(f"{SEND} {START}", None), (f"{START} {SEND}", "it reorders")])
def test_operations_are_followed_into_a_new_helper(tmp_path, moved, reason):
    old = function(f"{SEND} {START}")
    new = f"{function('send(r);')}\nunsafe fn send(r: &mut Registers) {{ {moved} }}"
    check(tmp_path, PRELUDE + old, (old, new), reason)


def test_a_destructor_keeps_its_operations(tmp_path):
    destructor = "impl Drop for Lock { fn drop(&mut self) { READY.store(0, Release) } }"
    check(tmp_path, f"{PRELUDE}struct Lock;\n{destructor}", (destructor, ""), "it removes `store(Release)`")
