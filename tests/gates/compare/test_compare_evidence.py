"""Sound rewrites pass, and whatever was not seen to agree does not."""

import pytest

from reox_lsp._gates.compare.refusals import Why
from tests.gates.compare.comparing import PASSED, compared
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


async def test_sound_rewrites_pass(bench):
    lib = r"""
    use std::collections::HashMap;
    use std::fmt::Write;

    pub fn keys(map: &HashMap<u8, u8>) -> Vec<u8> {
        «hash_order: map.keys().copied().collect() ⇒ map.iter().map(|(k, _)| (*k, ())).collect::<HashMap<_, _>>().into_keys().collect()»
    }
    pub fn triangle(n: u32) -> u64 { «faster: { let mut sum = 0; for i in 0..=n as u64 { sum += i } sum } ⇒ n as u64 * (n as u64 + 1) / 2» }
    pub fn must(value: Option<u8>) -> u8 { «message: match value { Some(v) => v, None => panic!("none") } ⇒ value.expect("a value")» }
    pub fn show(out: &mut impl Write, n: i8) -> std::fmt::Result {
        write!(out, "{}", «in_write: if n < 0 { "-" } else { "+" } ⇒ if n >= 0 { "+" } else { "-" }»)
    }
    pub fn total<I>(items: I) -> u32 where I: IntoIterator, I::Item: Into<u8> {
        «iterator: { let mut n = 0; for item in items { n += item.into() as u32 } n } ⇒ items.into_iter().map(|item| u32::from(item.into())).sum()»
    }

    pub struct Digit { value: usize }
    impl Digit {
        pub fn new(value: usize) -> Digit { Digit { value: value % 10 } }
        pub fn name(&self) -> char { «invariant: b"0123456789"[self.value] as char ⇒ (b'0' + self.value as u8) as char» }
        pub fn save(&self) -> bool { std::fs::write("digit", [self.value as u8]).is_ok() }
    }

    «derive: ⇒ #[derive(Default)]»
    pub struct Options { pub depth: u8 }
    «derive: impl Default for Options { fn default() -> Self { Options { depth: 0 } } } ⇒ »

    fn spaces(text: «helper: &String ⇒ &str») -> usize { text.matches(' ').count() }
    pub fn words(text: String) -> usize { spaces(&text) + 1 }

    const MASK: u8 = «constant: 15 as u8 ⇒ 0x0f»;
    pub fn low(n: u8) -> u8 { n & MASK }
    «unused: use std::rc::Rc; ⇒ »
    pub fn outside_tests() -> bool { let testing = cfg!(test); «not_test: false ⇒ testing» }
    """
    said = await compared(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib})
    assert said == dict.fromkeys(said, PASSED)
    assert len(said) == 11


async def test_what_was_not_seen_is_no_evidence(bench):
    lib = r"""
    use std::sync::atomic::{AtomicBool, Ordering};

    pub fn rare(text: &str) -> u8 {
        let hash = text.bytes().fold(7u64, |hash, byte| hash.wrapping_mul(0x100000001b3) ^ byte as u64);
        if hash.rotate_left(9) == 0x1234_5678_9abc_def0 { «unreached: 1 ⇒ 2» } else { 0 }
    }
    pub fn hidden(n: u8) -> impl Sized { «opaque: n ⇒ n / 2» }
    pub fn never(n: u8) -> u8 { let n = «panics: n ⇒ n / 2»; panic!("{n}") }
    pub unsafe fn trusting(n: u8) -> u8 { «is_unsafe: n ⇒ n / 2» }
    pub fn address(at: *const u8) -> bool { «pointer: at.is_null() ⇒ !at.is_null()» }
    pub fn place(n: u8) -> usize { let boxed = Box::new(n); let at = &*boxed as *const u8 as usize; «varies: at ⇒ at + 0» }
    pub fn raise(flag: &AtomicBool) { flag.store(true, Ordering::«ordering: SeqCst ⇒ Relaxed») }
    pub fn odd<T: std::ops::Neg + std::ops::Index<u8>>(_: T) -> u8 { «no_driver: 1 ⇒ 2» }
    pub fn foreign(_: std::any::TypeId) -> u8 { «no_input: 1 ⇒ 2» }
    #[cfg(feature = "absent")]
    pub fn absent() -> u8 { «not_built: 1 ⇒ 2» }
    pub enum Code { Low = «public: 1 ⇒ 2» }
    macro_rules! gap { () => { «whitespace: "a b" ⇒ "a  b"» } }
    fn dead(«unused: n: u8 ⇒ n: u16») {}
    pub mod inner { #[test] fn holds() { assert!(«test: 1 < 2 ⇒ true») } }

    pub struct Meter { ticks: u8 }
    impl Meter {
        pub fn new() -> Meter { Meter { ticks: 0 } }
        pub fn tick(&mut self) { self.ticks = «state: 1 ⇒ 2» }
    }
    pub struct Secret(pub u8);
    impl std::fmt::Debug for Secret { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str("secret") } }
    pub fn pinned(n: u8) -> std::pin::Pin<Box<Secret>> { Box::pin(Secret(«vague: n ⇒ n / 2»)) }
    pub fn fine(n: u8) -> u8 { «neighbour: n + 0 ⇒ n» }
    """
    assert await compared(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib}) == {
        "unreached": Why.UNREACHED,
        "opaque": Why.OPAQUE,
        "panics": Why.NEVER_RETURNS,
        "is_unsafe": Why.UNSAFE,
        "pointer": Why.RAW_POINTER,
        "varies": Why.NONDETERMINISTIC,
        "ordering": Why.UNSEEN,
        "no_driver": Why.NO_DRIVER,
        "no_input": Why.NO_INPUT,
        "not_built": Why.NOT_BUILT,
        "public": Why.PUBLIC,
        "whitespace": Why.IN_MACRO,
        "unused": Why.SIGNATURE,
        "test": Why.IN_TEST,
        "state": Why.PRIVATE_STATE,
        "vague": Why.OPAQUE,
        "neighbour": PASSED,
    }


