import pytest

from tests.idioms.checking import findings

RULE = "constants-as-enum"
APPLIES = []
FINDS = ["type K = c_uint; const A: K = 1; const B: K = 3; const C: K = 2 as K;"]
LEAVES = {
    "flags": "type K = c_uint; const A: K = 1; const B: K = 2; const C: K = 4;",
    "too few": "type K = c_uint; const A: K = 0; const B: K = 1;",
}


@pytest.mark.parametrize("code", FINDS)
def test_is_reported_without_a_fix(code):
    [finding] = findings(code, RULE)
    assert finding.declined
    assert not finding.edits


@pytest.mark.parametrize("why", LEAVES)
def test_does_not_apply(why):
    assert not findings(LEAVES[why], RULE)
