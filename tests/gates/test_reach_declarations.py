"""A declaration is reached through the places that name it."""

import pytest

from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.reach.declarations import places_to_reach
from reox_lsp._gates.reach.sites import UnobservableError
from tests.gates.integrity.judging import trial_of

LIB = """use std::cmp::max;
const LIMIT: u8 = 9;
static TABLE: [u8; 2] = [1, 2];
static mut COUNT: u8 = 0;
type Small = u8;
struct Point { across: Small }
fn limited(x: u8) -> u8 { max(x, LIMIT) }
fn shown() -> String { format!("{LIMIT:>3}") }
fn counted() -> u8 { unsafe { COUNT } }
fn made() -> Point { loop {} }
fn field() -> u32 { made().across.into() }
enum Side { Left, Right }
impl Side { fn code(self) -> u8 { self as u8 } }
enum Code { Fine = 0 }
#[derive(Serialize)] struct Sent { first: u8 }
const _: () = assert!(true);
#[macro_use] extern crate loud;
extern crate hook;
use one::Extra;
fn bounded<T: Extra>() { loud::go() }
macro_rules! looked_up { () => { TABLE[0] } }
#[test] fn not_counted() { LIMIT; }
"""


def places(tmp_path, item, *replacements):
    trial = trial_of(tmp_path, LIB, *replacements)
    [change] = [each for each in changes_of(trial) if each.item == item]
    return [
        sorted(span.of(side.texts[path]).decode() for path, spans in found.items() for span in spans)
        for side, found in zip((trial.base, trial.result), places_to_reach(trial, change), strict=True)
    ]


@pytest.mark.parametrize(
    ("item", "replacement", "old", "new"),
    [
        ("LIMIT", ("const LIMIT: u8", "const LIMIT: Small"), ['"{LIMIT:>3}"', "LIMIT"], None),
        ("COUNT", ("static mut COUNT: u8 = 0;\n", ""), ["COUNT"], None),
        ("COUNT", ("mut COUNT: u8 = 0", "COUNT: AtomicU8 = AtomicU8::new(0)"), ["COUNT"], None),
        ("(use)", ("std::cmp::max", "other::max"), ["max"], None),
        ("Small", ("Small = u8", "Small = u16"), ["Point", "across"], None),
        ("Point", ("across: Small", "across: u16"), ["Point", "across", "made", "made"], None),
        ("Side", ("Left, Right", "Right, Left"), ["self"], None),
    ],
)
def test_each_use_has_to_run(tmp_path, item, replacement, old, new):
    assert places(tmp_path, item, replacement) == [old, new or old]


@pytest.mark.parametrize(
    ("item", "replacement", "why"),
    [
        ("LIMIT", ("u8 = 9", "u8 = 8"), "the value of a constant"),
        ("COUNT", ("mut COUNT: u8 = 0", "COUNT: AtomicU8 = AtomicU8::new(1)"), "the value of a constant"),
        ("COUNT", ("static mut COUNT: u8 = 0", "const COUNT: AtomicU8 = AtomicU8::new(0)"), "the value of a"),
        ("TABLE", ("static TABLE: [u8; 2] = [1, 2];\n", ""), "a table"),
        ("TABLE", ("static TABLE", "const TABLE"), "is named in `looked_up`"),
        ("Point", ("struct Point", "#[repr(packed)]\nstruct Point"), "an attribute"),
        ("Code", ("Fine = 0", "Fine = 1"), "the value of a constant"),
        ("Sent", ("first: u8", "second: u8"), "a macro reads"),
        ("_", ("const _: () = assert!(true);\n", ""), "code of its own"),
        ("STEP", ("", "const STEP: fn(u8) -> u8 = |x| x;\nfn stepped() { STEP(1); }"), "code of its own"),
        ("loud", ("#[macro_use] extern crate loud;\n", ""), "can act without being named"),
        ("hook", ("extern crate hook;\n", ""), "can act without being named"),
        ("(use)#2", ("one::Extra", "two::Extra"), "can act without being named"),
        ("(use)", ("std::cmp::max", "std::cmp::*"), "can act without being named"),
        ("(use)", ("std::cmp::max", "std::{cmp::max, ops::Not}"), "can act without being named"),
    ],
)
def test_what_no_run_can_show(tmp_path, item, replacement, why):
    with pytest.raises(UnobservableError, match=why):
        places(tmp_path, item, replacement)


def test_an_import_may_take_the_place_of_a_foreign_declaration(tmp_path):
    old = "extern { fn beep(); fn flash(); }\nfn f() { unsafe { beep() } }"
    trial = trial_of(tmp_path, old, ("extern { fn beep();", "use other::beep;\nextern {"))
    [(path, spans)] = [
        pair
        for change in changes_of(trial)
        if change.item == "(use)"
        for pair in places_to_reach(trial, change)[1].items()
    ]
    assert [span.of(trial.new_text(path)) for span in spans] == [b"beep"]
    frames = [change for change in changes_of(trial) if change.item == "(foreign_mod)"]
    assert [places_to_reach(trial, change) for change in frames] == [({}, {})]


PROGRAM = """
    #[no_mangle]
    pub static mut total: i32 = 0;
    #[no_mangle]
    pub unsafe extern "C" fn add(n: i32) { total += n; }
    fn main() {
        unsafe { add(std::env::args().count() as i32) };
        if std::env::args().count() > CROWD { let sum = unsafe { total }; println!("{sum}"); }
    }
"""
OWNED = [
    ("#[no_mangle]\npub static mut total: i32 = 0;", "struct Sum { total: i32 }"),
    (
        '#[no_mangle]\npub unsafe extern "C" fn add(n: i32) { total',
        "fn add(sum: &mut Sum, n: i32) { sum.total",
    ),
    (
        "unsafe { add(std::env::args().count() as i32) };",
        "let mut sum = Sum { total: 0 };\n add(&mut sum, 1);",
    ),
    ("unsafe { total }", "sum.total"),
]


@pytest.mark.needs("cargo")
@pytest.mark.parametrize(("crowd", "verdict"), [("0", "verified"), ("1", "unverified")])
def test_a_mutable_static_becomes_a_field_where_the_run_reaches_its_uses(bench, crowd, verdict):
    bench.crate(
        "", {"src/main.rs": PROGRAM.replace("CROWD", crowd), "reox.toml": '[run]\ncommand = "cargo run -q"'}
    )
    assert bench.verify(*OWNED, file="src/main.rs")["verdict"] == verdict
