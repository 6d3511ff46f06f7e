"""`r#type` and `type` are one name, wherever `compare` looks for callers and callees."""

import pytest

from reox_lsp._gates.compare.outline import Outline
from reox_lsp._gates.compare.sides import Sides
from reox_lsp._gates.compare.targets import Target
from tests.gates.test_configurations import trial_of

SPELLINGS = pytest.mark.parametrize(
    ("defined", "called"), [("r#type", "r#type"), ("r#half", "half"), ("half", "r#half")]
)


@SPELLINGS
def test_a_comparison_is_not_reused_once_a_helper_has_changed(bench, defined, called):
    def fingerprint(divisor):
        lib = f"fn {defined}(a: u8) -> u8 {{ a / 2 }} pub fn f(a: u8) -> u8 {{ {called}(a) }}"
        trial, root = trial_of(bench, lib, lib.replace("/ 2", divisor)), bench.root / "src/lib.rs"
        old = Outline(root, trial.base.texts, is_library=True)
        return Sides(Target(root, True, ()), trial, old).fingerprint(["f"])

    assert fingerprint(">> 1") != fingerprint("/ 3")


@SPELLINGS
@pytest.mark.needs("cargo")
@pytest.mark.parametrize(("divisor", "verdict"), [("2", "verified"), ("3", "rejected")])
def test_a_helper_with_a_new_signature_is_judged_by_its_callers(bench, defined, called, divisor, verdict):
    def lib(parameter, value, argument):
        return f"fn {defined}(a: {parameter}) -> u8 {{ {value} }}\npub fn f(a: u8) -> u8 {{ {called}({argument}) }}\n"

    old = lib("&u8", "*a / 2", "&a")
    bench.crate(old)
    assert bench.verify((old, lib("u8", f"a / {divisor}", "a")))["verdict"] == verdict
