"""Sound edits that have to pass, and wrong ones built to compile to the same thing."""

import pytest

from tests.gates.identical.identical_trials import check
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


def crate(lib, extra="", edition="2021"):
    return {"Cargo.toml": manifest(extra=extra, edition=edition), "src/lib.rs": lib}


@pytest.mark.parametrize("edition", ["2015", "2024"])
async def test_sound_edits_of_functions_pass(bench, edition):
    lib = """
        pub fn tail(a: u32) -> u32 { «return a + 1;¦a + 1» } //~ same
        fn unused(a: &[u8]) -> bool { «a.len() == 0¦a.is_empty()» } //~ same
        #[inline(always)] pub fn inlined(a: u8) -> u32 { «a as u32¦u32::from(a)» } //~ same
        pub const fn constant(a: u8) -> u8 { a + «1 as u8¦1» } //~ same
        pub fn shifts_lines(a: &[u8]) -> u8 { «{\n\n a[3] }¦a[3]» } //~ same
        pub fn panics_later(a: &[u8]) -> u8 { assert!(a[0] > 1, "{}:{}", file!(), line!()); a[9] }
        pub fn closure(a: &[u8]) -> bool { a.iter().any(|b| «(*b > 3) == true¦*b > 3») } //~ same
        pub fn arm(a: Option<u8>) -> u8 { match a { Some(b) => «(b)¦b», None => 0 } } //~ same
        pub fn operand(a: u8, b: bool) -> bool { b && «!(a == 1)¦a != 1» } //~ same
        pub fn generic<T: Clone>(a: &T) -> T { «return a.clone();¦a.clone()» } //~ same
        pub fn opaque(a: u8) -> impl Fn(u8) -> u8 { move |b| «(a ^ b)¦a ^ b» } //~ same
        pub unsafe fn null(p: *const u8) -> bool { «p == 0 as *const u8¦p.is_null()» } //~ same
        #[unsafe(no_mangle)] pub extern "C" fn exported(a: i32) -> i32 { a / «2 as i32¦2» } //~ same
        pub fn «elided<'a>(a: &'a u8) -> &'a u8¦elided(a: &u8) -> &u8» { a } //~ same
        pub fn asserts(a: u8) { debug_assert!(«(a > 1)¦a > 1», "small"); } //~ same
        pub fn index(a: &[u8], i: u8) -> u8 { a[«i as usize¦usize::from(i)»] } //~ same
        pub unsafe fn counts(p: *mut u8, n: i32) { «let mut i = 0; while i < n { *p.offset(i as isize) ^= 3; i += 1; }¦for i in 0..n { *p.offset(i as isize) ^= 3; }» } //~ same
        pub unsafe fn within(p: *mut u8) -> bool { «*p >= 3 && *p <= 9¦(3..=9).contains(&*p)» } //~ same
        pub struct Point { x: u8 }
        impl Point { pub fn new(x: u8) -> «Point¦Self» { Point { «x: x¦x» } } } //~ same
        impl Drop for Point { fn drop(&mut self) { println!(«"{}", self.x¦"{0}", self.x») } } //~ same
        pub trait Sized2 { fn size(&self) -> u8; fn twice(&self) -> u8 { «(self.size())¦self.size()» * 2 } } //~ same
    """
    await check(bench, crate(lib.replace("\n\n a", "\n        \n        a"), edition=edition))


