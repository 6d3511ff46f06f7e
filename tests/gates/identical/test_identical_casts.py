"""Edits of casts. On a 64-bit host, each wrong one compiles to the same code as the old."""

import pytest

from tests.gates.identical.identical_trials import check
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


async def test_a_cast_may_go_only_where_no_target_needs_it(bench):
    lib = """
        use std::ffi::{c_char, c_int, c_long, c_ulong};
        pub type Size = c_ulong;
        pub fn literal(a: Size) -> bool { a == «3 as c_int as Size¦3» } //~ same
        pub fn twice(a: u64) -> Size { «a as Size as Size¦a as Size» } //~ same
        pub fn own(a: Size) -> Size { («a as c_ulong¦a»).wrapping_add(1) } //~ same
        pub fn middle(a: u8) -> usize { «a as c_int as usize¦a as usize» } //~ same
        pub fn compared(a: u32) -> bool { «a as c_ulong > 7 as c_ulong¦a > 7» } //~ same
        pub fn matched(a: u8) -> u8 { match «a as usize¦a» { 1 | 2 => 7, _ => 9 } } //~ same
        pub fn picked(p: *const u8, a: bool) -> *const u8 { p.wrapping_offset(«(if a { 1_i32 } else { 2_i32 }) as isize¦if a { 1 } else { 2 }») } //~ same

        pub fn chosen(a: bool) -> u64 { «((if a { 1_u64 } else { 2 }) << 40) as u64¦((if a { 1_usize } else { 2 }) << 40) as u64» } //~ pointer width
        pub fn one_word(a: u64) -> u64 { a as «u64¦usize» as u64 } //~ pointer width
        pub fn one_link(a: u64) -> u64 { a«¦ as usize» as u64 } //~ pointer width
        pub fn lost_link(a: u64) -> u64 { a« as c_ulong¦» as u64 } //~ pointer width
        pub fn late(a: usize) -> u64 { «a as u64 * 8¦(a * 8) as u64» } //~ pointer width
        pub fn early(a: usize) -> u64 { «(a << 8) as u64¦(a as u64) << 8» } //~ pointer width
        pub fn method(a: usize) -> u64 { «(a as u64).swap_bytes()¦a.swap_bytes() as u64» } //~ pointer width
        pub fn negated(a: usize) -> u64 { «!(a as u64)¦(!a) as u64» } //~ pointer width
        pub fn bound(a: u32) -> u64 { match «a as u64¦a as usize» { b => (b * b) as u64 } } //~ pointer width
        pub fn long(a: i64) -> i64 { «a as c_long as i64¦a» } //~ pointer width
        pub fn sign(a: u8) -> c_int { «a as c_char as c_int¦a as i8 as c_int» } //~ pointer width
        pub fn ones() -> u64 { «-1 as c_long as c_ulong as u64¦-1 as c_long as u64» } //~ pointer width
        pub fn big() -> u64 { «(1 as u64) << 40¦((1 as c_ulong) << 40) as u64» } //~ pointer width
        pub fn cut(a: u64) -> bool { «a as usize > 7¦a > 7» } //~ pointer width
        pub fn sum(a: u32) -> bool { «a as u64 * 4 > 7¦a as usize * 4 > 7» } //~ pointer width
        pub fn far(a: u32) -> bool { «a as u64 >> 40 == 0¦a as usize >> 40 == 0» } //~ pointer width
        pub fn quoted(a: u64) { println!("{}", «a as u64¦a as usize as u64») } //~ pointer width

        pub unsafe fn next(p: *const u8) -> u8 { *«p.offset(1 as c_int as isize)¦p.add(1)» } //~ same
        pub unsafe fn byte(p: *const u8, i: u8) -> u8 { *«p.offset(i as isize)¦p.add(i as usize)» } //~ same
        pub unsafe fn back(p: *const u32) -> u32 { *«p.offset(-2)¦p.sub(2)» } //~ same
        pub unsafe fn turned(p: *const u32) { debug_assert!(*«p.offset(-2)¦p.add(2)» > 0) } //~ unknown
        pub unsafe fn further(p: *const u32) { let _ = «p.offset(1)¦p.add(2)»; } //~ different
        pub unsafe fn other(p: *const u32, q: *const u32) { let _ = «p.offset(1)¦q.add(1)»; } //~ different
        pub unsafe fn checks(p: *const u8, i: u8) -> u8 { *«p.offset((i + 1) as isize)¦p.add(i.wrapping_add(1) as usize)» } //~ different
        pub unsafe fn signed(p: *const u8, i: c_int) -> u8 { *«p.offset(i as isize)¦p.add(i as usize)» } //~ unknown
        pub unsafe fn wrapped(p: *const u8, i: usize) -> u8 { *«p.offset(i as isize)¦p.add(i)» } //~ unknown
        pub unsafe fn tail(p: *const u8) -> u8 { «return next(p);¦next(p)» } //~ same
        pub unsafe fn borrowed(p: *mut u8) -> *mut u8 { «&raw mut *p¦&mut *p» } //~ safety condition
        pub unsafe fn zero(p: *mut *mut u8) -> u8 { *«(*p).wrapping_offset(0_isize)¦*p» } //~ same
        pub unsafe fn idle(p: *const u8) { let _ = «p¦p.offset(1)»; } //~ safety condition
        pub struct Cursor { at: Place } pub struct Place { byte: *mut u8 }
        pub unsafe fn wraps(p: *mut Cursor) -> u8 { *«((*p).at.byte).wrapping_offset(3_isize)¦(*p).at.byte.wrapping_add(3)» } //~ same
        pub unsafe fn stays(p: *mut Cursor) -> u8 { *«((*p).at.byte).wrapping_offset(0_isize)¦(*p).at.byte.wrapping_add(0)» } //~ same
        pub unsafe fn field(p: *mut Cursor) -> u8 { *«((*p).at.byte).offset(3_isize)¦(*p).at.byte.add(3)» } //~ same
        pub unsafe fn bounded(p: *const u8) -> *const u8 { «p.wrapping_offset(1)¦p.add(1)» } //~ safety condition
    """
    await check(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib})


