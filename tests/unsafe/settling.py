"""The one helper through which the rules that remove `unsafe` are tested.

Each rule's module lists `APPLIES`, as a text and its (old, new) replacements, and `LEAVES`, as a text and a part of
the reason that is given, if any. test_every_unsafe_rule.py runs and compiles them all.
"""

import asyncio

from reox_lsp._domain.crates import Dialect
from reox_lsp._domain.trial import Trial
from reox_lsp._engine.goals import independent
from reox_lsp._gates.integrity.gate import IntegrityGate
from reox_lsp._idioms.unsafe.catalog import UNSAFE_RULES, proposals_for
from reox_lsp._idioms.unsafe.program import Program
from reox_lsp._proposers.rules import goal_from_proposal
from tests.gates.integrity.judging import snapshot_of

MAIN, LIB = "src/main.rs", "src/lib.rs"


def replaced(text, replacements):
    for old, new in replacements:
        assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times"
        text = text.replace(old, new)
    return text


def settle(folder, files, rules=UNSAFE_RULES, is_wanted=lambda *_: True):
    """The texts once nothing more is proposed, and the reasons for what is left. Each step passes the integrity gate.

    A lone text is a program if it has a `main`, and else a library.
    """
    named = {MAIN if "fn main()" in files else LIB: files} if isinstance(files, str) else files
    snapshot = snapshot_of(folder, named)
    for _ in range(12):
        found = proposals_for(Program(snapshot, folder, Dialect(), is_wanted), rules)
        ready = [(rule, each) for rule, each in found if not each.declined and not each.waits]
        ready = [pair for pair in ready if not pair[1].is_last] or ready
        if not ready:
            texts = {name: snapshot.texts[folder / name].decode() for name in named}
            reasons = "\n".join(each.declined for _, each in found if each.declined)
            return (next(iter(texts.values())) if isinstance(files, str) else texts), reasons
        goals = [goal_from_proposal(rule, each, each.places[0]) for rule, each in ready]
        trial = Trial(snapshot, independent(goal.rewrites[0] for goal in goals))
        report = asyncio.run(IntegrityGate().check(trial))
        assert report.outcome.status == "passed", report.log
        snapshot = trial.result
    raise AssertionError("fixing does not settle")
