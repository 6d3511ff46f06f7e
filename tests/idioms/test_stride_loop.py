import pytest

from tests.idioms.checking import findings

RULE = "stride-loop"
APPLIES = []
FINDS = [
    "fn f(v: &[u8]) { let mut i = 0; while i < v.len() { show(v[i] + v[i+1]); i += 3; } }",
]
LEAVES = {
    "one element": "fn f(v: &[u8]) { for i in (0..v.len()).step_by(2) { show(v[i]); } }",
    "neighbours": "fn f(v: &[u8]) { let mut i = 0; while i < 9 { show(v[i] + v[i + 1]); i += 1; } }",
}


@pytest.mark.parametrize("code", FINDS)
def test_is_reported_without_a_fix(code):
    [finding] = findings(code, RULE)
    assert finding.declined
    assert not finding.edits


@pytest.mark.parametrize("why", LEAVES)
def test_does_not_apply(why):
    assert not findings(LEAVES[why], RULE)
