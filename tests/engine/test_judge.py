"""The batching alone, against gates whose answers are known."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from reox_lsp._domain.edits import Edit
from reox_lsp._domain.gate import Report, Weighed
from reox_lsp._domain.rewrite import FileEdits, Proposer, Rewrite
from reox_lsp._domain.snapshot import Snapshot
from reox_lsp._domain.trial import Trial
from reox_lsp._domain.verdicts import PASSED, Evidence, failed
from reox_lsp._engine.judge import Judge
from reox_lsp._gates.changes import changes_of

LIB = Path("/crate/lib.rs")
SIZE = 16
BASE = Snapshot(LIB.parent, {}, {}).with_texts(
    {LIB: b"".join(b"fn %c() { 0 }\n" % (97 + n) for n in range(SIZE))}
)
EDITS = [Edit(13 * n + 9, 13 * n + 10, b"1") for n in range(SIZE)]
REWRITES = [
    Rewrite(Proposer.RULE, str(n), "", LIB, edit.span, (FileEdits(LIB, (edit,)),))
    for n, edit in enumerate(EDITS)
]
SUBSETS = st.sets(st.integers(0, SIZE - 1), max_size=5)


def numbers(trial):
    return {int(rewrite.rule) for rewrite in trial.rewrites}


class Checker:
    """A gate that answers by a function of the rewrites' numbers."""

    name = "test"

    def __init__(self, fails, blamed):
        self.fails, self.blamed, self.seen = fails, blamed, []

    async def check(self, trial):
        self.seen.append(numbers(trial))
        culprits = {each: failed(each.rule) for each in trial.rewrites if int(each.rule) in self.blamed}
        return Report(failed("no"), culprits=culprits) if self.fails(numbers(trial)) else Report(PASSED)


class Scales:
    name = "evidence"

    def __init__(self, is_reached):
        self.is_reached = is_reached

    async def check(self, trial):
        reached = {
            change: self.is_reached(int(change.rewrite.rule), numbers(trial)) for change in changes_of(trial)
        }
        levels = {change: Evidence.REACHED if reached[change] else Evidence.BUILDS for change in reached}
        return Report(PASSED, weighed={change: Weighed(level) for change, level in levels.items()})


async def judged(fails=lambda _: False, is_reached=lambda *_: True, blamed=()):
    async def make_trial(rewrites):
        return Trial(BASE, rewrites)

    checker = Checker(fails, blamed)
    judgement = await Judge(make_trial, [checker, Scales(is_reached)], None, lambda _: None).judge(REWRITES)
    verdicts = {int(ruling.rewrite.rule): ruling.verdict for ruling in judgement.rulings}
    verified = {number for number, verdict in verdicts.items() if verdict == "verified"}
    assert verified == (numbers(judgement.verified) if judgement.verified else set())
    assert not verified or (verified in checker.seen and not fails(verified)), "that exact set has passed"
    assert all(
        each.outcome.reason == each.rewrite.rule
        for each in judgement.rulings
        if int(each.rewrite.rule) in blamed and len(blamed) > 6
    )
    return verdicts, checker.seen


@given(SUBSETS, SUBSETS)
async def test_each_rewrite_gets_the_verdict_that_it_would_alone(bad, unreached):
    verdicts, _ = await judged(lambda tried: bool(tried & bad), lambda number, _: number not in unreached)
    assert verdicts == {
        n: "rejected" if n in bad else "unverified" if n in unreached else "verified" for n in range(SIZE)
    }


async def test_good_rewrites_share_one_run_and_a_bad_one_is_found_by_halving():
    assert len((await judged())[1]) == 1
    assert len((await judged(lambda tried: 5 in tried))[1]) <= 9


async def test_many_culprits_are_turned_down_at_once_and_a_few_one_by_one():
    many = set(range(0, SIZE, 2))
    verdicts, seen = await judged(lambda tried: bool(tried & many), blamed=many)
    assert {number for number in verdicts if verdicts[number] == "rejected"} == many
    assert len(seen) == 2
    verdicts, _ = await judged(lambda tried: 5 in tried, blamed={4, 5})
    assert (verdicts[4], verdicts[5]) == ("verified", "rejected")


async def test_a_rewrite_that_passed_only_beside_a_dropped_one_is_not_verified():
    verdicts, _ = await judged(lambda tried: 3 in tried and 9 not in tried, lambda number, _: number != 9)
    assert (verdicts[3], verdicts[9]) == ("rejected", "unverified")


async def test_a_rewrite_that_was_reached_only_through_a_dropped_one_is_not_verified():
    verdicts, _ = await judged(is_reached=lambda number, tried: number != 9 and (number != 3 or 9 in tried))
    assert (verdicts[3], verdicts[9]) == ("unverified", "unverified")


async def test_a_rewrite_that_failed_only_beside_a_dropped_one_gets_another_try():
    verdicts, _ = await judged(lambda tried: {3, 9} <= tried, lambda number, _: number != 3)
    assert set(range(SIZE)) - verdicts.keys() == {9}