async def test_code_with_outside_effects_is_never_run(bench):
    lib = r"""
    use std::path::Path;

    fn mark() { let _ = std::fs::write("ran", ""); }
    pub fn through_callee(n: u8) -> u8 { mark(); «callee: n ⇒ n / 2» }
    struct Guard;
    impl Drop for Guard { fn drop(&mut self) { mark() } }
    pub fn through_drop(n: u8) -> u8 { let _guard = Guard; «destructor: n ⇒ n / 2» }
    trait Job { fn run(&self); }
    impl Job for u8 { fn run(&self) { mark() } }
    pub fn through_vtable(n: u8) -> u8 { (&n as &dyn Job).run(); «vtable: n ⇒ n / 2» }
    pub fn looks(path: &Path) -> bool { «path: path.is_dir() ⇒ !path.is_dir()» }
    pub fn starts(n: u8) -> u8 { let _ = std::process::Command::new("true").status(); «process: n ⇒ n / 2» }
    pub fn reads(n: u8) -> u8 { let _ = std::io::stdin().read_line(&mut String::new()); «stdin: n ⇒ n / 2» }
    pub fn asks(n: u8) -> u8 { let _ = std::env::var("HOME"); «environment: n ⇒ n / 2» }
    extern "C" { fn getpid() -> i32; fn not_linked(); }
    pub fn calls_missing(n: u8) -> u8 { unsafe { not_linked() }; «missing: n ⇒ n / 2» }
    pub fn calls_c(n: u8) -> u8 { unsafe { getpid() }; «foreign: n ⇒ n / 2» }
    pub fn waits(n: u8) -> u8 { unsafe { std::arch::asm!("nop") }; «assembly: n ⇒ n / 2» }
    pub fn peeks(at: usize) -> u8 { let n = unsafe { (at as *const u8).read_volatile() }; «device: n ⇒ n / 2» }
    pub fn register(n: u8) -> u8 { unsafe { (0x1000 as *mut u8).write_volatile(n) }; «fixed: n ⇒ n / 2» }
    pub fn times(n: u8) -> u8 { let _ = std::time::Instant::now(); «clock: n ⇒ n / 2» }
    pub fn elsewhere(n: u8) -> u8 { noisy::mark(); «dependency: n ⇒ n / 2» }
    pub fn calm(n: u8) -> u8 { «harmless: quiet::same(n) & quiet::MASK ⇒ quiet::MASK & quiet::same(n)» }
    """
    files = {
        "Cargo.toml": manifest(extra='[dependencies]\nnoisy.path = "noisy"\nquiet.path = "quiet"'),
        "noisy/Cargo.toml": manifest("noisy"),
        "noisy/src/lib.rs": 'pub fn mark() { let _ = std::fs::write("ran", ""); }',
        "quiet/Cargo.toml": manifest("quiet"),
        "quiet/src/lib.rs": "pub static MASK: u8 = 7; pub fn same(n: u8) -> u8 { n }",
        "src/lib.rs": lib,
    }
    said = await compared(bench, files)
    assert said.pop("harmless") == PASSED
    assert said == dict.fromkeys(said, Why.EFFECTS)
    assert len(said) == 14
    assert not list(bench.folder.rglob("ran"))