async def test_a_difference_is_seen_in_code_that_is_not_normally_emitted(bench):
    lib = """
        pub fn small(a: u8) -> u8 { a ^ «1¦2» } //~ different
        #[inline] pub fn inlined(a: u8) -> u8 { a ^ «1¦2» } //~ different
        fn unused(a: u8) -> u8 { a ^ «1¦2» } //~ different
        fn one_caller(a: u8) -> u8 { a «+¦*» 2 } //~ different
        pub fn caller() -> u8 { one_caller(2) }
        pub fn less<T: PartialOrd>(a: T, b: T) -> bool { «!(a >= b)¦a < b» } //~ different
        pub fn one_instance(a: u8, b: u8) -> bool { less(a, b) }
        pub fn argument(a: impl Into<u32>) -> u32 { a.into() ^ «1¦2» } //~ different
        pub struct Cell<const N: usize>;
        impl<const N: usize> Cell<N> { pub fn is_big(&self) -> bool { N «>¦>=» 4 } } //~ different
        pub async fn later(a: u8) -> u8 { a ^ «1¦2» } //~ different
        pub fn block(a: u8) -> impl std::future::Future<Output = u8> { async move { a ^ «1¦2» } } //~ different
        pub fn returned() -> impl Fn(u8) -> u8 { |a| a ^ «1¦2» } //~ different
        pub fn boxed() -> Box<dyn Fn(u8) -> u8> { Box::new(|a| a ^ «1¦2») } //~ different
        pub fn chosen() -> impl Fn() -> u8 { let (a, b) = (|| 1, || 2); «a¦b» } //~ different
        pub fn hidden() -> impl std::fmt::Display { «!0u8¦!0i8» } //~ different
        pub trait Shape { fn sides(&self) -> u8 { «3¦4» } } //~ different
        pub fn promoted<T>() -> &'static [u8] { &[1, «2¦3»] } //~ different
        pub fn text<T>() -> &'static str { «"alloc1"¦"alloc2"» } //~ different
        pub fn typed<T>() -> u8 { const { «1¦2» } } //~ different
        pub fn nested<T>() -> u8 { const INNER: u8 = «1¦2»; INNER } //~ unknown
        pub fn control(a: u8) -> u8 { «(a)¦a» } //~ same
    """
    await check(bench, crate(lib))


async def test_differences_that_machine_code_or_one_profile_would_hide(bench):
    lib = """
        use std::sync::atomic::{AtomicU32, Ordering::*, compiler_fence};
        static mut FIRST: u8 = 0;
        static mut SECOND: u8 = 0;
        static LEFT: u8 = 0;
        static RIGHT: u8 = 0;
        pub struct Entry(pub &'static str, pub u32, pub u32);
        extern "C" { fn open(); fn close(); }
        pub unsafe fn volatile(p: *const u8) -> u8 { let a = *p; a ^ «p.read_volatile()¦a» } //~ different
        pub fn reordered(p: &std::cell::Cell<u8>, q: &std::cell::Cell<u8>) { «p.set(1); q.set(2);¦q.set(2); p.set(1);» } //~ different
        pub fn counts(n: u8, f: fn(u8)) { let mut i = 0; while i < n { «f(i); i += 1;¦i += 1; f(i);» } } //~ different
        pub fn traps(a: u8, f: fn()) -> u8 { «f(); let b = 9 / a;¦let b = 9 / a; f();» b } //~ different
        pub fn ordering(a: &AtomicU32) -> u32 { a.load(«Acquire¦Relaxed») } //~ different
        pub fn fence() { «compiler_fence(SeqCst);¦» } //~ different
        pub fn wraps(a: u8) -> u8 { «a + 1¦a.wrapping_add(1)» } //~ different
        pub fn only_debug(a: u8) { «assert!¦debug_assert!»(a > 1, "small") } //~ different
        pub fn dropped_check(a: u8) { «debug_assert!(a > 1);¦» } //~ different
        pub fn string() -> &'static str { «"a;b"¦"a;c"» } //~ different
        pub fn like_a_name() -> &'static str { «"%a #1"¦"%b #1"» } //~ different
        pub fn like_a_location() -> &'static Entry { &Entry("src/lib.rs", «1¦2», 3) } //~ different
        pub fn mutable() -> *mut u8 { &raw mut «FIRST¦SECOND» } //~ different
        pub fn address() -> *const u8 { &«LEFT¦RIGHT» } //~ different
        pub fn foreign() -> unsafe extern "C" fn() { «open¦close» } //~ different
        pub fn assembly() { unsafe { std::arch::asm!(«"/* a */"¦"/* b */"») } } //~ different
        pub fn zero(a: f64) -> f64 { a«¦ + 0.0» } //~ different
        pub fn any() -> Box<dyn std::any::Any> { Box::new(«1u32¦1i32») } //~ different
        #[inline(never)] fn private(a: u8) { println!("{a}") }
        pub fn specialised() { private(«1¦2») } //~ different
        pub fn returns(a: u8) -> «u32¦i32» { a as _ } //~ different
        pub fn takes(a: «u8¦i8») -> bool { a == 0 } //~ different
        pub fn control(a: u8) -> u8 { «(a)¦a» } //~ same
    """
    await check(bench, crate(lib))


