import pytest

from tests.idioms.checking import findings

RULE = "int-status"
APPLIES = []
FINDS = [
    "fn f(a: u8) -> c_int { return (a > 1) as c_int; }",
    "fn f(a: bool) -> c_int { if a { return 0 as c_int; } 1 }",
]
LEAVES = {
    "a third value": "fn f(a: bool) -> c_int { if a { return -1; } 1 }",
    "always the same": "fn f() -> c_int { 0 }",
    "exported": '#[no_mangle] extern "C" fn is_set(a: bool) -> c_int { a as c_int }',
    "public": "pub fn f(a: bool) -> c_int { a as c_int }",
}


@pytest.mark.parametrize("code", FINDS)
def test_is_reported_without_a_fix(code):
    [finding] = findings(code, RULE)
    assert finding.declined
    assert not finding.edits


@pytest.mark.parametrize("why", LEAVES)
def test_does_not_apply(why):
    assert not findings(LEAVES[why], RULE)
