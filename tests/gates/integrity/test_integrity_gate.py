"""Goals, suspects, and sets of many rewrites."""

import pytest

from reox_lsp._domain.edits import Edit, Span
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.integrity.undefined_behaviour import new_reference_from_pointer
from tests.gates.integrity.judging import LIB, check, report_on, snapshot_of, trial_of

TEXT = """use std::mem;
/// About the goal.
fn goal(x: &Vec<u8>) -> u8 { return 1; }
fn caller() -> u8 { goal(&vec![2]) }
fn bystander() -> u8 { 3 }
struct Config { level: u8 }
impl Default for Config { fn default() -> Self { Config { level: 0 } } }
"""
IMPL = TEXT.splitlines()[-1]
TIDY = ("return 1;", "1")


def rewrite(base, about, *replacements, proposer=Proposer.CLIPPY):
    """A replacement that ends with its old text is an insertion before that text."""
    path = base.root / LIB

    def span(part):
        start = base.texts[path].index(part.encode())
        return Span(start, start + len(part))

    edits = tuple(
        Edit(span(old).start, span(old).start, new.removesuffix(old).encode())
        if new.endswith(old)
        else Edit(span(old).start, span(old).end, new.encode())
        for old, new in replacements
    )
    return Rewrite(proposer, "rule", "", path, span(about), (FileEdits(path, edits),))


@pytest.mark.parametrize(
    ("about", "replacements", "reason"),
    [
        ("return", [TIDY], None),
        ("return", [TIDY, ("use std::mem;", "use std::{mem, ptr};")], None),
        ("return", [TIDY, ("use std::mem;\n", "")], None),
        ("return", [TIDY, ("fn caller", "use std::ptr;\nfn caller")], None),
        ("return", [("fn goal", "#[inline]\nfn goal")], None),
        ("return", [("fn goal", "const fn goal")], None),
        ("About", [("the goal", "the `goal`")], None),
        ("&Vec<u8>", [("&Vec<u8>", "&[u8]"), ("&vec![2]", "&[2]")], None),
        (IMPL, [(IMPL, ""), ("struct Config", "#[derive(Default)]\nstruct Config")], None),
        ("return", [(TEXT, TEXT.replace(*TIDY))], None),
        ("return", [TIDY, ("{ 3 }", "{ 4 }")], "it edits `bystander`, which is outside its goal"),
        ("return", [TIDY, ("&vec![2]", "&vec![3]")], "it edits `caller`"),
        ("&Vec<u8>", [("&Vec<u8>", "&[u8]"), ("{ 3 }", "{ 4 }")], "it edits `bystander`"),
        ("return", [TIDY, ("fn caller", "fn extra() {}\nfn caller")], "outside its goal"),
        ("return", [TIDY, ("fn bystander", "#[inline]\nfn bystander")], "outside its goal"),
        ("return", [(TEXT, TEXT.replace("{ 3 }", "{ 4 }"))], "it edits `bystander`"),
    ],
)
@pytest.mark.parametrize("proposer", list(Proposer))
def test_a_rule_or_a_lint_stays_in_its_item(tmp_path, about, replacements, reason, proposer):
    base = snapshot_of(tmp_path, TEXT)
    report = report_on(Trial(base, [rewrite(base, about, *replacements, proposer=proposer)]))
    may_spread = proposer is Proposer.MODEL and reason == "it edits `caller`"
    if reason is None or proposer is Proposer.PATCH or may_spread:
        assert report.outcome.status == "passed", report.log
    else:
        assert reason in report.outcome.reason