async def test_code_that_this_build_leaves_out_is_no_evidence(bench):
    lib = """
        const LOUD: bool = cfg!(feature = "loud");
        const QUIET: bool = !LOUD;
        macro_rules! trace { ($a:expr) => { #[cfg(feature = "loud")] println!("{}", $a); } }
        #[cfg(feature = "loud")] fn report(a: u8) { println!("{a}") }
        #[cfg(not(feature = "loud"))] fn report(_: u8) {}
        fn indirect(a: u8) { report(a) }
        #[cfg(feature = "loud")] pub fn off() -> u8 { «1¦2» } //~ not compiled
        #[cfg(feature = "loud")] #[no_mangle] pub fn twin() -> u8 { «1¦2» } //~ not compiled
        #[cfg(not(feature = "loud"))] #[no_mangle] pub fn twin() -> u8 { 0 }
        #[cfg(feature = "loud")] pub const OFF: u8 = «1¦2»; //~ not compiled
        #[cfg(feature = "loud")] pub fn off_generic<T>() -> u8 { «1¦2» } //~ not compiled
        pub fn statement() { let a = «1¦2»; #[cfg(feature = "loud")] println!("{a}"); } //~ holds a `cfg`
        pub fn branch() -> u8 { let a = «1¦2»; if cfg!(windows) { a } else { 0 } } //~ holds a `cfg`
        pub fn constant() -> u8 { let a = «1¦2»; if QUIET { 0 } else { a } } //~ `QUIET`
        pub fn in_macro() { let a = «1¦2»; trace!(a); } //~ `trace`
        pub fn stub() { «indirect(1);¦» } //~ `indirect`
        pub fn narrow() -> u8 { if std::mem::size_of::<*const u8>() == 2 { «1¦2» } else { 0 } } //~ never compiled
        pub fn arm() -> u8 { match usize::BITS { 16 => «1¦2», _ => 0 } } //~ never compiled
        pub fn operand(a: u8) -> bool { usize::BITS == 16 && a > «1¦2» } //~ never compiled
        pub fn other(a: u8) -> u8 { if usize::BITS > 16 { 0 } else if a > «1¦2» { 1 } else { 2 } } //~ never compiled
        pub fn after() -> u8 { if usize::BITS > 16 { return 0; } «1¦2» } //~ never compiled
        pub fn closure(a: u8) -> u8 { let f = || a ^ «1¦2»; if usize::BITS == 16 { f() } else { 0 } } //~ never compiled
        pub fn added() { «¦if usize::BITS == 16 { panic!() }» } //~ pointer width
        pub struct Guard;
        #[cfg(feature = "loud")] impl Drop for Guard { fn drop(&mut self) { println!("left") } }
        impl Guard { fn enter() -> Self { Self } }
        fn guard() -> impl Sized { Guard::enter() }
        pub fn guarded() { let «_held¦_» = guard(); println!("inside") } //~ `guard`
        pub struct Level(pub u8);
        #[cfg(feature = "loud")] impl std::ops::Neg for Level { type Output = Level; fn neg(self) -> Level { Level(0) } }
        #[cfg(not(feature = "loud"))] impl std::ops::Neg for Level { type Output = Level; fn neg(self) -> Level { self } }
        impl Level { pub fn muted(self) -> Self { «-self¦self» } } //~ `Level`
        pub struct Plain;
        #[cfg(feature = "loud")] impl Default for Plain { fn default() -> Self { Plain } }
        pub fn plain() -> Plain { «(Plain)¦Plain» } //~ same
        #[cfg(test)] mod tests { fn helper() -> u8 { «1¦2» } } //~ not compiled
        #[cfg(not(feature = "loud"))] pub fn control(a: u8) -> u8 { «(a)¦a» } //~ same
    """
    await check(bench, crate(lib, "[features]\nloud = []"))


