"""More calls of `exit` with a rewrite never pass, even where a second look does not show them."""

import pytest

from reox_lsp._gates.changes import changes_of
from reox_lsp._gates.reach.observer import Observation
from reox_lsp._gates.reach.witness import ReachWitness
from tests.gates.integrity.judging import trial_of


class Observer:
    has_checks = True

    def __init__(self, exits):
        self.exits = iter(exits)

    async def observe(self, _, wanted, _near):
        return Observation(set(wanted), exits=next(self.exits))


@pytest.mark.parametrize(
    ("exits", "status"), [((0, 1, 0, 1), "failed"), ((0, 1, 0, 0), "unknown"), ((0, 1, 1, 1), "unknown")]
)
async def test_old_and_new_are_looked_at_twice(tmp_path, exits, status):
    trial = trial_of(tmp_path, "fn f() -> u8 { 1 + 2 }", ("1 + 2", "2 + 1"))
    testimony = await ReachWitness(Observer(exits)).testify(trial, changes_of(trial))
    assert testimony.objection.status == status
