"""`reox fix` on code in c2rust's style that has no tests, so that compiled code is the only evidence."""

import pytest

from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")

LIB = """
    #![no_std]
    #![allow(dead_code, non_camel_case_types, unused_assignments, unused_mut, clippy::all)]
    use core::ffi::{c_char, c_int, c_short, c_ulong};
    pub type size_t = c_ulong;
    #[repr(C)]
    pub struct Reader {
        pub at: *const u8,
        pub left: size_t,
        pub problem: *const c_char,
    }
    #[no_mangle]
    pub unsafe extern "C" fn skip_dash(mut reader: *mut Reader) -> c_int {
        if (*reader).left < 2 as c_int as size_t {
            (*reader).problem = b"short\\0" as *const u8 as *const c_char;
            return 0 as c_short as c_int;
        }
        if *(*reader).at.offset(1 as c_int as isize) as c_int == '-' as i32 {
            (*reader).problem = 0 as *const c_char;
        }
        let left = (*reader).left;
        assert_eq!(left, 7 as c_int as size_t);
        1 as c_int
    }
"""


def test_casts_go_within_the_crates_dialect_and_leave_no_import_unused(bench):
    bench.write({"Cargo.toml": manifest(extra='rust-version = "1.64"\n'), "src/lib.rs": LIB})

    rewrites = bench.fix("--write")

    assert {each["evidence"] for each in rewrites if each["verdict"] == "verified"} == {"identical"}
    [rejected] = [each for each in rewrites if each["verdict"] == "rejected"]
    assert "unused import: `c_short`" in rejected["reason"]
    for line in (
        "fn skip_dash(reader: *mut Reader)",
        "if (*reader).left < 2 {",
        '(*reader).problem = b"short\\0".as_ptr().cast();',
        "return 0 as c_short as c_int;",
        "if *(*reader).at.add(1) == b'-' {",
        "(*reader).problem = core::ptr::null();",
        "assert_eq!(left, 7 as size_t);",
    ):
        assert line in bench.read()
