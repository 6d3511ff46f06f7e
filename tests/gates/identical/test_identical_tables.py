"""Comparisons of one byte, which rustc works out for each value."""

import pytest

from reox_lsp._gates.identical.search import Search
from tests.gates.identical.identical_trials import check
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


@pytest.fixture
def by_table_alone(monkeypatch):
    async def finds_nothing(self, hopeful):
        self.reasons = {change: "no table" for changes in hopeful.values() for change in changes}
        return {}

    monkeypatch.setattr(Search, "run", finds_nothing)


@pytest.mark.usefixtures("by_table_alone")
async def test_both_comparisons_agree_on_every_value(bench):
    lib = """
        use std::ffi::{c_char, c_int};
        pub unsafe fn lead(p: *const u8) -> bool { «*p as c_int & 0xe0 == 0xc0¦*p & 0xe0 == 0xc0» } //~ same
        pub fn signed(a: i8) -> bool { «-3 > a as i32¦-3 > a» } //~ same
        pub fn letter(a: c_char) -> bool { «a as c_int == 97¦a == 97» } //~ same
        pub fn generic<T>(a: &[u8], _: T) -> bool { «a[0] as u32 >> 4 == 3¦a[0] >> 4 == 3» || a.len() > 1 } //~ same

        pub fn one_value(a: u8) -> bool { «a as i32 > 0¦a < 255» } //~ no table
        pub fn last(a: u8) -> bool { «a as i32 >= 254¦a == 254» } //~ no table
        pub fn first(a: i8) -> bool { «a as i32 <= -127¦a == -127» } //~ no table
        pub fn sign(a: i8) -> bool { «a as u8 as i32 > 9¦a > 9» } //~ no table
        pub fn overflow(a: u8) -> bool { «a as i32 + 1 == 9¦a + 1 == 9» } //~ no table
        pub fn other(a: u8, b: u8) -> bool { «a as i32 == 9¦b == 9» } //~ no table
        pub fn twice(a: fn() -> u8) -> bool { «a() as i32 == 9¦a() & a() == 9» } //~ no table
        pub fn lazy(a: &[u8]) -> bool { «(1 == 2 && a[0] == 9) == (1 == 1)¦a[0] & 0 == 9» } //~ no table
        pub fn wide(a: u32) -> bool { «a as u8 == 9¦a == 9» } //~ no table
        pub fn quoted(a: u8) { assert!(«a as i32 == 9¦a == 9») } //~ no table
        #[cfg(target_os = "none")]
        pub fn unbuilt(a: u8) -> bool { «a as i32 == 9¦a == 8» } //~ no table
    """
    await check(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib})


@pytest.mark.usefixtures("by_table_alone")
async def test_the_compiler_has_to_confirm_the_type(bench):
    lib = """
        macro_rules! widen { ($($name:ident)*) => { $(let $name = $name as u32 * 256;)* } }
        pub fn shadowed(a: u8) -> bool { widen!(a); «a as u8 == 0¦a == 0» } //~ no table
        pub fn retyped(a: u8) -> bool {
            let b«: u8 = a¦: u32 = a as u32 * 256»; //~ no table
            «b as u8 == 0¦b == 0» //~ no table
        }
        pub fn plain(a: u8) -> bool { «a as u8 == 0¦a == 0» } //~ same
    """
    await check(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib})
