"""An addition needs no evidence only where it cannot act without being named."""

import pytest

from reox_lsp._gates.bearing import bearing_changes, beyond_evidence
from reox_lsp._gates.changes import changes_of
from tests.gates.integrity.judging import trial_of

DROP = "{ fn drop(&mut self) { panic!() } }"


@pytest.mark.parametrize(
    ("added", "bears"),
    [
        ("fn idle() {}", False),
        (f"struct New<T>(T);\nimpl<T> Drop for New<T> {DROP}", False),
        (f"mod idle {{ struct New;\nimpl Drop for New {DROP} }}", False),
        (f"impl Drop for Old {DROP}", True),
        (f"impl Drop for crate::Old {DROP}", True),
        (f"mod idle {{ impl Drop for super::Old {DROP} }}", True),
        (f"type New = Old;\nimpl Drop for New {DROP}", True),
        (f"const _: () = {{ impl Drop for Old {DROP} }};", True),
        (f"fn idle() {{ impl Drop for Old {DROP} }}", True),
        ("fn idle() { println!(); }", False),
        ("fn idle() { outer!(); }", True),
        ("fn idle() { #[no_mangle] fn getpid() {} }", True),
    ],
)
def test_what_acts_unnamed_needs_evidence(tmp_path, added, bears):
    macros = f"macro_rules! inner {{ () => {{ impl Drop for Old {DROP} }} }}\n"
    macros += "macro_rules! outer { () => { inner!() } }\n"
    trial = trial_of(tmp_path, macros + "struct Old;\nfn f() { Old; }", ("", added))
    assert bool(bearing_changes(trial, changes_of(trial))) is bears


def test_a_build_script_may_have_any_name(tmp_path):
    files = {"make/main.rs": "fn main() { one() }"}
    trial = trial_of(tmp_path, files, ("one", "two"), manifest='build = "./make/main.rs"')
    [change] = changes_of(trial)
    assert beyond_evidence(trial, change) == "it changes the build script make/main.rs"
