"""Which configurations a change has to be checked under. Nothing is built here."""

from types import SimpleNamespace

import pytest

from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.bearing import bearing_changes
from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.configurations import Configurations
from reox_lsp._proposers.patch_file import rewrite_between
from reox_lsp._workspace.discovery import Kind, Workspace
from reox_lsp._workspace.settings import Settings
from tests.workbench import manifest

FEATURES = '[features]\ndefault = ["std"]\nstd = []\nfast = []\nturbo = ["fast"]'
USUAL, FAST, BARE = "usual", "default fast std", ""


def trial_of(bench, old, new):
    """Each side is the text of src/lib.rs, or a dict of files."""
    bench.crate("", {"Cargo.toml": manifest(extra=FEATURES)})
    sides = [side if isinstance(side, dict) else {"src/lib.rs": side} for side in (old, new)]
    before, after = ({bench.root / name: text.encode() for name, text in side.items()} for side in sides)
    base = Snapshot(bench.root, {}, {}).with_texts({bench.root / "Cargo.toml": b"", **before})
    return Trial(base, [rewrite_between(base, after)])


def coverage(bench, lib, old="1", new="2", more=None):
    trial = trial_of(bench, {**(more or {}), "src/lib.rs": lib}, {"src/lib.rs": lib.replace(old, new, 1)})
    project = SimpleNamespace(workspace=Workspace(bench.root, Kind.CARGO), settings=Settings())
    [change] = changes_of(trial)
    found = Configurations(project, trial).coverage(change)
    names = {" ".join(each.features) if each.package else USUAL: part for each, part in found.parts.items()}
    return {name: part is not None for name, part in names.items()}, found.gap


@pytest.mark.parametrize(
    ("lib", "expected"),
    [
        ('fn f() -> u8 { 1 } #[cfg(feature = "fast")] fn g() {}', {USUAL: True}),
        ("#[cfg(unix)] fn f() -> u8 { #[cfg(unix)] g(); 1 }", {USUAL: True}),
        ("#[cfg_attr(windows, allow(dead_code))] fn f() -> u8 { /* cfg!(windows) */ 1 }", {USUAL: True}),
        ('#[cfg(feature = "fast")] fn f() -> u8 { 1 }', {FAST: True}),
        ('#[cfg(not(feature = "std"))] mod m { fn f() -> u8 { 1 } }', {BARE: True}),
        ('fn f() -> u8 { #[cfg(feature = "fast")] g(); 1 }', {USUAL: True, FAST: True}),
        ('fn f() { #[cfg(feature = "fast")] g(1); }', {USUAL: False, FAST: True}),
        ('fn f() -> u8 { if cfg!(feature = "std") { 0 } else { 1 } }', {USUAL: False, BARE: True}),
        (
            'fn f() -> u8 { outer!(); 1 } macro_rules! outer { () => { inner!() } } macro_rules! inner { () => { #[cfg(feature = "fast")] g() } }',
            {USUAL: True, FAST: True},
        ),
        (
            'fn f() -> T { 1 } #[cfg(feature = "std")] type T = u64; #[cfg(not(feature = "std"))] type T = u8;',
            {USUAL: True, BARE: True},
        ),
        ('fn f() -> u8 { #[cfg(all(feature = "turbo", not(feature = "fast")))] g(); 1 }', {USUAL: True}),
        ('const N: u8 = 1; #[cfg(feature = "fast")] fn g() -> u8 { N }', {USUAL: True, FAST: True}),
    ],
)
def test_one_configuration_for_each_form_of_the_code(bench, lib, expected):
    assert coverage(bench, lib) == (expected, "")


def test_a_removed_import_is_checked_where_it_may_be_used(bench):
    lib = 'use std::fmt::Write; #[cfg(feature = "fast")] fn g() {}'
    assert set(coverage(bench, lib, "use std::fmt::Write;", "")[0]) == {USUAL, FAST}


def test_a_module_s_declaration_gates_its_file(bench):
    more = {"src/main.rs": '#[cfg(feature = "fast")] #[path = "lib.rs"] mod m;'}
    assert coverage(bench, "fn f() -> u8 { 1 }", more=more) == ({FAST: True}, "")


@pytest.mark.parametrize("option", ["windows", 'target_endian = "big"', 'feature = "undeclared"'])
def test_an_option_that_cannot_be_switched_is_named(bench, option):
    assert f"`cfg({option})`" in coverage(bench, f"fn f() -> u8 {{ #[cfg({option})] g(); 1 }}")[1]


FLAG = "macro_rules! flag { ($n:ident) => { const $n: bool = cfg!(windows); } }"


