"""A case may only make values."""

from pathlib import Path

import pytest

from reox_lsp._domain.inputs import Case
from reox_lsp._gates.compare.outline import Outline
from reox_lsp._gates.inputs.cases import call_for, fault_of


def fault(first="&mut 1", second="None", values=()):
    root = Path("/lib.rs")
    outline = Outline(root, {root: b"pub fn f(a: &mut u8, b: Option<&mut u8>) {}"}, is_library=True)
    return fault_of(Case(values, (first, second)), call_for(outline.named["f"][0], outline))


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"first": "_"},
        {"second": "Some(&mut *v)", "values": (("mut v", "{ // one\n 1 }"),)},
        {"second": 'g(&[1, 2], &"a", &*v, &v[1..], 1 & x, |&y| y)', "values": (("v", "1"),)},
        {"values": (("p", 'buffer!["unsafe", "fn"]'),)},
    ],
)
def test_plain_values_pass(given):
    assert fault(**given) == ""


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"first": "1); }} fn g() {{ (1"}, "`fn`"),
        ({"first": "1) + (2"}, "not one Rust expression"),
        ({"first": "1; const _: () = 2"}, "not one Rust expression"),
        ({"first": ""}, "not one Rust expression"),
        ({"first": "{ ::__reox::probe(1); &mut 1 }"}, "`__reox`"),
        ({"first": "{ #[no_mangle] const A: u8 = 1; &mut 1 }"}, "`#`"),
        ({"first": '&mut include_bytes!("../.env")[0]'}, "`include_bytes`"),
        ({"first": "&mut (line!() as u8)"}, "`line`"),
        ({"second": "Some(&mut 1)"}, "a `&mut` to a temporary"),
        ({"second": "Some(&mut *Box::new(1))"}, "a `&mut` to a temporary"),
        ({"second": "(&Cell::new(1),)"}, "a `&` to a temporary"),
        ({"second": "Some(Box::leak(Box::new(1)))"}, "`leak`"),
        ({"values": (("a = 1; let b", "1"),)}, "no plain name"),
        ({"values": (("p", "buffer!([1]); exit(0)"),)}, "not one Rust expression"),
        ({"first": "1" * 5000}, "longer than"),
    ],
)
def test_anything_else_is_refused(given, why):
    assert why in fault(**given)
