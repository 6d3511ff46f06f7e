"""A failed boot is tried again, with and without the rewrite. The boots here are made up."""

from types import SimpleNamespace

import pytest

from reox_lsp._gates.boot.gate import BootGate
from reox_lsp._workspace.baseline import ExpectedBoot
from reox_lsp._workspace.boot.machine import Booted


@pytest.mark.parametrize(
    ("rewritten", "untouched", "status", "reason", "transcript"),
    [
        (["hung", "hung"], [""], "failed", "the machine hung", "new"),
        (["hung", "hung"], ["stalled", ""], "failed", "the machine hung", "new"),
        (["hung", "hung"], ["stalled", "stalled"], "unknown", "the rewrite too: the machine stalled", "old"),
        (["hung", ""], [], "unknown", "comes and goes: once, the machine hung", "new"),
    ],
)
async def test_only_a_steady_failure_rejects(rewritten, untouched, status, reason, transcript):
    failures = {"new": iter(rewritten), "old": iter(untouched)}

    async def boot(side):
        return Booted(next(failures[side]), 0, None, 1, side, frozenset())

    gate = BootGate(SimpleNamespace(boot=boot), ExpectedBoot(None, 1))
    outcome = (await gate.check(SimpleNamespace(base="old", result="new"))).outcome
    assert (outcome.status, outcome.detail) == (status, transcript)
    assert reason in outcome.reason