@pytest.mark.parametrize(
    ("body", "beside"),
    [
        ("r#loop", "const r#loop: bool = cfg!(windows);"),
        ("LOUD", "const r#LOUD: bool = cfg!(windows);"),
        ("नाम", "const नाम: bool = cfg!(windows);"),
        ("नाम", "#[cfg(windows)] use other::नाम;"),
        ("N", "cfg_if! { if #[cfg(windows)] { const N: u8 = 3; } else { const N: u8 = 4; } }"),
        ("imp::N", "cfg_if! { if #[cfg(windows)] { use a::{imp, x}; } else { use b::imp; } }"),
        ("T::MAX", "cfg_if! { if #[cfg(windows)] { type T = u8; } else { type T = u16; } }"),
        ("say!()", "cfg_if! { if #[cfg(windows)] { macro_rules! say { () => {} } } }"),
        ("*LOUD", "lazy_static! { static ref LOUD: bool = cfg!(windows); }"),
        ("LOUD", "macro_rules! make { () => { const LOUD: bool = cfg!(windows); } } make!();"),
        ("LOUD", FLAG + " flag!(LOUD);"),
        ("Lock", "struct Lock; #[cfg(windows)] impl Drop for Lock { fn drop(&mut self) {} }"),
        ("Lock::new()", "#[cfg(windows)] impl<T> ops::Drop for a::Lock<T> { fn drop(&mut self) {} }"),
    ],
)
def test_a_name_carries_its_cfg_however_it_is_spelt_or_defined(bench, body, beside):
    assert "`cfg(windows)`" in coverage(bench, f"fn f() {{ g(1, {body}) }} {beside}")[1]
    assert coverage(bench, f"fn f() {{ g(1, u8::MAX) }} {beside}")[1] == ""


@pytest.mark.parametrize(
    "beside",
    [
        "#[cfg(windows)] fn r#size() {} #[cfg(unix)] fn r#size() {}",
        "cfg_if! { if #[cfg(windows)] { fn size() {} } else { fn size() {} } }",
    ],
)
@pytest.mark.parametrize("call", ["size()", "r#size()"])
def test_a_function_counts_when_its_call_comes_or_goes(bench, beside, call):
    lib = f"fn f() {{ g(1, {call}) }} {beside}"
    assert "`cfg(windows)`" in coverage(bench, lib, call, "()")[1]
    assert coverage(bench, lib)[1] == ""


ELSEWHERE = """
#[cfg(windows)] use other::Result;
impl Port { #[cfg(windows)] pub fn read(&self) {} }
#[cfg(windows)] const _: () = ();
pub const PAGE: u8 = SIZE;
#[cfg(target_arch = "arm")] const SIZE: u8 = 1;
#[cfg(target_arch = "arm")] pub fn cores() -> u8 { 1 }
"""


@pytest.mark.parametrize(
    ("old", "new", "is_covered"),
    [("7", "r.read()", True), ("7", "|_| 8", True), ("PAGE", "1", False), ("7", "cores()", False)],
)
def test_a_kernels_other_crates_count_only_for_the_names_that_come_or_go(bench, old, new, is_covered):
    bench.write({"driver/Cargo.toml": manifest("driver")})
    name, lib = "driver/src/lib.rs", "fn f() -> Result { g(7, PAGE) }"
    trial = trial_of(bench, {name: lib, "src/lib.rs": ELSEWHERE}, {name: lib.replace(old, new)})
    settings = Settings.model_validate({"build": {"command": "make"}, "boot": {"command": "make run"}})
    project = SimpleNamespace(workspace=Workspace(bench.root, Kind.CARGO), settings=settings)
    [change] = changes_of(trial)
    gap = Configurations(project, trial).coverage(change).gap
    assert gap == "" if is_covered else 'target_arch = "arm"' in gap


OLD = "pub struct S; pub fn f(s: S) -> u8 { s.size() }"


@pytest.mark.parametrize(
    ("new", "bearing"),
    [
        (OLD + " pub fn g() -> u8 { h() } fn h() -> u8 { 1 }", []),
        (OLD + " #[cfg(test)] mod tests { #[test] fn t() {} }", []),
        (OLD + " struct T; impl Drop for T { fn drop(&mut self) {} }", []),
        ("/// Docs.\n" + OLD, []),
        ({"README.md": "Words.", "tests/new.rs": "#[test] fn t() {}"}, []),
        (OLD.replace("s.size()", "g()") + " fn g() -> u8 { h() } fn h() -> u8 { 1 }", ["f", "g", "h"]),
        (OLD + " impl S { fn size(&self) -> u8 { 1 } }", ["S::size"]),
        (OLD + " impl S { fn r#size(&self) -> u8 { 1 } }", ["S::r#size"]),
        (OLD + " impl S { pub fn unheard_of(&self) {} }", []),
        (OLD + " impl Drop for S { fn drop(&mut self) {} }", ["<S as Drop>", "<S as Drop>::drop"]),
        (OLD + " #[no_mangle] extern fn malloc() {}", ["malloc"]),
        (OLD + " use other::*;", ["(use)"]),
        ({"tests/data.md": "1"}, [""]),
        ({"build.rs": "fn main() {}"}, ["", "main"]),
    ],
)
def test_only_changes_that_bear_on_existing_code_need_evidence(bench, new, bearing):
    trial = trial_of(bench, OLD, new)
    assert sorted(change.item for change in bearing_changes(trial, changes_of(trial))) == bearing