async def test_no_odd_token_hides_a_name_that_depends_on_a_cfg(bench):
    lib = r"""
        #![allow(non_upper_case_globals)]
        const LOUD: bool = cfg!(windows);
        const r#loop: bool = cfg!(windows);
        const GRÖSSE: bool = cfg!(windows);
        macro_rules! id { ($($all:tt)*) => { $($all)* } }
        id! { const ÜBER: bool = cfg!(windows); }
        pub fn accent(c: char) -> &'static str { let a = «"1"¦"2"»; if matches!(c, 'é'|'"') & LOUD { a } else { "" } } //~ `LOUD`
        pub fn escape(c: char) -> &'static str { let a = «"1"¦"2"»; if matches!(c, '\x41'|'"') & LOUD { a } else { "" } } //~ `LOUD`
        pub fn nested() -> &'static str { let a = «"1"¦"2"»; /* /* */ " */ if LOUD { a } else { "" } } //~ `LOUD`
        pub fn raw() -> u8 { let a = «1¦2»; if r#loop { a } else { 0 } } //~ `loop`
        pub fn umlaut() -> u8 { let a = «1¦2»; if GRÖSSE { a } else { 0 } } //~ `GRÖSSE`
        pub fn made() -> u8 { let a = «1¦2»; if ÜBER { a } else { 0 } } //~ `ÜBER`
        pub fn captured() -> String { let _a = «1¦2»; format!("{GRÖSSE}") } //~ `GRÖSSE`
        pub struct Écluse;
        #[cfg(windows)] impl Drop for Écluse { fn drop(&mut self) { println!("left") } }
        pub fn guarded() { let «_held¦_» = Écluse; println!("inside") } //~ `Écluse`
        #[inline] /** /* one */ «assert!(true) */ pub fn documented() -> u8 { (1) }¦assert!(false) */ pub fn documented() -> u8 { 1 }» //~ a declaration changed
        pub fn control(c: char) -> bool { «(c)¦c» == 'é' /* /* */ LOUD */ } //~ same
    """
    await check(bench, crate(lib))