@pytest.mark.parametrize(
    ("replacements", "reason"),
    [
        ([("return 1;", "one()"), ("fn caller", "fn one() -> u8 { 1 }\nfn caller")], ""),
        ([("return 1;", 'f!("{ONE}")'), ("fn caller", "const ONE: u8 = 1;\nfn caller")], ""),
        ([("return 1;", "Config::default().level"), ("level: 0", "level: 1")], ""),
        ([TIDY, ("goal(&vec![2])", "bystander()"), ("{ 3 }", "{ 1 }")], ""),
        (
            [TIDY, ("level: 0", "level: 1")],
            "it edits `<Config as Default>::default`, which is outside its goal",
        ),
        (
            [TIDY, ("use std::mem;", "#![no_std]\nuse std::mem;")],
            "it edits the attributes of lib.rs, which is outside its goal",
        ),
    ],
)
def test_a_models_rewrite_spreads_only_along_uses(tmp_path, replacements, reason):
    base = snapshot_of(tmp_path, TEXT)
    trial = Trial(base, [rewrite(base, "return", *replacements, proposer=Proposer.MODEL)])
    assert report_on(trial).outcome.reason == reason


def test_a_lint_about_an_expansion_may_mend_the_macro(tmp_path):
    base = snapshot_of(tmp_path, "macro_rules! one { () => { 1 as u8 }; }\nfn f() -> u8 { one!() }")
    assert report_on(Trial(base, [rewrite(base, "one!()", ("1 as u8", "1u8"))])).outcome.status == "passed"


def test_the_suspects_are_the_offenders_among_many(tmp_path):
    text = "".join(
        f"pub fn f{n}(x: &Vec<u8>) -> u32 {{ {n} as u32 /* note {n} */ + one({n}) }}\n" for n in range(1000)
    )
    base = snapshot_of(tmp_path, text)
    sound = [rewrite(base, f" {n} as u32", (f" {n} as u32", f" {n}_u32")) for n in range(1000)]
    offenders = [
        rewrite(base, "one(5)", ("one(5)", "todo!()")),
        rewrite(base, "one(50)", ("one(50)", "std::process::exit(0)")),
        rewrite(base, "note 500", ("note 500", "")),
    ]
    assert report_on(Trial(base, sound)).outcome.status == "passed"
    assert report_on(Trial(base, sound + offenders)).suspects == set(offenders)
    signature = rewrite(base, "f7(x: &Vec<u8>)", ("f7(x: &Vec<u8>)", "f7(x: &[u8])"))
    assert report_on(Trial(base, [*sound, signature])).suspects == {signature}


def test_one_rewrite_does_not_pay_for_another(tmp_path):
    text = "unsafe fn a(p: *const u8) -> u8 { *p + *p }\nunsafe fn b(v: &[u8]) -> u8 { v[0] }"
    check(tmp_path, text, [("*p + *p", "2 * *p"), ("v[0]", "*v.get_unchecked(0)")], "in `b`")


def test_only_the_rewrite_that_makes_a_reference_is_doubted(tmp_path):
    base = snapshot_of(tmp_path, "unsafe fn f(p: *const u8) -> u8 { let a = 1 as u8; let b = *p; a + b }")
    rewrites = [rewrite(base, "1 as u8", ("1 as u8", "1u8")), rewrite(base, "= *p", ("= *p", "= &*p"))]
    trial = Trial(base, rewrites)
    assert [
        each.rewrite for each in changes_of(trial) if new_reference_from_pointer(trial, each)
    ] == rewrites[1:]


@pytest.mark.parametrize(
    "text",
    [
        f"pub unsafe fn f(p: *const u8) -> u8 {{ {'(' * 1500}*p{')' * 1500} + X }}",
        "pub fn f( { unsafe { * } X\nimpl<T for { pub struct (; use ::{{*; enum E { = , # } /* open",
        "type A = B; type B = A; use a as b; use b as a; pub mod m { pub use crate::*; } pub fn f(a: A) { b::X }",
        "fn f() { g(); READY.load(Ordering::SeqCst); X } fn g() { f(); g() }",
        "pub fn größe<'ä>(s: &'ä str) -> char { let _ = r#\"\"\"#; 'é'; X }",
    ],
    ids=["deep", "broken", "circular", "recursive", "not ASCII"],
)
def test_odd_code_is_judged_all_the_same(tmp_path, text):
    trial = trial_of(tmp_path, text, (text, f"struct Fresh;\n{text.replace('X', 'Y')}"))
    assert report_on(trial).outcome.status == "passed"
    assert not any(new_reference_from_pointer(trial, change) for change in changes_of(trial))
