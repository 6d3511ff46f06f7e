import pytest

from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "c-string"
APPLIES = [
    (
        'fn f() -> *const c_char { b"a\\xC3\\xAF \\"b\\"\\\\0\\0" as *const u8 as *const c_char }',
        'fn f() -> *const c_char { c"a\\xC3\\xAF \\"b\\"\\\\0".as_ptr() }',
    ),
    (
        'static mut NAME: *mut c_char = b"\\0" as *const u8 as *const c_char as *mut c_char;',
        'static mut NAME: *mut c_char = c"".as_ptr().cast_mut();',
    ),
    (
        'fn f() -> *const i8 { show(b"a\\0" as *const u8 as *const i8); b"b\\0" as *const u8 as *const i8 }',
        'fn f() -> *const i8 { show(b"a\\0".as_ptr() as *const i8); b"b\\0".as_ptr().cast() }',
    ),
]
LEAVES = {
    "no NUL": 'fn f() -> *const c_char { b"a" as *const u8 as *const c_char }',
    "an escaped backslash before a zero": 'fn f() -> *const c_char { b"a\\\\0" as *const u8 as *const c_char }',
    "a NUL inside": 'fn f() -> *const c_char { b"a\\x00b\\0" as *const u8 as *const c_char }',
    "a pointer to bytes": 'fn f() -> *const u8 { b"a\\0" as *const u8 }',
    "a pointer to something else": 'fn f() -> *const u16 { b"a\\0" as *const u8 as *const u16 }',
}


@pytest.mark.parametrize("dialect", [Dialect(2018), Dialect(2021, (1, 76))])
def test_older_rust_keeps_the_bytes(dialect):
    before = 'fn f() -> *const c_char { b"a\\0" as *const u8 as *const c_char }'
    check(RULE, before, 'fn f() -> *const c_char { b"a\\0".as_ptr().cast() }', dialect=dialect)