async def test_edits_that_only_the_source_shows_to_be_wrong(bench):
    lib = """
        type Size = usize;
        macro_rules! trusting { ($a:expr) => { unsafe { std::str::from_utf8_unchecked($a) } } }
        pub fn order(a: [u8; 4]) -> u32 { u32::«from_le_bytes¦from_ne_bytes»(a) } //~ byte order
        pub fn swapped(a: u32) -> u32 { «u32::from_le(a)¦a» } //~ byte order
        pub fn through(a: u64) -> u64 { «a¦a as usize as u64» } //~ pointer width
        pub fn alias(a: u64) -> u64 { «a¦a as Size as _» } //~ pointer width
        pub fn late(a: &[u8], b: &[u8]) -> u64 { «a.len() as u64 * b.len() as u64¦(a.len() * b.len()) as u64» } //~ pointer width
        pub fn suffix(a: u32) -> u64 { («1u64¦1usize» << a) as u64 } //~ pointer width
        pub fn measured() -> u32 { «8¦std::mem::size_of::<&u8>() as u32» } //~ pointer width
        pub fn unchecked(a: &[u8]) -> *const u8 { «a.as_ptr()¦unsafe { std::str::from_utf8_unchecked(a) }.as_ptr()» } //~ safety condition
        pub fn in_macro(a: &[u8]) -> *const u8 { «a¦trusting!(a)».as_ptr() } //~ macro
        pub unsafe fn inside(p: *mut u8) -> *mut u8 { «p¦std::ptr::NonNull::new_unchecked(p).as_ptr()» } //~ safety condition
        pub unsafe fn borrows(p: *const u8) -> *const u8 { «p¦&*p» } //~ safety condition
        pub «¦unsafe» fn demands(a: u8) -> u8 { a } //~ declaration
        pub fn outlives(a: &u8) -> &«¦'static» u8 { unsafe { &*(a as *const u8) } } //~ lifetime
        pub fn bound<T«¦: Send»>(a: T) -> T { a } //~ declaration
        pub fn promises() -> impl Copy« + Send¦» {} //~ declaration
        #[link_section = «".one"¦".two"»] pub fn placed<T>() {} //~ declaration
        #[repr(«C¦C, packed»)] pub struct Laid(u8, u32); //~ declaration
        pub struct Dropped { «a: String, b: String¦b: String, a: String» } //~ declaration
        pub fn local<T>() -> bool { #[repr(«u8¦u16»)] enum E { A } let a = E::A; true } //~ declaration
        «pub¦» fn withdrawn() {} //~ declaration
        std::arch::global_asm!(«"/* a */"¦"/* b */"»); //~ does not show
        #[macro_export] macro_rules! exported { () => { «1¦2» } } //~ does not show
        «pub fn deleted() {}¦» //~ outside the crate
        const WORD: usize = std::mem::size_of::<usize>();
        pub fn word() -> usize { «WORD¦8» } //~ pointer width
        pub «const¦» fn no_longer_const() {} //~ declaration
        pub struct Thing; «¦impl Drop for Thing { fn drop(&mut self) {} }» //~ does not show
    """
    await check(bench, crate(lib))


async def test_values_and_types_are_judged_by_what_they_emit(bench):
    lib = """
        pub const CAST: u32 = «1 as i32 as u32¦1»; //~ same
        const UNUSED: «&'static str¦&str» = "a"; //~ same
        static mut TABLE: [i32; 2] = [«1 as i32¦1», «-(2 as i32)¦-2»]; //~ same
        pub static TEXT: &[u8] = «b"a" as &[u8]¦b"a"»; //~ same
        pub struct Owner; pub trait Limit { const MOST: u8; }
        impl Owner { pub const LEAST: u8 = «0 as u8¦0»; } //~ same
        impl Limit for Owner { const MOST: u8 = «255¦u8::MAX»; } //~ same
        #[repr(u32)] #[derive(Clone, Copy, Debug)] pub enum Code { A = «1 as i32 as u32¦1», B } //~ same
        pub struct List<'a> { next: Option<Box<List<'a>>>, name: &'a str }
        pub struct Link { next: Option<Box<«Link¦Self»>>, pad: [u8; «2 + 2¦4»] } //~ same
        pub const ELSEWHERE: u32 = «1¦2»; //~ different
        pub const RETYPED: «u32¦i32» = 1; //~ unknown
        const PRIVATE: &[&str] = &["a", «"b"¦"c"»]; //~ different
        static UNREAD: u8 = «1¦2»; //~ different
        pub static CALLBACK: fn() -> u8 = || «1¦2»; //~ different
        pub const FLOAT: f32 = «0.0¦-0.0»; //~ different
        pub struct Other;
        impl Limit for Other { const MOST: u8 = «1¦2»; } //~ different
        pub enum Wire { A = «1¦2», B = 7 } //~ different
        pub struct Field { pub a: «u32¦i32» } //~ different
        pub type Alias = «u32¦i32»; //~ different
        pub trait Defaults { const MOST: u8 = «1¦2»; } //~ does not show
    """
    await check(bench, crate(lib))


