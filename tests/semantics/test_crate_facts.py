import pickle

import pytest

from reox_lsp._domain.crates import Dialect
from reox_lsp._semantics.crate_facts import crate_facts
from reox_lsp._semantics.types import UNKNOWN, Type


def facts_of(*files):
    return crate_facts([file.encode() for file in files], Dialect())


def test_facts_are_a_value_that_ignores_function_bodies():
    facts = facts_of("type A = u8; fn f() { 1; }")
    facts.resolve(Type("A"))
    assert pickle.loads(pickle.dumps(facts)) == facts
    assert hash(facts) == hash(facts_of("type A = u8; fn f() { 2; }"))


@pytest.mark.parametrize("attribute", ["#![no_std]", '#![cfg_attr(not(feature = "std"), no_std)]'])
def test_no_std(attribute):
    assert facts_of("fn f() {}", attribute).no_std
    assert not facts_of(f"// {attribute}").no_std


@pytest.mark.parametrize(
    ("files", "written", "meant"),
    [
        (["type A = B;", "type B = u8;"], "A", Type("u8")),
        (["type A = libc::c_int;", "type A = std::os::raw::c_int;"], "A", Type("c_int")),
        (["mod libc { pub use core::primitive::{i64 as c_long}; }"], "libc::c_long", Type("i64")),
        (["struct A; mod m {}", "use m::A;"], "A", Type("crate::A")),
        (["use std::collections::{self, HashMap};"], "HashMap", Type("HashMap")),
        (["type A = u8;", "type A = u16;"], "A", UNKNOWN),
        (["type A = u8;", "use other::A;"], "A", UNKNOWN),
        (["type A = u8;"], "other::A", UNKNOWN),
        (["use heapless::Vec;"], "Vec", UNKNOWN),
        (["struct String;"], "String", UNKNOWN),
        (["type A = B; type B = A;"], "A", UNKNOWN),
        (["impl T for S { type A = u8; }"], "A", UNKNOWN),
    ],
)
def test_a_name_resolves_only_when_all_its_meanings_agree(files, written, meant):
    assert facts_of(*files).resolve(Type(written)) == meant