async def test_a_c_type_may_be_imported_where_its_name_meant_nothing_else(bench):
    lib = """
        mod other { pub type c_ulong = u64; }
        mod fixed;
        mod short;
    """
    short = """
        use core::ffi::«c_int¦{c_int, c_long}»; //~ same
        pub fn plain(a: c_int) -> c_int { a }
        pub fn widen(a: i32) -> i64 { «let b: core::ffi::c_long = a as core::ffi::c_long;¦let b: c_long = a as c_long;» b as _ } //~ same
        pub fn retyped(a: i32) -> i64 { «let b: i64 = a as i64;¦let b: c_long = a as c_long;» b as _ } //~ pointer width
    """
    fixed = """
        «¦use core::ffi::c_ulong;» //~ pointer width
        use crate::other::*;
        pub fn cut(a: u64) -> u64 { a as c_ulong as u64 }
    """
    files = {"Cargo.toml": manifest(), "src/lib.rs": lib, "src/short.rs": short, "src/fixed.rs": fixed}
    await check(bench, files)


async def test_an_import_and_its_first_user_pass_as_one_rewrite(bench):
    lib = """
        «pub fn far(p: *const u8, n: usize) -> (*const ::core::ffi::c_void, i64) { (p as *const ::core::ffi::c_void, n as ::core::ffi::c_long as _) }¦use ::core::ffi::{c_long, c_void};
        pub fn far(p: *const u8, n: usize) -> (*const c_void, i64) { (p as *const c_void, n as c_long as _) }» //~ same
        pub fn inner(a: u64) -> u64 { «use core::primitive::u64 as Word;¦use core::primitive::usize as Word;» a as Word as u64 } //~ pointer width
    """
    await check(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib}, one_by_one=True)