async def test_imports_are_judged_by_every_function(bench):
    lib = """
        pub mod a { pub fn spare() {} pub fn f() -> u8 { 1 } pub struct Id(pub u8); pub trait Pick { fn pick(self) -> u8 where Self: Sized { 1 } } impl Pick for u8 {} }
        pub mod b { pub fn f() -> u8 { 2 } pub struct Id(pub i8); pub trait Pick { fn pick(&self) -> u8 { 2 } } impl Pick for u8 {} }
        pub mod tidy {
            «use std::collections::BTreeSet;¦» //~ same
            «use crate::a::spare;¦» //~ same
            use std::«{cmp}¦cmp»; //~ same
            pub fn least(a: u8) -> u8 { cmp::min(a, 3) }
        }
        pub mod rebound { use «crate::a::f¦crate::b::f»; pub fn generic<T>() -> u8 { f() } } //~ unknown
        pub mod method { use crate::b::Pick as _; «¦use crate::a::Pick as _;» #[inline] pub fn get(a: u8) -> u8 { a.pick() } } //~ other code
        pub mod field { use crate::«a¦b»::Id; pub struct Holder { pub id: Id } } //~ `Id`
        pub mod public { pub use crate::«a¦b»::f; } //~ public
        pub mod glob { use crate::«a¦b»::*; } //~ glob
    """
    await check(bench, crate(lib), one_by_one=True)


async def test_an_import_that_disabled_code_may_need_is_no_evidence(bench):
    files = crate("«use std::fmt::Write;¦» //~ `cfg`\nmod inner;\n")
    files["src/inner.rs"] = 'use super::*;\n#[cfg(windows)] fn f(a: &mut String) { a.write_str("a"); }\n'
    await check(bench, files)


async def test_sound_edits_pass_beside_wrong_ones_in_the_same_function(bench):
    lib = """
        pub fn mixed(a: &mut [u8; 4]) {
            a[0] = «1 as u8¦1»; //~ same
            a[1] = «2 as u8¦9»; //~ different
            a[2] = «3 as u8¦3»; //~ same
            a[3] = callee(«4 as u8¦4»); //~ same
        }
        pub fn callee(a: u8) -> u8 { «a ^ 1¦panic!()» } //~ different
        pub fn caller(a: u8) -> u8 { «(callee(a))¦callee(a)» } //~ same
    """
    await check(bench, crate(lib))


async def test_private_helpers_are_judged_by_their_users(bench):
    lib = """
        «¦const FULL: u32 = 1 << 5;» //~ same
        pub unsafe fn is_full(port: *const u32) -> bool { port.read_volatile() & «0x20¦FULL» != 0 } //~ same
        «¦fn halved(a: u8) -> u8 { a / 2 }» //~ same
        pub fn extracted(a: u8) -> u8 { «a / 2¦halved(a)» } //~ same
        «fn forgotten() {}¦» //~ same
        pub fn apart() {}
        «¦const EMPTY: u32 = 1 << 6;» //~ uses it
        pub fn is_empty(status: u32) -> bool { status & «0x80¦EMPTY» != 0 } //~ different
        «fn maybe() {}¦» //~ names something
        #[cfg(windows)] pub fn elsewhere() { maybe() }
        «#[no_mangle] fn linked() {}¦» //~ outside the crate
        pub struct Bag(pub Vec<u8>);
        impl Bag { pub fn get(&self) -> usize { self.0.len() } «¦fn len(&self) -> u8 { 0 }» } //~ unknown
        «¦const value: u8 = 0;» //~ names something
        #[cfg(windows)] pub fn binds(a: u8) -> u8 { match a { value => value, _ => 1 } }
        «¦fn implements() { impl Drop for Bag { fn drop(&mut self) {} } }» //~ declares
    """
    await check(bench, crate(lib))
