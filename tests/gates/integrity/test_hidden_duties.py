"""Functions that do nothing unsafe, and have to keep the keyword all the same."""

import pytest

from tests.gates.integrity.judging import check

LAST = "impl Buf { pub fn last(&self, d: &[u8; 4]) -> u8 { unsafe { *d.get_unchecked(self.at) } } }\n"
PRIVATE = f"pub struct Buf {{ at: usize, step: usize }}\n{LAST}"
READ = (
    "impl crate::Port { pub fn read(&mut self) -> u8 { unsafe { std::ptr::read_volatile(8 as *const u8) } } }"
)

GUARDS = {
    "a tuple of fields": PRIVATE
    + "impl Buf { pub unsafe fn it(&mut self, n: usize) { (self.at, self.step) = (n, 1); } }",
    "an alias": PRIVATE + "type B = Buf;\npub unsafe fn it(at: usize) -> B { B { at, step: 1 } }",
    "a struct that other crates cannot make": f"#[non_exhaustive]\npub struct Buf {{ pub at: usize }}\n{LAST}"
    "impl Buf { pub unsafe fn it(at: usize) -> Self { Self { at } } }",
    "a token with no fields": f"#[non_exhaustive]\npub struct Port;\n{READ}\npub unsafe fn it() -> Port {{ Port }}",
    "a token for another file": {
        "src/lib.rs": "mod io;\npub struct Port(());\nimpl Port { pub unsafe fn it() -> Port { Port(()) } }",
        "src/io.rs": READ,
    },
    "a cell that is lent": "use std::cell::Cell;\npub struct Buf { at: Cell<usize> }\n"
    + LAST.replace("self.at", "self.at.get()")
    + "impl Buf { pub unsafe fn it(&self) -> &Cell<usize> { &self.at } }",
}


@pytest.mark.parametrize("files", GUARDS.values(), ids=GUARDS)
def test_it_keeps_the_keyword(tmp_path, files):
    check(tmp_path, files, ("unsafe fn it", "fn it"), "sets state that unsafe code relies on")


def test_reading_fields_into_a_tuple_sets_nothing(tmp_path):
    reader = "impl Buf { pub unsafe fn it(&self, v: &mut [usize]) { v[self.at] = (self.at, self.step).0; } }"
    check(tmp_path, PRIVATE + reader, ("unsafe fn it", "fn it"), None)
