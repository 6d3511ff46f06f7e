"""Writes runs to the journal, for reports that no quick crate would give."""

from dataclasses import replace

from reox_lsp._domain.diffs import unified_diff
from reox_lsp._domain.edits import Span
from reox_lsp._domain.rewrite import Proposer
from reox_lsp._domain.verdicts import Evidence, Status, Verdict
from reox_lsp._engine.events import Attempt, GateRun


def verified(root, file="src/lib.rs", old="return 1;\n", new="1\n", **fields):
    attempt = Attempt(
        goal=1,
        proposer=Proposer.RULE,
        rule="push-loop",
        message="build `all` in one expression",
        path=root / file,
        span=Span(0, 1),
        line=1,
        verdict=Verdict.VERIFIED,
        evidence=Evidence.COMPARED,
        gate=None,
        reason=Evidence.COMPARED.meaning,
        detail="",
        diff=unified_diff(file, old.encode(), new.encode()),
        gates=tuple(GateRun(gate, Status.PASSED, "", 0.5, "") for gate in ("build", "test", "evidence")),
    )
    return replace(attempt, **fields)


def rejected(root, log="it failed", **fields):
    gates = (GateRun("test", Status.FAILED, "", 0.5, log),)
    return verified(root, verdict=Verdict.REJECTED, evidence=None, gate="test", gates=gates, **fields)
