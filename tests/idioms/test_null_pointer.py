from reox_lsp._domain.crates import Dialect
from tests.idioms.checking import check

RULE = "null-pointer"
APPLIES = [
    (
        "type Handle = *mut Bag; fn f() -> Handle { 0 as Handle }",
        "type Handle = *mut Bag; fn f() -> Handle { std::ptr::null_mut() }",
    ),
    (
        "use std::ptr; fn f() { show(0 as *mut u8 as *const u16); }",
        "use std::ptr; fn f() { show(ptr::null::<u16>()); }",
    ),
    (
        "fn f() -> [*mut Bag; 2] { [::core::ptr::null::<Bag>() as *mut Bag, ::core::ptr::null_mut::<Bag>()] }",
        "fn f() -> [*mut Bag; 2] { [std::ptr::null_mut(), ::core::ptr::null_mut()] }",
    ),
    (
        "fn f(p: *const u8) -> bool { p != 0 as *const u8 }",
        "fn f(p: *const u8) -> bool { !p.is_null() }",
    ),
]
LEAVES = {
    "another address": "fn f() -> *mut u8 { 8 as *mut u8 }",
    "an integer": "type Handle = usize; fn f() -> Handle { 0 as Handle }",
    "a type that nothing else gives": "fn f() { show(std::ptr::null_mut::<u8>()); }",
    "an alias that nothing else gives": "type Handle = *mut u8; fn f() { show(0 as Handle); }",
    "a function of the same name": "fn null_mut<T>() -> *mut u8 { 1 as _ } fn f() -> *mut u8 { null_mut::<u8>() }",
}


def test_the_path_fits_the_crate():
    before = "fn f() -> *mut u8 { 0 as *mut u8 }"
    check(RULE, before, "fn f() -> *mut u8 { core::ptr::null_mut() }", elsewhere="#![no_std]")
    check(RULE, before, "fn f() -> *mut u8 { ::std::ptr::null_mut() }", dialect=Dialect(2015))
