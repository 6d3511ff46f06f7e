"""The measures of unsafe code, and what the better gate makes of them."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

import pytest

from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.trial import Trial
from reox_lsp._gates.better import BetterGate
from tests.gates.integrity.judging import trial_of


class NoComplaints:
    """Stands in for the linter and the rules, so that the measures alone decide."""

    async def lint(self, _):
        return SimpleNamespace(succeeded=True, messages=(), log="")

    async def findings(self, *_):
        return {}


def function(*lines):
    return "\n".join(["fn f(v: &[u8; 2], mut n: u8) {", *lines, "}"])


READ, STEPS = "n ^= *v.as_ptr();", ["n = n.wrapping_mul(3);"] * 4
THREE = function("unsafe {", READ, READ, READ, "}")
CASES = {
    "a block around every operation": (
        THREE,
        function(*[f"unsafe {{ {READ} }}"] * 3),
        "adds `unsafe` blocks",
    ),
    "longer, with nothing gained": (
        THREE,
        function("let m = n;", "n = m;", "unsafe {", READ, READ, READ, "}"),
        "no safer",
    ),
    "an operation goes": (THREE, function("n ^= v[0];", "unsafe {", READ, READ, "}"), ""),
    "safe steps leave the block": (
        function("unsafe {", READ, *STEPS, READ, "}"),
        function(f"unsafe {{ {READ} }}", *STEPS, f"unsafe {{ {READ} }}"),
        "",
    ),
}


@pytest.mark.parametrize("proposer", [Proposer.MODEL, Proposer.RULE])
@pytest.mark.parametrize(("old", "new", "reason"), CASES.values(), ids=CASES)
def test_only_less_to_check_is_better(tmp_path, proposer, old, new, reason):
    patch = trial_of(tmp_path, old, (old, new))
    [rewrite] = patch.rewrites
    trial = Trial(patch.base, [replace(rewrite, proposer=proposer, about=((rewrite.path, rewrite.span),))])
    outcome = asyncio.run(BetterGate(NoComplaints(), NoComplaints()).check(trial)).outcome
    assert outcome.status == ("failed" if reason else "passed")
    assert reason in outcome.reason
